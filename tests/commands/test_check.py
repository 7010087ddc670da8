"""The onboarding check, its formats for CI, `attributes` and `explain`."""

import json
import shutil

import pytest
import yaml

import akash_sim
from akash_sim import Code, Source, to_json
from akash_sim.model.order import CONSOLE_AUDITOR
from build import (
    GPU_KEY,
    GPU_LABEL,
    ROOT,
    SAMPLES,
    codes,
    dump,
    faults,
    given,
    node,
    provider,
    run,
    sample,
    sdl,
    service,
    words,
)
from schema import assert_valid

CORRECT = ROOT / "provider_examples" / "small-cluster.yaml"
THE_SAMPLES = ("provider-helm.yaml", "status-grpc.json", "query-audit-get.json")
T4 = ("t4", "16Gi", "pcie", 1)
T4_KEYS = ["t4", "t4/ram/16Gi", "t4/interface/pcie", "t4/ram/16Gi/interface/pcie"]


def check(*files, **options):
    return akash_sim.check(*given(*files), **options)


def seller(**values):
    return provider(
        node(cards=[T4]), sells=T4_KEYS, **{"price_target_gpu_mappings": "t4=50"} | values
    )


def test_a_correct_provider_passes_strictly():
    result = run("check", CORRECT, "--strict")
    assert (result.exit_code, result.stdout.splitlines()[0]) == (0, "PASS  0 errors, 0 warnings")
    assert codes(check(seller())) == []


def test_both_faults_of_the_samples_are_found():
    report = check(*THE_SAMPLES)
    assert not report.passed
    assert {"gpu-key-out-of-order", "signature-stale"} <= set(codes(report))
    assert_valid(to_json(report), "check")


@pytest.mark.parametrize(
    ("values", "code", "severity"),
    [
        (provider(node(cards=[T4])), "gpu-unsold", "error"),
        (
            provider(node(), sells=["t4"], price_target_gpu_mappings="t4=50"),
            "gpu-not-installed",
            "error",
        ),
        (seller(price_target_gpu_mappings="t4=0"), "sold-for-nothing", "warning"),
        (seller(price_target_gpu_mappings="a100=900"), "fallback-rate", "warning"),
        (seller(price_target_gpu_mappings="t4=50,,a100=900"), "price-entry-unused", "warning"),
        (seller(price_target_gpu_mappings="t4=1,450"), "price-entry-unused", "warning"),
        ("attributes:\nipoperator: false", "missing-fact", "warning"),
        (seller(price_target_gpu_mappings="t4=50,t4=5"), "price-entry-unused", "warning"),
        (seller(bid_price_cpu=0.004), "ignored", "warning"),
        (seller(bid_deposit="9000000uact"), "setting-suspect", "warning"),
        (
            seller(attributes={"capabilities/gpu/vendor/nvida/model/t4": True}),
            "gpu-key-misspelt",
            "warning",
        ),
        (seller(attributes={GPU_KEY + "t4/interface/nvlink": True}), "gpu-key-misspelt", "warning"),
        (seller(price_target_gpu_mappings="T4=50"), "price-entry-unused", "warning"),
        (seller(pricing={"strategy": "stock-without-uact"}), "script-too-old", "error"),
        (seller(debug_bid_script=True), "pricing-fails", "error"),
        (seller(reclamationWindow="1m"), "reclamation-window", "error"),
        (seller(overcommit_pct_cpu=50), "setting-suspect", "warning"),
        (seller(attributes={"host": "gpus.example"}), "setting-suspect", "warning"),
        (seller(attributes={"cuda": 12.0}), "attribute-changed", "warning"),
        (seller(storage={"beta3": "1Ti"}), "storage-not-mounted", "error"),
        (seller(attributes={"capabilities/storage/1/class": "beta2"}), "no-storage-pool", "error"),
        (
            "attributes: [{key: host, value: akash}, {key: host, value: akash}]",
            "attributes-rejected",
            "error",
        ),
    ],
    ids=lambda value: value if ":" not in value else "",
)
def test_a_fault_is_found_alone(values, code, severity):
    report = check(values)
    found = [(each.code, each.severity) for each in report.findings if each.severity != "note"]
    assert found == [(code, severity)]
    assert report.passed == (severity == "warning")
    assert not check(values, strict=True).passed
    assert check(values, strict=True, ignore=[code]).passed


@pytest.mark.parametrize(("open_bids", "found"), [(0, True), (1, False)])
def test_a_card_that_an_open_bid_holds_is_no_fault(open_bids, found):
    host = node(cards=[T4], allocated={"nvidia.com/gpu": 1}, kubernetes={"gpus_requested": 0})
    values = json.dumps({"cluster": {"nodes": [host], "open_bid_gpus": open_bids}})
    assert ("gpu-held-by-nothing" in codes(check(values))) == found


@pytest.mark.parametrize(
    ("changes", "found"),
    [
        ({}, []),
        ({"labels": {GPU_LABEL + "t4": "1"}}, [("selector-label-missing", "error")]),
        ({"kubernetes": {"schedulable": False}}, [("node-not-ready", "error")]),
        ({"kubernetes": {"gpus": 1, "passthrough": True}}, [("gpu-resource-differs", "warning")]),
        (
            {"kubernetes": {"gpus": 1, "uncounted": ["nvidia.com/mig-1g.5gb"]}},
            [("gpu-not-counted", "warning")],
        ),
    ],
)
def test_what_kubernetes_would_not_run_is_found_without_an_order(changes, found):
    labels = {"akash.network": "true", GPU_LABEL + "t4": "1"}
    host = node(cards=[T4], labels=labels, kubernetes={"gpus": 1}) | changes
    report = check(provider(host, sells=T4_KEYS, price_target_gpu_mappings="t4=50"))
    assert [(each.code, each.severity) for each in report.findings] == found


def test_a_card_that_no_node_offers_is_found_without_the_name_of_its_node():
    report = check(provider(node("a"), node("b"), sells=["a100"]), "nvidia-smi.txt")
    assert (report.findings[0].code, report.passed) == ("gpu-not-registered", False)
    other_cards = provider(node(cards=[("t4", "16Gi", "pcie", 4)]), sells=T4_KEYS)
    assert "a host has rtx4090 cards" in words(check(other_cards, "lspci-nn-rtx.txt"))


def test_a_processors_own_graphics_are_no_fault():
    lspci = Source(
        "lspci.txt", "17:00.0 VGA compatible controller [0300]: AMD Raphael [1002:164e]\n"
    )
    assert check(
        provider(node(kubernetes={"gpus": 0}, labels={"akash.network": "true"})), lspci, strict=True
    ).passed

    report = akash_sim.bid(*given(sdl(app=service(gpus=1)), provider(), lspci))
    assert [each.severity for each in report.findings if each.code == "gpu-not-in-table"] == [
        "note"
    ]


@pytest.mark.parametrize(("version", "passed"), [("0.14.0", False), ("0.16.2", True)])
def test_a_provider_that_scans_pci_may_do_without_nvidia_drm(version, passed):
    folder = ROOT / "tests" / "recordings" / "field" / "nvidia-drm-not-loaded"
    report = akash_sim.check(folder / "lspci.txt", folder / "psutil.json", provider_version=version)
    assert (report.findings[0].code, report.passed) == ("nvidia-drm-not-loaded", passed)


def test_attributes_says_which_class_it_leaves_out():
    values = seller(attributes={"capabilities/storage/1/class": "beta2"})
    assert codes(akash_sim.attributes(*given(values))) == ["no-storage-pool"]


def test_a_wrong_key_beside_the_right_one_is_to_be_taken_out():
    (finding,) = check(seller(attributes={GPU_KEY + "t4/16Gi": True})).findings
    assert finding.severity == "warning"
    assert finding.help[0].text.startswith("take it out")


def test_a_misspelt_code_cannot_be_ignored():
    (fault,) = faults(check, seller(), ignore=["gpu-unsould"])
    assert "gpu-unsold" in fault.help[0].text


def test_it_says_what_more_it_could_check():
    assert "attributes against the cards: give the gRPC status" in words(
        check("provider-helm.yaml")
    )
    assert "attributes against the cards" not in words(check(*THE_SAMPLES))


def test_the_auditors_list_is_checked_only_on_request():
    assert "not-audit-ready" not in codes(check(seller()))
    report = check(seller(attributes={"host": "akash", "network-speed-up": 100}), audit_ready=True)
    wanted = report.findings[0].help[0].literals
    assert {"tier: community", "cuda: a version such as 12.7"} <= set(wanted)
    assert "host: akash" not in wanted
    assert report.findings[1].help[0].rows[0].endswith(": 500 or more")


@pytest.mark.parametrize(
    ("key", "good", "bad"),
    [
        ("location-region", "na-us-west", "us-west"),
        ("timezone", "utc-8", "PST"),
        ("country", "DE", "Germany"),
        ("city", "FRA", "Frankfurt"),
        ("capabilities/cpu/arch", "x86-64", "amd64"),
        ("email", "ops@gpus.example", "none"),
        ("capabilities/ip-lease", False, True),  # as `ipoperator` is off
    ],
)
def test_the_auditor_checks_values(key, good, bad):
    def refused(value):
        findings = check(seller(attributes={key: value}), audit_ready=True).findings
        return [row for found in findings for note in found.help for row in note.rows]

    assert refused(good) == []
    assert [row.split()[0] for row in refused(bad)] == [key]


def test_the_audit_guides_gpu_key_is_kept_beside_the_one_that_orders_use(tmp_path):
    for_the_audit = "t4/interface/pcie/ram/16Gi"
    path = tmp_path / "provider.yaml"
    keys = [*T4_KEYS[:3], for_the_audit]
    path.write_text(provider(node(cards=[T4]), sells=keys, price_target_gpu_mappings="t4=50"))
    assert codes(akash_sim.check(path)) == ["gpu-key-out-of-order"]
    assert codes(akash_sim.check(path, fix=path)) == []
    assert for_the_audit in path.read_text()
    listed = [attribute.key for attribute in akash_sim.attributes(path).attributes]
    assert {GPU_KEY + for_the_audit, GPU_KEY + T4_KEYS[3]} <= set(listed)


@pytest.mark.parametrize(
    ("rate", "severity", "advice"),
    [("0.35", "warning", "`t4=256`"), ("50000000", "error", "`t4=50`")],
)
def test_a_gpu_rate_in_another_unit(rate, severity, advice):
    (finding,) = check(seller(price_target_gpu_mappings=f"t4={rate}")).findings
    assert (finding.code, finding.severity) == ("price-in-other-unit", severity)
    assert advice in finding.help[0].text


def test_no_pass_stands_over_a_table_without_a_bid():
    report = check(seller(price_target_cpu="16000000"))
    assert (report.passed, codes(report)) == (False, ["nothing-sells"])


def test_an_old_chain_is_probed_in_its_own_denomination():
    values = provider(pricing={"strategy": "scale", "akt_usd": 2}, provider_version="0.6.9")
    assert str(check(values).probes[0].usd_per_month) == "5.85"
    old_script = provider(pricing={"strategy": "stock-without-uact"}, provider_version="0.6.9")
    assert str(check(old_script).probes[0].usd_per_month) == "2.47"


def test_a_probe_has_the_price_of_a_bid_and_heeds_consoles_auditor():
    signed, unsigned = akash_sim.check(CORRECT).probes[0], check(seller(audits={})).probes[0]
    assert (signed.verdict, signed.via_console) == ("bid", True)
    assert (unsigned.verdict, unsigned.via_console) == ("bid", False)
    # 1 CPU at $1.60, 1Gi of memory at $0.80, 1Gi of disk at $0.02 and a route at $0.05
    assert str(unsigned.usd_per_month) == "2.47"


def test_fix_mends_the_attributes_of_the_samples(tmp_path):
    values = shutil.copy(SAMPLES / "provider-helm.yaml", tmp_path)
    files = (values, SAMPLES / "status-grpc.json")
    assert [run("check", *files, *flags).exit_code for flags in ([], ["--fix", values], [])] == [
        1,
        0,
        0,
    ]


@pytest.fixture
def odd_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a, b.yaml").write_text(f"attributes:\n  {GPU_KEY}t4/16Gi: true\n")
    return "a, b.yaml"


def test_sarif_has_the_rule_and_the_place(odd_file):
    result = run("check", odd_file, "--format", "sarif")
    (only,) = json.loads(result.stdout)["runs"]
    first = only["results"][0]
    assert (result.exit_code, first["level"]) == (1, "error")
    assert only["tool"]["driver"]["rules"][first["ruleIndex"]]["id"] == "gpu-key-missing-ram-token"
    assert first["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%2C%20b.yaml"},
        "region": {"startLine": 2, "startColumn": 43},
    }


def test_an_annotation_is_one_line(odd_file):
    lines = run("check", odd_file, "--format", "github").stdout.splitlines()
    assert lines[0].startswith(
        "::error file=a%2C b.yaml,line=2,col=43,title=gpu-key-missing-ram-token::"
    )
    assert "%0A" in lines[0]
    assert all(line.startswith("::") for line in lines)


@pytest.mark.parametrize(
    "name",
    [
        "status-grpc.json",
        "kubectl-describe-nodes.txt",
        "lspci-nn.txt",
        "psutil-gpu.json",
        "nvidia-smi.txt",
    ],
)
def test_attributes_gives_every_form_of_a_cards_key(name):
    result = run("attributes", SAMPLES / name)
    keys = [
        each["key"].removeprefix(GPU_KEY) for each in yaml.safe_load(result.stdout)["attributes"]
    ]
    assert [key for key in keys if key.startswith("a100")] == [
        "a100",
        "a100/ram/80Gi",
        "a100/interface/sxm",
        "a100/ram/80Gi/interface/sxm",
    ]
    assert_valid(
        json.loads(run("attributes", SAMPLES / name, "--format", "json").stdout), "attributeList"
    )


def test_attributes_keeps_what_is_not_about_hardware_and_needs_some():
    values = provider(node(), sells=["t4"], attributes={"region": "west"})
    keys = [each.key for each in akash_sim.attributes(*given(values)).attributes]
    assert "region" in keys
    assert GPU_KEY + "t4" not in keys
    assert (
        faults(akash_sim.attributes, *given("provider-helm.yaml"))[0].message
        == "no input shows any hardware"
    )


def test_attributes_quotes_what_was_written_and_warns_of_a_card_that_was_off():
    values = f"attributes:\n  country: NO\n  {GPU_KEY}a100: false\n"
    report = akash_sim.attributes(*given(values, "status-grpc.json"))
    assert (report.attributes[0].key, report.attributes[0].value) == ("country", "NO")
    assert "gpu-unsold" in codes(report)


def test_every_code_is_explained():
    report = akash_sim.explain()
    assert sorted(each.code for each in report.explanations) == sorted(Code)
    assert_valid(to_json(report), "explain")
    assert "What to do:" in run("explain", "nodes-busy").stdout
    assert "did you mean `nodes-busy`?" in run("explain", "node-busy").stderr


def test_an_order_that_is_in_doubt_is_in_doubt_through_console_too():
    signed = {CONSOLE_AUDITOR: {"host": "akash"}}
    (probe,) = check(dump({"attributes": {"host": "akash"}, "audits": signed})).probes
    assert (probe.verdict, probe.via_console) == ("unknown", None)


def test_consoles_record_leaves_stale_signatures_unchecked():
    def hints(record):
        return [each for each in check(record).not_checked if "audit get" in each]

    assert [each.partition(":")[0] for each in hints("console-provider.json")] == [
        "stale signatures"
    ]
    assert hints("query-audit-get.json") == []


def test_a_class_that_kubectl_shows_is_advertised_by_a_safe_fix():
    (fix,) = check("attributes: {host: akash}", "kubectl-storageclasses.yaml").fixes
    assert (fix.title, fix.safety) == ("advertise `beta3` storage", "safe")


def test_after_upgrade_judges_the_values_in_place_of_the_chain():
    values = sample("provider-helm.yaml").text.replace(
        "interface/pcie/ram/24Gi", "ram/24Gi/interface/pcie"
    )
    files = values, "query-provider-get.json"
    assert "gpu-key-out-of-order" in codes(check(*files))
    assert "gpu-key-out-of-order" not in codes(check(*files, after_upgrade=True))


@pytest.mark.parametrize(("name", "disagrees"), [("gpu-1", False), ("gpu-2", True)])
def test_a_host_tool_that_ran_on_another_node_is_noticed(name, disagrees):
    report = check("provider-helm.yaml", "status-grpc.json", "lspci-nn.txt", node=name)
    assert ("if they ran on gpu-1, say so with `--node`" in words(report)) is disagrees


def test_a_fix_that_is_held_back_says_which_flag_it_needs(tmp_path):
    values = tmp_path / "provider.yaml"
    values.write_text(provider(node(cards=[T4])))
    said = " ".join(run("check", values, "--fix", values).stdout.split())
    assert f"UNCHANGED {values}: its only fix needs `--unsafe-fixes`" in said
    assert said.count(f"{GPU_KEY}t4/interface/pcie") == 1  # in the fix, and not in the help too


def test_a_taint_is_pointed_at_in_the_output_of_kubectl():
    report = check("provider-helm.yaml", "status-grpc.json", "kubectl-nodes.json")
    (finding,) = (each for each in report.findings if each.code == "only-tainted-nodes-fit")
    assert finding.span.source.name == "kubectl-nodes.json"
