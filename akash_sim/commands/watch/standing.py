"""What stands against the provider. A fault is over only when its sources have been read again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from akash_sim.commands.watch.report import ChangeKind, WatchChange
from akash_sim.model.finding import Code, Finding, Severity, gravest_first
from akash_sim.model.report import LiveSource, Outcomes

_Sort = tuple[Code, Severity]


class Standing:
    """The findings, the offers and the sources, kept from round to round."""

    def __init__(self) -> None:
        self._findings: dict[_Sort, list[Finding]] = {}
        self._seen_with: dict[_Sort | str, set[LiveSource]] = {}  # the sources that were up
        self.sellable: dict[str, bool] = {}
        self.sources_up: dict[LiveSource, bool] = {}

    @property
    def findings(self) -> list[Finding]:
        return gravest_first(finding for alike in self._findings.values() for finding in alike)

    def note_sources(self, outcomes: Outcomes) -> Iterator[WatchChange]:
        """Take in a round's outcomes. A source that was not asked is neither up nor down."""
        for source, cause in outcomes.items():
            was_up = self.sources_up.get(source, True)
            if cause and was_up:
                yield WatchChange(ChangeKind.DOWN, f"{source}: {cause}")
            elif not cause and not was_up:
                yield WatchChange(ChangeKind.UP, f"{source} answers again")
        still_down = {source: False for source, is_up in self.sources_up.items() if not is_up}
        is_blind = any(outcomes.values())  # so it may be for lack of an answer that one is unasked
        self.sources_up = still_down if is_blind else {}
        self.sources_up |= {source: not cause for source, cause in outcomes.items()}

    def note_findings(self, found: Iterable[Finding]) -> Iterator[WatchChange]:
        """Take in a round's findings. Their figures move, so only their number makes a change."""
        by_sort = defaultdict(list)
        for finding in gravest_first(found):
            by_sort[finding.code, finding.severity].append(finding)
        for sort in dict.fromkeys([*self._findings, *by_sort]):
            before, now = self._findings.get(sort, []), by_sort[sort]
            if len(now) < len(before) and not self._is_read_again(sort):
                continue
            yield from _changes(ChangeKind.FOUND, now, before)
            yield from _changes(ChangeKind.GONE, before, now)
            self._findings[sort] = now
            self._seen_with[sort] = self._up() | (
                self._seen_with[sort] if before and now else set()
            )

    def note_offers(self, sellable: Mapping[str, bool]) -> None:
        """Take in what sells. An offer that did not stays unsold while its sources are down."""
        unsold = (offer for offer, sells in self.sellable.items() if not sells)
        held = [offer for offer in unsold if not self._is_read_again(offer)]
        for offer in self.sellable.keys() - held:
            del self._seen_with[offer]
        self._seen_with |= {offer: self._up() for offer in sellable.keys() - held}
        self.sellable = {**sellable, **dict.fromkeys(held, False)}

    def _up(self) -> set[LiveSource]:
        return {source for source, is_up in self.sources_up.items() if is_up}

    def _is_read_again(self, fault: _Sort | str) -> bool:
        return all(self.sources_up.values()) or self._seen_with[fault] <= self._up()


def _changes(
    kind: ChangeKind, more: Sequence[Finding], fewer: Sequence[Finding]
) -> list[WatchChange]:
    known = {finding.message for finding in fewer}
    extra = sorted(more, key=lambda finding: finding.message in known)
    return [
        WatchChange(kind, f"{finding.severity}[{finding.code}]: {finding.message}")
        for finding in extra[: max(0, len(more) - len(fewer))]
    ]
