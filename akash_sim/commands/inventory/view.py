"""What `inventory` shows: the nodes, the pools and the settings."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from akash_sim.commands.inventory.run import InventoryReport
from akash_sim.diagnose.hardware.unseen_gpus import describe_host
from akash_sim.diagnose.running.held_room import describe_holder
from akash_sim.model.attributes import format_attribute
from akash_sim.model.cluster import (
    UNLIMITED,
    Cluster,
    Interconnect,
    Node,
    NoPoolCause,
    Resource,
    Supply,
    Totals,
)
from akash_sim.model.gpu import Card
from akash_sim.model.missing import Missing
from akash_sim.model.order import Window
from akash_sim.model.provider import (
    CustomScript,
    DoesNotStart,
    Overcommit,
    Pricing,
    Provider,
    RandomPricing,
    ScalePricing,
    ScriptNotDecoded,
    ScriptWithoutUact,
    StockScript,
)
from akash_sim.model.quantity import format_bytes, format_duration
from akash_sim.model.wording import counted, listed
from akash_sim.output import document_of
from akash_sim.output.document import (
    EMPTY,
    FULL,
    Bar,
    Content,
    Heading,
    Headline,
    Indented,
    Item,
    Labelled,
    Legend,
    Listing,
    Rank,
    Section,
    Table,
)
from akash_sim.output.sections import finding_sections, footer, inputs_read

_COLUMNS = {
    Resource.CPU: "cpu",
    Resource.MEMORY: "memory",
    Resource.EPHEMERAL: "ephemeral",
    Resource.GPU: "gpus",
}
_BAR = 12
_NO_POOL = {
    NoPoolCause.NOT_LABELLED: "no pool, as it lacks the label `akash.network=true`",
    NoPoolCause.OTHER_PROVISIONER: "no pool, as it is neither Ceph nor local-path",
    NoPoolCause.NOT_OFFERED: "no pool, as the inventory operator does not offer it",
}


@document_of.register(InventoryReport)
def inventory_view(report: InventoryReport, verbose: bool) -> Iterator[Content]:
    provider, cluster = report.provider, report.provider.cluster
    summary = f"{counted(len(cluster.included_nodes), 'node')} in the inventory"
    if isinstance(cluster.nodes, Missing):
        summary = "its nodes are not known"
    elif left_out := len(cluster.nodes) - len(cluster.included_nodes):
        summary += f", {left_out} left out"
    yield Section(Headline("PROVIDER", f"{provider.rules.version}: {summary}"), Rank.VERDICT)
    if cluster.known_nodes:
        yield _nodes(cluster.known_nodes)

    hosts = (describe_host(host, report.gpu_table) for host in provider.hosts)
    settings = [
        Labelled("totals", _describe_totals(cluster.totals) if cluster.totals else ()),
        Labelled("host tools", hosts),
        *_storage(cluster),
        *_settings(provider),
    ]
    everything: Content = [settings, _attributes(provider)]
    yield Section(everything, Rank.DETAIL, gist=settings, fuller=everything)
    yield finding_sections(report.findings)
    yield footer(inputs_read(report.sources), Labelled("assumed", report.assumptions))


def _nodes(nodes: Sequence[Node]) -> Iterator[Content]:
    yield Section(Table(["free/total", *_COLUMNS.values()], list(map(_row, nodes))), Rank.DETAIL)
    if any(supply.total for node in nodes for supply in node.supplies.values()):
        headers = [Legend.of({FULL: "used", EMPTY: "free"}), *_COLUMNS.values()]
        bars = [[node.name, *(_bar(node.supplies[name]) for name in _COLUMNS)] for node in nodes]
        yield Section(Table(headers, bars))

    alike = defaultdict(list)
    for node in nodes:
        alike["; ".join(_details(node))].append(node.name)
    items = (Item(f"{listed(names, most=6)}: {said}") for said, names in alike.items() if said)
    yield Section(items, Rank.DETAIL)


def _bar(supply: Supply) -> Bar | str:
    if not supply.total or supply.total == UNLIMITED:
        return ""
    return Bar(supply.total - supply.free, supply.total, _BAR)


def _storage(cluster: Cluster) -> Iterator[Content]:
    pools = ["not known"]
    if not isinstance(cluster.pools, Missing):
        pools = [f"{name}: {_figures(pool, format_bytes)}" for name, pool in cluster.pools.items()]
    yield Labelled("storage", pools or ["no pools"])

    classes = cluster.classes
    causes = ((name, classes.why_no_pool(name)) for name in classes.known)
    said = [f"{name}: {_NO_POOL[cause] if cause else 'can have a pool'}" for name, cause in causes]
    if classes.offered is not None:
        said.append(f"the inventory operator offers {listed(sorted(classes.offered)) or 'none'}")
    yield Labelled("classes", said)


def _settings(provider: Provider) -> Iterator[Content]:
    pool, audits = provider.cluster.leased_ips, provider.audits
    ips = "not known" if isinstance(pool, Missing) else _figures(pool, str)
    yield Labelled("leased IPs", [ips if provider.ip_operator else "none: `ipoperator` is off"])
    _, pricing = describe_pricing(provider.pricing)
    yield Labelled("pricing", [pricing])
    if (levels := provider.overcommit) != Overcommit():
        text = f"cpu x{levels.cpu}, memory x{levels.memory}, storage x{levels.storage}"
        yield Labelled("overcommit", [text])
    if isinstance(provider.reclamation_window, Window):
        yield Labelled("reclamation", [format_duration(provider.reclamation_window.nanoseconds)])

    signed = ["not known"]
    if not isinstance(audits, Missing):
        counts = {auditor: counted(len(keys), "attribute") for auditor, keys in audits.items()}
        signed = [f"{auditor} signed {count}" for auditor, count in counts.items()]
    yield Labelled("audits", signed or ["none"])
    yield Labelled("demands", map(format_attribute, provider.order_attributes))


def _attributes(provider: Provider) -> Content:
    if not provider.known_attributes:
        return Labelled("attributes", ["none" if provider.attributes == () else "not known"])
    pairs = Listing(list(map(format_attribute, provider.known_attributes)))
    return [Heading("attributes", rest="as they reach the chain:"), Indented(pairs)]


def _row(node: Node) -> list[str]:
    figures = (_figures(node.supplies[resource], resource.format, "/") for resource in _COLUMNS)
    return [node.name, *figures]


def _figures(supply: Supply, spell: Callable[[int], str], between: str = " free of ") -> str:
    if supply.total is None:
        return "not given"
    if supply.total == UNLIMITED:
        return "unlimited"
    return f"{spell(supply.free)}{between}{spell(supply.total)}"


def _details(node: Node) -> Iterator[str]:
    if node.exclusion:
        yield f"left out as {node.exclusion.value}"
    if isinstance(node.card_readings, Missing):
        yield "cards not known"
    elif node.cards:
        yield ", or else ".join(
            " and ".join(map(_describe_card, cards)) for cards in node.card_readings[:3]
        )
    if node.storage_classes is None:
        yield "mounts every pool"
    elif node.storage_classes:
        yield f"mounts {', '.join(sorted(node.storage_classes))}"
    if isinstance(node.interconnect, Interconnect):
        handles = _figures(node.supplies[Resource.INTERCONNECT], str, "/")
        yield f"{node.interconnect.fabric} interconnect, handles {handles}"
    if node.architecture:
        yield node.architecture
    for taint in node.taints:
        yield f"tainted {taint.key}:{taint.effect}"
    yield from (describe_holder(pod) for pod in node.holders if pod.gpus)


def _describe_card(card: Card) -> str:
    facts = {"memory": card.ram, "interface": card.interface}
    unknown = [name for name, fact in facts.items() if not fact]
    return f"{card} ({' and '.join(unknown)} not known)" if unknown else str(card)


def _describe_totals(totals: Totals) -> Iterator[str]:
    for resource, supply in totals.supplies.items():
        yield f"{resource.value}: {_figures(supply, resource.format)}"
    if totals.persistent:
        yield f"persistent storage: {_figures(totals.persistent, format_bytes)}"
    if totals.cards:
        yield f"kinds of card: {listed(map(str, totals.cards))}"


def describe_pricing(pricing: Pricing | Missing) -> tuple[str | None, str]:
    """Return the strategy's name in JSON, and words for it."""
    match pricing:
        case Missing():
            return None, "not known"
        case StockScript():
            return "stock", "the stock script"
        case ScriptWithoutUact():
            return "stock-without-uact", "an old stock script, which refuses uact"
        case ScriptNotDecoded():
            return "not-base64", "a script that is not base64, and so prices nothing"
        case CustomScript():
            return "custom", "a custom script"
        case ScalePricing():
            return "scale", "scale, under which GPUs cost nothing"
        case RandomPricing():
            return "random", "random"
        case DoesNotStart():
            return "scale", f"scale, but the provider does not start: {pricing.error.value}"
