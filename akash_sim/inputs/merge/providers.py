"""The inputs of many providers, sorted into those of each."""

from collections.abc import Sequence
from pathlib import PurePath

from attrs import Factory, define

from akash_sim.inputs.facts import Directory, Facts
from akash_sim.inputs.read import Input
from akash_sim.model.kinds import Kind


@define(eq=False)
class Dossier:
    owner: str | None
    files: list[Input] = Factory(list)  # those that tell of no other provider
    lists: list[Input] = Factory(list)

    @property
    def inputs(self) -> list[Input]:
        return [*self.files, *self.lists]


def dossiers_of(inputs: Sequence[Input]) -> tuple[list[Dossier], list[Input]]:
    """Joined by address, or else by host. Also the files that could be of any provider."""
    files = [(each, each.content) for each in inputs if isinstance(each.content, Facts)]
    lists = [(each, each.content) for each in inputs if isinstance(each.content, Directory)]
    # An auditor's list also has providers that are long gone, and nothing else is known of those.
    listed = (each.by_owner.values() for given, each in lists if given.kind is not Kind.AUDITS)
    records = [*(facts for _, facts in files), *(facts for each in listed for facts in each)]
    by_owner = {each.owner.value: Dossier(each.owner.value) for each in records if each.owner}
    owners_at: dict[str, set[str]] = {}
    for facts in records:
        if facts.owner and facts.host_uri:
            owners_at.setdefault(facts.host_uri.value, set()).add(facts.owner.value)

    nameless = []
    for given, facts in files:
        at_host = owners_at.get(facts.host_uri.value, set()) if facts.host_uri else set()
        owner = facts.owner.value if facts.owner else min(at_host) if len(at_host) == 1 else None
        if owner:
            by_owner[owner].files.append(given)
        else:
            nameless.append(given)

    dossiers = list(by_owner.values())
    dossiers += _standing_alone(nameless, dossiers)
    strays = _give_to_the_only_provider(nameless, dossiers)
    for dossier in dossiers:
        dossier.lists += (given for given, each in lists if _tells_of(each, dossier, dossiers))
    return dossiers, strays


def _has_own_attributes(given: Input) -> bool:
    is_written = given.kind in (Kind.PROVIDER_FILE, Kind.REGISTRATION)
    return is_written and isinstance(given.content, Facts) and bool(given.content.attributes)


def _standing_alone(nameless: Sequence[Input], named: Sequence[Dossier]) -> list[Dossier]:
    """Two sets of Helm values are two providers, whether or not they give an address."""
    values = [e for e in nameless if e.kind is Kind.PROVIDER_FILE and _has_own_attributes(e)]
    has_values = any(
        e.kind is Kind.PROVIDER_FILE and _has_own_attributes(e) for d in named for e in d.files
    )
    if len(values) == len(named) == 1 and not has_values:
        return []
    if not values and not named and nameless:
        return [Dossier(None)]
    return [Dossier(None, [each]) for each in values]


def _give_to_the_only_provider(
    nameless: Sequence[Input], dossiers: Sequence[Dossier]
) -> list[Input]:
    """Among several, that is the only one with files in the same folder."""
    placed = {id(each) for dossier in dossiers for each in dossier.files}
    in_folder: dict[PurePath, set[Dossier]] = {}
    for dossier in dossiers:
        for each in dossier.files:
            in_folder.setdefault(PurePath(each.name).parent, set()).add(dossier)

    strays: list[Input] = []
    for given in (each for each in nameless if id(each) not in placed):
        near = (
            dossiers if len(dossiers) == 1 else list(in_folder.get(PurePath(given.name).parent, ()))
        )
        (near[0].files if len(near) == 1 else strays).append(given)
    return strays


def _tells_of(directory: Directory, dossier: Dossier, dossiers: Sequence[Dossier]) -> bool:
    if dossier.owner is None:
        return len(dossiers) == 1  # the merge then takes a list of one to be about it
    return dossier.owner in directory.by_owner or directory.otherwise is not None
