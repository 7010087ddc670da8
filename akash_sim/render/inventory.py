"""The answer of `inventory` as text."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from akash_sim.diagnose.hardware.hosts import describe_host
from akash_sim.model.attributes import pair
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
    ScriptWithoutUact,
    StockScript,
)
from akash_sim.model.quantity import format_bytes, format_duration
from akash_sim.model.report import InputRead, InventoryReport
from akash_sim.model.wording import counted, listed
from akash_sim.render.bars import EMPTY, FULL, bar
from akash_sim.render.findings import write_findings
from akash_sim.render.page import Page, Style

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


def write_inventory(page: Page, report: InventoryReport) -> None:
    provider, cluster = report.provider, report.provider.cluster
    nodes = cluster.known_nodes
    summary = f"{counted(len(cluster.included_nodes), 'node')} in the inventory"
    if isinstance(cluster.nodes, Missing):
        summary = "its nodes are not known"
    elif left_out := len(nodes) - len(cluster.included_nodes):
        summary += f", {left_out} left out"
    page.paragraph(f"{provider.rules.version}: {summary}", "PROVIDER  ", style=Style.INFO)

    if nodes:
        page.gap()
        page.table(["free/total", *_COLUMNS.values()], map(_row, nodes))
        page.gap()
        if any(supply.total for node in nodes for supply in node.supplies.values()):
            page.table([f"{FULL} used, {EMPTY} free", *_COLUMNS.values()], map(_bars, nodes))
            page.gap()
        alike = defaultdict(list)
        for node in nodes:
            alike["; ".join(_details(node))].append(node.name)
        for details, names in alike.items():
            if details:
                page.paragraph(f"{listed(names, most=6)}: {details}", hang=2)

    page.gap()
    page.labelled("totals", _describe_totals(cluster.totals) if cluster.totals else ())
    page.labelled("host tools", (describe_host(host, report.gpu_table) for host in provider.hosts))
    _write_storage(page, cluster)
    _write_settings(page, provider)
    write_findings(page, report.findings)
    page.gap()
    write_sources(page, report.sources)
    page.labelled("assumed", report.assumptions)


def write_sources(page: Page, sources: Iterable[InputRead]) -> None:
    page.labelled("read", (f"{each.name}: {each.kind.value}" for each in sources))


def _row(node: Node) -> list[str]:
    return [node.name, *(_figures(node.supplies[each], each.format) for each in _COLUMNS)]


def _bars(node: Node) -> list[str]:
    supplies = (node.supplies[each] for each in _COLUMNS)
    return [
        node.name,
        *(
            bar(each.total - each.free, each.total, _BAR)
            if each.total and each.total != UNLIMITED
            else ""
            for each in supplies
        ),
    ]


def _figures(supply: Supply, spell: Callable[[int], str], between: str = "/") -> str:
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
        yield ", or else ".join(" and ".join(map(_card, cards)) for cards in node.card_readings[:3])
    if node.storage_classes is None:
        yield "mounts every pool"
    elif node.storage_classes:
        yield f"mounts {', '.join(sorted(node.storage_classes))}"
    if isinstance(node.interconnect, Interconnect):
        handles = _figures(node.supplies[Resource.INTERCONNECT], str)
        yield f"{node.interconnect.fabric} interconnect, handles {handles}"
    if node.architecture:
        yield node.architecture
    for taint in node.taints:
        yield f"tainted {taint.key}:{taint.effect}"


def _card(card: Card) -> str:
    unknown = [
        name for name, fact in (("memory", card.ram), ("interface", card.interface)) if not fact
    ]
    return f"{card} ({' and '.join(unknown)} not known)" if unknown else str(card)


def _describe_totals(totals: Totals) -> Iterator[str]:
    for resource, supply in totals.supplies.items():
        yield f"{resource.value}: {_figures(supply, resource.format, ' free of ')}"
    if totals.persistent:
        yield f"persistent storage: {_figures(totals.persistent, format_bytes, ' free of ')}"
    if totals.cards:
        yield f"kinds of card: {listed(map(str, totals.cards))}"


def _write_storage(page: Page, cluster: Cluster) -> None:
    pools = ["not known"]
    if not isinstance(cluster.pools, Missing):
        pools = [
            f"{name}: {_figures(pool, format_bytes, ' free of ')}"
            for name, pool in cluster.pools.items()
        ]
    page.labelled("storage", pools or ["no pools"])

    classes = cluster.classes
    causes = ((name, classes.why_no_pool(name)) for name in classes.known)
    described = [
        f"{name}: {_NO_POOL[cause] if cause else 'can have a pool'}" for name, cause in causes
    ]
    if classes.offered is not None:
        described.append(
            f"the inventory operator offers {listed(sorted(classes.offered)) or 'none'}"
        )
    page.labelled("classes", described)


def _write_settings(page: Page, provider: Provider) -> None:
    pool, audits = provider.cluster.leased_ips, provider.audits
    ips = "not known" if isinstance(pool, Missing) else _figures(pool, str, " free of ")
    if not provider.ip_operator:
        ips = "none: `ipoperator` is off"
    page.labelled("leased IPs", [ips])

    page.labelled("pricing", [_describe_pricing(provider.pricing)])
    if (levels := provider.overcommit) != Overcommit():
        text = f"cpu x{levels.cpu}, memory x{levels.memory}, storage x{levels.storage}"
        page.labelled("overcommit", [text])
    if isinstance(provider.reclamation_window, Window):
        page.labelled("reclamation", [format_duration(provider.reclamation_window.nanoseconds)])

    signed = ["not known"]
    if not isinstance(audits, Missing):
        signed = [
            f"{name} signed {counted(len(each), 'attribute')}" for name, each in audits.items()
        ]
    page.labelled("audits", signed or ["none"])
    page.labelled("demands", map(pair, provider.order_attributes))

    if isinstance(provider.attributes, Missing) or not provider.attributes:
        page.labelled("attributes", ["none" if provider.attributes == () else "not known"])
        return
    page.line(" as they reach the chain:", "attributes", Style.STRONG)
    for attribute in provider.attributes:
        page.line(pair(attribute), "  ")


def _describe_pricing(pricing: Pricing | Missing) -> str:
    match pricing:
        case Missing():
            return "not known"
        case StockScript():
            return "the stock script"
        case ScriptWithoutUact():
            return "an old stock script, which refuses uact"
        case CustomScript():
            return "a custom script"
        case ScalePricing():
            return "scale, under which GPUs cost nothing"
        case RandomPricing():
            return "random"
        case DoesNotStart():
            return f"scale, but the provider does not start: {pricing.error.value}"
