"""A log gives the same answer in any order, from any store, wrapped or with shortened names."""

import csv
import io
import json
import random
import re
import textwrap

import pytest

import akash_sim
from akash_sim import Source
from akash_sim.commands.logs import restoring
from build import faults, sample

STYLES = [
    "logs/log-tendermint.txt",
    "logs/log-console.txt",
    "running/log-plain-debug.txt",
    "running/log-json-debug.jsonl",
]
START = 1_790_000_000 * 10**9


def outcomes(*texts):
    report = akash_sim.logs(*(Source(f"log-{n}", text) for n, text in enumerate(texts)))
    orders = sorted(
        (order.id.split("/")[1], order.verdict, order.stopped_at) for order in report.orders
    )
    return orders, sorted(finding.code for finding in report.all_findings)


def timed(lines):
    return [(str(START + 10**6 * number), line) for number, line in enumerate(lines)]


def as_csv(lines):
    file = io.StringIO()
    csv.writer(file).writerows([("tsNs", "Line"), *timed(lines)[::-1]])
    return file.getvalue()


def as_loki(lines):
    streams = [{"stream": {}, "values": timed(lines)[half::2][::-1]} for half in (0, 1)]
    return json.dumps({"status": "success", "data": {"result": streams}})


def at_a_column(width):
    return lambda lines: "\n".join(
        line[n : n + width] for line in lines for n in range(0, len(line), width)
    )


CHANGES = {
    "newest first": lambda lines: "\n".join(lines[::-1]),
    "no-break spaces": lambda lines: "\n".join(lines).replace(" ", "\N{NO-BREAK SPACE}"),
    "in a fence": lambda lines: "\n".join(
        ["$ kubectl logs akash-provider-0", "```", *lines, "```"]
    ),
    "shortened": lambda lines: re.sub(r"(akash1\w{4})\w{34}/", r"\1.../", "\n".join(lines)),
    "80 columns": at_a_column(80),
    "133 columns": at_a_column(133),
    "Grafana's JSON": lambda lines: json.dumps(
        [{"line": b, "timestamp": a} for a, b in timed(lines)[::-1]]
    ),
    "Grafana's CSV": as_csv,
    "Loki's API": as_loki,
    "CloudWatch": lambda lines: json.dumps(
        {"events": [{"message": line} for line in lines]}, indent=1
    ),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("style", STYLES)
def test_the_answer_is_that_of_the_log_as_it_was_written(style, change):
    text = sample(style).text
    assert outcomes(CHANGES[change](text.splitlines())) == outcomes(text)


def test_lines_that_a_mail_has_broken_at_spaces():
    text = sample(STYLES[0]).text
    wrapped = (
        textwrap.fill(line, 100, break_long_words=False, break_on_hyphens=False)
        for line in text.splitlines()
    )
    assert outcomes("\n".join(wrapped))[0] == outcomes(text)[0]


def test_dated_lines_are_put_in_order_and_undated_ones_are_said_to_be_out_of_it():
    def shuffled(style):
        lines = sample(style).text.splitlines()
        return "\n".join(random.Random(1).sample(lines, len(lines)))

    assert outcomes(shuffled(STYLES[2])) == outcomes(sample(STYLES[2]).text)
    assert "log-not-understood" in outcomes(shuffled(STYLES[1]))[1]


def test_files_are_read_by_their_dates():
    lines = sample(STYLES[2]).text.splitlines(keepends=True)
    assert outcomes("".join(lines[9:]), "".join(lines[:9])) == outcomes("".join(lines))


def test_a_line_keeps_its_number_in_the_file():
    lines = sample(STYLES[0]).text.splitlines()[::-1]
    (trace,) = akash_sim.logs(Source("log", "\n".join(lines)), order="24000101").traces
    assert "order detected" in lines[trace.events[0].line - 1]


def test_what_is_too_long_to_restore_is_refused(monkeypatch):
    monkeypatch.setattr(restoring, "MAX_RESTORED", 1000)
    (fault,) = faults(outcomes, CHANGES["newest first"](sample(STYLES[0]).text.splitlines()))
    assert "tac FILE" in fault.help[0].text


def test_an_export_that_is_cut_off_is_refused():
    (fault,) = faults(
        outcomes, CHANGES["Grafana's JSON"](sample(STYLES[0]).text.splitlines())[:-99]
    )
    assert "cut off" in fault.message
