"""Without libyaml, the same trees, positions and errors."""

import subprocess
import sys

import pytest
import yaml

from akash_sim.source import tree
from akash_sim.source.text import Source, UnreadableError
from build import ROOT, RUNS, SAMPLES, cases, run

AWKWARD = [
    "a:\tb\t# c\nd: [e,\tf]\n",
    '{\n\t"a": [\n\t\t1\n\t]\n}',
    "a: b\tc\n",
    "a: [what?, http://x/?y]\n",
    "a: {b: , c: d}\n",
    "a: {b:, c: d}\n",
    "a:\n\tb: c\n",
    "a: b\n\tc\n",
    "a: |\t# c\n  b\n",
    "a: |\n  b\n\tc\n",
    "a: !!str\t1\n",
    'a: "\\ud83d"\n',
    'a: "\\q"\n',
    "key: @secret\n",
    "a: b: c\n",
    "a:\n  - b\n c: d\n",
    '{"a": [1, 2',
    "a: é\r\nb: 😀 c\r\n---\nd",
]


def outline(node):
    text = getattr(node, "text", None), getattr(node, "plain", None)
    return node.start, node.end, text, [outline(child) for child in tree.children_of(node)]


def assert_read_alike(text, monkeypatch):
    results = []
    for has_libyaml in (True, False):
        monkeypatch.setattr(yaml, "__with_libyaml__", has_libyaml)
        try:
            document = tree.parse(Source("file", text))
            results.append((document.root and outline(document.root), str(document.further)))
        except UnreadableError as error:
            results.append((error.message, str(error.span), error.remedy))
    assert results[0] == results[1]


@pytest.mark.parametrize("text", AWKWARD, ids=repr)
def test_where_the_two_scanners_differ(text, monkeypatch):
    assert_read_alike(text, monkeypatch)


def test_every_recorded_sdl_and_sample(monkeypatch):
    samples = [path.read_text() for path in SAMPLES.glob("*.yaml")]
    for text in [*(case.values[0]["sdl"] for case in cases("sdl.jsonl")), *samples]:
        assert_read_alike(text, monkeypatch)


@pytest.mark.parametrize(
    "line", [RUNS[0], RUNS[11], "inventory provider_examples/small-cluster.yaml --format yaml"]
)
def test_a_command_prints_the_same(line, monkeypatch):
    monkeypatch.chdir(ROOT)
    program = "import sys; sys.modules['yaml._yaml'] = None; from akash_sim.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", program, *line.split()], capture_output=True, text=True
    )
    assert done.stdout == run(*line.split()).stdout
