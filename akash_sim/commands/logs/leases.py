"""Following each lease of a log from the bid that won it to its end."""

from collections.abc import Iterator
from contextlib import suppress

from attrs import define

from akash_sim.commands.logs.history import Entry, error_in
from akash_sim.commands.logs.lines import CutShortError, Row, is_trouble, lease_in, value_of
from akash_sim.commands.logs.messages import LEASE_MEANINGS, LeaseStep
from akash_sim.commands.logs.report import LeaseCause, LeaseState, LoggedLease
from akash_sim.source.secrets import masked

MOST_LEASES = 50_000

_SLOW_START = 20  # failed checks, over ten minutes in the chart: a large image takes that long
_RECOVERED_MINUTES = 5  # a lease that gets well logs nothing, and one that fails logs each check
_ONLY_AS_ERRORS = (LeaseCause.REFUSED, LeaseStep.LEFT_OPEN)
_END_IT = (LeaseCause.NO_MANIFEST, LeaseCause.NOT_READY, LeaseCause.ESCROW_CLOSED)


@define
class LeaseHistory:
    id: str
    place: tuple[str, int]  # of the line that tells most about it
    has_manifest: bool = True  # as one from before the log has
    is_closed: bool = False
    cause: LeaseCause | None = None
    error: str = ""
    service: str = ""  # the last one that lacked a replica
    troubled_at: int = 0  # the minute of the last sign of trouble
    close_error: str | None = None  # why the provider could not close it on the chain

    @property
    def tenant(self) -> str:
        return self.id.partition("/")[0]

    def forget_old_trouble(self, minute: int) -> None:
        if not self.is_closed and minute - self.troubled_at > _RECOVERED_MINUTES:
            self.cause = None

    def as_logged(self) -> LoggedLease:
        if self.is_closed:
            state = LeaseState.CLOSED
        elif self.cause:
            state = LeaseState.FAILING
        else:
            state = LeaseState.RUNNING if self.has_manifest else LeaseState.WON
        detail = masked(self.service if self.cause is LeaseCause.NOT_READY else self.error)
        return LoggedLease(
            id=self.id,
            state=state,
            cause=self.cause or (LeaseCause.NOT_LOGGED if self.is_closed else None),
            detail=detail if self.cause and detail else None,
        )


class Leases:
    """The latest leases of a log, or `only` that of one order, given by its dseq or its id."""

    def __init__(self, only: str | None) -> None:
        self.dropped = 0
        self.unanswered: set[str] = set()  # tenants who sent no manifest since the last one came
        self._only = only
        self._by_id: dict[str, LeaseHistory] = {}
        self._by_deployment: dict[str, LeaseHistory] = {}

    def __iter__(self) -> Iterator[LeaseHistory]:
        return iter(self._by_id.values())

    def finish(self, minute: int) -> None:
        for lease in self:
            lease.forget_old_trouble(minute)

    def take(self, entry: Entry, minute: int) -> None:
        """Note a line whose message is one of `LEASE_MEANINGS`."""
        row = entry[2]
        meaning = LEASE_MEANINGS[row[2]]
        if meaning is LeaseStep.MANIFEST:
            self.unanswered.clear()
        if meaning in _ONLY_AS_ERRORS and not is_trouble(row):
            return
        lease = self._lease_of(entry)
        if lease is None:
            return
        if lease.cause:
            lease.forget_old_trouble(minute)

        with suppress(CutShortError):
            match meaning:
                case LeaseStep.WON:
                    lease.has_manifest = False
                case LeaseStep.MANIFEST:
                    lease.has_manifest = True
                case LeaseStep.CHECK:
                    _checked(lease, entry, minute)
                case LeaseStep.NO_REPLICA:
                    lease.service = (value_of(row, "service") or "")[:80]
                case LeaseStep.CLOSED:
                    lease.is_closed = True
                case LeaseStep.LEFT_OPEN:
                    lease.close_error = error_in(entry)
                case LeaseCause():
                    _troubled(lease, meaning, entry, minute)
                    lease.is_closed |= meaning in _END_IT
        if meaning is LeaseCause.NO_MANIFEST and len(self.unanswered) < MOST_LEASES:
            self.unanswered.add(lease.tenant)

    def _lease_of(self, entry: Entry) -> LeaseHistory | None:
        name, number, row = entry
        lease_id = lease_in(row) or row[3]
        if known := self._by_id.get(lease_id) or self._by_deployment.get(lease_id):
            return known
        parts = lease_id.split("/")
        if len(parts) < 4 or self._only not in (None, lease_id, parts[1]):
            return None

        if len(self._by_id) == MOST_LEASES:
            self._drop_the_older_half()
        lease = LeaseHistory(lease_id, (name, number))
        self._by_id[lease_id] = self._by_deployment["/".join(parts[:2])] = lease
        return lease

    def _drop_the_older_half(self) -> None:
        self.dropped += MOST_LEASES // 2
        self._by_id = dict(list(self._by_id.items())[MOST_LEASES // 2 :])
        self._by_deployment = {lease.id.rsplit("/", 2)[0]: lease for lease in self}


def _checked(lease: LeaseHistory, entry: Entry, minute: int) -> None:
    row = entry[2]
    lease.has_manifest = True
    if value_of(row, "ok") != "false":
        if lease.cause in (LeaseCause.NOT_READY, LeaseCause.REFUSED) and not lease.is_closed:
            lease.cause = None
    elif lease.cause or _attempt(row) >= _SLOW_START:
        _troubled(lease, LeaseCause.NOT_READY, entry, minute)


def _attempt(row: Row) -> int:
    text = value_of(row, "attempt") or ""
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _troubled(lease: LeaseHistory, cause: LeaseCause, entry: Entry, minute: int) -> None:
    """Note a sign of trouble. The first cause stays, as failed checks only follow from it."""
    lease.troubled_at = minute
    if lease.cause is None:
        lease.cause, lease.place, lease.error = cause, entry[:2], error_in(entry)
