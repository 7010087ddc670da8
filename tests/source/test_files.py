"""Files as people save them, and input past the limits."""

import json

import pytest
import yaml

import akash_sim
from akash_sim.source.files import MAX_BYTES
from build import ROOT, faults, inventory, order

SDL = (ROOT / "sdl_examples" / "database.yaml").read_text()
PROVIDER = (ROOT / "provider_examples" / "small-cluster.yaml").read_text()

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "json": lambda text: json.dumps(yaml.safe_load(text), indent="\t").encode(),
    "flow": lambda text: yaml.dump(yaml.safe_load(text), default_flow_style=True).encode(),
    "markers": lambda text: f"---\n{text}...\n".encode(),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_another_spelling_gives_the_same_decision(save, tmp_path):
    (tmp_path / "sdl").write_bytes(save(SDL))
    (tmp_path / "provider").write_bytes(save(PROVIDER))
    report = akash_sim.bid(tmp_path / "sdl", tmp_path / "provider")
    assert (report.verdict, str(report.groups[0].price.amount)) == ("bid", "24.400513")
    assert report.findings == ()


def test_positions_survive_a_bom_crlf_and_wide_characters():
    (fault,) = faults(inventory, "\ufeff# é😀\r\nnodes:\r\n- {name: é😀, ready: maybe}\r\n")
    assert (fault.span.line, fault.span.column, fault.span.text) == (3, 21, "maybe")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a: 1\nb:2\nc: 3\n", 2),
        ('a: 1\nb: "open\nc: 3\n', 2),
        ("a: 1\n  b: 2\n", 2),
        ("--\nversion: 2\n", 2),
        ("a: [1, 2\n\n", 1),
    ],
)
def test_a_syntax_error_names_its_line(text, line):
    (fault,) = faults(order, text)
    assert fault.message.startswith("not valid YAML")
    assert fault.span.line == line


@pytest.mark.parametrize("opening", ["[", "{a: ", "- "])
def test_deep_nesting_is_refused(opening):
    (fault,) = faults(order, opening * 100_000)
    assert fault.message == "nested past the limit of 100 levels"


def test_nesting_through_aliases_is_refused():
    chain = "".join(f"a{n + 1}: &a{n + 1} {{<<: *a{n}}}\n" for n in range(500))
    (fault,) = faults(order, "a0: &a0 {}\n" + chain)
    assert fault.message == "nested past the limit of 100 levels"


def test_an_alias_bomb_is_refused():
    bomb = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(20))
    (fault,) = faults(order, "a0: &a0 x\n" + bomb)
    assert fault.message == "aliases expand past the limit of 1,000,000 values"


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.write(b"#" * 100)
        file.truncate(MAX_BYTES + 1)
    (fault,) = faults(akash_sim.order, tmp_path / "big")
    assert fault.message.endswith("is larger than the limit of 128 MiB")
