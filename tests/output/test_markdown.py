"""`--format markdown` says all that the text says, and users' text stays text in it."""

import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from akash_sim import Note, to_markdown
from akash_sim.output import document
from akash_sim.output.markdown import write_markdown
from build import ROOT, RUNS, bid, provider, run, sdl

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
# What GitHub or Discord would turn into a mention, a link or an emoji.
ALIVE = re.compile(r"@\w|\w://|www\.|#\d|:[a-z]+:")
TRICKS = [
    *("`", "``", "```", "*", "**", "_", "~~", "||", "|", "\\", "$", "\n", "\x1b", " ", "    "),
    *("# ", "- ", "+ ", "1. ", "> ", "---", "===", "<img src=x>", "[a](b)", "![a](b)", "&amp;"),
    *("@everyone", "#12", "https://a.example", "www.a.example", ":smile:", "word"),
]
users_text = st.lists(st.sampled_from(TRICKS), min_size=1, max_size=6).map("".join)


def tokens(markdown):
    return [part for token in PARSER.parse(markdown) for part in (token, *(token.children or ()))]


def structure(markdown):
    return [token.type for token in tokens(markdown) if token.type not in ("text", "code_inline")]


def words(text):
    return re.findall("[A-Za-z0-9]+", text)


@pytest.mark.parametrize("command", RUNS)
def test_it_has_every_word_of_the_text_and_the_same_exit_status(command, monkeypatch):
    monkeypatch.chdir(ROOT)
    text, markdown = run(*command.split()), run(*command.split(), "--format", "markdown")
    shown = " ".join(token.content for token in tokens(markdown.stdout) if not token.children)

    assert markdown.exit_code == text.exit_code != 2
    assert set(words(text.output)) <= set(words(shown))
    assert "table_open" not in structure(markdown.stdout)  # which Discord does not draw


def every_block(text):
    return (
        document.Headline("BID", text),
        document.Title("fix", text, document.Tone.GOOD),
        document.Paragraph(text),
        document.Item(text),
        document.Line(text, text),
        document.Remark(Note(text, [text], rows=[text])),
        document.Entry(["1"], text, details=document.Paragraph(text)),
        document.Labelled("assumed", [text, text]),
        document.Quote(text),
        document.Diff(text, [("+", text)]),
        document.Table(["name"], [[text]]),
    )


@given(users_text.filter(str.strip))
@example("`a``b`@everyone`")
def test_no_text_can_change_the_structure_or_come_alive(text):
    markdown = write_markdown(every_block(text))
    assert structure(markdown) == structure(write_markdown(every_block("word")))
    assert not any(
        ALIVE.search(token.content) for token in tokens(markdown) if token.type == "text"
    )

    fenced = [token.content for token in tokens(markdown) if token.type == "fence"]
    assert not any("```" in content for content in fenced)  # Discord would end the fence there


def test_an_attribute_is_shown_as_it_was_written():
    value = "*a* [b](c) <i> @d"
    markdown = to_markdown(bid(sdl(attributes={"region": value}), provider()))
    assert f"region: {value}" in [token.content for token in tokens(markdown)]


def test_a_refusal_is_markdown_too_and_goes_to_standard_error():
    result = run("order", ROOT / "sdl_examples" / "slips.yaml", "--format", "markdown")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("**error\\[invalid-quantity\\]:** `512MB`")
