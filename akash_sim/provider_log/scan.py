"""Reading a log from first line to last, and following each order through the others."""

import re
from collections import Counter, OrderedDict
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import islice

from attrs import evolve

from akash_sim.model.decision import Gate, Verdict
from akash_sim.model.log import Event, Fate, LineCounts
from akash_sim.provider_log import messages
from akash_sim.provider_log.clock import Clock
from akash_sim.provider_log.ledger import Count, Evidence, Ledger, Payload, Place, Story
from akash_sim.provider_log.lines import CutShortError, Line, Style, parse_line
from akash_sim.provider_log.messages import Meaning, Other, Stage
from akash_sim.source.secrets import masked

STALLED_MINUTES = 2  # a price script may take ten seconds, and a bid a few blocks

_MOST_OPEN = 5000  # orders. A line about an older one starts its story anew
_MOST_OPEN_TEXT = 64 * 2**20
_MOST_OPEN_BIDS = 20
_MOST_EVENTS = 200
_LONGEST_ERROR = 300
_PRICE = re.compile(r"[0-9]{1,40}(?:\.[0-9]{1,18})?[a-zA-Z][\w/]{2,127}")
_FIGURES = re.compile(r"\b\w*\d[\w.]*")
_SHOWN_FIELDS = ("price", "max-price", "calculated", "err")


class Scan:
    """`only` is a dseq or a whole id. `on_file` are the ids of orders that other inputs have."""

    def __init__(self, only: str | None = None, on_file: Collection[str] = ()) -> None:
        self.ledger, self.clock = Ledger(), Clock()
        self.stalls: dict[Stage, Count] = {}
        self.last_arrival: int | None = None  # the minute at which an order was last first seen
        self.attributes: Payload | None = None  # the last `have`
        self.styles: set[Style] = set()
        self.prints_unquoted_json = False
        self.events: dict[str, list[Event]] = {}
        self.traced: list[Story] = []

        self._only, self._on_file = only, on_file
        self._open: OrderedDict[str, Story] = OrderedDict()
        self._open_text = 0
        self._open_bids: dict[str, Payload] = {}
        self._dump: Payload | None = None
        self._lines: Counter[str] = Counter()
        self._first_skipped: str | None = None
        self._is_stuck_at: Stage | None = None

    @property
    def lines(self) -> LineCounts:
        return LineCounts(
            total=self._lines["total"],
            unknown_style=self._lines["unknown"],
            cut_short=self._lines["cut"],
            first_skipped=self._first_skipped,
        )

    def read(self, name: str, texts: Iterable[str]) -> None:
        number = 0
        for number, text in enumerate(texts, start=1):
            try:
                line = parse_line(text)
                if line:
                    self._take(line, (name, number))
                elif text.strip():
                    self._skip("unknown", name, number)
            except CutShortError:
                self._skip("cut", name, number)
        self._lines["total"] += number

    def finish(self) -> None:
        while self._open:
            self._close_the_oldest()

    def _skip(self, why: str, name: str, number: int) -> None:
        self._lines[why] += 1
        self._first_skipped = self._first_skipped or f"{name}:{number}"

    def _take(self, line: Line, place: Place) -> None:
        self.clock.see(line.head)
        self.styles.add(line.style)
        known = messages.KNOWN.match(line.body)
        message = known.group() if known else None
        meaning = messages.MEANINGS.get(message or "")
        if meaning is Other.DUMP:
            self._dump = None  # an older one would mislead, if this one is cut short
            self._dump = _payload(line, "dump", place)
            return
        if not message and not self._only:
            return

        order_id = line.order()
        if order_id is None:
            if message and message not in messages.MAY_NAME_NO_ORDER:
                raise CutShortError
            return
        if self._only and self._only in (order_id, order_id.split("/")[1]):
            self._note_event(order_id, line, place)
        if message and meaning:
            self._follow(self._story(order_id, meaning, place), message, meaning, line, place)

    def _note_event(self, order_id: str, line: Line, place: Place) -> None:
        words = [line.message]
        with suppress(CutShortError):
            values = ((key, line.value(key)) for key in _SHOWN_FIELDS)
            words += (f"{key}={value[:_LONGEST_ERROR]}" for key, value in values if value)
        events = self.events.setdefault(order_id, [])
        if len(events) < _MOST_EVENTS:
            time = self.clock.time.replace("|", " ").replace("T", " ")
            events.append(Event(*place, time, masked(" ".join(words))))

    def _story(self, order_id: str, meaning: Meaning, place: Place) -> Story:
        story = self._open.get(order_id)
        # After a restart the provider takes up open orders again.
        starts_anew = story and story.has_ended and meaning in (Stage.DETECTED, Stage.FETCHED)
        if story is None or (starts_anew and story.verdict is not Verdict.BID):
            self._open_text -= _size(story) if story else 0
            story = self._open[order_id] = Story(order_id, self.clock.elapsed, place)
            if meaning in (Stage.DETECTED, Stage.FETCHED):
                self.last_arrival = self.clock.elapsed
            while len(self._open) > _MOST_OPEN or self._open_text > _MOST_OPEN_TEXT:
                self._close_the_oldest()
        story.minute = self.clock.elapsed
        return story

    def _follow(
        self, story: Story, message: str, meaning: Meaning, line: Line, place: Place
    ) -> None:
        """The outcome is noted first: it holds even if the data after it is cut short."""
        if isinstance(meaning, Stage):
            self._advance(story, message, meaning, line, place)
        elif isinstance(meaning, Fate):
            story.fate, story.has_ended = story.fate or meaning, True
            if meaning is not Fate.CLOSED and story.stage in (Stage.SEEN, Stage.SUBMITTED):
                story.stage, story.message = Stage.BID, message
        elif meaning in (Other.ENDED, Other.RELEASED):
            story.has_ended = True
            self._open_bids.pop(story.id, None)
        else:
            self._decline(story, message, meaning, line, place)

    def _advance(self, story: Story, message: str, stage: Stage, line: Line, place: Place) -> None:
        if stage > story.stage and not story.is_declined:
            story.message, story.place = message, place
        story.stage = max(story.stage, stage)
        if message == messages.REQUESTED:
            story.units = _payload(line, "resources", place)
            self.prints_unquoted_json |= line.body.rstrip().endswith("=(MISSING)")
            self._keep(story, Evidence(units=story.units))
        elif stage is Stage.RESERVED and story.units:
            self._open_bids[story.id] = story.units
        elif stage is Stage.SUBMITTED:
            story.price = _price(line.value("price"))

    def _decline(
        self, story: Story, message: str, meaning: Meaning, line: Line, place: Place
    ) -> None:
        if not story.is_declined or (story.gate is None and meaning is not Other.DECLINED):
            story.is_declined, story.message, story.place = True, message, place
            story.gate = meaning if isinstance(meaning, Gate) else None
        if message == messages.WANTED:
            self.attributes = _payload(line, "have", place) or self.attributes
            group = _payload(line, "wanted", place)
            self._keep(story, Evidence(group=group, attributes=self.attributes))
            return

        error = (line.value("err") or "")[:_LONGEST_ERROR]
        if meaning is Other.RESERVING_FAILED:
            story.gate = story.gate or messages.gate_of_reserving(error)
        if story.gate is Gate.MAX_PRICE:
            story.price = story.price or _price(line.value("price"))
        if (
            story.gate is Gate.CAPACITY
            and story.units
            and not (story.evidence and story.evidence.dump)
        ):
            bids = tuple(islice(reversed(self._open_bids.values()), _MOST_OPEN_BIDS))
            self._keep(story, Evidence(units=story.units, dump=self._dump, open_bids=bids[::-1]))
        if error and error != "insufficient capacity":
            story.error = masked(error)

    def _keep(self, story: Story, evidence: Evidence) -> None:
        self._open_text -= _size(story)
        story.evidence = evidence if evidence.group or evidence.units else None
        self._open_text += _size(story)

    def _close_the_oldest(self) -> None:
        _, story = self._open.popitem(last=False)
        self._open_text -= _size(story)
        self._open_bids.pop(story.id, None)
        if self._only and story.id not in self.events:
            return
        if story.id in self._on_file:
            story.evidence = evolve(story.evidence or Evidence(), id=story.id)
        if self._only:
            self.traced.append(story)
        self.ledger.enter(story, _FIGURES.sub("N", story.error) if story.error else "")

        # Behind orders that are stuck, one that has only just come is stuck too.
        has_waited = (
            self.clock.elapsed - story.minute >= STALLED_MINUTES or self._is_stuck_at is story.stage
        )
        self._is_stuck_at = story.stage if has_waited and not story.has_ended else None
        if story.verdict is Verdict.UNKNOWN and not story.has_ended and has_waited:
            count = self.stalls.setdefault(story.stage, Count(story))
            count.orders, count.last = count.orders + 1, story


def _payload(line: Line, key: str, place: Place) -> Payload | None:
    text = line.value(key)
    return Payload(text, place) if text else None


def _size(story: Story) -> int:
    return story.evidence.size if story.evidence else 0


def _price(text: str | None) -> str | None:
    return text if text and _PRICE.fullmatch(text) else None
