"""The sections that one input wins whole, with a finding where a weaker one says otherwise."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from attrs import evolve

from akash_sim.inputs.facts import Facts, Stated
from akash_sim.inputs.merge.disagreements import (
    Difference,
    disagreement,
    of_attributes,
    of_audits,
    of_pools,
)
from akash_sim.model.attributes import Attributes
from akash_sim.model.cluster import StorageClass, Supply
from akash_sim.model.finding import Code, Finding
from akash_sim.model.missing import Gap, Missing
from akash_sim.model.provider import Setting
from akash_sim.model.quantity import go_duration
from akash_sim.model.report import Kind
from akash_sim.reading import Findings
from akash_sim.records import frozen
from akash_sim.source.scalars import GO_TRUE
from akash_sim.source.text import Span

T = TypeVar("T")

# Strongest first. The chain's record is what a provider uses; the values are what was meant.
ATTRIBUTES = (Kind.CHAIN_RECORD, Kind.CONSOLE, Kind.REGISTRATION, Kind.PROVIDER_FILE)
AUDITS = (Kind.PROVIDER_FILE, Kind.AUDITS, Kind.CONSOLE)
OWN_INVENTORIES = (Kind.GRPC_STATUS, Kind.INVENTORY, Kind.STATUS)
FROM_KUBECTL = (Kind.DESCRIBE, Kind.KUBECTL, Kind.NODE_LABELS)
CAPACITY = (
    Kind.PROVIDER_FILE,
    *OWN_INVENTORIES,
    *FROM_KUBECTL,
    Kind.OPERATOR_SETTINGS,
    Kind.CONSOLE,
)

_AUDIT_GAPS = frozenset({Gap.OTHER_AUDITORS, Gap.OLD_SIGNATURES})
_UPGRADE = "a change to the values counts once `helm upgrade` has succeeded"


def by_rank(
    files: Sequence[Facts],
    section: Callable[[Facts], Stated[T] | None],
    what: str,
    findings: Findings,
    ranks: Sequence[Kind] = CAPACITY,
) -> list[tuple[Facts, Stated[T]]]:
    """One statement of `section` for each rank that has any, strongest first."""
    ranked = []
    for kind in ranks:
        stated = [(file, each) for file in files if file.kind is kind and (each := section(file))]
        for _, other in stated[1:]:
            if other != stated[0][1]:
                findings.add(conflict(what, stated[0][1].span, other.span))
        ranked += stated[:1]
    return ranked


def conflict(what: str, first: Span | None, second: Span | None) -> Finding:
    message = f"this disagrees with {first} about {what}"
    return Finding(Code.CONFLICT, message, second, help=["keep one of the two"])


@frozen
class Sections:
    files: Sequence[Facts]
    findings: Findings

    def strongest(
        self, section: Callable[[Facts], Stated[T] | None], what: str
    ) -> Stated[T] | None:
        ranked = by_rank(self.files, section, what, self.findings)
        return ranked[0][1] if ranked else None

    def attributes(self) -> Stated[Attributes | Missing] | None:
        ranked = by_rank(
            self.files,
            lambda file: file.attributes,
            "`attributes`",
            self.findings,
            ATTRIBUTES,
        )
        # A list that the chain would reject has had its warning, and says nothing.
        lists = [
            (file, each.value, each.span)
            for file, each in ranked
            if not isinstance(each.value, Missing)
        ]
        if not lists:
            return None
        (_, used, span), *weaker = lists
        for file, other, other_span in weaker:
            remedy = _UPGRADE if file.kind is Kind.PROVIDER_FILE else None
            self._warn("attributes", span, other_span, of_attributes(used, other), remedy)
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
                differences = of_audits(used.value, other.value, is_whole=not gaps | other_gaps)
                self._warn("audits", used.span, other.span, differences)
        return used, gaps

    def _audits_of(
        self, kind: Kind
    ) -> tuple[Stated[Mapping[str, Attributes]], frozenset[Gap]] | None:
        """The chain can be asked about one auditor at a time, so records of several add up."""
        stated = [
            (file.audits, file.gaps) for file in self.files if file.kind is kind and file.audits
        ]
        if not stated:
            return None
        joined: dict[str, Attributes] = {}
        first, first_gaps = stated[0]
        for each, gaps in stated:
            differs = any(joined.setdefault(name, its) != its for name, its in each.value.items())
            one_says_none = bool(each.value) != bool(first.value)
            if differs or (one_says_none and Gap.OTHER_AUDITORS not in gaps | first_gaps):
                self.findings.add(conflict("`audits`", first.span, each.span))
        shared_gaps = _AUDIT_GAPS.intersection(*(gaps for _, gaps in stated))
        return Stated(dict(sorted(joined.items())), first.span), shared_gaps

    def pools(self) -> Stated[Mapping[str, Supply]] | None:
        ranked = by_rank(self.files, lambda file: file.pools, "the pools", self.findings)
        if not ranked:
            return None
        (_, used), *weaker = ranked
        for _, other in weaker:
            self._warn("storage", used.span, other.span, of_pools(used.value, other.value))
        return used

    def storage_classes(self) -> tuple[Stated[Mapping[str, StorageClass]] | None, frozenset[Gap]]:
        """Classes that were saved one to a file add up."""
        files = [file for file in self.files if file.storage_classes]
        whole_lists = [file for file in files if Gap.OTHER_CLASSES not in file.gaps]
        ranked = by_rank(
            whole_lists, lambda file: file.storage_classes, "the storage classes", self.findings
        )
        if ranked:
            return ranked[0][1], frozenset()
        parts = [file.storage_classes for file in files if file.storage_classes]
        if not parts:
            return None, frozenset()

        classes: dict[str, StorageClass] = {}
        for name, each in (item for part in parts for item in part.value.items()):
            if classes.setdefault(name, each) != each:
                self.findings.add(conflict(f"`{name}`", classes[name].span, each.span))
        return Stated(classes, parts[0].span), frozenset({Gap.OTHER_CLASSES})

    def settings(self) -> dict[str, Setting]:
        """One by one. A status shows two of them, and counts where the values are silent."""
        settings: dict[str, Setting] = {}
        for kind in CAPACITY:
            of_this_rank: dict[str, Setting] = {}
            for file in (file for file in self.files if file.kind is kind):
                for name, setting in file.settings.items():
                    first = of_this_rank.setdefault(name, setting)
                    if first != setting:
                        self.findings.add(conflict(f"`{name}`", first.span, setting.span))
            for name, setting in of_this_rank.items():
                self._compare(settings.setdefault(name, setting), setting)
        return settings

    def _compare(self, used: Setting, shown: Setting) -> None:
        def meaning(setting: Setting) -> object:
            return setting.text in GO_TRUE or go_duration(setting.text) or False

        if meaning(used) != meaning(shown) and used.span and shown.span:
            running = f"`{used.name}` is {f'`{shown.text}`' if shown.text else 'not set'}"
            self._warn("a setting", used.span, shown.span, [(running, shown.span)], _UPGRADE)

    def _warn(
        self,
        what: str,
        used: Span,
        other: Span,
        differences: Iterable[Difference],
        remedy: str | None = None,
    ) -> None:
        for finding in disagreement(what, used, other, list(differences), remedy):
            self.findings.add(finding)
