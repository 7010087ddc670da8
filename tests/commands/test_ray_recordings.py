"""Agreement with what Ray did, and with the diagnoses of three public reports."""

import json

import pytest

import akash_sim
from akash_sim import Source, to_json, to_text
from build import ROOT, run, words

RECORDINGS = ROOT / "tests" / "recordings"
CASES = list(map(json.loads, (RECORDINGS / "ray.jsonl").read_text(encoding="utf-8").splitlines()))


def field_report(folder, *names):
    files = (RECORDINGS / "field" / folder / name for name in names)
    return akash_sim.ray_placement(*(Source(each.name, each.read_text()) for each in files))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_verdict_is_what_ray_did(case):
    stated = json.dumps({key: case[key] for key in ("nodes", "running", "demand")})
    report = akash_sim.ray_placement(Source("cluster.json", stated))
    (demand,) = to_json(report)["demands"]

    assert demand["verdict"] == case["outcome"]
    codes = [each["code"] for each in demand["findings"] if each["severity"] == "error"]
    assert bool(codes) != case["placed"]
    assert ("ray-greedy-miss" in codes) == (case.get("quirk") == "greedy_miss")
    for fix in demand["fixes"]:
        assert fix["verdict_after"] == "placed"
        if fix["title"].endswith("at a time"):
            assert fix["title"] == f"run {case['placed_count']} at a time"

    assert all(len(line) <= 80 for line in to_text(report, verbose=True).splitlines())
    assert run("ray", "-", stdin=stated).exit_code == (0 if case["placed"] else 1)


def test_a_hand_made_label_that_no_node_declares():
    report = field_report("ray-undeclared-custom-resource", "ray-status.txt", "error.txt")

    assert words(report) == (
        "PENDING a STRICT_PACK group of 1 x `{accelerator_type_a100_80g: 0.01, CPU: 1}` "
        "and 1 x `{GPU: 1, accelerator_type_a100_80g: 0.01, CPU: 8}`, as Ray itself reports "
        "Waiting cannot help. Autoscaling cannot help. "
        "by node: the node: no `accelerator_type_a100_80g` "
        "error[ray-resource-undeclared]: no node declares the resource `accelerator_type_a100_80g` "
        "--> ray-status.txt:21:1 "
        "There is enough CPU and GPU. "
        "It is a label made by hand. What Ray detects has a colon, as in `accelerator_type:A100`. "
        "help: on each node that has it, or as `resources` in its group: "
        """ray start --resources='{"accelerator_type_a100_80g": 1}' """
        "fix: declare `accelerator_type_a100_80g` tested: placed on the node "
        "fix: drop `accelerator_type_a100_80g` from the demand tested: placed on the node"
    )


def test_num_gpus_hides_six_of_eight_cards():
    text = words(field_report("ray-num-gpus-hides-cards", "raycluster.yaml", "demand.json"))

    assert text.startswith("PENDING a PACK group of 1 x `{CPU: 1}` and 3 x `{CPU: 3, GPU: 1}`")
    assert "sees 2 of the 8 GPUs that the pods of `trainers` hold --> raycluster.yaml:24:19" in text
    assert "overrides the container's limit. help: delete it, or set it to 4" in text
    assert "the cluster has too little: 3 GPU asked, 2 free" in text
    assert "autoscaling is off, so `maxReplicas` adds nothing to `trainers`" in text
    assert (
        "tested: placed on trainers-1 and trainers-2 --> raycluster.yaml:24 "
        '- num-gpus: "1" + num-gpus: "4"'
    ) in text


@pytest.mark.parametrize(
    ("setting", "workers", "gpus", "status", "said"),
    [
        ('num-gpus: "1"', 2, 1, 0, "PLACED"),
        ('num-gpus: "1"', 3, 1, 1, "3 GPU asked, 2 free"),
        ('num-gpus: "1"', 1, 2, 1, "fits no node, however many such nodes are added"),
        ('num-gpus: "4"', 3, 1, 0, "PLACED"),
        ('num-gpus: "4"', 1, 2, 0, "PLACED"),
        ("{}", 4, 1, 0, "PLACED"),
        ("{}", 5, 1, 1, "does not divide among the nodes"),
    ],
)
def test_the_training_jobs_before_and_after_the_fix(setting, workers, gpus, status, said):
    manifest = (RECORDINGS / "field/ray-num-gpus-hides-cards/raycluster.yaml").read_text()
    options = "--train-workers", workers, "--resources", f"CPU=3,GPU={gpus}"
    result = run("ray", "-", *options, stdin=manifest.replace('num-gpus: "1"', setting))

    assert result.exit_code == status
    assert said in " ".join(result.stdout.split())


def test_a_worker_that_never_joined():
    text = words(field_report("ray-worker-never-joined", "warning.txt", "cluster.yaml"))

    assert text.startswith("PENDING 1 x task or actor `{CPU: 1, GPU: 1}`, as Ray itself reports")
    assert "192.0.2.40: GPU 1 asked, 0 free" in text
    assert "CPU is not short." in text
    assert "cannot tell all in use from none declared" in text
    assert "1 worker should be up, and the warning shows only one node" in text
    assert "read why a launch failed: ray monitor cluster.yaml" in text
