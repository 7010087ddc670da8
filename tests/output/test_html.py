"""Reports as HTML."""

import re
from html.parser import HTMLParser

import pytest

from akash_sim.model.finding import Note
from akash_sim.output import document
from akash_sim.output.html import write_html
from akash_sim.source.secrets import Excerpt
from build import ROOT, RUNS, SAMPLES, run


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(re.sub("(?s)<style>.*?</style>", "", html, count=1))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.parametrize("command", [*RUNS, "explain", "explain wallet-low"])
def test_it_says_what_the_text_says_and_loads_nothing(command, monkeypatch):
    monkeypatch.chdir(ROOT)
    text, html = run(*command.split()), run(*command.split(), "--format", "html")
    parsed = Parsed(html.stdout)
    assert (html.exit_code, html.stdout.isascii()) == (text.exit_code, True)
    assert "default-src 'none'" in html.stdout
    assert not {"script", "link", "img", "a", "button"} & set(parsed.tags)
    assert not {"src", "href", "style"} & parsed.attributes
    said = "".join(parsed.texts)
    assert [word for word in re.findall(r"\w+", text.stdout) if word not in said] == []


def every_block(text):
    bar = document.Bar(1, 2, 9, caption=text)
    return (
        document.Headline(text, text),
        document.Section(document.Title(text, text, document.Tone.BAD)),
        document.Heading(text, [text], text),
        document.Paragraph(text, text),
        document.Item(text),
        document.Line(text, text),
        document.Remark(Note(text, [text], rows=[text]), text),
        document.Listing([text]),
        document.Quote(text, 1, Excerpt(text, 1, 3)),
        document.Transcript(text, [(1, text)]),
        document.Diff(text, [("+", text)]),
        document.Table([text], [[text], [bar]]),
        document.Entry([text, bar], text),
        document.Labelled(text, [text]),
        document.Apply({text: text}),
    )


@pytest.mark.parametrize(
    "text", ["<script>x</script>", '"><img src=x>', "</pre><!--", "&lt;\x1b\u202e"]
)
def test_a_users_text_stays_text(text):
    html = write_html(every_block(text))
    assert Parsed(html).tags == Parsed(write_html(every_block("plain"))).tags
    assert not {"\x1b", "\u202e"} & set("".join(Parsed(html).texts))


def test_the_edited_file_of_a_fix_is_not_in_it(tmp_path):
    values = tmp_path / "provider.yaml"
    founding = (ROOT / "provider_examples" / "ram-token-missing.yaml").read_text()
    values.write_text(f"{founding}keysecret: aHVudGVyMg==\n")
    html = run("check", values, "--format", "html").stdout
    assert ("<ins>" in html, "aHVudGVyMg" in html) == (True, False)


def test_a_refusal_is_text_on_standard_error():
    result = run("order", SAMPLES / "provider-helm.yaml", "--format", "html")
    assert (result.exit_code, result.stdout, result.stderr[:6]) == (2, "", "error[")
