"""Any text gives a result or an input error, never a crash."""

import json

import yaml
from hypothesis import given
from hypothesis import strategies as st

from akash_sim import InputError, Source, to_json, to_text
from build import ROOT, bid, dump, inventory, order

SDLS = [path.read_text() for path in sorted((ROOT / "sdl_examples").iterdir())]
PROVIDERS = [path.read_text() for path in sorted((ROOT / "provider_examples").iterdir())]
SETTINGS = """\
bidpricecpuscale: 1
bidpricestoragescale: 1,beta3=2
bidmindeposit: 500000uakt
overcommit_pct_mem: 100
reclamationWindow: 2h
image: {tag: 0.6.9}
order_attributes: [{key: host, value: akash}]
nodes:
  - taints: [a:NoSchedule, {key: b, effect: NoExecute}]
    interconnect: {fabric: roce, hca_prefixes: [mlx5]}
    labels: akash.network/capabilities.gpu.vendor.nvidia.model.a100.ram.40Gi=2
"""

ODD_WORDS = [
    *[
        "",
        "~",
        "[]",
        "{}",
        "[~]",
        "*a",
        "&a x",
        "&a [*a]",
        "<<",
        "!!str",
        "? [a]",
        "|",
        "\t",
        "'",
        "\n",
    ],
    *["-1", "0", "-0", "1e999", "1e-999", ".inf", ".nan", "0x", "1_", "٣", "²", "9" * 5000, "1e19"],
    *[
        "0Gi",
        "9Ei",
        "1.5",
        "true",
        "yes",
        "*",
        "/",
        "a/b",
        "a100/40Gi",
        '"\\0"',
        "\u2028",
        "$(",
        "=",
    ],
]
words = st.sampled_from(ODD_WORDS) | st.text(max_size=12)


@st.composite
def retyped(draw, originals):
    """A file with some of its words replaced."""
    parts = draw(st.sampled_from(originals)).split(" ")
    places = [index for index, part in enumerate(parts) if part]
    for index in draw(st.lists(st.sampled_from(places), min_size=1, max_size=3)):
        parts[index] = draw(words) + ("\n" if parts[index].endswith("\n") else "")
    return " ".join(parts)


def _places(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


@st.composite
def reshaped(draw, originals):
    """A file that still parses, with one value removed or replaced by anything."""
    document = yaml.safe_load(draw(st.sampled_from(originals)))
    places = list(_places(document))
    holder, key = places[draw(st.integers(0, len(places) - 1))]
    if draw(st.booleans()):
        del holder[key]
    else:
        leaves = st.none() | st.booleans() | st.integers() | st.floats() | words
        holder[key] = draw(leaves | st.lists(leaves) | st.dictionaries(words, leaves))
    return dump(document)


def damaged(originals):
    return retyped(originals) | reshaped(originals)


def assert_answers(ask, *texts, **options):
    try:
        report = ask(*texts, **options)
    except InputError as refusal:
        report = refusal
    is_refusal = isinstance(report, InputError)
    assert any(finding.severity == "error" for finding in report.findings) == is_refusal
    assert to_text(report, verbose=True).replace("\n", "").isprintable()
    assert json.loads(json.dumps(to_json(report)))["schema"] == 1


versions = st.sampled_from([None, "0.4.6", "0.6.9", "0.16.5"])


@given(st.text() | st.lists(words).map(" ".join))
def test_any_text(text):
    assert_answers(order, text)
    assert_answers(inventory, text)
    assert_answers(inventory, "nodes: []", gpu_table=Source("gpus.json", text))


@given(damaged(SDLS), st.sampled_from(PROVIDERS), st.sampled_from([None, "0.26.1"]), versions)
def test_a_damaged_sdl(text, values, client, version):
    assert_answers(order, text, client_version=client)
    assert_answers(bid, text, values, client_version=client, provider_version=version)


@given(st.sampled_from(SDLS), damaged([*PROVIDERS, SETTINGS]), versions)
def test_a_damaged_provider_file(text, values, version):
    assert_answers(inventory, values, provider_version=version)
    assert_answers(bid, text, values, provider_version=version)
