"""--kube, against a real API server on loopback."""

import json
import os
import shutil
import subprocess

import pytest
import yaml

import akash_sim
from akash_sim import Remote, Source
from akash_sim.model.cluster import Resource
from akash_sim.model.quantity import GI
from api_server import PROGRAMS, running
from build import ROOT, SAMPLES, codes, faults, given, known, nodes_of, run, sample, words
from inputs.test_deployed import NEWER
from inputs.test_pods import SHARED_MEMORY, pod
from server import serving
from watched import watched

pytestmark = pytest.mark.xdist_group("kube")  # so that one API server is started

FILES = "deploy.yaml", "provider-helm.yaml", "query-audit-get.json"
NAMESPACE = "akash-services"
OPERATOR = {"name": "operator-inventory", "namespace": NAMESPACE}


def add_pod(cluster, written, metadata, **status):
    cluster.create(written | {"metadata": metadata})
    change = json.dumps({"status": written["status"] | status})
    place = metadata["name"], "-n", metadata["namespace"]
    cluster.kubectl("patch", "pod", *place, "--subresource=status", "--type=merge", "-p", change)


def add_operator(cluster, port):
    cluster.kubectl("create", "namespace", OPERATOR["namespace"])
    ports = {"ports": [{"name": "rest", "port": 8080}]}
    cluster.create({"apiVersion": "v1", "kind": "Service", "metadata": OPERATOR, "spec": ports})
    add_pod(cluster, pod({}, node="ctl-1"), OPERATOR, podIP="127.0.0.1")
    address = {"ip": "127.0.0.1", "targetRef": {"kind": "Pod", **OPERATOR}}
    subsets = [{"addresses": [address], "ports": [{"name": "rest", "port": port}]}]
    cluster.store(
        "/registry/services/endpoints/akash-services/operator-inventory",
        {"apiVersion": "v1", "kind": "Endpoints", "metadata": OPERATOR, "subsets": subsets},
    )


def add_charts(cluster):
    """The sample's objects, with the status that controllers and a kubelet would give them."""
    for item in json.loads(sample(NEWER).text)["items"]:
        metadata = {key: item["metadata"].get(key) for key in ("name", "namespace", "labels")}
        status = item.pop("status", None)
        spec = item.get("spec", {})
        for container in (*spec.get("containers", ()), *spec.get("initContainers", ())):
            container.pop("resources", None)  # so that only the lease uses its node
        cluster.create(item | {"metadata": metadata})
        if status:
            set_status(cluster, item["kind"], metadata["name"], status)


def set_status(cluster, kind, name, status):
    place, change = (name, "-n", NAMESPACE), json.dumps({"status": status})
    cluster.kubectl("patch", kind, *place, "--subresource=status", "--type=merge", "-p", change)


def allow_reading(cluster):
    """No more than the docs ask for. `restricted` may not read ConfigMaps either."""
    both, here = ("--user=reader", "--user=restricted"), ("-n", NAMESPACE)
    lists = "--verb=list", "--resource=nodes,pods,storageclasses"
    cluster.kubectl("create", "clusterrole", "read", *lists)
    cluster.kubectl("create", "clusterrolebinding", "read", "--clusterrole=read", *both)
    for name, verb, resources, users in (
        ("proxy", "get", "services/proxy", both),
        ("workloads", "list", "statefulsets,deployments", both),
        ("settings", "list", "configmaps", both[:1]),
    ):
        cluster.kubectl("create", "role", name, *here, f"--verb={verb}", f"--resource={resources}")
        cluster.kubectl("create", "rolebinding", name, *here, f"--role={name}", *users)
    cluster.wait_for("auth", "can-i", "list", "nodes", "--as=reader")
    cluster.wait_for("auth", "can-i", "list", "configmaps", *here, "--as=reader")


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    if absent := [name for name in PROGRAMS if not shutil.which(name)]:
        pytest.skip(
            f"needs {', '.join(absent)} on the PATH: conda-forge has them as "
            "kubernetes-server, kubernetes-client and etcd"
        )
    with running(tmp_path_factory.mktemp("kube")) as cluster, serving({}) as operator:
        for name in ("kubectl-nodes.yaml", "kubectl-storageclasses.yaml"):
            cluster.kubectl("create", "-f", SAMPLES / name)
        add_operator(cluster, operator.server_port)
        lease = pod({"cpu": "8", "memory": "32Gi"}, volumes=SHARED_MEMORY)
        lease["spec"]["containers"][0]["resources"]["limits"] = {"nvidia.com/gpu": "1"}
        add_pod(cluster, lease, {"name": "app", "namespace": "default"})
        add_charts(cluster)
        secret = "secret", "generic", "akash-provider-keys", "--from-literal=key=wallet"
        cluster.kubectl("create", *secret, "-n", NAMESPACE)
        allow_reading(cluster)
        cluster.operator = operator
        yield cluster


@pytest.fixture
def cluster(started, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", str(started.config))
    monkeypatch.setenv("KUBECACHEDIR", str(started.folder / "cache"))
    started.operator.answers["/v1/inventory"] = sample("inventory-rest.json").text
    return started


def test_all_is_read_under_a_role_that_cannot_read_secrets(cluster):
    for verb in ("get", "list"):
        with pytest.raises(subprocess.CalledProcessError):
            cluster.kubectl("auth", "can-i", verb, "secrets", "-n", NAMESPACE, "--as=reader")

    stock = "pricing: {strategy: stock}"
    result = run(
        "bid", *(SAMPLES / name for name in FILES), "-", "--kube", "--format", "json", stdin=stock
    )
    report = json.loads(result.stdout)
    (group,) = report["groups"]
    assert (result.exit_code, group["price"]["amount"]) == (0, "2110.795540")
    assert "source-failed" not in result.stdout
    assert report["provider_version"] == "0.16.5"
    kinds = [source["kind"] for source in report["sources"][4:]]
    assert kinds == [*["kubectl"] * 3, "inventory", "kubectl"]


def test_without_configmaps_the_pods_still_count_and_the_rest_is_not_checked(cluster):
    report = akash_sim.check(
        *given("provider-helm.yaml"), remote=Remote(kube=True, context="restricted")
    )
    assert "configmaps is forbidden" in words(report)
    assert report.provider.rules.version == "0.16.5"
    assert any("needs the provider's ConfigMaps" in line for line in report.not_checked)
    assert not {"not-deployed", "operator-down", "provider-not-running"} & set(codes(report))


@pytest.mark.parametrize("context", ["reader", "restricted"])
def test_a_crash_loop_fails_the_check(cluster, context):
    name = "akash-provider-0"
    well = json.loads(cluster.kubectl("get", "pod", name, "-n", NAMESPACE, "-o", "json"))["status"]
    crashing = {"state": {"waiting": {"reason": "CrashLoopBackOff"}}, "ready": False}
    set_status(
        cluster, "pod", name, {"containerStatuses": [well["containerStatuses"][0] | crashing]}
    )
    try:
        report = akash_sim.check(remote=Remote(kube=True, context=context))
    finally:
        set_status(cluster, "pod", name, well)
    assert (report.passed, codes(report)[0]) == (False, "provider-not-running")


def test_the_operators_figures_are_joined_with_kubectls_taints_and_classes(cluster):
    files = (
        "inventory-rest.json",
        "kubectl-describe-nodes.txt",
        "kubectl-storageclasses.yaml",
        NEWER,
    )
    assert known(remote=Remote(kube=True)).provider == known(*files).provider


def test_without_the_operator_the_pods_give_the_usage(cluster):
    cluster.operator.answers["/v1/inventory"] = 503
    report = known(remote=Remote(kube=True))
    supplies = report.provider.cluster.nodes[1].supplies
    assert (supplies[Resource.CPU].allocated, supplies[Resource.MEMORY].allocated) == (
        8000,
        33 * GI,
    )
    assert codes(report) == ["source-failed"]
    assert report.findings[0].message.startswith("`kubectl:operator-inventory` failed")


def test_a_context_without_rights_is_named_and_the_files_still_count(cluster):
    report = akash_sim.bid(*given(*FILES), remote=Remote(kube=True, context="nobody"))
    assert (report.verdict, report.groups[0].price.digits) == ("unknown", "2110.795540")
    assert words(report).count("Forbidden") == 5


@pytest.mark.parametrize(
    "command", ["describe nodes", "get nodes -o yaml", "get nodes -o wide --show-labels"]
)
def test_what_the_real_kubectl_prints_is_read(command, cluster):
    printed = nodes_of(Source("printed", cluster.kubectl(*command.split())))
    assert [list(map(str, node.cards)) for node in printed.values()] == [
        [],
        ["2 x a100 80Gi sxm"],
        ["2 x rtx4090 24Gi pcie"],
    ]
    used = printed["gpu-1"].supplies[Resource.CPU].allocated
    assert used == (8000 if "describe" in command else None)


MANIFEST = ROOT / "examples" / "watch" / "kubernetes.yaml"
ACCOUNT = f"--as=system:serviceaccount:{NAMESPACE}:akash-sim-watch"


@pytest.fixture
def watch_once(cluster, monkeypatch, tmp_path):
    """Apply the manifest. Yield a function that runs its container's command under its account."""
    cluster.kubectl("label", "namespace", NAMESPACE, "pod-security.kubernetes.io/warn=restricted")
    cluster.kubectl("apply", "--warnings-as-errors", "-f", MANIFEST)
    cluster.kubectl("label", "namespace", NAMESPACE, "pod-security.kubernetes.io/warn-")
    for resource in ("nodes", "configmaps"):
        cluster.wait_for("auth", "can-i", "list", resource, "-n", NAMESPACE, ACCOUNT)

    token = cluster.kubectl("create", "token", "akash-sim-watch", "-n", NAMESPACE).strip()
    own = tmp_path / "kubeconfig"
    own.write_text(json.dumps({"users": [{"name": "reader", "user": {"token": token}}]}))
    monkeypatch.setenv("KUBECONFIG", f"{own}{os.pathsep}{cluster.config}")
    *_, deployment, _ = yaml.safe_load_all(MANIFEST.read_text())
    arguments = deployment["spec"]["template"]["spec"]["containers"][0]["args"]

    with watched() as world:
        world.instead = {
            "/status": sample("status-grpc.json").text,
            "/v1/providers": sample("console-provider.json").text,
            "/cosmos/bank": json.dumps({"balances": [{"denom": "uakt", "amount": "9000000"}]}),
        }
        yield lambda: run(*arguments, "--once", *world.flags)
    cluster.kubectl("delete", "-f", MANIFEST)


def test_watch_works_under_the_role_of_its_manifest_and_needs_all_of_it(cluster, watch_once):
    result = watch_once()
    assert result.exit_code == 0
    for source in ("kubernetes", "inventory", "status", "console", "chain", "rpc"):
        assert f'akash_sim_source_up{{source="{source}"}} 1.0' in result.stdout
    assert "the custom price script" in result.stderr  # which only a ConfigMap shows
    with pytest.raises(subprocess.CalledProcessError):
        cluster.kubectl("auth", "can-i", "list", "secrets", "-n", NAMESPACE, ACCOUNT)

    for role in (each for each in yaml.safe_load_all(MANIFEST.read_text()) if "rules" in each):
        for rule in role["rules"]:
            assert rule["verbs"] in (["get"], ["list"])
            for index, resource in enumerate(rule["resources"]):
                rule["resources"][index] = "nothing"
                cluster.kubectl("replace", "-f", "-", given=json.dumps(role))
                assert f'resource "{resource}"' in watch_once().stderr.replace("\\", "")
                rule["resources"][index] = resource
        cluster.kubectl("replace", "-f", "-", given=json.dumps(role))


def test_a_missing_kubectl_is_named_once(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    (fault,) = faults(known, remote=Remote(kube=True))
    assert fault.help[0].text == "`--kube` needs kubectl on the PATH"


def test_a_kubectl_that_hangs_is_stopped(monkeypatch, tmp_path):
    (tmp_path / "kubectl").write_text(f"#!/bin/sh\nexec {shutil.which('sleep')} 60\n")
    (tmp_path / "kubectl").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    (fault,) = faults(known, remote=Remote(kube=True, timeout=0.05))
    assert fault.message.endswith("kubectl did not finish in time")


def test_a_context_needs_kube():
    (fault,) = faults(known, "provider-helm.yaml", remote=Remote(context="prod"))
    assert fault.code == "usage"
