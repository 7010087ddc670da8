"""Custom price scripts: what they are given, and what is made of their answer."""

import base64
import json
import time
from pathlib import Path

import pytest

import akash_sim
from akash_sim.live import script as runner
from build import bid, codes, faults, given, node, provider, run, sdl, service, volume, words

A100 = service(cards=[{"model": "a100", "ram": "80Gi"}])
SELLER = {"sells": ["a100", "a100/ram/80Gi", "a100/ram/80Gi/interface/sxm"]}


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def script(body, mode=0o700):
    path = Path("price.sh")
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(mode)
    return path


def priced(body, wanted=None, values=None, **options):
    return bid(wanted or sdl(), values or provider(), price_script=script(body), **options)


def input_for(tmp_path, wanted, values, **options):
    """Of its first run. It runs again for each fix that is tried."""
    priced("[ -e input ] || cat > input; echo 1", wanted, values, **options)
    return (tmp_path / "input").read_text()


def test_the_script_gets_the_providers_exact_line(tmp_path):
    line = input_for(tmp_path, sdl(app=A100), provider(node(cards=["a100"]), **SELLER))
    assert line == (
        '{"resources":[{"memory":1073741824,"cpu":1000,"gpu":{"units":1,"attributes":{"vendor":'
        '{"nvidia":{"model":"a100","ram":"80Gi"}}}},"storage":[{"class":"ephemeral","size":'
        '1073741824}],"count":1,"endpoint_quantity":1,"ip_lease_quantity":0}],"price":{"denom":'
        '"uact","amount":"100000.000000000000000000"},"price_precision":6,'
        '"confidential_compute":false}\n'
    )


@pytest.mark.parametrize(
    ("version", "cpu", "model"), [("0.16.2", 500, "a100"), ("0.4.6", 1000, "*")]
)
def test_it_sees_the_reservation_or_in_2023_the_order(version, cpu, model, tmp_path):
    values = provider(node(cards=["a100"]), overcommit_pct_cpu=100, **SELLER)
    wanted = sdl(app=service(gpus=1, count=2, volumes=[volume("1Gi", "ram")], ip="front"))
    document = json.loads(input_for(tmp_path, wanted, values, provider_version=version))
    (unit,) = document["resources"]
    assert (unit["cpu"], unit["gpu"]["attributes"]["vendor"]["nvidia"]) == (cpu, {"model": model})
    assert (unit["storage"][1]["class"], unit["count"], unit["ip_lease_quantity"]) == ("ram", 2, 1)
    assert document["price"]["amount"] == "200000.000000000000000000"
    assert ("confidential_compute" in document) is (version == "0.16.2")


def test_it_gets_the_charts_variables_and_not_the_users(tmp_path, monkeypatch):
    monkeypatch.setenv("PRICE_TARGET_IP", "99")
    monkeypatch.setenv("CLOUD_TOKEN", "S3CRET")
    values = provider(price_target_cpu=1.60, price_target_memory=0, keysecret="S3CRET")
    priced('env > seen; echo "$# arguments" >> seen; echo 1', values=values, tenant="akash1tenant")
    seen = (tmp_path / "seen").read_text().splitlines()
    assert [line for line in seen if line.startswith("PRICE_")] == ["PRICE_TARGET_CPU=1.6"]
    assert {"AKASH_OWNER=akash1tenant", "AKASH_DENOM=uact", "0 arguments"} <= set(seen)
    assert "S3CRET" not in "".join(seen)


def test_an_order_from_the_chain_gives_its_own_owner(tmp_path):
    files = given("rest-order.json", "provider-helm.yaml", "status-grpc.json")
    akash_sim.bid(*files, price_script=script('echo "$AKASH_OWNER" > owner; echo 1'))
    assert (tmp_path / "owner").read_text() == "akash1fkvtczqepapa7flaflxg9s0pjzpyx9qh2hpcf7\n"


@pytest.mark.parametrize(
    ("body", "stopped_at", "said"),
    [
        ("printf ' 12.5\\n\\n'; echo noise >&2", None, "12.5 uact"),
        ("echo 100000", None, "100000 uact"),
        ("echo 100000.000000000000000001", "max-price", "above the order's ceiling"),
        (
            "echo 5; echo no jq here >&2; exit 3",
            "pricing",
            "exit status 3 its last words: no jq here",
        ),
        ("true", "pricing", "printed nothing"),
        ("echo 0.000", "pricing", "never bids zero"),
        ("echo -1", "pricing", "below zero"),
        *(
            (f"echo {text}", "pricing", "something else than one plain decimal")
            for text in ("1e3", ".5", "5.", "5uact", "DEBUG; echo 5", "0.1234567890123456789")
        ),
        (
            "echo 'requested rate is too low. min expected 100001.5uact' >&2; exit 1",
            "pricing",
            "raise this `amount` to 100002",
        ),
    ],
)
def test_its_answer_is_taken_by_the_providers_rules(body, stopped_at, said):
    report = priced(body)
    assert report.groups[0].stopped_at == stopped_at
    assert said in words(report)


def test_a_script_that_takes_too_long_is_stopped_with_its_children(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "SCRIPT_SECONDS", 0.2)
    report = priced("(sleep 0.6; touch survived) & sleep 60")
    assert "context deadline exceeded" in words(report)
    time.sleep(0.8)
    assert not (tmp_path / "survived").exists()


def test_what_a_failing_script_prints_is_masked_and_made_inert():
    values = provider(whitelist_url="https://list.example/S3CRET")
    body = 'printf "\\033[2J $WHITELIST_URL\\nAPI_TOKEN=S3CRET\\n" >&2; exit 1'
    text = words(priced(body, values=values))
    assert "\\x1b[2J https://list.example/****" in text
    assert "S3CRET" not in text


def embedding(body):
    return provider(bidpricescript=base64.b64encode(f"#!/bin/sh\n{body}\n".encode()).decode())


def test_an_embedded_script_runs_only_with_its_flag(tmp_path):
    (tmp_path / "sdl").write_text(sdl())
    (tmp_path / "values").write_text(embedding("touch ran; echo 7"))
    assert run("bid", "sdl", "values").exit_code == 3
    assert run("inventory", "values", "--format", "yaml").exit_code == 0
    assert not (tmp_path / "ran").exists()
    assert run("bid", "sdl", "values", "--run-embedded-script").stdout.startswith("BID  dcloud: 7 ")


def test_a_file_need_not_be_executable_and_beats_the_embedded_script():
    report = bid(sdl(), embedding("echo 7"), price_script=script("echo 8", mode=0o600))
    assert report.groups[0].price.amount == 8


def test_it_is_not_run_while_the_card_is_in_doubt(tmp_path):
    report = priced("touch ran; echo 1", sdl(app=service(gpus=1)), "attributes: []")
    assert (report.groups[0].price, (tmp_path / "ran").exists()) == (None, False)
    assert "pricing-fails" not in codes(report.groups[0])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot read `price.sh`"),
        ("echo 1\n", "cannot be started"),
        ("#!/bin/sh\r\necho 1\r\n", "cannot be started"),
        ("#!/bin/sh\nyes\n", "printed more than the limit"),
    ],
)
def test_a_script_that_cannot_run_here_is_no_decline(content, message, tmp_path):
    if content:
        (tmp_path / "price.sh").write_bytes(content.encode())
    (fault,) = faults(bid, sdl(), provider(), price_script="price.sh")
    assert message in fault.message


def test_the_flag_for_an_embedded_script_needs_one():
    (fault,) = faults(bid, sdl(), provider(), run_embedded_script=True)
    assert "needs Helm values with a `bidpricescript`" in fault.message


@pytest.mark.parametrize(("value", "flag"), [("true", True), ("false", False)])
def test_confidential_compute_follows_the_placement_attribute(value, flag, tmp_path):
    attributes = {"confidential-compute": value}
    line = input_for(tmp_path, sdl(attributes=attributes), provider(attributes=attributes))
    assert json.loads(line)["confidential_compute"] is flag


def test_a_service_without_gpus_has_empty_gpu_attributes(tmp_path):
    (unit,) = json.loads(input_for(tmp_path, sdl(), provider()))["resources"]
    assert unit["gpu"] == {"units": 0, "attributes": {}}


@pytest.mark.parametrize(
    ("version", "card"),
    [("0.16.2", {"model": "a100", "interface": "sxm"}), ("0.4.6", {"model": "a100"})],
)
def test_it_sees_the_interface_that_was_asked_for_except_in_2023(version, card, tmp_path):
    wanted = sdl(app=service(cards=[{"model": "a100", "interface": "sxm"}]))
    values = provider(node(cards=["a100"]), sells=["a100/interface/sxm"])
    (unit,) = json.loads(input_for(tmp_path, wanted, values, provider_version=version))["resources"]
    assert unit["gpu"]["attributes"]["vendor"] == {"nvidia": card}


def test_one_named_model_is_priced_although_the_nodes_are_not_known():
    assert priced("echo 7", sdl(app=A100), "attributes: []").groups[0].price.amount == 7


def test_a_price_below_one_is_a_bid():
    assert priced("echo 0.5").verdict == "bid"


TOO_LOW = "echo 'requested rate is too low. min expected 100001uact' >&2"


def test_a_script_that_refuses_the_ceiling_still_names_its_price():
    (group,) = priced(f"{TOO_LOW}; exit 1").groups
    assert (group.verdict, group.price.amount, group.price.denom) == ("decline", 100001, "uact")


def test_a_complaint_from_a_script_that_succeeds_is_ignored():
    assert priced(f"{TOO_LOW}; echo 7").verdict == "bid"
