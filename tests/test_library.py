"""The library as a program meets it: types, copies, and slips in a call."""

import inspect
import pickle
import subprocess
import sys
import typing

import pytest

import akash_sim
from akash_sim import Code, RayDemand, Source, Verdict, testing
from build import ROOT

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
    copy = pickle.loads(pickle.dumps(report))
    assert akash_sim.to_json(copy) == akash_sim.to_json(report)
    assert akash_sim.to_text(copy) == akash_sim.to_text(report)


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
