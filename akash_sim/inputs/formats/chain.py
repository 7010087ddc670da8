"""Providers and audits, as the chain's command line and REST API print them."""

import re
from collections import defaultdict

from attrs import evolve

from akash_sim.inputs.facts import Facts, ProviderList, Stated, stated
from akash_sim.inputs.provider_file.attributes import read_registered_attributes
from akash_sim.inputs.values import ADDRESS, cut_off, read_count, read_owner, read_plain_attributes
from akash_sim.model.attributes import Attributes, by_key
from akash_sim.model.finding import Code
from akash_sim.model.missing import Gap
from akash_sim.model.report import Kind
from akash_sim.reading import Entries, Field
from akash_sim.source.text import Span

NO_RECORD = re.compile("address not found")

_OF_ONE_AUDITOR = (
    re.compile(r"audit get +(?P<owner>\S+) +(?P<auditor>akash1\w*)"),
    re.compile(r"/attributes/(?P<auditor>akash1\w+)/(?P<owner>akash1\w*)"),
    re.compile(r"/auditor/(?P<auditor>akash1\w*)(?P<owner>)"),
)


def is_one_page(top: Entries, key: str) -> bool:
    """Tell whether the list under `key` is only a part of the chain's answer, and warn if so."""
    pagination = top["pagination"].entries()
    count, total = len(top[key].items()), read_count(pagination["total"]) or 0
    if not pagination["next_key"].text and total <= count:
        return False
    held = f"{count} of {total}" if total > count else f"the first {count}"
    pagination["next_key"].warn(
        Code.ONE_PAGE,
        f"this is one page of a longer list: it holds {held} entries",
        "ask for more with `--limit 10000`, or give the REST URL, whose pages are followed",
        pagination["next_key"].key_span,
    )
    return True


def read_registration(root: Field) -> Facts:
    top = root.entries()
    return Facts(
        kind=Kind.REGISTRATION,
        owner=read_owner(top["owner"]),
        host_uri=stated(top["host"], lambda host: host.scalar().text),
        attributes=stated(top["attributes"], read_registered_attributes),
    )


def read_providers(root: Field) -> Facts | ProviderList:
    top = root.entries()
    if "providers" not in top:
        return _provider(top.get("provider", root))
    is_one_page(top, "providers")
    records = top["providers"].records(_provider, "provider's record")
    by_owner = {record.owner.value: record for record in records if record.owner}
    return ProviderList(by_owner, top["providers"].span)


def _provider(field: Field) -> Facts:
    record = field.entries()
    if field.parent and not field.key:
        _require(record, "owner", "provider")
    elif "owner" not in record:  # in the text form it comes last, well after the attributes
        field.warn(Code.CUT_OFF, "this record may be cut off: it has no `owner`")
    attributes = record["attributes"]
    return Facts(
        kind=Kind.CHAIN_RECORD,
        owner=read_owner(record["owner"]),
        host_uri=stated(record["host_uri"], lambda uri: uri.scalar().text),
        attributes=Stated(read_plain_attributes(attributes), attributes.key_span)
        if attributes.is_present
        else None,
    )


def _require(record: Entries, key: str, what: str) -> str:
    if not record[key].text:
        raise cut_off(record.owner.span, f"this {what} has no `{key}`")
    return record[key].text


def read_audits(root: Field, request: str) -> Facts | ProviderList:
    """Read audit records. Only `request`, the command or URL, shows if it named one auditor."""
    top = root.entries()
    span, is_partial = top["providers"].span, is_one_page(top, "providers")
    nothing = no_records(span, request)
    signed: dict[str, dict[str, Attributes]] = defaultdict(dict)
    places: dict[str, Span] = {}
    records = top["providers"].records(_audit, "audit record")
    if len(records) < len(top["providers"].items()):  # whose it was is not known
        nothing = evolve(nothing, gaps=frozenset({Gap.OTHER_AUDITORS}), no_record_by=frozenset())
    for named, auditor, attributes in records:
        signed[named.value][auditor] = attributes
        places.setdefault(named.value, named.span)
    if not signed:
        return Facts(kind=Kind.AUDITS) if is_partial else nothing

    by_owner = {
        owner: Facts(
            kind=Kind.AUDITS,
            gaps=nothing.gaps,
            owner=Stated(owner, place),
            audits=Stated(signed[owner], place),
        )
        for owner, place in places.items()
    }
    if is_partial:  # the list is sorted by owner, so the last one's records may go on
        last = list(by_owner)[-1]
        by_owner[last] = evolve(by_owner[last], gaps=frozenset({Gap.OTHER_AUDITORS}))
    # The answer about one provider has no pagination, and says nothing of any other.
    lists_everyone = not is_partial and (top["pagination"].is_set or len(by_owner) > 1)
    return ProviderList(by_owner, span, nothing if lists_everyone else None)


def _audit(field: Field) -> tuple[Stated[str], str, Attributes]:
    entry = field.entries()
    owner = Stated(_require(entry, "owner", "entry"), entry["owner"].span)
    return (
        owner,
        _require(entry, "auditor", "entry"),
        by_key(read_plain_attributes(entry["attributes"])),
    )


def no_records(span: Span, request: str) -> Facts:
    """Return what follows where the answer to `request` has no record of a provider."""
    nothing = Facts(kind=Kind.AUDITS, audits=Stated({}, span))
    asked = next(filter(None, (pattern.search(request) for pattern in _OF_ONE_AUDITOR)), None)
    if asked is None:
        return nothing
    return evolve(
        nothing,
        gaps=frozenset({Gap.OTHER_AUDITORS}),
        owner=Stated(asked["owner"], span) if ADDRESS.fullmatch(asked["owner"]) else None,
        no_record_by=frozenset({asked["auditor"]}),
    )
