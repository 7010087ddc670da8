"""A change that may help, and a fix: changes that were made in memory and seen to help."""

from collections.abc import Iterable, Sequence
from enum import IntEnum, StrEnum, auto

from attrs import field

from akash_sim.model.attributes import Attribute
from akash_sim.model.decision import RayVerdict, Verdict
from akash_sim.records import frozen
from akash_sim.source.diff import FileDiff, unified
from akash_sim.source.text import Source, Span

HELM_UPGRADE = "helm upgrade"
SET_THE_SCRIPT = '--set bidpricescript="$(openssl base64 -A < price_script.sh)"'
PROVIDER_UPDATE = "provider-services tx provider update"


class Side(StrEnum):
    """The party that would make an edit."""

    TENANT = "tenant"
    OPERATOR = "operator"


class Safety(StrEnum):
    """How far an edit can be trusted, safest first."""

    SAFE = "safe"
    UNSAFE = "unsafe"  # it changes what is paid, got or allowed
    ADVICE = "advice"  # never applied

    def allows(self, other: "Safety") -> bool:
        return list(Safety).index(other) <= list(Safety).index(self)


class Cost(IntEnum):
    """What a change to an SDL costs the workload, the least first."""

    SPELLING = auto()
    AS_GOOD = auto()  # one more card with as much memory, or a faster disk
    CEILING = auto()
    LOSS = auto()


class Keep(StrEnum):
    """What a tenant may be unable to give up, so that no advice may touch it."""

    GPU_MODEL = "gpu-model"
    GPU_MEMORY = "gpu-memory"
    GPU_COUNT = "gpu-count"
    CPU = "cpu"
    MEMORY = "memory"
    STORAGE = "storage"
    REPLICAS = "replicas"
    REGION = "region"
    ATTRIBUTES = "attributes"
    AUDIT = "audit"
    PRICE = "price"


@frozen
class Rewrite:
    """A new text for the value at `span`, or for that of the key `beside` in the same mapping."""

    span: Span
    text: str
    beside: str | None = None
    quoted: bool = False


@frozen
class AddBeside:
    """A new key in the mapping that holds `span`."""

    span: Span
    key: str
    text: str
    plain: bool = False  # without quotes, as a boolean must be for Kubernetes


@frozen
class AddItem:
    """A new mapping at the end of the list whose item holds `span`."""

    span: Span
    pairs: tuple[tuple[str, str], ...]


@frozen
class Rename:
    """A new name for the key of the value at `span`."""

    span: Span
    key: str


@frozen
class Drop:
    """The removal of the entry at `span`, of one `levels` further out, or of the key `beside`."""

    span: Span
    levels: int = 0
    beside: str | None = None


@frozen
class DropPath:
    source: Source
    keys: tuple[str, ...]


@frozen
class Respell:
    """A replacement for an attribute, which is looked up by key in the file that is to change."""

    key: str
    attribute: Attribute | None  # None: take it out


@frozen
class Advertise:
    attribute: Attribute


@frozen
class Configure:
    name: str
    text: str | None  # None: take it out


Change = Rewrite | AddBeside | AddItem | Rename | Drop | DropPath | Respell | Advertise | Configure


@frozen
class Proposal:
    title: str
    side: Side
    safety: Safety
    changes: tuple[Change, ...]
    cost: Cost = Cost.SPELLING
    touches: frozenset[Keep] = frozenset()
    loss: str | None = None  # what the workload no longer has


def losses_of(proposals: Iterable[Proposal]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(proposal.loss for proposal in proposals if proposal.loss))


@frozen(kw_only=True)
class Fix:
    """Edits that were made in memory, and what was then seen."""

    title: str
    sides: tuple[Side, ...]
    safety: Safety
    diffs: tuple[FileDiff, ...] = ()
    diff: str = field()  # unified, without context lines, and with secrets masked
    outcome: str  # what was seen with the change made
    verdict_after: Verdict | RayVerdict | None  # None in `check`, which has no order
    is_complete: bool  # nothing is left that it could have taken on
    file: str | None = None  # the one that `--fix` would edit, if it can apply this
    registered_by: str = HELM_UPGRADE  # the command that puts edited attributes on the chain
    awaits_upgrade: bool = field(default=False, repr=False)  # until then another input counts
    losses: tuple[str, ...] = field(default=(), repr=False)  # what the workload no longer has
    # Each file as edited. As a span, so that a copy of the report has none of its secrets.
    _edited: tuple[Span, ...] = field(default=(), eq=False, repr=False)

    @diff.default
    def _diff(self) -> str:
        return unified(self.diffs)

    @property
    def edited(self) -> dict[str, str]:
        """The whole text of each edited file, by its name. Unlike the diff, it has the secrets."""
        return {file.source.name: file.text for file in self._edited}

    def writes(self, key: str) -> bool:
        return any(diff.writes(key) for diff in self.diffs)


@frozen
class EditableFiles:
    """The files that may change, as they now stand."""

    sdl: Source | None = None
    attributes: Source | None = None  # Helm values, or a registration file
    values: Sequence[Source] = ()
