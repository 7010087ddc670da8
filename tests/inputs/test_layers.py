"""Files that are given with `-f` layer as in Helm."""

import pytest

import akash_sim
from akash_sim import Source
from build import GPU_KEY, SAMPLES, codes, faults, run

BASE = """\
attributes:
  - {key: host, value: akash}
  - {key: tier, value: community}
ipoperator: true
image: {tag: 0.14.0, pullPolicy: Always}
"""


def layered(*texts):
    values = [Source(f"layer-{number}.yaml", text) for number, text in enumerate(texts)]
    return akash_sim.inventory(values=values)


@pytest.mark.parametrize(
    ("later", "ip_operator", "version"),
    [
        ("ipoperator: false", False, "0.14.0"),
        ("ipoperator:", False, "0.14.0"),
        ("image: {pullPolicy: Never}", True, "0.14.0"),
        ("image: {}", True, "0.14.0"),
        ("image: {tag: 0.16.5}", True, "0.16.5"),
        ("image: null", True, "0.16.2"),
        ("", True, "0.14.0"),
    ],
)
def test_a_later_file_merges_replaces_or_removes(later, ip_operator, version):
    provider = layered(BASE, later).provider
    assert (provider.ip_operator, provider.rules.version) == (ip_operator, version)


def test_a_second_list_drops_the_first_and_that_is_said():
    report = layered(BASE, "attributes: [{key: host, value: akash}]")
    assert [attribute.key for attribute in report.provider.attributes] == ["host"]
    assert "`tier`" in report.findings[0].notes[0].text


def test_without_the_flag_two_that_disagree_are_an_error_that_names_it():
    files = Source("a", BASE), Source("b", "ipoperator: false")
    (fault,) = faults(akash_sim.inventory, *files)
    assert "-f FIRST -f SECOND" in fault.help[0].text


def test_only_values_can_be_a_layer():
    assert run("inventory", "-f", SAMPLES / "status-grpc.json").exit_code == 2


def test_a_fix_goes_to_the_layer_whose_list_counts(tmp_path):
    first, second = tmp_path / "first.yaml", tmp_path / "second.yaml"
    first.write_text(f"attributes:\n  - key: {GPU_KEY}t4/16Gi\n    value: true\n")
    second.write_text("price_target_gpu_mappings: t4=50\n")
    assert akash_sim.check(values=[first, second]).fixes[0].file == str(first)
    assert codes(akash_sim.check(values=[first, second], fix=first)) == []
