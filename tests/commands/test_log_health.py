"""`logs` on provider 0.16.5: its styles, hidden declines, leases, faults and silence."""

import json

import pytest

import akash_sim
from akash_sim import Source
from build import SAMPLES, codes, given, run, sample, words
from schema import assert_valid

TENANT = "akash1fkvtczqepapa7flaflxg9s0pjzpyx9qh2hpcf7"
AT_DEBUG = ["log-json-debug.jsonl", "log-plain-debug.txt"]
AT_INFO = ["log-json-info.jsonl", "log-plain-colour-info.txt"]
FILES = ("provider-helm.yaml", "status-grpc.json", "query-audit-get.json", "query-order-list.json")
GATES = [None, "capabilities", "capacity", "pricing", "provider-attributes"]


def logs(text, *files, **options):
    report = akash_sim.logs(Source("provider.log", text), *given(*files), **options)
    assert_valid(akash_sim.to_json(report), "logs")
    return report


def text_of(name):
    return sample(f"running/{name}").text


def gates(report):
    return [order.stopped_at for order in sorted(report.orders, key=lambda order: order.id)]


def line(message, minute=0, level="info", **fields):
    time = f"2026-11-18T{9 + minute // 60:02}:{minute % 60:02}:00Z"
    entry = {"level": level, "time": time, "module": "provider", "message": message, **fields}
    return json.dumps(entry, separators=(",", ":")) + "\n"


def order(dseq, minute=0, fails_with=None):
    oid = f"{TENANT}/{dseq}/1/1"
    steps = ["order detected", "group fetched", "requesting reservation", "Reservation fulfilled"]
    text = "".join(line(step, minute, oid=oid) for step in steps)
    if fails_with:
        return text + line("bid failed", minute, "error", oid=oid, err=fails_with)
    return text + line("bid complete", minute, oid=oid)


def lease(number):
    return f"akash1tenant{number}/{number}/1/1/akash1provider"


@pytest.mark.parametrize("name", AT_DEBUG)
def test_both_styles_give_every_gate_at_debug(name):
    report = logs(text_of(name))
    assert gates(report) == GATES
    assert report.lines.understood == report.lines.total
    assert report.findings == ()
    assert "provider 0.16.5, by the style of its log" in report.assumptions


@pytest.mark.parametrize("name", AT_INFO)
def test_at_info_a_silent_decline_is_no_stall_and_names_the_level(name):
    report = logs(text_of(name), strict=True)
    assert gates(report) == [None, None, "capacity", "pricing", None]
    assert (report.verdicts["decline"], report.findings, report.passed) == (4, (), True)
    assert "logging.level" in words(report)
    assert "delete pod" not in words(report)


@pytest.mark.parametrize("name", AT_INFO)
def test_a_silent_decline_is_replayed_when_its_order_is_given(name):
    report = logs(text_of(name), *FILES)
    assert gates(report) == GATES
    assert "gpu-key-out-of-order" in [finding.code for finding in report.all_findings]


def test_each_lease_is_followed_to_its_end():
    leases = logs(text_of("log-leases-debug.jsonl")).leases
    assert {each.dseq: (each.state, each.cause) for each in leases} == {
        "24000401": ("closed", "no-manifest"),
        "24000402": ("running", None),
        "24000403": ("failing", "refused-by-kubernetes"),
        "23986323": ("closed", "not-ready"),
        "23909988": ("closed", "out-of-funds"),
    }


@pytest.mark.parametrize(
    ("tenants", "then", "found"),
    [(2, "", []), (3, "", ["no-manifest-comes"]), (3, line("manifest received", lid=lease(9)), [])],
)
def test_only_a_row_of_missing_manifests_is_the_providers_fault(tenants, then, found):
    unsent = "".join(line("watchdog closing bid", lid=lease(n)) for n in range(tenants))
    assert codes(logs(order(1) + unsent + then)) == found


@pytest.mark.parametrize(
    ("error", "times", "code", "remedy"),
    [
        ("deposit invalid: insufficient balance", 1, "wallet-empty", "send AKT"),
        ("10uakt is smaller than 5000uakt: insufficient funds", 1, "wallet-empty", "send AKT"),
        ("insufficient fees; got: 1uakt: insufficient fee", 1, "transactions-fail", "gasprices"),
        ("out of gas in location: WriteFlat", 2, "transactions-fail", "gasadjustment"),
        ("account sequence mismatch, expected 5, got 4", 3, "transactions-fail", "delete pod"),
        ("timed out waiting for tx to be included in a block", 3, "rpc-fault", "another RPC"),
    ],
)
def test_a_failing_transaction_has_its_own_remedy(error, times, code, remedy):
    text = "".join(order(dseq, fails_with=f"rpc error: {error}") for dseq in range(1, times + 1))
    report = logs(text, strict=True)
    assert (codes(report), report.passed) == ([code], False)
    assert remedy in words(report)
    assert ("delete pod" in words(report)) == (remedy == "delete pod")

    recovered = logs(text + order(99, minute=1), strict=True)
    assert recovered.passed
    assert "delete pod" not in words(recovered)


def test_one_sequence_mismatch_is_no_fault():
    assert codes(logs(order(1, fails_with="account sequence mismatch"))) == []


def waiting_for(operator):
    fields = {"waitable": f"<*{operator}.client 0xc000>", "err": "dns discovery failed"}
    return "".join(line("not yet ready", minute, "error", **fields) for minute in range(0, 60, 5))


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        (waiting_for("ip"), "operator-down", "ipoperator: false"),
        (waiting_for("hostname"), "operator-down", "the hostname operator"),
        (text_of("log-init-rpc-down.txt"), "rpc-fault", "not ready after 600s"),
        ("+ set -x\nAkash RPC URL is running 900 seconds behind.\n", "rpc-fault", "clock"),
        (order(1) + "Error: client is not running\n", "rpc-fault", "out of reach"),
        (order(1) + "Error: bad flag\n", "provider-crashed", "bad flag"),
        (
            order(1)
            + "panic: nil map\n\ngoroutine 7 [running]:\nmain.run(0x1)\n\t/a/b.go:3 +0x1\n",
            "provider-crashed",
            "in main.run",
        ),
    ],
)
def test_a_fault_that_explains_the_silence_is_no_reason_to_delete_the_pod(text, code, said):
    report = logs(text)
    assert [(each.code, each.severity) for each in report.findings] == [(code, "error")]
    assert said in words(report)
    assert "delete pod" not in words(report)


def test_a_wait_for_an_operator_that_ends_is_routine():
    text = waiting_for("hostname") + line("all waitables ready", 56) + order(1, 57)
    assert {each.severity for each in logs(text).findings if each.code == "operator-down"} == {
        "note"
    }


def test_a_certificate_that_is_not_issued_stops_no_bid():
    refusal = line("failed to obtain certificate for provider.a.example", level="error")
    report = logs(order(1) + refusal, strict=True)
    assert (codes(report), report.passed) == (["certificate-fault"], True)


def test_silence_in_the_middle_is_reported_with_its_times():
    report = logs(order(1) + order(2, minute=430))
    assert codes(report) == ["orders-paused"]
    assert "7 hours, from 2026-11-18 09:00 to 2026-11-18 16:10" in words(report)


def test_nothing_is_diagnosed_from_lines_that_were_not_understood():
    text = line("started") + "<<order 7 seen>>\n" * 20 + line("still here", 90)
    report = logs(text, strict=True)
    assert (codes(report), report.passed) == (["log-not-understood"], False)
    assert "understood 2 of 22" in words(report)
    assert "delete pod" not in words(report)


def test_a_token_in_the_rpc_address_is_not_printed():
    error = 'post failed: Post "https://me:hunter2@rpc.example/tok-123": EOF'
    report = logs(order(1) + line("fetching group", level="error", err=error))
    printed = words(report) + json.dumps(akash_sim.to_json(report))
    assert codes(report) == ["rpc-fault"]
    assert "hunter2" not in printed
    assert "tok-123" not in printed


@pytest.mark.parametrize(("flags", "status"), [((), 0), (("--strict",), 1)])
def test_an_error_is_the_exit_status_only_under_strict(flags, status):
    assert run("logs", SAMPLES / "running" / "log-init-rpc-down.txt", *flags).exit_code == status
