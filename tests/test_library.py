"""The library as a program meets it: types, copies, and slips in a call."""

import copy
import inspect
import json
import pickle
import subprocess
import sys
import typing

import pytest
import yaml
from attrs import asdict, evolve

import akash_sim
from akash_sim import Code, RayDemand, Source, Verdict, testing
from build import ROOT, SAMPLES, dump, sdl, service
from promises import ROWS, class_at

WEB = ROOT / "sdl_examples" / "web.yaml"
A100 = ROOT / "sdl_examples" / "a100-40gi.yaml"
CLUSTER = ROOT / "provider_examples" / "small-cluster.yaml"
NO_TOKEN = ROOT / "provider_examples" / "ram-token-missing.yaml"
RAY = ROOT / "ray_examples" / "stranded.yaml"
CALLS = {
    "bid": (A100, NO_TOKEN),
    "order": (WEB,),
    "inventory": (CLUSTER,),
    "check": (NO_TOKEN,),
    "attributes": (CLUSTER,),
    "market": (WEB, CLUSTER),
    "ray_placement": (RAY,),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_report_can_cross_to_another_process(name):
    report = getattr(akash_sim, name)(*CALLS[name])
    arrived = pickle.loads(pickle.dumps(report))
    assert akash_sim.to_json(arrived) == akash_sim.to_json(report)
    assert akash_sim.to_text(arrived) == akash_sim.to_text(report)


@pytest.mark.parametrize("name", [*CALLS, "logs"])
def test_a_provider_in_place_of_a_file_is_named(name):
    provider = akash_sim.inventory(CLUSTER).provider
    with pytest.raises(TypeError, match="expected a path, a URL or a Source, and got Provider"):
        getattr(akash_sim, name)(provider)


@pytest.mark.parametrize("name", akash_sim.__all__)
def test_each_class_and_function_explains_itself_and_has_types_that_resolve(name):
    value = getattr(akash_sim, name)
    if inspect.isclass(value) or inspect.isfunction(value):
        assert value.__doc__
        assert isinstance(typing.get_type_hints(value), dict)


@pytest.mark.parametrize("render", [akash_sim.to_text, akash_sim.to_json])
def test_a_part_of_a_report_is_not_rendered_as_nothing(render):
    (group,) = akash_sim.bid(WEB, CLUSTER).groups
    with pytest.raises(TypeError, match="expected a report, such as `bid` returns, and got Group"):
        render(group)


def test_the_verdict_after_a_fix_is_a_verdict():
    (group,) = akash_sim.bid(A100, NO_TOKEN).groups
    assert group.fixes[0].verdict_after is Verdict.BID


def test_a_code_is_named_as_it_is_spelt():
    assert [code for code in Code if code.name.lower().replace("_", "-") != code.value] == []


def test_one_bundle_without_its_list_is_named():
    with pytest.raises(TypeError, match="`bundles` is a list"):
        akash_sim.ray_placement(RAY, demand=RayDemand(bundles="CPU=1"))


def test_an_assertion_takes_a_source_and_refuses_a_path():
    provider = akash_sim.inventory(CLUSTER).provider
    testing.assert_bids(Source("web.yaml", WEB.read_text()), provider)
    with pytest.raises(TypeError, match="got its path"):
        testing.assert_bids(str(WEB), provider)


@pytest.mark.parametrize(
    "call",
    [
        f"diff({str(CLUSTER)!r}, {str(NO_TOKEN)!r}, draws=5)",
        f"run_scenarios({str(ROOT / 'scenario_examples' / 'small-cluster.yaml')!r}, draws=5)",
    ],
    ids=["diff", "run_scenarios"],
)
def test_a_call_that_draws_orders_leaves_nothing_in_the_callers_folder(call, tmp_path):
    subprocess.run(
        [sys.executable, "-c", f"import akash_sim; akash_sim.{call}"], cwd=tmp_path, check=True
    )
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("values", [CLUSTER, NO_TOKEN], ids=lambda path: path.stem)
@pytest.mark.parametrize("name", ["a100-40gi", "database", "four-h100", "low-ceiling", "web"])
@pytest.mark.parametrize("options", [{}, {"via_console": True, "client_version": "0.26.1"}])
def test_simulate_answers_for_values_as_bid_does_for_their_files(name, values, options):
    wanted = ROOT / "sdl_examples" / f"{name}.yaml"
    (order,) = akash_sim.order(wanted, **options).orders
    report = akash_sim.simulate(order, akash_sim.inventory(values).provider)
    assert akash_sim.to_json(report) == akash_sim.to_json(akash_sim.bid(wanted, values, **options))


def test_simulate_decides_only_the_order_that_it_is_given():
    document = yaml.safe_load(sdl(app=service(amount=1)))
    placements, deployed = document["profiles"]["placement"], document["deployment"]["app"]
    placements["cheap"], deployed["cheap"] = placements["dcloud"], deployed["dcloud"]
    wanted = Source("deploy.yaml", dump(document))

    second = akash_sim.order(wanted).orders[1]
    (group,) = akash_sim.simulate(second, akash_sim.check(CLUSTER).provider).groups
    assert group.name == "dcloud"
    assert group.fixes[0].diff == akash_sim.bid(wanted, CLUSTER).groups[1].fixes[0].diff


def test_a_changed_value_is_decided_as_it_is_and_its_file_gets_no_fix():
    (order,) = akash_sim.order(A100).orders
    provider = akash_sim.inventory(NO_TOKEN).provider

    def sides(order, provider):
        report = akash_sim.simulate(order, provider)
        assert "gpu-key-missing-ram-token" in [finding.code for finding in report.all_findings]
        return [side for fix in report.groups[0].fixes for side in fix.sides]

    assert sides(evolve(order, name="other"), provider) == ["operator"]
    assert sides(order, evolve(provider, owner=None)) == ["tenant"]
    assert sides(*pickle.loads(pickle.dumps((order, provider)))) == []
    (stopped,) = akash_sim.simulate(order, evolve(provider, attributes=())).groups
    assert stopped.stopped_at == "provider-attributes"


def test_simulate_names_a_file_in_place_of_a_value():
    with pytest.raises(TypeError, match="expected Order, and got PosixPath"):
        akash_sim.simulate(WEB, akash_sim.inventory(CLUSTER).provider)


@pytest.mark.parametrize(
    ("call", "files", "code"),
    [
        (akash_sim.bid, [A100, NO_TOKEN], "gpu-key-missing-ram-token"),
        (akash_sim.bid, [A100, NO_TOKEN], "labels-set-by-hand"),
        (akash_sim.check, [NO_TOKEN], "gpu-key-missing-ram-token"),
        (akash_sim.market, [A100, NO_TOKEN], "gpu-key-missing-ram-token"),
        (
            akash_sim.diff,
            [NO_TOKEN.with_stem("ram-token-fixed"), NO_TOKEN],
            "gpu-key-missing-ram-token",
        ),
        (akash_sim.logs, [SAMPLES / "logs" / "log-console.txt"], "gpu-key-out-of-order"),
        (akash_sim.ray_placement, [RAY], "ray-gpus-stranded"),
    ],
)
def test_all_findings_has_the_blockers_too(call, files, code):
    assert code in [finding.code for finding in call(*files).all_findings]


def test_all_findings_has_the_cause_of_a_test_that_fails():
    example = {"sdl": str(A100), "expect": {"verdict": "bid"}}
    text = dump({"format_version": 1, "provider": str(NO_TOKEN), "examples": [example]})
    report = akash_sim.run_scenarios(Source("scenario.yaml", text))
    assert report.all_findings[0].code == "gpu-key-missing-ram-token"


@pytest.mark.parametrize(
    "path", [*ROWS.values(), "Order.units", "Order.units.volumes", "Provider.cluster"]
)
def test_the_type_of_what_a_report_holds_can_be_imported(path):
    kind = class_at(path)
    assert getattr(akash_sim, kind.__name__) is kind


def test_a_copy_keeps_the_price_script_and_so_does_a_pickle_if_it_is_a_file(tmp_path):
    script = tmp_path / "price.sh"
    script.write_text("#!/bin/sh\necho 1\n")
    report = akash_sim.bid(WEB, CLUSTER, price_script=script)
    order = report.groups[0].decision.order
    for provider in (copy.deepcopy(report.provider), pickle.loads(pickle.dumps(report.provider))):
        assert akash_sim.decide(order, provider).price.amount == 1
    assert copy.copy(order.span) == copy.deepcopy(order.span) == order.span


def test_a_pickled_order_still_knows_its_client():
    (order,) = pickle.loads(pickle.dumps(akash_sim.order(A100, client_version="0.26.1").orders))
    provider = akash_sim.inventory(NO_TOKEN.with_stem("ram-token-fixed")).provider
    finding, *_ = akash_sim.simulate(order, provider).all_findings
    assert finding.message == "client 0.26.1 leaves out the `ram` token"


def test_the_values_are_still_plain_records():
    report = akash_sim.bid(A100, NO_TOKEN)
    (group,) = report.groups
    assert evolve(Source("old", "a: b"), name="new").text == "a: b"
    assert evolve(pickle.loads(pickle.dumps(Source("old", "a: b"))), name="new").text == "a: b"
    assert evolve(group.fixes[0], diff="").diff == ""
    assert akash_sim.Provider(**asdict(report.provider, recurse=False)) == report.provider
    assert json.loads(json.dumps(asdict(group.findings[0])))["code"] == group.findings[0].code
