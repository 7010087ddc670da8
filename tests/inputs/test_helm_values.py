"""Helm values reach the chain and the provider as Helm passes them on."""

import pytest

from akash_sim.model.missing import Missing
from build import GPU_KEY, codes, decide, faults, inventory, sdl


def on_chain(text):
    attributes = inventory(text).provider.attributes
    return attributes if isinstance(attributes, Missing) else {a.key: a.value for a in attributes}


@pytest.mark.parametrize(
    ("written", "arrives"),
    [
        *((word, "true") for word in ("true", '"true"', "True", "yes", "y", "on")),
        *((word, "false") for word in ("false", "no", "NO", "n", "off")),
        ('"True"', "True"),
        ('"NO"', "NO"),
        ('"12.0"', "12.0"),
        ("2024-01-02", "2024-01-02"),
        ("1:30", "1:30"),
        ("12.0", "12"),
        ("12.10", "12.1"),
        ("010", "8"),
        ("0x10", "16"),
        ("1_000", "1000"),
        ("999999", "999999"),
        ("1000000", "1e+06"),
        ("1234567", "1.234567e+06"),
        ("0.0001", "0.0001"),
        ("0.00001", "1e-05"),
        *((empty, "") for empty in ("", "null", '""', '"null"', '"~"')),
        ('"x #y"', "x"),
        ("Acme Cloud", "Acme Cloud"),
        ("$REGION", ""),
        ("'cost \\$5'", "cost $5"),
    ],
)
def test_a_value_passes_through_helm_the_shell_and_yaml(written, arrives):
    assert on_chain(f"attributes:\n  - key: ab\n    value: {written}\n") == {"ab": arrives}


@pytest.mark.parametrize(
    ("written", "warned"), [("NO", True), ("12.0", True), ("True", False), ("1000", False)]
)
def test_a_value_that_changes_its_meaning_is_warned_of(written, warned):
    assert codes(inventory(f"attributes: {{ab: {written}}}")) == ["attribute-changed"] * warned


@pytest.mark.parametrize(
    "attributes",
    [
        "[{key: ab, value: [x]}]",
        '[{key: ab, value: "*"}]',
        '[{key: ab, value: "x: y"}]',
        "[{key: ab, value: x}, {key: ab, value: x}]",
        f"[{{key: '{GPU_KEY}*', value: true}}]",
    ],
)
def test_a_list_that_the_chain_rejects_leaves_the_attributes_unknown(attributes):
    values = f"attributes: {attributes}\nnodes: [{{name: a}}]"
    assert codes(inventory(values)) == ["attributes-rejected"]
    assert decide(sdl(attributes={"ab": "x"}), values).verdict == "unknown"


@pytest.mark.parametrize(
    "attributes",
    [
        f"[{{key: host, value: akash}}, {{key: {GPU_KEY}t4, value: true}}]",
        f"{{host: akash, {GPU_KEY}t4: true}}",
        f"[host: akash, {GPU_KEY}t4: yes]",
        f"[host=akash, {GPU_KEY}t4]",
    ],
)
def test_attributes_may_be_typed_in_short_forms(attributes):
    assert on_chain(f"attributes: {attributes}") == {"host": "akash", f"{GPU_KEY}t4": "true"}


def test_a_short_form_among_real_helm_attributes_is_warned_of():
    (warning,) = inventory("attributes:\n- {key: host, value: akash}\n- tier: community").findings
    assert (warning.code, warning.span.line) == ("attribute-changed", 3)


def test_a_repeated_key_keeps_its_last_value_with_a_warning():
    report = inventory("ipoperator: true\nipoperator: false\n")
    assert not report.provider.ip_operator
    assert report.findings[0].message == "`ipoperator` is ignored: line 2 sets it again"


def test_the_header_of_helm_get_values_and_the_charts_other_keys_are_passed_over():
    values = "node: x\nnodeSelector: {}\nfrom: a"
    assert inventory(f"USER-SUPPLIED VALUES:\n{values}").findings == ()
    assert inventory(f"COMPUTED VALUES:\n{values}\nbid_price_cpu: 1").findings == ()


@pytest.mark.parametrize(
    ("key", "remedy"),
    [
        ("node_label", "did you mean `node_labels`?"),
        ("audit", "did you mean `audits`?"),
        ("providerVersion", "did you mean `provider_version`?"),
        ("price_target_gpu_mapping", "did you mean `price_target_gpu_mappings`?"),
        ("price_target_gpu", "did you mean `price_target_gpu_mappings`?"),
        ("storage", "it belongs under `cluster`"),
    ],
)
def test_a_top_level_key_that_nearly_spells_ours_is_warned_of(key, remedy):
    (warning,) = inventory(f"attributes: []\n{key}: x").findings
    assert (warning.severity, warning.span.line, warning.help[0].text) == ("warning", 2, remedy)


@pytest.mark.parametrize(
    "line",
    [
        "overcommit_pct_cpu: 50%",
        "ipoperator: maybe",
        "reclamationWindow: 1d",
        "provider_version: x",
    ],
)
def test_a_setting_that_means_nothing_is_refused(line):
    (fault,) = faults(inventory, line)
    assert (fault.code, fault.span.line) == ("invalid-value", 1)
