"""Every example in the docs runs, and shows what the product prints."""

import doctest
import re
import shlex
import tomllib
from pkgutil import resolve_name

import pytest

from akash_sim import Gate
from akash_sim.inputs.format_table import FORMATS
from akash_sim.model.report import Kind
from build import ROOT, inventory, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [
        pytest.param(block, id=f"{page.name}-{number}")
        for page in PAGES
        for number, block in enumerate(
            re.findall(rf"```{language}\n(.*?)```", read(page), re.DOTALL)
        )
    ]


def read(page):
    return page.read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def _in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize("block", blocks("console"))
def test_a_command_prints_what_is_shown(block):
    """A line `...` stands for lines that are left out."""
    command, _, shown = block.partition("\n")
    printed = run(*shlex.split(command.removeprefix("$ akash-sim"))).output
    parts = map(re.escape, re.split(r"(?m)^\.\.\.\n", shown))
    assert re.fullmatch(r"(?:.*\n)+".join(parts), printed), printed


def other_files():
    """A YAML block is a provider file, unless its first line names another."""
    return [each for each in blocks("yaml") if re.match(r"# \S+\.ya?ml\n", each.values[0])]


# Those of ci.md are run by test_ci_recipe.py.
@pytest.mark.parametrize("block", [each for each in other_files() if "ci.md" not in each.id])
def test_a_file_is_shown_as_it_is(block):
    name, _, shown = block.removeprefix("# ").partition("\n")
    assert shown == read(ROOT / name)


@pytest.mark.parametrize("block", [each for each in blocks("yaml") if each not in other_files()])
def test_a_provider_file_is_read_without_a_warning(block):
    report = inventory(block)
    assert report.provider.cluster.included_nodes
    warnings = {finding.code for finding in report.findings if finding.severity != "note"}
    assert warnings <= {"node-not-in-inventory"}  # which is what `in_inventory: false` states


def test_the_library_examples_run():
    failed, attempted = doctest.testfile("docs/library.md", module_relative=False)
    assert attempted
    assert not failed


def test_the_table_of_formats_has_each_one_that_is_read_and_no_other():
    table = read(ROOT / "docs" / "inputs.md").partition("## Formats\n\n")[2].partition("\n\n")[0]
    last_cells = (row.split(" | ")[-1] for row in table.splitlines())
    documented = {kind for cell in last_cells for kind in re.findall("`(.*?)`", cell)}
    kinds = {Kind.MARKET_SNAPSHOT, *(format.kind for format in FORMATS)}
    assert documented == {kind.name.lower().replace("_", "-") for kind in kinds}


def test_every_gate_has_a_row():
    rows = re.findall(r"^\| `([a-z-]+)` \|", read(ROOT / "docs" / "decision.md"), re.MULTILINE)
    assert set(Gate) <= set(rows)


def test_the_page_of_findings_ends_with_the_catalogue():
    catalogue = run("explain", "--format", "markdown").stdout
    assert read(ROOT / "docs" / "findings.md").endswith(catalogue)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", read(page)):
        headings = re.findall("^#+ (.*)", read(page.parent / path), re.MULTILINE)
        slugs = (re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)
        assert not anchor or anchor in slugs


def test_the_architecture_names_the_layers_that_are_enforced_and_code_that_exists():
    page = read(ROOT / "docs" / "architecture.md")
    rows = re.findall(
        r"^\| (`.*?`) \|", page.partition("## Layers")[2].partition("## ")[0], re.MULTILINE
    )
    contract, *_ = tomllib.loads(read(ROOT / "pyproject.toml"))["tool"]["importlinter"]["contracts"]
    assert [re.findall(r"\w+", row) for row in rows] == [
        layer.split(" | ") for layer in reversed(contract["layers"])
    ]

    boxes = re.findall(r"│ (\w+(?:\.\w+)+) ", page)
    assert boxes
    assert all(callable(resolve_name(f"akash_sim.{name}")) for name in boxes)
