"""What a log shows of the provider apart from its orders: faults, and times when no order came."""

import re

from attrs import Factory, define

from akash_sim.commands.logs import faults, messages
from akash_sim.commands.logs.clock import Clock
from akash_sim.commands.logs.faults import Fault, Recovery, fault_in
from akash_sim.commands.logs.history import Entry
from akash_sim.commands.logs.lines import is_trouble, message_of, whole_text
from akash_sim.records import frozen

SILENT_MINUTES = 30

_HEARTBEATS = (messages.DUMP, "syncing sequence")  # all that a provider without orders may log
_MOST_DETAILS = 3
_MOST_SILENCES = 1000
_DEPLOYMENT = re.compile(r"akash1\w+/[0-9]+")
_PAST_THE_WAIT = re.compile(r"==> \[(?!.*RPC)|\++ provider-services (?:tx|query|run) ")
_DETAIL = re.compile(r"ERROR +((?:found|to fix): .*)")


@define
class Sighting:
    """The lines that show one fault."""

    last: Entry
    since: int  # the minute of the first line after the last recovery
    until: int = 0  # the minute of the last line
    lines: int = 0
    in_a_row: int = 0  # since the last recovery
    is_over: bool = False
    was_grave: bool = False  # in some stretch without a recovery
    details: list[str] = Factory(list)  # the lines that follow it and say more


@frozen
class Silence:
    """A stretch without orders, after which they came again."""

    minutes: int
    began: str
    ended: str
    place: tuple[str, int]  # of the order that ended it
    was_restarted: bool


class Vitals:
    def __init__(self, clock: Clock) -> None:
        self.sightings: dict[Fault, Sighting] = {}
        self.silences: list[Silence] = []
        self.last_arrival: int | None = None  # the minute at which an order was last first seen
        self.shows_routine = False  # else the level may be too high for orders to be logged
        self.last_words: Entry | None = None  # an `Error:` line that no other has followed

        self._clock = clock
        self._quiet_since: tuple[int, str] | None = None  # in this file
        self._was_restarted = False
        self._latest: Sighting | None = None
        self._deployments: set[str | None] = set()
        self._messages: set[str | None] = set()

    @property
    def is_an_extract(self) -> bool:
        """Whether the lines look chosen by a search: all of one deployment, or all alike."""
        of_one_deployment = len(self._deployments) == 1 and None not in self._deployments
        all_alike = len(self._messages) == 1 and self._messages.isdisjoint(_HEARTBEATS)
        return of_one_deployment or all_alike

    def begin_file(self) -> None:
        self._quiet_since = None  # what happened between two files is not known

    def end_file(self) -> None:
        if self.last_words and fault_in(self.last_words[2][0], "") is None:
            self._sight(faults.STOPPED, self.last_words)
        self.last_words = None

    def order_arrives(self, entry: Entry) -> None:
        now, time = self._clock.elapsed, self._clock.shown
        since, began = self._quiet_since or (now, time)
        if now - since >= SILENT_MINUTES and len(self.silences) < _MOST_SILENCES:
            self.silences.append(Silence(now - since, began, time, entry[:2], self._was_restarted))
        self.last_arrival, self._quiet_since, self._was_restarted = now, (now, time), False
        self.last_words = None
        if self.sightings:
            self.recover(Recovery.START)
            self.recover(Recovery.ORDER)

    def recover(self, recovery: Recovery) -> None:
        for fault, sighting in self.sightings.items():
            if fault.recovery is recovery:
                sighting.is_over = True

    def take(self, entry: Entry) -> None:
        """Note a line in a known style that is no step of an order."""
        row, message = entry[2], entry[2][2]
        self.last_words = None
        if self._quiet_since is None and self._clock.has_times:
            self._quiet_since = self._clock.elapsed, self._clock.shown
        if len(self._deployments) < 2 or len(self._messages) < 2:
            about = _DEPLOYMENT.search(f"{row[0]} {row[4]}")
            _add_up_to_two(self._deployments, about[0] if about else None)
            _add_up_to_two(self._messages, message or message_of(row))

        if message == messages.WAITS_ARE_OVER:
            self.recover(Recovery.START)
        elif message == messages.STARTING:
            self._was_restarted = True
        if is_trouble(row) or message in messages.QUIET_FAULTS:
            self.look_for_a_fault(entry)
        else:
            self.shows_routine = True

    def take_unstyled(self, entry: Entry, text: str, is_of_a_stack: bool) -> None:
        """Note a line of a start-up script, or of a crash."""
        if is_of_a_stack:
            crash = self.sightings.get(faults.PANIC)
            is_a_frame = "(" in text and not text.startswith(("panic(", "runtime.", "\t"))
            if crash and is_a_frame and not crash.details:
                crash.details.append(f"in {text.rpartition('(')[0]}")
        elif text.startswith(("panic: ", "fatal error: ")):
            self._sight(faults.PANIC, entry)
        else:
            self.last_words = entry if text.startswith("Error: ") else None
            if _PAST_THE_WAIT.match(text) and (wait := self.sightings.get(faults.WAITS_FOR_RPC)):
                wait.is_over = True
            if not text.startswith("+"):  # a trace shows commands, which may only test for a fault
                self.look_for_a_fault(entry)

    def look_for_a_fault(self, entry: Entry) -> None:
        text, earlier = whole_text(entry[2]), self._latest
        fault, detail = fault_in(text, entry[2][2]), _DETAIL.search(text)
        if detail and earlier:
            is_general = earlier is self.sightings.get(faults.TRANSACTION_AT_START)
            if len(earlier.details) < _MOST_DETAILS:
                earlier.details.append(detail[1])
            if fault and is_general:  # it is the same fault, now with its cause
                del self.sightings[faults.TRANSACTION_AT_START]
                self._sight(fault, entry)
        elif fault:
            self._sight(fault, entry)

    def _sight(self, fault: Fault, entry: Entry) -> None:
        now = self._clock.elapsed
        sighting = self._latest = self.sightings.setdefault(fault, Sighting(entry, now))
        if sighting.is_over:
            sighting.is_over, sighting.in_a_row, sighting.since = False, 0, now
        sighting.last, sighting.until, sighting.details = entry, now, []
        sighting.lines += 1
        sighting.in_a_row += 1
        sighting.was_grave |= is_grave(fault, sighting)


def is_grave(fault: Fault, sighting: Sighting) -> bool:
    """Tell whether the latest stretch of a fault is more than a healthy provider has at times."""
    return sighting.in_a_row >= fault.least and sighting.until - sighting.since >= fault.minutes


def _add_up_to_two(seen: set[str | None], value: str | None) -> None:
    if len(seen) < 2:
        seen.add(value)
