"""Reading a log from first line to last, and giving each line to the history of its order."""

from collections import Counter, OrderedDict, deque
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import islice, repeat

from akash_sim.commands.logs import messages
from akash_sim.commands.logs.clock import Clock
from akash_sim.commands.logs.faults import Recovery
from akash_sim.commands.logs.history import LONGEST_ERROR, Entry, OrderHistory, progress_of
from akash_sim.commands.logs.leases import Leases
from akash_sim.commands.logs.ledger import Ledger
from akash_sim.commands.logs.lines import (
    CutShortError,
    check_whole,
    is_of_0_16_5,
    is_tendermint,
    json_row,
    lease_in,
    message_of,
    pasted_row,
    rows_in,
    unstyled,
    value_of,
    with_its_order,
)
from akash_sim.commands.logs.messages import LEASE_MEANINGS, MEANINGS, NEED_A_LOOK
from akash_sim.commands.logs.report import Event, LineCounts
from akash_sim.commands.logs.restoring import Restored
from akash_sim.commands.logs.vitals import Vitals
from akash_sim.model.decision import Gate
from akash_sim.source.paste import is_a_mark
from akash_sim.source.secrets import masked

# An order is closed once so much has come after it. A later line about it opens it anew.
_MOST_OPEN = 5000
_MOST_CHARACTERS = 32 * 2**20

_MOST_EARLIER_BIDS = 20
_MOST_EVENTS = 200
_SHOWN_FIELDS = ("price", "max-price", "calculated", "service", "ok", "attempt", "err")
_SHOW_THEIR_CAUSE = (Gate.CAPABILITIES, Gate.CAPACITY)


class Scan:
    """One pass over the logs, for every order or for `only` one, given by its dseq or its id.

    `on_file` are the ids of orders that other inputs have. Bids are replayed only if it `has_files`
    about the provider to hold them against, or traces an order.
    """

    def __init__(self, only: str | None, on_file: Collection[str], has_files: bool) -> None:
        self.ledger, self.clock = Ledger(), Clock()
        self.leases, self.vitals = Leases(only), Vitals(self.clock)
        self.last_attributes: Entry | None = None  # a line with `have`
        self.is_tendermint: bool | None = None  # None: no line is in any known style
        self.prints_unquoted_json = False
        self.is_of_0_16_5 = False
        self.has_script_lines = False
        self.restoring: list[str] = []  # what was done to make the files as they were logged
        self.is_shuffled = False
        self.unread_about_orders = 0  # skipped lines that may have told of one
        self.events: dict[str, list[Event]] = {}
        self.traced: list[OrderHistory] = []

        self._only, self._on_file, self._replays_all = only, on_file, has_files or bool(only)
        self._open: OrderedDict[str, OrderHistory] = OrderedDict()
        self._characters = 0
        self._first_lines: dict[str, Entry] = {}  # of the orders that are traced
        self._dump: Entry | None = None
        self._bids: deque[list[Entry]] = deque(maxlen=_MOST_EARLIER_BIDS)
        self._lines: Counter[str] = Counter()
        self._lines_of_earlier_files = 0
        self._first_skipped: str | None = None

    @property
    def lines(self) -> LineCounts:
        return LineCounts(
            total=self._lines["total"],
            unknown_style=self._lines["unknown"],
            cut_short=self._lines["cut"],
            first_skipped=self._first_skipped,
        )

    def read(self, name: str, log: Restored) -> None:
        self._lines_of_earlier_files = self._lines["total"]
        self.restoring += log.steps
        self.is_shuffled |= log.is_shuffled
        self.vitals.begin_file()
        for block in log.blocks:
            rows = rows_in(block)
            self._take(zip(repeat(name), islice(log.numbers, len(rows)), rows))
            self._lines["total"] += len(rows)
            self._characters += len(block)
            while self._open and self._is_old(next(iter(self._open.values()))):
                self._close_the_oldest()
        self.vitals.end_file()

    def finish(self) -> None:
        self.leases.finish(self.clock.elapsed)
        while self._open:
            self._close_the_oldest()
        # A lease may be older than the log, which then has no line of its order.
        traced = {history.id for history in self.traced}
        for order_id in (order_id for order_id in self.events if order_id not in traced):
            if any(lease.id == order_id for lease in self.leases):
                lines, won = [self._first_lines[order_id]], progress_of((messages.WON,))
                self.traced.append(OrderHistory(order_id, lines, 0, 0, won))

    def _take(self, entries: Iterable[Entry]) -> None:
        """Give each line to its order. This runs for every line, so most need no further call."""
        clock, histories = self.clock, self._open
        for entry in entries:
            try:
                if not entry[2][1] and not (entry := self._in_another_style(entry))[2][1]:
                    continue
                _, head, message, order_id, _ = row = entry[2]
                if clock.time not in head:
                    clock.see(head)
                    self.is_tendermint = is_tendermint(row)
                if self._only:
                    self._note_event(entry)
                if order_id and message in MEANINGS:
                    history = histories.get(order_id) or self._begin(order_id, entry)
                    history.entries.append(entry)
                    history.minute = clock.elapsed
                    if message in NEED_A_LOOK:
                        self._look_at(entry, history)
                else:
                    self._beside_the_orders(entry)
            except CutShortError:
                self._skip("cut", entry)

    def _in_another_style(self, entry: Entry) -> Entry:
        name, number, row = entry
        if other := json_row(row[0]) or pasted_row(row[0]):
            return name, number, other
        if of_a_script := unstyled(row[0]):
            self.has_script_lines |= not of_a_script[1]
            self.vitals.take_unstyled(entry, *of_a_script)
        elif row[0].strip() and not is_a_mark(row[0]):
            self._skip("unknown", entry)
        return entry

    def _skip(self, why: str, entry: Entry) -> None:
        self._lines[why] += 1
        self.unread_about_orders += why == "cut" or "order" in entry[2][0]
        self._first_skipped = self._first_skipped or f"{entry[0]}:{entry[1]}"

    def _beside_the_orders(self, entry: Entry) -> None:
        name, number, row = entry
        message = row[2]
        if message in MEANINGS and (named := with_its_order(row))[3]:
            self._take([(name, number, named)])
            return

        self.vitals.take(entry)
        if message in LEASE_MEANINGS:
            self.is_of_0_16_5 = self.is_of_0_16_5 or is_of_0_16_5(row)
            self.leases.take(entry, self.clock.elapsed)
        elif message == messages.DUMP:
            self._dump = None  # an older one would mislead, if this one is cut short
            check_whole(row, "dump")
            self._dump = entry
        elif message == messages.WANTED and value_of(row, "wanted") and value_of(row, "have"):
            stand_in = f"line {self._lines_of_earlier_files + number}"  # for the order's id
            history = self._begin(stand_in, entry)
            history.entries.append(entry)
            self._look_at(entry, history)
        elif message in MEANINGS and message not in messages.MAY_NAME_NO_ORDER:
            raise CutShortError

    def _begin(self, order_id: str, entry: Entry) -> OrderHistory:
        self.is_of_0_16_5 = self.is_of_0_16_5 or is_of_0_16_5(entry[2])
        if entry[2][2] in messages.OPENING:
            self.vitals.order_arrives(entry)
        history = self._open[order_id] = OrderHistory(order_id, [], self._characters, 0)
        return history

    def _look_at(self, entry: Entry, history: OrderHistory) -> None:
        """Check or keep a line's data. Its message holds even if the data is cut short."""
        name, number, row = entry
        text, head, message, order_id, fields = row
        if message == messages.REQUESTED:
            self.prints_unquoted_json = text.endswith("=(MISSING)")
            check_whole(row, "resources")
        elif message == messages.WANTED:
            check_whole(row, "wanted", "have")
            self.last_attributes = entry
        elif message == messages.RESERVED:
            self._bids.append(history.entries)
            self.vitals.recover(Recovery.RESERVATION)
        elif message == messages.BID_COMPLETE:
            self.vitals.recover(Recovery.BID)
        elif message == messages.BID_FAILED:
            self.vitals.look_for_a_fault(entry)
        elif message == messages.WON:
            self.leases.take(entry, self.clock.elapsed)
        elif (
            message == messages.RESERVING_FAILED
            and (why := messages.why_reserving_failed(str(fields or text))) != message
        ):
            history.entries[-1] = name, number, (text, head, why, order_id, fields)
        else:
            history.dump, history.earlier_bids = self._dump, tuple(self._bids)

    def _note_event(self, entry: Entry) -> None:
        name, number, row = entry
        order_id = row[3] or lease_in(row) or ""
        if order_id.count("/") < 3 or self._only not in (order_id, order_id.split("/")[1]):
            return
        words = [message_of(row)[:LONGEST_ERROR]]
        with suppress(CutShortError):
            values = ((key, value_of(row, key)) for key in _SHOWN_FIELDS)
            words += (f"{key}={value[:LONGEST_ERROR]}" for key, value in values if value)
        events = self.events.setdefault(order_id, [])
        self._first_lines.setdefault(order_id, entry)
        is_routine = row[2] == "check result" and value_of(row, "ok") == "true"
        if len(events) < _MOST_EVENTS and not is_routine:
            events.append(Event(name, number, self.clock.shown, masked(" ".join(words))))

    def _is_old(self, history: OrderHistory) -> bool:
        return (
            len(self._open) > _MOST_OPEN or self._characters - history.begins_at > _MOST_CHARACTERS
        )

    def _close_the_oldest(self) -> None:
        _, history = self._open.popitem(last=False)
        if self._only and history.id not in self.events:
            if self.ledger.stalls.at:
                history.close()
                self.ledger.stalls.forget_those_passed_by(history)
            return
        history.close()
        if self._only:
            self.traced.append(history)
        evidence: tuple[str, str] | None = None
        if history.id in self._on_file:
            evidence = history.id, ""
        elif self._replays_all or history.progress.gate in _SHOW_THEIR_CAUSE:
            evidence = history.evidence()
        self.ledger.enter(history, evidence, self.clock.elapsed)
