"""The sections that one input wins whole, with a finding where a weaker one says otherwise."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

from attrs import evolve

from akash_sim.inputs.facts import Facts, Stated
from akash_sim.model.attributes import Attributes
from akash_sim.model.cluster import StorageClass, Supply
from akash_sim.model.finding import Code, Finding, Note, warning
from akash_sim.model.missing import Gap, Missing
from akash_sim.model.report import Kind
from akash_sim.model.wording import where
from akash_sim.reading import Findings
from akash_sim.records import frozen
from akash_sim.source.secrets import shown_value
from akash_sim.source.text import Span

T = TypeVar("T")
Section = Callable[[Facts], Stated[T] | None]

Difference = tuple[str, Span | None]
"""What the weaker input says against the stronger, and where it says so."""

# Strongest first. The chain's record is what a provider uses; the values are what was meant.
DEPLOYED = (Kind.DEPLOYED, Kind.HELM_RECORD)
ATTRIBUTES = (Kind.CHAIN_RECORD, Kind.CONSOLE, *DEPLOYED, Kind.REGISTRATION, Kind.PROVIDER_FILE)
AUDITS = (Kind.PROVIDER_FILE, Kind.AUDITS, Kind.CONSOLE)
OWN_INVENTORIES = (Kind.GRPC_STATUS, Kind.INVENTORY, Kind.STATUS)
FROM_KUBECTL = (Kind.DESCRIBE, Kind.KUBECTL, Kind.NODE_LABELS)
CAPACITY = (
    Kind.PROVIDER_FILE,
    *OWN_INVENTORIES,
    *FROM_KUBECTL,
    Kind.DEPLOYED,
    Kind.OPERATOR_SETTINGS,
    Kind.CONSOLE,
    Kind.GPU_COUNTS,
)

_MOST_ROWS = 4
_AUDIT_GAPS = frozenset({Gap.OTHER_AUDITORS, Gap.OLD_SIGNATURES})
UPGRADE = "a change to the values counts once `helm upgrade` has succeeded"
_REMEDIES = {
    Kind.PROVIDER_FILE: UPGRADE,
    Kind.DEPLOYED: "the pod registers these when it starts: see if its `init` log shows a refusal",
}
_DEPLOY_OR_UPDATE = "run `helm upgrade` to deploy this file, or else bring the file up to date"


@frozen
class Sections:
    """The inputs about one provider, and the findings of their merge."""

    files: Sequence[Facts]
    findings: Findings

    def of_rank(self, kind: Kind, ranks: Sequence[Kind]) -> list[Facts]:
        """Return the inputs of one rank. Helm's record is a provider file if it has no rank."""
        tells_apart = Kind.HELM_RECORD in ranks
        return [
            file
            for file in self.files
            if kind is (Kind.HELM_RECORD if file.is_from_helm and tells_apart else file.kind)
        ]

    def by_rank(
        self, section: Section[T], what: str, ranks: Sequence[Kind] = CAPACITY
    ) -> list[tuple[Facts, Stated[T]]]:
        """Return one statement of `section` for each rank that has any, strongest first."""
        ranked = []
        for kind in ranks:
            files = self.of_rank(kind, ranks)
            stated = [(file, statement) for file in files if (statement := section(file))]
            for _, other in stated[1:]:
                if other != stated[0][1]:
                    self.conflict(what, stated[0][1].span, other.span)
            ranked += stated[:1]
        return ranked

    def strongest(self, section: Section[T], what: str) -> Stated[T] | None:
        ranked = self.by_rank(section, what)
        return ranked[0][1] if ranked else None

    def attributes(self) -> Stated[Attributes | Missing] | None:
        ranked = self.by_rank(lambda file: file.attributes, "`attributes`", ATTRIBUTES)
        # A list that the chain would reject has had its warning, and says nothing.
        lists = [
            (file, stated.value, stated.span)
            for file, stated in ranked
            if not isinstance(stated.value, Missing)
        ]
        if not lists:
            return None
        (strongest, used, span), *weaker = lists
        is_deployed = strongest.kind is Kind.DEPLOYED or strongest.is_from_helm
        for file, other, other_span in weaker:
            differences = list(_attribute_differences(used, other))
            if is_deployed and file.is_kept_by_hand:
                self.warn_not_deployed("attributes", span, other_span, differences)
            else:
                self.warn("attributes", span, other_span, differences, _REMEDIES.get(file.kind))
        return Stated(used, span)

    def audits(self) -> tuple[Stated[Mapping[str, Attributes]] | None, frozenset[Gap]]:
        ranked = [found for kind in AUDITS if (found := self._audits_of(kind))]
        if not ranked:
            return None, frozenset()
        (used, gaps), *weaker = ranked
        for other, other_gaps in weaker:
            if Gap.OTHER_AUDITORS in gaps:
                used = evolve(used, value={**other.value, **used.value})
            else:
                is_whole = not gaps | other_gaps
                differences = _audit_differences(used.value, other.value, is_whole)
                self.warn("audits", used.span, other.span, list(differences))
        return used, gaps

    def _audits_of(
        self, kind: Kind
    ) -> tuple[Stated[Mapping[str, Attributes]], frozenset[Gap]] | None:
        """Add up the audits of one rank, as the chain can be asked about one auditor at a time."""
        stated = [
            (file.audits, file.gaps) for file in self.files if file.kind is kind and file.audits
        ]
        if not stated:
            return None
        joined: dict[str, Attributes] = {}
        first, first_gaps = stated[0]
        for audits, gaps in stated:
            signatures = audits.value.items()
            differs = any(joined.setdefault(name, signed) != signed for name, signed in signatures)
            one_says_none = bool(audits.value) != bool(first.value)
            if differs or (one_says_none and Gap.OTHER_AUDITORS not in gaps | first_gaps):
                self.conflict("`audits`", first.span, audits.span)
        shared_gaps = _AUDIT_GAPS.intersection(*(gaps for _, gaps in stated))
        return Stated(dict(sorted(joined.items())), first.span), shared_gaps

    def pools(self) -> Stated[Mapping[str, Supply]] | None:
        ranked = self.by_rank(lambda file: file.pools, "the pools")
        if not ranked:
            return None
        (_, used), *weaker = ranked
        for _, other in weaker:
            differences: list[Difference] = [
                (f"there is {'a' if name in other.value else 'no'} pool `{name}`", None)
                for name in sorted(set(used.value) ^ set(other.value))
            ]
            self.warn("storage", used.span, other.span, differences)
        return used

    def storage_classes(self) -> tuple[Stated[Mapping[str, StorageClass]] | None, frozenset[Gap]]:
        """Return the strongest whole list of classes, or else add up those saved one to a file."""
        files = [file for file in self.files if file.storage_classes]
        whole_lists = [file for file in files if Gap.OTHER_CLASSES not in file.gaps]
        sections = Sections(whole_lists, self.findings)
        if whole := sections.strongest(lambda file: file.storage_classes, "the storage classes"):
            return whole, frozenset()
        parts = [file.storage_classes for file in files if file.storage_classes]
        if not parts:
            return None, frozenset()

        classes: dict[str, StorageClass] = {}
        for name, storage_class in (item for part in parts for item in part.value.items()):
            if classes.setdefault(name, storage_class) != storage_class:
                self.conflict(f"`{name}`", classes[name].span, storage_class.span)
        return Stated(classes, parts[0].span), frozenset({Gap.OTHER_CLASSES})

    def conflict(self, what: str, first: Span | None, second: Span | None) -> None:
        """Report, as an error, that two inputs of equal rank disagree."""
        message = f"this disagrees with {first} about {what}"
        remedy = "keep one of the two"
        if sum(file.is_kept_by_hand for file in self.files) > 1:
            remedy += ", or layer them as Helm does: `-f FIRST -f SECOND`"
        self.findings.add(Finding(Code.CONFLICT, message, second, help=[remedy]))

    def warn(
        self, what: str, used: Span, other: Span, found: list[Difference], remedy: str | None = None
    ) -> None:
        """Warn of the differences, if any, between the input that is used and a weaker one."""
        message = f"this input disagrees about {what} with {used.source.name}, which is used"
        self._warn(Code.SOURCES_DISAGREE, message, other, found, remedy)

    def warn_not_deployed(
        self, what: str, used: Span, other: Span, found: list[Difference]
    ) -> None:
        message = f"this file differs in its {what} from what is deployed, which is used"
        note = f"What is deployed is read from {used.source.name}."
        self._warn(Code.NOT_DEPLOYED, message, other, found, _DEPLOY_OR_UPDATE, note)

    def _warn(
        self,
        code: Code,
        message: str,
        place: Span,
        found: list[Difference],
        remedy: str | None,
        note: str | None = None,
    ) -> None:
        if not found:
            return
        rows = [text for text, _ in found[:_MOST_ROWS]]
        if more := len(found) - len(rows):
            rows.append(f"and {more} more")
        span, notes = found[0][1] or place, [Note("here:", rows=rows), note]
        self.findings.add(warning(code, message, span, remedy, notes=notes, quotes_line=False))


def _attribute_differences(used: Attributes, other: Attributes) -> Iterator[Difference]:
    theirs = {attribute.key: attribute for attribute in used}
    for attribute in other:
        value = shown_value(attribute.value, attribute.span)
        counterpart = theirs.pop(attribute.key, None)
        if counterpart is None:
            yield f"`{attribute.key}` is added", attribute.span
        elif counterpart != attribute:
            held = shown_value(counterpart.value, counterpart.span)
            text = f"`{attribute.key}` is `{value}`, not `{held}`{where(counterpart.span)}"
            yield text, attribute.span
    for lacking in theirs.values():
        yield f"`{lacking.key}`{where(lacking.span)} is missing", None


def _audit_differences(
    used: Mapping[str, Attributes], other: Mapping[str, Attributes], is_whole: bool
) -> Iterator[Difference]:
    """Yield how two audits differ. Unless both are whole, only an unused signature counts."""
    for auditor in sorted({*used, *other}):
        if set(other.get(auditor, ())) - set(used.get(auditor, ())):
            yield f"{auditor} has signed more, or other values", None
        elif is_whole and used.get(auditor) != other.get(auditor):
            yield f"{auditor} has signed less", None
