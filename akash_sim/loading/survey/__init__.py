"""The live market: Console's list, each provider's own status, and the newest auctions."""

import time
from collections import defaultdict
from datetime import datetime
from io import BytesIO

from attrs import evolve

from akash_sim.inputs.read import Input, read_inputs
from akash_sim.live import SourceError
from akash_sim.live.session import Answer, Session
from akash_sim.loading.options import Remote
from akash_sim.model.finding import Code, Finding, InputError, warning
from akash_sim.model.history import SourceAge
from akash_sim.model.report import Kind
from akash_sim.model.wording import counted, listed
from akash_sim.reading import unreadable_as_input_error
from akash_sim.source.files import load

MOST_PROVIDERS = 150


class LiveMarket:
    """Asks the public sources, and notes each failure and the age of each answer."""

    def __init__(self, remote: Remote) -> None:
        self.remote, self.console = remote, remote.console_url.rstrip("/")
        try:
            self.session = Session(is_cached=not remote.no_cache)
        except SourceError as error:
            raise InputError(
                Finding(Code.SOURCE_FAILED, f"`--live` failed: {error.cause}")
            ) from None
        self._failed: dict[tuple[str, str, str | None], list[str]] = defaultdict(list)
        self._fetched: dict[str, datetime] = {}

    def close(self) -> None:
        self.session.close()

    @property
    def ages(self) -> tuple[SourceAge, ...]:
        return tuple(SourceAge(*named) for named in sorted(self._fetched.items()))

    @property
    def failures(self) -> list[Finding]:
        return [
            warning(
                Code.SOURCE_FAILED,
                what.format(listed(sorted(names), most=4), counted(len(names), "request"))
                + f": {cause}",
                remedy=remedy,
            )
            for (what, cause, remedy), names in sorted(self._failed.items(), key=str)
        ]

    def providers(self) -> list[Input]:
        return self.from_console("Console's list of providers", "/v1/providers", Kind.CONSOLE)

    def note_failure(self, what: str, cause: str, remedy: str | None, name: str = "") -> None:
        """Note a failure. In `what`, `{0}` stands for all such names, and `{1}` for their count."""
        self._failed[what, cause, remedy].append(name)

    def from_console(self, name: str, path: str, kind: Kind) -> list[Input]:
        try:
            answer = self.session.get(self.console + path, self.deadline())
            inputs = read_answer(name, answer.text, kind)
        except SourceError as error:
            self.note_failure("the request for {0} failed", error.cause, error.remedy, name)
            return []
        self.note_age(name, answer)
        return inputs

    def note_age(self, name: str, answer: Answer) -> None:
        self._fetched[name] = min(answer.fetched, self._fetched.get(name, answer.fetched))

    def deadline(self) -> float:
        return time.monotonic() + self.remote.timeout


def read_answer(name: str, text: str, kind: Kind) -> list[Input]:
    """Read an answer that must be of one kind. Raises `SourceError`."""
    try:
        with unreadable_as_input_error():
            inputs = read_inputs(load(name, BytesIO(text.encode())))
    except InputError as error:
        raise SourceError(f"its answer cannot be used: {error.findings[0].message}") from None
    if [given.kind for given in inputs] != [kind]:
        raise SourceError(f"its answer is not {kind.value}")
    # Only a lost record is worth a word: nobody here can mend a stranger's answer.
    lost = (finding for finding in inputs[0].findings if finding.code is Code.INVALID_VALUE)
    return [evolve(inputs[0], findings=tuple(lost))]
