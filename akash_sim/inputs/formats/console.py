"""Console's record of a provider: attributes, the signatures that still match, and totals."""

from collections import defaultdict

from attrs import evolve

from akash_sim.inputs.facts import CPU, Facts, ProviderList, Stated, stated
from akash_sim.inputs.formats.figures import Figures, read_number
from akash_sim.inputs.values import read_flag, read_name, read_owner, read_vendor
from akash_sim.model.attributes import Attribute, Attributes, by_key
from akash_sim.model.cluster import Resource, Supply, Totals
from akash_sim.model.finding import Code
from akash_sim.model.gpu import VENDORS, Card, interface_family
from akash_sim.model.missing import Gap
from akash_sim.model.order import CONSOLE_AUDITOR
from akash_sim.model.report import Kind
from akash_sim.model.rules import provider_rules
from akash_sim.reading import Entries, Field, Findings


def read_console(root: Field) -> Facts | ProviderList:
    if not root.is_list:
        return _provider(root)
    records = root.records(_provider, "provider's record")
    return ProviderList(
        {record.owner.value: record for record in records if record.owner}, root.span
    )


def _provider(field: Field) -> Facts:
    record, remarks = field.entries(), Findings()
    attributes, audits = _attributes(record)
    is_online = record["isOnline"]
    is_offline = read_flag(is_online) is False
    totals, rules = _totals(record, remarks), provider_rules(record["akashVersion"].text)
    # Where its check of the version failed, Console shows nothing as free. That is not "full".
    if is_offline or read_flag(record["isValidVersion"]) is False:
        totals = _only_the_cards(totals)
    if is_offline:
        evolve(is_online, findings=remarks).warn(
            Code.PROVIDER_OFFLINE,
            "Console found this provider offline, and one that is offline bids on nothing",
            "the verdict is for when it is back; Console's old figures of its room are not used",
        )
    span, has_attributes = record["attributes"].span, record["attributes"].is_set
    return Facts(
        kind=Kind.CONSOLE,
        gaps=frozenset({Gap.OLD_SIGNATURES}),
        owner=read_owner(record["owner"]),
        host_uri=stated(record["hostUri"], lambda uri: uri.scalar().text),
        attributes=Stated(attributes, span) if has_attributes else None,
        audits=Stated(audits, span) if has_attributes else None,
        running_version=Stated(rules, record["akashVersion"].span) if rules else None,
        totals=totals,
        is_offline=is_offline,
        remarks=remarks.in_file_order(),
    )


def _only_the_cards(totals: Stated[Totals] | None) -> Stated[Totals] | None:
    """Drop figures that are old or made up. The kinds of card still hold."""
    if totals is None or not totals.value.cards:
        return None
    return evolve(totals, value=Totals(cards=totals.value.cards, span=totals.value.span))


def read_gpu_counts(root: Field) -> Facts:
    """Read how many cards of each kind are free."""
    details = root.entries()["gpus"].entries()["details"]
    cards = []
    for vendor, models in details.entries().items():
        for model in (item.entries() for item in models.items()):
            free = max(0, read_number(model["allocatable"]) - read_number(model["allocated"]))
            kind = interface_family(model["interface"].scalar().text) or None
            name = read_name(model["model"], "the model of the card")
            cards.append(Card(vendor, name, model["ram"].scalar().text or None, kind, free))
    # Console gives zeros for a provider that it does not know, and no name to some cards.
    if not cards or any(card.vendor not in VENDORS for card in cards):
        details.warn(Code.IGNORED, "Console does not know all of this provider's cards")
        return Facts(kind=Kind.GPU_COUNTS)
    return Facts(kind=Kind.GPU_COUNTS, free_cards=Stated(tuple(cards), details.span))


def _attributes(record: Entries) -> tuple[Attributes, dict[str, Attributes]]:
    attributes = []
    signed: dict[str, list[Attribute]] = defaultdict(list)
    if read_flag(record["isAudited"]):
        signed[CONSOLE_AUDITOR] = []
    for entry in (item.entries() for item in record["attributes"].items()):
        key = read_name(entry["key"], "the name of an attribute")
        attributes.append(Attribute(key, entry["value"].scalar().text, entry["key"].span))
        for auditor in entry["auditedBy"].texts():
            signed[auditor].append(attributes[-1])
    return tuple(attributes), {auditor: by_key(signed[auditor]) for auditor in signed}


def _totals(record: Entries, remarks: Findings) -> Stated[Totals] | None:
    stats, figures = record["stats"].entries(), Figures()
    storage = stats["storage"].entries()

    def read_supply(field: Field, what: str, resource: str = "") -> Supply:
        parts = field.entries()
        total = sum(read_number(parts[name]) for name in ("active", "pending", "available"))
        return figures.from_free(parts["available"], total, f"the cluster's {what}", resource)

    fields = {
        Resource.CPU: stats["cpu"],
        Resource.GPU: stats["gpu"],
        Resource.MEMORY: stats["memory"],
        Resource.EPHEMERAL: storage["ephemeral"],
    }
    supplies = {
        resource: read_supply(field, resource.value, CPU if resource is Resource.CPU else "")
        for resource, field in fields.items()
        if field.is_set
    }
    persistent = storage["persistent"]
    totals = Totals(
        supplies=supplies,
        persistent=read_supply(persistent, "persistent storage") if persistent.is_set else None,
        # An empty list proves nothing: Console may never have been told the models.
        cards=tuple(map(_card, record["gpuModels"].items())) or None,
        span=record["gpuModels"].span,
    )
    figures.report(remarks)
    # A provider that Console has never reached has zeros throughout.
    was_reached = any(supply.allocatable or supply.allocated for supply in supplies.values())
    return Stated(totals, record["stats"].span) if was_reached else None


def _card(field: Field) -> Card:
    entries = field.entries()
    return Card(
        vendor=read_vendor(entries["vendor"]) or read_name(entries["vendor"], "the card's vendor"),
        model=read_name(entries["model"], "the model of the card"),
        ram=entries["ram"].scalar().text or None,
        interface=interface_family(entries["interface"].scalar().text) or None,
    )
