"""Which fix is offered, how safe it is, and what `--fix` does to a file."""

import os
import stat
from pathlib import Path

import pytest

import akash_sim
from akash_sim import Source
from build import (
    GPU_KEY,
    ROOT,
    bid,
    decide,
    dump,
    faults,
    given,
    node,
    provider,
    run,
    sample,
    sdl,
    service,
    volume,
    words,
)

A100_40 = sdl(app=service(cards=[{"model": "a100", "ram": "40Gi"}]))
NODES = "nodes: [{name: a, gpus: [{model: a100, ram: 40Gi, interface: pcie, count: 2}]}]\n"
WRONG, RIGHT = f"{GPU_KEY}a100/40Gi", f"{GPU_KEY}a100/ram/40Gi"
VALUES = f"# by hand\nattributes:\n  - key: {WRONG}  # für Zoë\n    value: true\n{NODES}"


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("deploy.yaml").write_text(A100_40)


def saved(content, name="provider.yaml"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(name)


def fixed(path, *others, **options):
    return akash_sim.bid("deploy.yaml", path, *others, fix=path, **options)


@pytest.mark.parametrize(
    "as_saved",
    [
        lambda text: text.encode(),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    ],
    ids=["plain", "no last line end", "CRLF", "BOM", "UTF-16"],
)
def test_only_the_key_changes_however_the_file_is_saved(as_saved):
    path = saved(as_saved(VALUES))
    assert fixed(path).verdict == "bid"
    assert path.read_bytes() == as_saved(VALUES.replace(WRONG, RIGHT))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "\n- key: host\n  value: akash",
            f'\n- key: host\n  value: akash\n- key: {RIGHT}\n  value: "true"',
        ),
        (
            "\n  - {key: host, value: akash}",
            f'\n  - {{key: host, value: akash}}\n  - {{key: {RIGHT}, value: "true"}}',
        ),
        (
            " [{key: host, value: akash}]",
            f' [{{key: host, value: akash}}, {{key: {RIGHT}, value: "true"}}]',
        ),
        ("\n  host: akash", f'\n  host: akash\n  {RIGHT}: "true"'),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_added_attribute_takes_the_style_of_its_neighbours(before, after, line_end):
    # A card is safe to advertise only with a price entry.
    rest = f"\n{NODES}price_target_gpu_mappings: a100.40Gi=900\n"
    path = saved(f"attributes:{before}{rest}".replace("\n", line_end))
    assert fixed(path).verdict == "bid"
    text = path.read_bytes().decode()
    assert text.startswith(f"attributes:{after.removesuffix(']')}".replace("\n", line_end))
    assert text.endswith(rest.replace("\n", line_end))


def test_a_link_stays_a_link_and_the_mode_is_kept():
    real = saved(VALUES, "real.yaml")
    real.chmod(0o640)
    Path("provider.yaml").symlink_to(real)
    fixed("provider.yaml")
    assert Path("provider.yaml").is_symlink()
    assert RIGHT in real.read_text(encoding="utf-8")
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


def test_a_write_that_fails_leaves_the_file_and_no_draft(monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = saved(VALUES)
    monkeypatch.setattr(os, "fsync", full_disk)
    (fault,) = faults(fixed, path)
    assert fault.message == "cannot write `provider.yaml`: No space left on device"
    assert path.read_bytes() == VALUES.encode()
    assert sorted(each.name for each in Path().iterdir()) == ["deploy.yaml", "provider.yaml"]


@pytest.mark.parametrize(
    "text",
    [
        f"USER-SUPPLIED VALUES:\n{VALUES}",
        f"$ cat provider.yaml\n{VALUES}",
        f"```yaml\n{VALUES}```\n",
        sample("query-provider-get.txt").text,
    ],
    ids=["helm get values", "prompt", "fence", "chain record"],
)
def test_a_dump_or_a_paste_is_never_edited(text):
    path = saved(text)
    assert "`--fix` must name your own" in faults(fixed, path, unsafe_fixes=True)[0].message
    assert path.read_bytes() == text.encode()


def test_a_file_that_is_no_input_is_refused():
    other = saved(VALUES, "other.yaml")
    result = run("bid", "deploy.yaml", saved(VALUES), "--fix", other)
    assert result.exit_code == 2
    assert other.read_bytes() == VALUES.encode()


def test_a_value_that_an_alias_shares_is_only_advised_on():
    text = f"attributes:\n- key: &gpu {WRONG}\n  value: true\nremark: *gpu\n{NODES}"
    path = saved(text)
    report = fixed(path, unsafe_fixes=True)
    assert path.read_text() == text
    assert "UNCHANGED" in words(report)


def test_the_command_that_is_shown_is_quoted_for_the_shell():
    path = saved(VALUES, "it's $mine.yaml")
    assert "--fix 'it'\"'\"'s $mine.yaml'" in run("bid", "deploy.yaml", path).stdout


@pytest.mark.parametrize("command", [["bid", "deploy.yaml"], ["check"]])
@pytest.mark.parametrize("output", ["text", "json"])
def test_a_secret_on_a_changed_line_is_not_shown(command, output):
    attributes = f"[{{key: {WRONG}, value: true}}]"
    path = saved(f"{{keysecret: hunter2, attributes: {attributes}, {NODES.strip()}}}  # hunter2\n")
    for flags in ([], ["--fix", path]):
        printed = run(*command, path, "--format", output, *flags).output
        assert RIGHT in printed
        assert "hunter2" not in printed
    assert path.read_text().count("hunter2") == 2


def test_values_that_the_chain_is_behind_are_said_to_need_an_upgrade():
    record = "owner: akash1x\nhost_uri: https://p.example:8443\nattributes:\n"
    record += f'- key: {WRONG}\n  value: "true"\ninfo: {{}}\n'
    path, chain = saved(VALUES), saved(record, "chain.txt")
    assert "once `helm upgrade` has put this file in force" in words(fixed(path, chain))
    after = akash_sim.bid("deploy.yaml", path, chain)
    assert after.verdict == "decline"
    assert "run `helm upgrade` with these values" in words(after)


def test_several_blockers_get_one_fix():
    wanted = sdl(app=service(cards=["t4"], volumes=[volume("1Gi", "beta3")]))
    values = provider(
        node(cards=["t4"], classes=["beta3"]),
        storage={"beta3": "1Ti"},
        attributes={GPU_KEY + "t4": "True", "capabilities/storage/0/persistent": "True"},
    )
    group = decide(wanted, values)
    (fix,) = [each for each in group.fixes if each.sides == ("operator",)]
    assert len(group.findings) == 2
    assert (fix.safety, fix.verdict_after) == ("safe", "bid")


def test_a_card_that_no_node_has_is_never_advertised():
    text = provider(node(cards=["t4"]), sells=["t4"])
    path = saved(text)
    assert fixed(path, unsafe_fixes=True).verdict == "decline"
    assert path.read_text() == text


def test_a_ceiling_is_raised_only_on_request_and_to_the_least_that_gets_a_bid():
    values = Source("provider.yaml", provider())
    wanted = saved(sdl(app=service(amount=1)), "deploy.yaml")
    assert akash_sim.bid(wanted, values, fix=wanted).verdict == "decline"
    assert akash_sim.bid(wanted, values, fix=wanted, unsafe_fixes=True).verdict == "bid"
    assert wanted.read_text() == sdl(app=service(amount=6))
    assert decide(sdl(app=service(amount=5)), values.text).verdict == "decline"


@pytest.mark.parametrize(("free", "units"), [(3, "3"), (3.88, "3880m")])
def test_a_smaller_workload_is_advice_and_is_never_applied(free, units):
    text, values = sdl(app=service(cpu=6)), provider(node(cpu=free))
    (fix,) = bid(text, values).groups[0].fixes
    assert (fix.safety, fix.verdict_after, fix.file) == ("advice", "bid", None)
    assert fix.diff.endswith(f"units: {units}\n")

    wanted = saved(text, "deploy.yaml")
    akash_sim.bid(wanted, saved(values), fix=wanted, unsafe_fixes=True)
    assert wanted.read_text() == text


def test_a_label_is_left_alone_since_no_edit_of_a_file_relabels_a_node():
    path = saved((ROOT / "provider_examples" / "ram-token-missing.yaml").read_bytes())
    result = run("bid", ROOT / "sdl_examples" / "a100-40gi.yaml", path, "--fix", path)
    assert (result.exit_code, result.stdout.split()[0]) == (0, "EDITED")
    assert "warning[gpu-label-missing-ram-token]" in result.stdout


def test_the_advice_says_that_an_anchor_is_why():
    values = f"attributes: &all\n- key: {WRONG}\n  value: true\n{NODES}"
    assert "by hand, as it is under a YAML anchor" in words(bid(A100_40, values))


def test_memory_in_the_name_of_the_model_becomes_a_key_of_its_own():
    wanted = saved(sdl(app=service(cards=["a100/40Gi"])), "deploy.yaml")
    assert akash_sim.bid(wanted, saved(VALUES.replace(WRONG, RIGHT)), fix=wanted).verdict == "bid"
    assert wanted.read_text() == A100_40.replace("40Gi", '"40Gi"')


def test_a_list_in_brackets_keeps_its_comments_and_an_entry_to_a_line():
    text = f"attributes: [\n  {{key: {RIGHT}, value: true}},  # signed\n  # old\n"
    text += f"  {{key: {WRONG}, value: true}}\n]\n{NODES}price_target_gpu_mappings: a100=900\n"
    path = saved(text)
    akash_sim.check(path, fix=path)
    lines = path.read_text().splitlines()
    assert lines[:3] == text.splitlines()[:3]
    assert [line.count("{key:") for line in lines if "{key:" in line] == [1] * 5


@pytest.mark.parametrize(
    "text",
    [
        f"attributes:\n  {GPU_KEY}a100: false\n{NODES}price_target_gpu_mappings: a100=900\n",
        "attributes:\n  cuda: 12.10\n",
    ],
    ids=["a card that is switched off", "a value that may be signed"],
)
def test_what_may_cost_the_operator_needs_unsafe_fixes(text):
    path = saved(text)
    akash_sim.check(path, fix=path)
    assert path.read_text() == text
    akash_sim.check(path, fix=path, unsafe_fixes=True)
    assert path.read_text() != text


def test_a_comment_in_a_diff_is_not_shown():
    (fix, *_) = decide(A100_40, VALUES).fixes
    assert fix.diff.endswith(f"{RIGHT}  # ...\n")


def test_a_safe_fix_does_not_advertise_storage_on_which_pricing_would_fail():
    pools = "cluster: {storage: {beta3: {allocatable: 1Ti}}}\npricing: {strategy: scale}\n"
    path = saved(VALUES + pools)
    report = akash_sim.check(path, fix=path)
    assert RIGHT in path.read_text(encoding="utf-8")
    assert "storage/" not in path.read_text(encoding="utf-8")
    assert report.passed


def test_a_diff_that_respells_and_adds_keeps_each_key_with_its_value():
    keys = [f"{GPU_KEY}a100", f"{GPU_KEY}a100/interface/sxm", f"{GPU_KEY}a100/80Gi"]
    keys.append(f"{GPU_KEY}a100/80Gi/interface/sxm")
    values = "attributes:\n" + "".join(f'  - key: {key}\n    value: "true"\n' for key in keys)
    values += "price_target_gpu_mappings: a100=900\n"
    pools = {"beta3": {"allocatable": "1Ti"}}
    cluster = dump(
        {"cluster": {"nodes": [node(cards=["a100"], classes=["beta3"])], "storage": pools}}
    )

    (fix,) = akash_sim.check(*given(values, cluster)).fixes
    assert fix.diff.splitlines()[-5:] == [
        "@@ -9,0 +10,4 @@",
        "+  - key: capabilities/storage/1/class",
        '+    value: "beta3"',
        "+  - key: capabilities/storage/1/persistent",
        '+    value: "true"',
    ]


@pytest.fixture
def registration(tmp_path, monkeypatch):
    """Values and a registration file that both lack the `ram` token, and an SDL that needs it."""
    monkeypatch.chdir(tmp_path)
    listed = f"attributes:\n  - key: {GPU_KEY}a100/80Gi\n    value: true\n"
    Path("register.yaml").write_text(f"host: https://provider.gpus.example:8443\n{listed}")
    cluster = dump({"cluster": {"nodes": [node(cards=["a100"], classes=["beta3"])]}})
    Path("values.yaml").write_text(listed + cluster)
    wanted = service(cards=[{"model": "a100", "ram": "80Gi"}])
    Path("deploy.yaml").write_text(sdl(app=wanted))
    return "values.yaml", "register.yaml"


def test_a_fixed_registration_file_reaches_the_chain_by_its_own_command(registration):
    report = akash_sim.bid("deploy.yaml", *registration, fix="register.yaml", unsafe_fixes=True)
    assert report.verdict == "bid"
    assert "once `provider-services tx provider update` has put this file" in words(report)
    assert "helm upgrade" not in words(report)


def test_after_fixing_a_registration_file_the_next_fix_is_for_that_file_too(registration):
    report = akash_sim.check(*registration, fix="register.yaml")
    (held_back,) = report.fixes  # the other forms of the key, which no price entry covers
    assert (held_back.file, held_back.safety) == ("register.yaml", "unsafe")


def test_fixing_the_sdl_keeps_the_values_on_the_chain(registration):
    Path("deploy.yaml").write_text(sdl(app=service(amount=1)))
    options = {"after_upgrade": True, "fix": "deploy.yaml", "unsafe_fixes": True}
    report = akash_sim.bid("deploy.yaml", *registration, **options)
    assert report.fixing.applied
    assert [attribute.span.source.name for attribute in report.provider.attributes] == [
        "values.yaml"
    ]


def test_check_says_that_the_chain_is_behind_even_under_after_upgrade(registration):
    assert akash_sim.check(
        *registration, fix="values.yaml", after_upgrade=True
    ).fixing.awaits_upgrade
