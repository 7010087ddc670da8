"""The answer to "check my provider": the files that are brought decide which commands run."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import akash_sim
from akash_sim.commands.logs.run import is_a_log
from akash_sim.inputs.read import Input
from akash_sim.loading.options import File
from akash_sim.loading.sources import read_files
from akash_sim.model.finding import InputError, Report, usage
from akash_sim.model.report import Kind
from akash_sim.model.wording import not_an_option
from akash_sim.output import document_of
from akash_sim.output.markup import Parts, tag
from akash_sim.page.answer import Answer, refusal
from akash_sim.source.files import load_file
from akash_sim.source.text import Source, UnreadableError

_LARGEST_TO_EDIT = 2**20  # bytes

_Question = tuple[str, Callable[[], Report]]


def check_answer(names: Sequence[str], dropped: Sequence[str]) -> Answer:
    """Answer for files in the working folder. The editor has no text yet of those `dropped`."""
    texts = {name: _text_of(name) for name in names}
    files = [not_an_option(name) for name, text in texts.items() if text is None or text.strip()]
    try:
        logs = list(filter(is_a_log, files))
        inputs = read_files(file for file in files if file not in logs)
        reports = {title: ask() for title, ask in _questions(files, logs, inputs)}
    except InputError as error:
        answer = refusal(error)
    else:
        found = [finding for report in reports.values() for finding in report.all_findings]
        pastes = {given.name for given in inputs if not _is_all_of(given, texts.get(given.name))}
        answer = Answer(list(reports.values()), marked=found, pastes=pastes)
        answer.showing(_part(answer, *titled) for titled in reports.items())
    answer.opened = {name: text for name in dropped if (text := texts[name]) is not None}
    return answer


def _is_all_of(given: Input, text: str | None) -> bool:
    return given.own_text is not None and given.own_text.text == text


def _text_of(name: str) -> str | None:
    """Return a file as the editor can show it. If it cannot, its command says why or reads it."""
    with suppress(UnreadableError):
        if (path := Path(name).absolute()).stat().st_size < _LARGEST_TO_EDIT:
            loaded = load_file(path)
            return loaded.text if isinstance(loaded, Source) else None
    return None


def _questions(
    files: Sequence[File], logs: Sequence[File], inputs: Sequence[Input]
) -> Iterator[_Question]:
    if not files:
        raise usage("there is nothing to check", "paste or drop Helm values, a status or a log")
    sdls = [given.argument for given in inputs if given.kind is Kind.SDL]
    orders = [given.argument for given in inputs if given.kind.is_order]
    about_it = [file for file in files if file not in (*logs, *orders)]

    if logs:
        others = [file for file in files if file not in sdls]
        yield "What does the log show?", partial(akash_sim.logs, *others)
    if orders and about_it and (sdls or not logs):
        others = [file for file in files if file not in logs]
        yield "Would it bid on this order?", partial(akash_sim.bid, *others)
    if any(given.is_of_providers for given in inputs):
        yield "Is it ready to earn?", partial(akash_sim.check, *about_it)
    elif not logs:
        remedy = "add its Helm values or its status; for the whole market, see the other tab"
        raise usage("no file tells of a provider", remedy)


def _part(answer: Answer, title: str, report: Report) -> Parts:
    return tag("article", tag("p.question", title), answer.write(document_of(report, True)))
