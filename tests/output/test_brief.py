"""`--brief` has the verdict, the causes and the top fix, and fits one message in a chat."""

import pytest
import yaml

from akash_sim import attributes, check, inventory, to_markdown, to_text
from build import GPU_KEY, ROOT, RUNS, bid, dump, given, node, provider, run, sdl, service

WRITERS = [to_text, to_markdown]


@pytest.fixture(autouse=True)
def _in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize("output", ["text", "markdown"])
@pytest.mark.parametrize("command", RUNS)
def test_it_starts_as_the_whole_report_does_and_is_short(command, output):
    arguments = [*command.split(), "--format", output]
    whole, brief = run(*arguments), run(*arguments, "--brief")
    assert brief.exit_code == whole.exit_code
    assert brief.stdout.splitlines()[0] == whole.stdout.splitlines()[0]
    assert len(brief.stdout) < 2000


def test_it_has_the_cause_and_only_the_first_fix():
    brief = run(*RUNS[0].split(), "--brief").stdout
    assert "error[gpu-key-missing-ram-token]" in brief
    assert "+  - key: capabilities/gpu/vendor/nvidia/model/a100/ram/40Gi" in brief
    assert "advice for the tenant" not in brief


@pytest.mark.parametrize("write", WRITERS)
def test_many_long_causes_leave_room_for_the_fix_and_the_caveats(write):
    wanted = {f"key-{number}": "v" * 500 for number in range(40)}
    brief = write(bid(sdl(attributes=wanted), provider()), brief=True)
    assert len(brief) < 2000
    assert all(part in brief for part in ("DECLINE", "key-0", "advice for the", "not checked"))


@pytest.mark.parametrize("write", WRITERS)
def test_one_decline_among_many_bids_is_not_left_out(write):
    document = yaml.safe_load(sdl())
    placements, deployed = document["profiles"]["placement"], document["deployment"]["app"]
    for name in (f"group-{number:02}-{'x' * 40}" for number in range(19)):
        placements[name], deployed[name] = placements["dcloud"], deployed["dcloud"]
    placements["last"] = {**placements["dcloud"], "attributes": {"region": "mars"}}
    deployed["last"] = deployed.pop("dcloud")
    del placements["dcloud"]

    brief = write(bid(dump(document), provider()), brief=True)
    assert all(part in brief for part in ("DECLINE", "region: mars"))
    assert "20 groups: 1 decline and 19 bid" in brief
    assert brief.count("BID") < 4
    assert brief.index("DECLINE") < brief.index("region: mars")
    assert "sections left out" in brief


def test_a_bid_keeps_the_warning_that_its_pod_would_not_run():
    tainted = provider(node(taints=["dedicated:NoSchedule"]))
    assert "would stay Pending" in to_text(bid(sdl(app=service()), tainted), brief=True)


@pytest.mark.parametrize("other", ["--format=json", "-v"])
def test_it_is_refused_beside_an_option_that_asks_for_everything(other):
    result = run(*RUNS[0].split(), "--brief", other)
    assert (result.exit_code, "`--brief` goes with" in result.output) == (2, True)


def test_a_pass_keeps_the_order_that_gets_no_bid():
    values = provider(node(cards=["a100"]), sells=["a100"], price_target_gpu_mappings="a100=950")
    brief = to_text(check(*given(values)), brief=True)
    assert brief.startswith("PASS")
    assert "no: capabilities" in brief


def test_room_that_is_left_goes_to_what_is_known_of_the_cause():
    report = bid(sdl(attributes={"country": "de"}), provider(attributes={"country": "DE"}))
    assert "The provider has `country: DE`" in to_text(report, brief=True)


def test_an_unknown_verdict_keeps_the_command_that_would_settle_it():
    assert "kubectl describe nodes" in to_text(bid(sdl(), "attributes: []"), brief=True)


def test_a_file_or_a_diff_is_whole_or_absent():
    models = ["a100", "h100", "h200", "t4", "a40", "v100", "p40"]
    cluster = provider(node(cards=models), attributes={f"{GPU_KEY}t4/80Gi": True})
    listed = to_text(attributes(*given(cluster)), brief=True)
    assert "lines, which are too many here" in listed
    assert "- key:" not in listed

    report = bid(sdl(app=service(cards=[{"model": "t4", "ram": "80Gi"}])), cluster)
    changed = [line[1:].strip() for line in report.groups[0].fixes[0].diff.splitlines()[3:]]
    assert changed
    assert all(line in to_text(report, brief=True) for line in changed)


def test_a_list_that_is_cut_says_so():
    brief = to_text(
        inventory(*given(provider(*(node(f"node-{n}") for n in range(60))))), brief=True
    )
    assert "node-0 " in brief
    assert "\nand more\n" in brief
