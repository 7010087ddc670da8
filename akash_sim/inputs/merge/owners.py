"""Which provider is meant, and its entry in each list of providers."""

from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve

from akash_sim.inputs.facts import NO_FACTS, Facts, ProviderList
from akash_sim.inputs.values import host_of
from akash_sim.model.finding import Code, Finding, Note, usage, warning
from akash_sim.model.report import Kind
from akash_sim.reading import Findings

_MOST_SHOWN = 5

# The first of each decides whether they all give way.
_SAVED_SECTIONS = (
    ("attributes",),
    ("audits",),
    ("version",),
    ("settings",),
    ("nodes", "totals", "open_bid_gpus"),
    ("totals",),
    ("pools",),
    ("leased_ips",),
)


def owner_of(contents: Sequence[Facts | ProviderList]) -> str | None:
    """Return the address that an input names, else that at the same host, else the only one."""
    files = [content for content in contents if isinstance(content, Facts)]
    lists = [content.by_owner for content in contents if isinstance(content, ProviderList)]
    named = [file.owner.value for file in files if file.owner]
    hosts = {file.host_uri.value for file in files if file.host_uri}
    at_host = {
        owner
        for records in lists
        for owner, record in records.items()
        if record.host_uri and record.host_uri.value in hosts
    }
    alone = {owner for records in lists if len(records) == 1 for owner in records}
    candidates = (min(owners) for owners in (named[:1], at_host, alone) if len(owners) == 1)
    return next(candidates, None)


def of_one_provider(
    contents: Sequence[Facts | ProviderList], chosen: str | None, findings: Findings
) -> list[Facts]:
    owner = chosen or owner_of(contents)
    files = [content for content in contents if isinstance(content, Facts)]
    named = [file.owner for file in files if file.owner]
    for other in (stated for stated in named if stated.value != owner):
        where = "`--owner`" if chosen else named[0].span
        message = f"this is of another provider than {where} names, which is {owner}"
        remedy = "give the files of one provider"
        findings.add(Finding(Code.CONFLICT, message, other.span, help=[remedy]))

    for listing in (content for content in contents if isinstance(content, ProviderList)):
        entry = listing.by_owner.get(owner or "") or (listing.otherwise if owner else None)
        if entry:
            files.append(entry)
        elif owner:
            message = f"this list has no entry for {owner}, so nothing is taken from it"
            findings.add(warning(Code.IGNORED, message, listing.span, quotes_line=False))
        else:
            findings.add(_which_provider(listing))

    newer = [file for file in files if not file.is_saved]
    files = [_filling_in(file, newer) if file.is_saved else file for file in files]
    _compare_hosts(files, findings)
    for remark in (remark for file in files for remark in file.remarks):
        findings.add(remark)
    return files


def _filling_in(saved: Facts, newer: Sequence[Facts]) -> Facts:
    """Return the facts of a market snapshot, less those that another input has."""
    for sections in _SAVED_SECTIONS:
        if any(getattr(file, sections[0]) for file in newer):
            saved = evolve(saved, **{name: getattr(NO_FACTS, name) for name in sections})
    if any(file.running_version or file.image_version for file in newer):
        saved = evolve(saved, version=None)
    return saved


def _compare_hosts(files: Sequence[Facts], findings: Findings) -> None:
    """Warn if the inputs are of different hosts. Some name no address, but only a host."""
    uris = sorted((file.host_uri for file in files if file.host_uri), key=lambda uri: str(uri.span))
    hosts = [(host, uri.span) for uri in uris if (host := host_of(uri))]
    for host, span in hosts[1:]:
        if host != hosts[0][0]:
            message = f"this is of the host {host}, and {hosts[0][1]} of {hosts[0][0]}"
            remedy = "they are taken as one provider: check that they are"
            findings.add(warning(Code.SOURCES_DISAGREE, message, span, remedy, quotes_line=False))


def _which_provider(listing: ProviderList) -> Finding:
    records = list(listing.by_owner.items())
    rows = [
        f"{owner} {record.host_uri.value if record.host_uri else ''}"
        for owner, record in records[:_MOST_SHOWN]
    ]
    are_audits = any(record.kind is Kind.AUDITS for _, record in records)
    what = "audits of " if are_audits else ""
    return warning(
        Code.WHICH_PROVIDER,
        f"this lists {what}{len(records)} providers, and no other input says which one is meant",
        listing.span,
        notes=[Note("among them:" if len(records) > len(rows) else "they are:", rows=rows)],
        remedy="choose one with `--owner ADDRESS`; `akash-sim market` asks them all",
        quotes_line=False,
    )


def records_in(contents: Iterable[Facts | ProviderList]) -> Iterator[Facts]:
    for content in contents:
        yield from [content] if isinstance(content, Facts) else content.by_owner.values()


def owner_at(host: str, contents: Sequence[Facts | ProviderList]) -> str | None:
    """Return the address of the provider at a host. Raises `InputError` if there are several."""
    records = [record for record in records_in(contents) if host_of(record.host_uri) == host]
    # A host outlives its wallets, and the chain keeps the record of each.
    offline = {record.owner.value for record in records if record.owner and record.is_offline}
    owners = {record.owner.value for record in records if record.owner}
    owners = owners - offline or owners
    if len(owners) > 1:
        remedy = Note("pass one of their addresses:", sorted(owners))
        raise usage(f"{len(owners)} providers have the host {host}", remedy)
    return next(iter(owners), None)
