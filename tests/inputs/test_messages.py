"""Outputs inside a message: each part is read, or is said not to be."""

import json

import pytest

import akash_sim
from akash_sim import Source
from build import codes, edited, faults, given, known, outcome, sample, words

OUTPUTS = [
    "provider-helm.yaml",
    "status-grpc.json",
    "query-audit-get.json",
    "kubectl-describe-nodes.txt",
    "nvidia-smi.txt",
    "lspci-nn.txt",
]


def prefixed(prefix):
    return lambda text: "".join(prefix + line for line in text.splitlines(keepends=True))


DRESSINGS = {
    "a quotation": prefixed("> "),
    "a quotation in a quotation": lambda text: f"You wrote:\n{prefixed('>> ')(text)}\nAny idea?",
    "compose": prefixed("node-1  | "),
    "a container's name": prefixed("gpu-worker "),
    "kubectl's prefix": prefixed("[pod/shell/main] "),
    "times": prefixed("2026-01-02T03:04:05.678Z "),
    "cat -n": lambda text: "".join(
        f"{n:6}\t{line}" for n, line in enumerate(text.splitlines(True), 1)
    ),
    "sentences": lambda text: f"Hi all, here is what I get\n\n{text}\nThanks!\n",
    "a heading": lambda text: f"**What it prints**\n{text}",
    "a heading with a colon": lambda text: f"This is what it prints:\n{text}",
    "a host's prompt": lambda text: f"node1:~/akash$ ./show\n{text}\nnode1:~/akash$ \n",
    "an odd prompt": lambda text: f"λ[prod]> cat file\n{text}",
}


@pytest.mark.parametrize("dressing", DRESSINGS)
@pytest.mark.parametrize("name", OUTPUTS)
def test_what_is_put_around_an_output_makes_no_difference(name, dressing):
    plain, dressed = known(name), known(Source(name, DRESSINGS[dressing](sample(name).text)))
    assert (dressed.provider, codes(dressed)) == (plain.provider, codes(plain))


@pytest.mark.parametrize("between", ["\n", "\nAnd then I get this:\n", "\ncat next\n"])
@pytest.mark.parametrize("names", [OUTPUTS, OUTPUTS[::-1]], ids=["forwards", "backwards"])
def test_outputs_that_follow_each_other_are_all_read(names, between):
    paste = Source("paste", between.join(sample(name).text for name in names))
    assert known(paste).provider == known(*names).provider


@pytest.mark.parametrize(
    "text", [sample("logs/log-tendermint.txt").text, '{"of": {"no": "use"}}', "some: yaml"], ids=len
)
def test_a_part_that_is_not_read_is_named(text):
    report = known(Source("paste", f"{sample('nvidia-smi.txt').text}\n{text}"))
    assert "unrecognised-file" in codes(report)


@pytest.mark.parametrize("line", ["ipoperator true", "price_target_cpu = 2"])
def test_a_mistyped_setting_is_not_taken_for_words(line):
    values = sample("provider-helm.yaml").text
    for text in (f"{values}{line}\n", f"{line}\n{values.removeprefix('---')}"):
        assert faults(known, Source("values", text))


def test_a_ray_status_and_a_manifest_in_one_message_are_both_read():
    status = "======== Autoscaler status ========\nUsage:\n 0.0/4.0 CPU\n\nDemands:\n (none)\n"
    demand = json.dumps({"demand": {"resources": {"GPU": 1}}})
    report = akash_sim.ray_placement(Source("paste", f"{status}\nAnd I ask for this\n{demand}"))
    assert report.verdict == "pending"


def test_a_layer_may_be_in_a_fence():
    fenced = Source("values", "```yaml\nipoperator: true\n```\n")
    assert akash_sim.inventory(values=[fenced]).provider.ip_operator is True


def test_one_odd_node_is_left_out_and_the_others_are_then_not_all():
    def spoil(nodes):
        nodes["items"][1]["status"]["allocatable"]["cpu"] = "many"

    files = (
        "deploy.yaml",
        "provider-helm.yaml",
        edited("kubectl-nodes.json", spoil),
        "query-audit-get.json",
    )
    report = akash_sim.bid(*given(*files))
    assert (report.verdict, "this node is left out" in words(report)) == ("unknown", True)


def test_an_audit_record_that_is_left_out_is_not_taken_for_no_signature():
    def spoil(audits):
        (real,) = audits["providers"][:1]
        other = real | {"auditor": "akash1other"}
        audits["providers"] = [real | {"attributes": [{"key": "", "value": "x"}]}, other]

    audits = edited("query-audit-get.json", spoil)
    assert (
        outcome("deploy.yaml", "provider-helm.yaml", "status-grpc.json", audits).verdict
        == "unknown"
    )


def test_a_cluster_key_that_is_nearly_ours_is_still_an_error():
    assert codes(known("cluster: {name: prod}")) == ["ignored"]
    assert faults(known, "cluster: {node: []}")[0].code == "unknown-key"
