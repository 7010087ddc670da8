"""What the inputs come to once `helm upgrade` has put a file in force."""

from collections.abc import Collection, Iterable, Sequence

from attrs import evolve

from akash_sim.inputs.facts import Facts, ProviderList
from akash_sim.inputs.helm import SCRIPT, STRATEGY
from akash_sim.model.missing import Missing
from akash_sim.model.report import Kind

Content = Facts | ProviderList

_VERSION = "image.tag"


def names_in(contents: Iterable[object]) -> frozenset[str]:
    """Return the names of all that the Helm values among the contents set."""
    names: set[str] = set()
    for file in contents:
        if isinstance(file, Facts) and file.kind is Kind.PROVIDER_FILE:
            names.update(file.settings.keys() - {STRATEGY}, file.other_values)
            names.update([STRATEGY] if SCRIPT in file.settings or file.strategy else [])
            names.update([_VERSION] if file.version else [])
    return frozenset(names)


def upgraded(contents: Sequence[Content], holder: object, also: Collection[str]) -> list[Content]:
    """Return the contents without what the upgrade replaces.

    That is each setting that the values name, or that is among `also`. The attributes of `holder`
    replace all others. A file may be only a part of the values, so what it does not name stays.
    """
    by_hand = [file for file in contents if isinstance(file, Facts) and file.is_kept_by_hand]
    on_record = [file for file in contents if isinstance(file, Facts) and file.is_from_helm]
    values = by_hand or on_record
    names = names_in(values).union(also)

    def after(content: Content) -> Content:
        if isinstance(content, Facts) and all(content is not file for file in values):
            content = _without_settings(content, names)
        # Of a list that the chain rejects, it keeps the old one.
        return content if not _has_valid_attributes(holder) else _without_attributes(content)

    return [content if content is holder else after(content) for content in contents]


def _has_valid_attributes(content: object) -> bool:
    stated = content.attributes if isinstance(content, Facts) else None
    return stated is not None and stated.value is not Missing.ATTRIBUTES


def _without_settings(file: Facts, names: Collection[str]) -> Facts:
    has_version = bool(file.running_version or file.image_version)
    loses_version = has_version and _VERSION in names
    if not loses_version and not any(
        name in names for name in (*file.settings, *file.other_values)
    ):
        return file  # the very same, so that its merge is used again
    return evolve(
        file,
        settings={name: value for name, value in file.settings.items() if name not in names},
        other_values={
            name: value for name, value in file.other_values.items() if name not in names
        },
        running_version=None if loses_version else file.running_version,
        image_version=None if loses_version else file.image_version,
    )


def _without_attributes(content: Content) -> Content:
    if isinstance(content, Facts):
        return evolve(content, attributes=None) if content.attributes else content
    if not any(record.attributes for record in content.by_owner.values()):
        return content
    records = {owner: evolve(record, attributes=None) for owner, record in content.by_owner.items()}
    return evolve(content, by_owner=records)
