"""What `check` and `bid` say of a provider that does not run, or could not start."""

from datetime import UTC, datetime, timedelta

import pytest

import akash_sim
from akash_sim import Source
from build import bid, codes, dump, edited, given, node, provider, sdl, service, words
from inputs.test_deployed import NEWER, named, settings_in

WALLET = {"from": "main", "key": "a2V5", "keysecret": "d29yZA==", "domain": "gpus.example"}


def check(*files, **options):
    return akash_sim.check(*given(*files), **options)


def errors(report):
    return [finding.code for finding in report.findings if finding.severity == "error"]


def with_status(change, pod="akash-provider-0"):
    return edited(NEWER, lambda objects: change(named(objects, "Pod", pod)["status"]))


def in_state(state, last=None, of="containerStatuses", pod="akash-provider-0", restarts=0):
    status = {"state": state, "ready": False, "restartCount": restarts}
    status["lastState"] = {"terminated": last} if last else {}
    return with_status(lambda whole: whole[of][0].update(status), pod)


def without(start):
    def change(objects):
        kept = (item for item in objects["items"] if not item["metadata"]["name"].startswith(start))
        objects["items"] = list(kept)

    return edited(NEWER, change)


def scaled_to_zero(objects):
    named(objects, "StatefulSet", "akash-provider")["spec"]["replicas"] = 0


CRASHING = {"waiting": {"reason": "CrashLoopBackOff"}}
FIVE_MINUTES = {"startedAt": "2026-01-01T00:00:00Z", "finishedAt": "2026-01-01T00:05:00Z"}
UNBOUND = {"type": "PodScheduled", "status": "False", "message": "unbound PersistentVolumeClaims"}


@pytest.mark.parametrize(
    ("objects", "said"),
    [
        (edited(NEWER, scaled_to_zero), "scale statefulset/akash-provider --replicas=1"),
        (with_status(lambda status: status.update(conditions=[UNBOUND])), "unbound Persistent"),
        (in_state({"running": {}}, of="initContainerStatuses"), "waiting for the RPC node"),
        (in_state(CRASHING, of="initContainerStatuses"), "logs akash-provider-0 -c init"),
        (in_state(CRASHING, {"exitCode": 1}), "-c provider --previous"),
        (in_state(CRASHING, {"exitCode": 137, "reason": "OOMKilled"}), "memory limit"),
        (in_state(CRASHING, {"exitCode": 137, **FIVE_MINUTES}), "liveness probe"),
        (in_state({"waiting": {"reason": "ImagePullBackOff"}}), "`image.tag`"),
        (without("akash-provider"), "is not installed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_provider_that_is_down_fails_and_is_never_just_restarted(objects, said):
    report = check(objects)
    assert errors(report)[0] == "provider-not-running"
    assert said in words(report)
    assert "delete pod" not in words(report)


@pytest.mark.parametrize("operator", ["operator-hostname", "operator-inventory", "operator-ip"])
def test_each_operator_is_needed(operator):
    assert "operator-down" in errors(check(without(operator)))


def test_the_ip_operator_is_needed_only_if_it_is_switched_on():
    def change(objects):
        named(objects, "ConfigMap", "akash-provider-main")["data"]["AKASH_IP_OPERATOR"] = "false"
        named(objects, "Deployment", "operator-ip")["spec"]["replicas"] = 0

    assert "operator-down" not in codes(check(edited(NEWER, change)))


def test_a_bid_of_a_provider_that_is_down_says_so_in_its_headline():
    files = "deploy.yaml", "provider-helm.yaml", "status-grpc.json", "query-audit-get.json"
    stock = "pricing: {strategy: stock}"
    report = akash_sim.bid(*given(*files, stock, in_state(CRASHING)))
    assert report.groups[0].headline.endswith("if the provider runs again")
    assert "provider-not-running" in codes(report)


@pytest.mark.parametrize(("minutes", "severity"), [(1, "warning"), (600, "note")])
def test_restarts_draw_a_warning_only_while_they_are_recent(minutes, severity):
    since = (datetime.now(UTC) - timedelta(minutes=minutes)).strftime("%Y-%m-%dT%H:%M:%SZ")
    objects = in_state(
        {"running": {"startedAt": since}}, {"exitCode": 1, **FIVE_MINUTES}, restarts=9
    )
    (finding,) = (found for found in check(objects).findings if found.code == "pod-restarts")
    assert finding.severity == severity


@pytest.mark.parametrize(
    "wrong",
    [
        {"key": "$(cat key.pem | openssl base64 -A)"},
        {"keysecret": "my password!"},
        {"keysecret": None},
        {"from": ""},
        {"from": "akash1" + "q" * 37},
        {"domain": "https://gpus.example"},
        {"node": "rpc.example:443"},
        {"node": "https://rpc.example"},
        {"chainid": "akashnet-1"},
        {"withdrawalperiod": "5m"},
        {"monitor": {"retryPeriod": "1s"}},
        {"letsEncrypt": None},
    ],
    ids=str,
)
def test_a_value_that_stops_the_provider(wrong):
    report = check(provider(**WALLET | wrong))
    assert errors(report) == ["start-fails"]
    assert "my password" not in words(report)


@pytest.mark.parametrize(
    "right",
    [
        {},
        {"key": "<redacted>", "keysecret": "***"},
        {"node": "https://user:word@rpc.example:443/token"},
        {"withdrawalperiod": "0"},
        {"withdrawalperiod": "1h30m"},
    ],
    ids=str,
)
def test_values_that_start_draw_no_alarm(right):
    assert check(provider(**WALLET | right), strict=True).passed


def test_lets_encrypt_can_be_off_only_under_the_newest_chart():
    values = provider(letsEncrypt={"enabled": False})
    assert codes(check(values)) == ["setting-suspect"]
    assert codes(check(values, provider_version="0.16.5")) == []


def test_a_report_says_when_the_newest_provider_would_answer_otherwise():
    values = provider(node(taints=[{"key": "dedicated", "effect": "NoSchedule"}]))
    assert "version-matters" in codes(bid(sdl(), values))
    assert "version-matters" in codes(check(values))
    assert "version-matters" in codes(akash_sim.market(*given(sdl(), values)))
    assert "version-matters" not in codes(bid(sdl(), values, provider_version="0.16.2"))

    beside = provider(node(), node("b", taints=[{"key": "dedicated", "effect": "NoSchedule"}]))
    assert "version-matters" not in codes(bid(sdl(), beside))
    assert "version-matters" in codes(
        bid(sdl(app=service(arch="arm64")), provider(node(arch="amd64")))
    )


@pytest.mark.parametrize("version", ["0.16.2", "0.16.5"])
def test_a_pressure_taint_is_never_to_be_removed(version):
    taint = {"key": "node.kubernetes.io/memory-pressure", "effect": "NoSchedule"}
    said = words(check(provider(node(), node("b", taints=[taint])), provider_version=version))
    assert "free up memory" in said
    assert "kubectl taint" not in said


def test_the_chain_refuses_a_bid_on_the_providers_own_sdl():
    address = "akash1q6vp2vu9wrke92gq6tlap0upu04jnskf7tvd94"
    report = bid(sdl(), provider() + dump({"from": address}), tenant=address)
    assert report.groups[0].stopped_at == "chain-bid"


@pytest.mark.parametrize(
    "wrong", [{"AKASH_CHAIN_ID": "akashnet-1"}, {"AKASH_CLUSTER_PUBLIC_HOSTNAME": "provider."}]
)
def test_a_good_file_does_not_hide_what_is_deployed(wrong):
    objects = edited(NEWER, lambda objects: settings_in(objects).update(wrong))
    assert "start-fails" in errors(check("provider-helm.yaml", objects))
    assert "start-fails" not in errors(check("provider-helm.yaml", objects, after_upgrade=True))


def test_an_upgrade_that_forgot_the_values():
    assert errors(check("USER-SUPPLIED VALUES:\nimage:\n  tag: 0.16.5\n")) == ["start-fails"]


def test_switching_on_an_ip_operator_that_is_not_there_loses_every_order():
    sides = given("ipoperator: false", "ipoperator: true", without("operator-ip"))
    assert akash_sim.diff(*sides, draws=0).stops_provider


def test_a_log_does_not_pass_beside_a_provider_that_is_down():
    files = given("running/log-json-info.jsonl", in_state(CRASHING))
    assert not akash_sim.logs(*files, strict=True).passed


def test_a_cordoned_gpu_node_is_named():
    report = check(provider(node(), node("b", cards=["t4"], cordoned=True)))
    assert "kubectl uncordon b" in words(report)


@pytest.mark.parametrize(
    "next_step", ["==> [provider record]", "+ provider-services tx cert publish"]
)
def test_a_later_step_ends_the_wait_for_the_rpc_node(next_step):
    waiting = "==> [wait for RPC]\nAkash node not ready. Retrying\n"
    assert errors(akash_sim.logs(Source("init.log", waiting))) == ["rpc-fault"]
    assert errors(akash_sim.logs(Source("init.log", waiting + next_step))) == []


def test_an_account_that_was_never_funded_is_no_fault_of_the_values():
    log = (
        "==> [record]\nERROR transaction failed\nERROR   found: desc = account akash1x not found\n"
    )
    assert errors(akash_sim.logs(Source("init.log", log))) == ["wallet-empty"]
