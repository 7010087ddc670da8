"""`test`: scenario files, their examples and properties, and saving a counterexample."""

import json
import os
import pty
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import yaml

import akash_sim
from akash_sim import Source
from build import ROOT, SAMPLES, dump, faults, node, provider, run, sdl, service, words
from schema import assert_valid

OWNER = "akash1q6vp2vu9wrke92gq6tlap0upu04jnskf7tvd94"
ALL_FORMS = ["a100", "a100/ram/80Gi", "a100/interface/sxm", "a100/ram/80Gi/interface/sxm"]
PRICES = {"price_target_gpu_mappings": "a100=950,a100.80Gi=900"}
SELLS_A100 = provider(node(cards=["a100"]), sells=ALL_FORMS, **PRICES)
LACKS_RAM_KEY = provider(node(cards=["a100"]), sells=ALL_FORMS[::2], **PRICES)
VALUES_ALONE = dump({"attributes": yaml.safe_load(SELLS_A100)["attributes"], **PRICES})
ONE_A100 = sdl(app=service(cards=["a100"]))  # $952.47 a month
FIVE_A100 = sdl(app=service(cards=["a100"], gpus=5))


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def outcome(values, *, draws=0, options=None, **sections):
    text = dump({"format_version": 1, "provider": values, **sections})
    report = akash_sim.run_scenarios(Source("scenario.yaml", text), draws=draws, **options or {})
    assert_valid(akash_sim.to_json(report), "test")
    (test,) = report.tests
    return test


@pytest.mark.parametrize(
    ("values", "wanted", "expect", "result"),
    [
        (SELLS_A100, ONE_A100, {"verdict": "bid"}, "passed"),
        (SELLS_A100, ONE_A100, {"verdict": "decline"}, "failed"),
        (SELLS_A100, FIVE_A100, {"gate": "capacity", "finding": "no-node-fits"}, "passed"),
        (SELLS_A100, FIVE_A100, {"gate": "capabilities"}, "failed"),
        (SELLS_A100, FIVE_A100, {"finding": ["no-node-fits", "nodes-busy"]}, "failed"),
        (SELLS_A100, FIVE_A100, {"no_finding": "no-node-fits"}, "failed"),
        (SELLS_A100, ONE_A100, {"usd_per_month": {"min": 952.47, "max": 952.47}}, "passed"),
        (SELLS_A100, ONE_A100, {"usd_per_month": {"max": 952.46}}, "failed"),
        (SELLS_A100, ONE_A100, {"price": {"min": 2216}}, "failed"),
        (SELLS_A100, ONE_A100, {"price": {"min": 2215}}, "passed"),
        (SELLS_A100, FIVE_A100, {"price": 1, "may_decline": True}, "passed"),
        (SELLS_A100, ONE_A100, {"price": 1, "may_decline": True}, "failed"),
        (SELLS_A100, sdl(denom="uakt"), {"finding": "denom-not-uact"}, "passed"),
        (VALUES_ALONE, ONE_A100, {"verdict": "bid"}, "unknown"),
        (VALUES_ALONE, ONE_A100, {"verdict": "unknown"}, "passed"),
        (VALUES_ALONE, ONE_A100, {"gate": "capacity"}, "unknown"),
        (VALUES_ALONE, ONE_A100, {"gate": "capabilities"}, "failed"),
        (VALUES_ALONE, ONE_A100, {"verdict": "bid", "usd_per_month": {"min": 2000}}, "failed"),
        (SELLS_A100, sdl(app=service(cpu=0)), {"verdict": "decline"}, "error"),
    ],
)
def test_an_example(values, wanted, expect, result):
    assert outcome(values, examples=[{"sdl": wanted, "expect": expect}]).result == result


def test_every_order_in_a_file_must_pass_unless_one_is_named():
    values = [str(SAMPLES / name) for name in ("provider-helm.yaml", "status-grpc.json")]
    example = {"sdl": str(SAMPLES / "query-order-list.json"), "expect": {"verdict": "decline"}}
    assert outcome(values, examples=[example]).result == "unknown"
    assert outcome(values, examples=[example | {"group": 24000103}]).result == "passed"
    (fault,) = outcome(values, examples=[example | {"group": "other"}]).faults
    assert (fault.message, fault.span.line) == ("the SDL has no group `other`", 6)


def test_an_option_beats_an_example_which_beats_the_file():
    busy = provider(node(allocated={"cpu": 16}))
    example = {"sdl": sdl(), "expect": {"verdict": "bid"}}
    assert outcome(busy, idle=True, examples=[example]).result == "passed"
    not_idle = [example | {"idle": False}]
    assert outcome(busy, idle=True, examples=not_idle).result == "failed"
    assert outcome(busy, examples=not_idle, options={"idle": True}).result == "passed"


def floor(**terms):
    return {"property": "no-bid-below", **terms}


TAINTED = provider(node("a", cpu=4), node("b", cpu=8, taints=["dedicated:NoSchedule"]))
SAMPLE = [str(SAMPLES / name) for name in ("provider-helm.yaml", "status-grpc.json")]


@pytest.mark.parametrize(
    ("values", "law", "result", "remark"),
    [
        (SELLS_A100, "every-card-gets-a-bid", "passed", None),
        (LACKS_RAM_KEY, "every-card-gets-a-bid", "failed", "an order for 1 x a100 80Gi: expected"),
        (VALUES_ALONE, "every-card-gets-a-bid", "unknown", "no input shows a card"),
        (SELLS_A100, floor(usd_per_month=900, per_gpu="a100"), "passed", None),
        (VALUES_ALONE, floor(usd_per_month=900, per_gpu="any"), "passed", None),
        (VALUES_ALONE, floor(usd_per_month=901, per_gpu="a100"), "failed", "1 x a100 80Gi: "),
        (SELLS_A100, floor(usd_per_month=900, per_gpu="h100"), "unknown", "no order for h100"),
        (SELLS_A100, floor(price=0.1), "passed", None),
        (SELLS_A100, floor(price=0.5), "failed", "at least 0.5 uact a block"),
        (provider(pricing={"strategy": "custom"}), floor(price=1), "unknown", "no known price"),
        (SELLS_A100, "every-bid-can-run", "passed", None),
        (TAINTED, "every-bid-can-run", "failed", "an order for 5 CPU: expected no finding"),
        (VALUES_ALONE, "every-bid-can-run", "unknown", "no order is known to get a bid"),
        (SAMPLE, "every-bid-can-run", "unknown", "add `kubectl describe nodes`"),
    ],
)
def test_a_property(values, law, result, remark):
    test = outcome(values, properties=[law], draws=20)
    assert test.result == result
    assert remark in test.remarks[0] if remark else test.orders > 3
    assert (test.counterexample is not None) == (result == "failed")


def test_a_floor_counts_every_card_of_an_order():
    # The plain order's own $0.31 hides the shortfall of one card, but not that of two.
    test = outcome(SELLS_A100, properties=[floor(usd_per_month=900.2, per_gpu="a100")])
    assert test.remarks == (
        "an order for 2 x a100 80Gi: expected at least 1800.4 dollars a month, but got 1800.31",
    )


HEAD = "format_version: 1\nprovider: values.yaml\n"
CARDS = "properties: [every-card-gets-a-bid]\n"
INLINE = "".join(f"      {line}\n" for line in sdl().splitlines())
LAYOUTS = {
    "no examples": f"# mine\n{HEAD}{CARDS}# the end\n",
    "no last line break": f"{HEAD}{CARDS}".rstrip(),
    "CRLF": f"{HEAD}{CARDS}".replace("\n", "\r\n"),
    "empty examples": f"{HEAD}examples:\n{CARDS}",
    "flow list": f"{HEAD}examples: []  # none yet\n{CARDS}",
    "text last": f"{HEAD}examples:\n  - expect: {{verdict: bid}}\n    sdl: |\n{INLINE}\n{CARDS}",
    "mapping last": f"{HEAD}{CARDS}examples:\n  - expect: {{verdict: bid}}\n    sdl:\n{INLINE}",
    "JSON": json.dumps(yaml.safe_load(HEAD + CARDS), indent=2),
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_a_saved_counterexample_fails_until_the_provider_is_mended(text, tmp_path):
    scenario, values = tmp_path / "scenario.yaml", tmp_path / "values.yaml"
    scenario.write_bytes(text.encode())
    values.write_text(LACKS_RAM_KEY)
    before = akash_sim.run_scenarios(scenario, save=True)
    saved = scenario.read_bytes()

    after = akash_sim.run_scenarios(scenario, save=True)
    assert scenario.read_bytes() == saved
    assert len(after.tests) == len(before.tests) + 1
    assert after.count(akash_sim.Result.FAILED) == 2
    assert all(comment in saved.decode() for comment in ("# mine", "# none yet") if comment in text)
    assert saved.count(b"\r\n") in (0, saved.count(b"\n"))

    values.write_text(SELLS_A100)
    assert akash_sim.run_scenarios(scenario).passed


@pytest.mark.parametrize(
    ("values", "law"),
    [(TAINTED, "every-bid-can-run"), (SELLS_A100, floor(usd_per_month=990, per_gpu="a100"))],
)
def test_a_saved_example_expects_what_the_property_did(values, law, tmp_path):
    (tmp_path / "values.yaml").write_text(values)
    (tmp_path / "s.yaml").write_text(HEAD + dump({"properties": [law]}))
    (claim,) = akash_sim.run_scenarios("s.yaml", save=True, draws=0).tests
    example, _ = akash_sim.run_scenarios("s.yaml", draws=0).tests
    assert example.result == "failed"
    assert claim.remarks[0].endswith(example.remarks[0])


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        (f"provider: v\n{CARDS}", 1, "`format_version` is missing"),
        (f"format_version: 2\nprovider: v\n{CARDS}novel: 1", 1, "has format version 2"),
        (f"format_version: 1\n{CARDS}", 1, "`provider` is missing"),
        (HEAD, 1, "no `examples` and no `properties`"),
        (f"{HEAD}{CARDS}exmples: []", 4, "`exmples` is not allowed"),
        (f"{HEAD}{CARDS}idle: maybe", 4, "`idle` must be `true` or `false`"),
        (f"{HEAD}{CARDS}provider_version: new", 4, "a version such as"),
        (f"{HEAD}properties: [every-card]", 3, "must be `every-card-gets-a-bid`"),
        (f"{HEAD}properties: [no-bid-below]", 3, "needs one floor"),
        (f"{HEAD}properties: [{{property: every-bid-can-run, price: 1}}]", 3, "takes `price`"),
        (f"{HEAD}examples: [{{sdl: a}}]", 3, "expects nothing"),
        (f"{HEAD}examples: [{{expect: {{verdict: bid}}}}]", 3, "`sdl` is missing"),
        (f"{HEAD}examples: [{{sdl: a, expect: {{verdict: bids}}}}]", 3, "`verdict` must be"),
        (f"{HEAD}examples: [{{sdl: a, expect: {{finding: nope}}}}]", 3, "the code of a finding"),
        (f"{HEAD}examples: [{{sdl: a, expect: {{price: $5}}}}]", 3, "a plain number"),
        (f"{HEAD}examples: [{{sdl: a, expect: {{price: {{}}}}}}]", 3, "no `min` and no `max`"),
        (f"{HEAD}examples: [{{sdl: a, expect: {{price: {{min: 2, max: 1}}}}}}]", 3, "above `max`"),
        (f"{HEAD}examples: [{{sdl: a, expect: {{verdict: bid, gate: capacity}}}}]", 3, "only a"),
        (f"format_version: 1\nprovider: https://a.example/s\n{CARDS}", 2, "never a URL"),
    ],
)
def test_a_fault_in_a_scenario_is_named_with_its_line(text, line, said):
    (fault,) = faults(akash_sim.run_scenarios, Source("scenario.yaml", text))
    assert fault.span.line == line
    assert said in fault.message


@pytest.mark.parametrize("opening", ["|", ""])
def test_a_fault_in_an_inline_sdl_points_into_the_scenario(opening):
    inline = INLINE.replace("size: 1Gi", "size: 1GB", 1)
    text = f"format_version: 1\nprovider: {{nodes: []}}\nexamples:\n  - sdl: {opening}\n{inline}"
    scenario = Source("scenario.yaml", text + "    expect: {verdict: bid}\n")
    (test,) = akash_sim.run_scenarios(scenario).tests
    fault = test.faults[0]
    assert text.splitlines()[fault.span.line - 1][fault.span.column - 1 :] == "1GB"


def test_a_scenario_and_other_files_are_not_taken_for_each_other():
    (fault,) = faults(akash_sim.run_scenarios, Source("deploy.yaml", sdl()))
    assert "is not a scenario file" in fault.message
    (fault,) = faults(akash_sim.inventory, Source("s.yaml", HEAD + CARDS))
    assert fault.message == "`s.yaml` is a scenario file"


def test_a_folder_is_searched_and_a_broken_scenario_in_it_is_an_error(tmp_path):
    assert "holds no scenario file" in run("test", ".").stderr
    for folder in ("one", ".hidden"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "values.yaml").write_text(SELLS_A100)
        (tmp_path / folder / "s.yml").write_text(HEAD + CARDS)
    assert run("test", ".", "one/s.yml").stdout.startswith("PASS  1 test: 1 passed")
    (tmp_path / "broken.yaml").write_text(f"{HEAD}properties: [")
    assert run("test", ".").exit_code == 2


def test_a_scenario_with_one_key_spelt_right_is_not_passed_over(tmp_path):
    (tmp_path / "values.yaml").write_text(SELLS_A100)
    (tmp_path / "good.yaml").write_text(HEAD + CARDS)
    (tmp_path / "slip.yaml").write_text("providers: values.yaml\n" + CARDS)
    result = run("test", ".")
    assert result.exit_code == 2
    assert "slip.yaml" in result.stderr


@pytest.mark.parametrize(
    ("values", "status", "element"),
    [
        (SELLS_A100, 0, None),
        (LACKS_RAM_KEY, 1, "failure"),
        ("ipoperator: maybe", 2, "error"),
        (VALUES_ALONE, 3, "skipped"),
    ],
)
def test_exit_status_and_junit(values, status, element, tmp_path):
    name = '<b a="1">&é\x1b[31m'
    (tmp_path / "values.yaml").write_text(values)
    law = {"name": name, "property": "every-card-gets-a-bid"}
    (tmp_path / "s.yaml").write_text(HEAD + dump({"properties": [law]}))
    result = run("test", "s.yaml", "--junit", "report.xml")
    assert result.exit_code == status
    assert "\x1b" not in result.output

    root = ElementTree.parse("report.xml").getroot()
    (case,) = root.iter("testcase")
    assert (case.get("name"), case.get("line")) == (name.replace("\x1b", "\\x1b"), "4")
    assert [each.tag for each in case] == [element] * bool(element)
    counts = [root.get(each) for each in ("tests", "failures", "errors", "skipped")]
    assert counts == ["1", *("1" if status == each else "0" for each in (1, 2, 3))]


def test_an_unreadable_scenario_is_junit_too():
    result = run("test", "absent.yaml", "--format", "junit")
    (error,) = ElementTree.fromstring(result.stdout).iter("error")
    assert (result.exit_code, "cannot read `absent.yaml`" in error.text) == (2, True)


def test_a_failure_shows_the_cause_and_with_v_every_gate():
    text = dump({"format_version": 1, "provider": LACKS_RAM_KEY, **yaml.safe_load(CARDS)})
    report = akash_sim.run_scenarios(Source("s.yaml", text))
    assert "error[gpu-not-advertised]" in words(report)
    assert "{model: a100, ram: 80Gi}" in words(report)
    assert "pass volume-count" in words(report, verbose=True)


def test_a_long_run_shows_progress_on_a_terminal_and_leaves_no_files(tmp_path):
    (tmp_path / "values.yaml").write_text(SELLS_A100)
    (tmp_path / "s.yaml").write_text(f"{HEAD}properties: [every-bid-can-run]")
    program = "from akash_sim.cli import main, progress; progress._PATIENCE = 0; main()"
    screen, terminal = pty.openpty()
    command = [sys.executable, "-c", program, "test", "s.yaml", "--draws=5"]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, check=True)
    shown = os.read(screen, 10_000).decode()
    os.close(terminal)
    os.close(screen)
    assert "running tests" in shown
    assert "100%" in shown
    assert result.stdout.startswith(b"PASS")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["s.yaml", "values.yaml"]


def test_a_stored_scenario_of_format_1_opens_whole(tmp_path):
    shutil.copytree(ROOT / "tests" / "stored", tmp_path / "stored")
    report = akash_sim.run_scenarios("stored/scenario-1.yaml", draws=0)
    assert [test.result for test in report.tests] == ["passed"] * 6


def test_the_values_beat_a_record_of_what_the_chain_has_now():
    on_chain = yaml.safe_load(SELLS_A100)["attributes"]
    record = dump({"owner": OWNER, "host_uri": "https://example.com:8443", "attributes": on_chain})
    wanted = sdl(app=service(cards=[{"model": "a100", "ram": "80Gi"}]))
    assert (
        akash_sim.bid(*(Source("f", e) for e in (wanted, LACKS_RAM_KEY, record))).verdict == "bid"
    )

    example = {"sdl": wanted, "expect": {"verdict": "bid"}}
    assert outcome([LACKS_RAM_KEY, record], examples=[example]).result == "failed"
    assert outcome([LACKS_RAM_KEY, record], properties=["every-card-gets-a-bid"]).result == "failed"


@pytest.mark.parametrize(("also", "result"), [({}, "failed"), ({"verdict": "decline"}, "passed")])
def test_a_price_alone_means_a_sale(also, result):
    example = {"sdl": FIVE_A100, "expect": {"usd_per_month": {"min": 1}, **also}}
    assert outcome(SELLS_A100, examples=[example]).result == result


def test_an_sdl_on_one_line_is_no_path():
    one_line = json.dumps(yaml.safe_load(ONE_A100))
    example = {"sdl": one_line, "expect": {"verdict": "bid"}}
    assert outcome(SELLS_A100, examples=[example]).result == "passed"


def test_junit_makes_its_folder_and_replaces_no_other_file(tmp_path):
    text = dump(
        {"format_version": 1, "provider": SELLS_A100, "properties": ["every-card-gets-a-bid"]}
    )
    for name in ("a.yaml", "b.yaml"):
        (tmp_path / name).write_text(text)

    assert run("test", "--junit", "a.yaml", "b.yaml").exit_code == 2
    assert (tmp_path / "a.yaml").read_text() == text
    assert run("test", "--junit", "reports/all.xml", "b.yaml").exit_code == 0
    assert ElementTree.parse(tmp_path / "reports/all.xml").find(".//testcase") is not None


def test_a_file_that_is_not_beside_its_scenario_gets_a_hint(tmp_path):
    (tmp_path / "values.yaml").write_text(SELLS_A100)
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "scenarios" / "s.yaml").write_text(HEAD + CARDS)
    assert "a path starts at the folder of the scenario file" in run("test", "scenarios").stdout
