"""`market`: whose file is whose, and what becomes of one that does not fit the others."""

import pytest

import akash_sim
from akash_sim import Source
from build import SAMPLES, edited, faults, given, provider, run, sample, sdl, words
from server import serving

OWNER = "akash1zd7xxf5020gqstdgs0dpl2w924m594a8uxwjjy"
LARKSPUR = "provider.larkspur.example"
VALUES = sample("provider-helm.yaml").text
NO_OWNER = VALUES.replace("from:", "was:")
NODES = sample("kubectl-nodes.yaml").text


def market(*files, **options):
    return akash_sim.market(*given(*files), **options)


def names(report):
    return [seller.name for seller in report.sellers]


def left_out(report):
    return [each.message for each in report.findings if each.code == "file-skipped"]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return [folder / name for name in files]


def test_values_of_another_host_are_another_provider():
    theirs = Source("theirs.yaml", NO_OWNER.replace("larkspur.example", "b.example"))
    report = market("deploy.yaml", "query-provider-get.json", theirs)
    assert names(report) == [LARKSPUR, "provider.b.example"]


def test_neither_case_nor_port_makes_another_host():
    record = sample("query-provider-get.json").text.replace(":8443", ":443")
    ours = Source("ours.yaml", NO_OWNER.replace("larkspur.example", "Larkspur.example"))
    assert len(market("deploy.yaml", Source("record.json", record), ours).sellers) == 1


def test_a_status_goes_by_its_host():
    theirs = Source("theirs.yaml", NO_OWNER.replace("larkspur.example", "b.example"))
    (stray,) = left_out(market("deploy.yaml", theirs, "status-grpc.json"))
    assert stray.endswith(f"is of the host {LARKSPUR}, not provider.b.example")

    both = market("deploy.yaml", theirs, Source("ours.yaml", NO_OWNER), "status-grpc.json")
    assert left_out(both) == []


@pytest.mark.parametrize("owner", [None, OWNER])
def test_nodes_in_the_folder_next_door_are_not_taken(tmp_path, owner):
    write(tmp_path, {"a/values.yaml": VALUES, "b/nodes.yaml": NODES})
    (stray,) = left_out(akash_sim.market(SAMPLES / "deploy.yaml", tmp_path, owner=owner))
    assert stray.endswith(f"is in another folder than `{tmp_path / 'a' / 'values.yaml'}`")


def test_nodes_that_are_named_or_nested_go_with_the_only_provider(tmp_path):
    files = write(tmp_path, {"a/values.yaml": VALUES, "b/nodes.yaml": NODES})
    assert left_out(akash_sim.market(SAMPLES / "deploy.yaml", *files)) == []
    assert left_out(akash_sim.market(SAMPLES / "deploy.yaml", files[0], tmp_path / "b")) == []

    (tmp_path / "b").rename(tmp_path / "a" / "cluster")
    assert left_out(akash_sim.market(SAMPLES / "deploy.yaml", tmp_path)) == []


def test_nodes_beside_broken_values_are_not_given_to_another(tmp_path):
    texts = {"a/values.yaml": VALUES, "b/values.yaml": "ipoperator: maybe", "b/nodes.yaml": NODES}
    report = akash_sim.market(SAMPLES / "deploy.yaml", *write(tmp_path, texts))
    assert "nodes.yaml` is left out: it names no owner" in words(report)


def test_values_without_owner_or_host_go_with_the_chosen_provider():
    values = Source("values.yaml", NO_OWNER.replace("domain:", "was_at:"))
    report = market("query-order-list.json", "console-providers.json", values, owner=OWNER)
    assert any(cell.price for (cell,) in report.cells)


DEARER = VALUES.replace("price_target_cpu: 1.60", "price_target_cpu: 3.20")


@pytest.mark.parametrize("lists", [(), ("console-providers.json",)])
def test_a_conflicting_file_is_left_out_and_its_provider_stays(lists):
    files = ("deploy.yaml", "provider-helm.yaml", *lists)
    report = market(*files, Source("dearer.yaml", DEARER))
    assert (names(report), report.cells) == (names(market(*files)), market(*files).cells)
    assert left_out(report) == [
        "`dearer.yaml` is left out: this disagrees with provider-helm.yaml:49 about "
        "`price_target_cpu`"
    ]


def test_a_conflict_is_shown_however_many_files_are_left_out(tmp_path):
    broken = {f"broken-{number}.yaml": "[" for number in range(4)}
    write(tmp_path, {**broken, "x.yaml": VALUES, "y.yaml": DEARER})
    result = run("market", SAMPLES / "deploy.yaml", tmp_path)
    assert (result.exit_code, "y.yaml:49" in result.stdout) == (0, True)


def test_audits_of_many_do_not_end_the_run_for_a_provider_without_an_address():
    def with_another(top):
        other = "akash1fkvtczqepapa7flaflxg9s0pjzpyx9qh2hpcf7"
        top["providers"].append({**top["providers"][0], "owner": other})

    audits = edited("rest-audit-list.json", with_another)
    report = market("deploy.yaml", Source("values.yaml", NO_OWNER), audits)
    assert left_out(report)[0].startswith("`rest-audit-list.json` is left out")
    assert "`--owner`" in words(report)


def spoil(order):
    order["spec"]["resources"][0]["resource"]["cpu"]["units"]["val"] = "abc"


ONE_ODD = edited("query-order-list.json", lambda top: spoil(top["orders"][1]))


def test_one_odd_order_does_not_spoil_the_list():
    with serving({"/orders": ONE_ODD.text}) as chain:
        fetched = run("market", f"{chain.url}/orders", SAMPLES / "provider-helm.yaml")
    piped = run("market", "-", SAMPLES / "provider-helm.yaml", stdin=ONE_ODD.text)
    for result in (fetched, piped):
        said = " ".join(result.stdout.split())
        assert (result.exit_code, "of 4 orders" in said) == (0, True)
        assert "this order is left out: `val` must be a whole number, not `abc`" in said


@pytest.mark.parametrize(
    "orders",
    [
        edited("query-order-list.json", lambda top: list(map(spoil, top["orders"]))),
        Source("cut", ONE_ODD.text[:-400]),
    ],
)
def test_a_list_that_is_wrong_as_a_whole_is_left_out(orders):
    report = market("deploy.yaml", orders, "provider-helm.yaml")
    assert (len(report.listings), len(left_out(report))) == (1, 1)


def test_an_order_that_is_given_twice_counts_once():
    doubled = edited("query-order-list.json", lambda top: top["orders"].append(top["orders"][0]))
    report = market(doubled, "query-order-list.txt", "provider-helm.yaml")
    assert len(report.listings) == 5
    assert "`query-order-list.json` repeats 1 order; each counts once" in words(report)
    assert "`query-order-list.txt` repeats 2 order" in words(report)


def test_a_file_that_is_named_and_in_a_folder_counts_once(tmp_path, monkeypatch):
    write(tmp_path, {"deploy.yaml": sample("deploy.yaml").text, "values.yaml": NO_OWNER})
    monkeypatch.chdir(tmp_path)
    report = akash_sim.market("./deploy.yaml", "values.yaml", tmp_path)
    assert (len(report.listings), len(report.sellers)) == (1, 1)


TWO_SDLS = (Source("one.yaml", sdl()), Source("two.yaml", sdl()))


def test_owner_cannot_choose_among_providers_without_an_address():
    (fault,) = faults(market, *TWO_SDLS, provider(), provider(), owner=OWNER)
    assert fault.message == "`--owner` cannot choose: none of the 2 providers has an address"


def test_owner_is_suggested_only_where_it_can_choose():
    assert "--owner" not in words(market(*TWO_SDLS, provider(), provider()))
    assert "--owner" in words(market(*TWO_SDLS, provider(), "provider-helm.yaml"))


def test_owner_is_the_address_of_the_only_provider():
    files = ("deploy.yaml", Source("values.yaml", NO_OWNER))
    assert "`--owner` changes nothing" in words(market(*files, owner=OWNER))

    audited = market(*files, "status-grpc.json", "rest-audit-list.json", owner=OWNER)
    assert audited.cells[0][0].verdict == "bid"
    assert "changes nothing" not in words(audited)
