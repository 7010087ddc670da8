"""Small orders, run through the engine, to show what a provider can sell and at what price."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache

from attrs import evolve

from akash_sim.commands.check.report import Probe
from akash_sim.diagnose.bid.case import Case
from akash_sim.diagnose.bid.summary import headline
from akash_sim.diagnose.hardware.inventory import Hardware
from akash_sim.diagnose.hardware.spelling import claimed_keys
from akash_sim.diagnose.running.pending_pods import will_not_run
from akash_sim.engine import decide
from akash_sim.model.attributes import RAM_CLASS, Attribute, Attributes, slot_for_class
from akash_sim.model.decision import Gate, Verdict
from akash_sim.model.finding import Code, Finding, Note, Severity
from akash_sim.model.gpu import ANY_MODEL, GpuKey, card_names, keys_of
from akash_sim.model.limits import MAX_UNIT_PRICE
from akash_sim.model.missing import Missing
from akash_sim.model.money import UACT, UAKT, USDC_DENOMS, Coin
from akash_sim.model.order import PERSISTENT_CLASSES, Endpoint, EndpointKind, Order, Unit, Volume
from akash_sim.model.provider import Provider, ScriptWithoutUact, StockScript
from akash_sim.model.quantity import GI
from akash_sim.model.rules import TODAYS_CLIENT
from akash_sim.sdl.console.managed import with_console_auditor

# The ceiling is the highest there is, so that the answer is the provider's own price.
_SMALL = Unit(
    id=1,
    count=1,
    price=Coin(Decimal(MAX_UNIT_PRICE), UACT),
    cpu=1000,
    memory=GI,
    volumes=(Volume("default", GI),),
    endpoints=(Endpoint(EndpointKind.SHARED_HTTP),),
)
_WAITS = {Code.SELECTOR_LABEL_MISSING: Severity.ERROR, Code.GPU_RESOURCE_DIFFERS: Severity.WARNING}
_AFTER_PLACEMENT = (Gate.PRICING, Gate.MAX_PRICE, Gate.CHAIN_BID)
_MOST_SHOWN = 3
_GETS_A_BID = {Verdict.BID: True, Verdict.DECLINE: False, Verdict.UNKNOWN: None}


def what_it_sells(hardware: Hardware) -> Iterator[Probe]:
    """Yield the probes that are worth a row."""
    shown: set[tuple[object, ...]] = set()
    for offer, probe in each_offer(hardware).items():
        # Another way to ask for the same card is a row only if it gets another answer.
        subject = offer.model if isinstance(offer, GpuKey) else offer
        if (answer := (subject, probe.verdict, probe.price)) not in shown:
            shown.add(answer)
            yield probe


def each_offer(hardware: Hardware) -> dict[GpuKey | str, Probe]:
    """Try each small order on the provider as if it were idle, since load comes and goes."""
    provider, cluster = hardware.provider, hardware.provider.cluster.idle()
    holders = defaultdict(list)
    for node in cluster.included_nodes:
        for model in {card.model for card in node.cards}:
            holders[model].append(node)
    knows_all_cards = not isinstance(hardware.cards, Missing)

    @cache
    def idle(model: str | None) -> Hardware:
        """Leave out the nodes that cannot take a model, so that many models cost no square."""
        nodes = holders.get(model) if model and knows_all_cards else None
        fewer = evolve(cluster, nodes=tuple(nodes)) if nodes else cluster
        return evolve(hardware, provider=evolve(provider, cluster=fewer))

    return {
        offer: _probe(title, unit, idle(offer.model if isinstance(offer, GpuKey) else None))
        for title, offer, unit in _small_units(hardware)
    }


def small_orders(hardware: Hardware) -> list[Order]:
    return [Order(title, (unit,), ()) for title, _, unit in _small_units(hardware)]


def unexplained_declines(probes: Sequence[Probe], provider: Provider) -> Iterator[Finding]:
    """Report declines for a `check` that has found no error, so that it does not pass over them."""
    declined = [probe for probe in probes if probe.stopped_at not in (None, Gate.ORDER_ATTRIBUTES)]
    unpriced = [probe for probe in declined if probe.stopped_at in _AFTER_PLACEMENT]
    is_all = len(declined) == len(probes) and not provider.order_attributes
    if shown := declined if is_all else unpriced:
        rows = (f"{probe.title}: {probe.headline}" for probe in shown[:_MOST_SHOWN])
        yield Finding(
            Code.NOTHING_SELLS,
            "no small order gets a bid" if is_all else "some of what is advertised gets no bid",
            severity=Severity.ERROR if is_all else Severity.WARNING,
            notes=[Note("even when idle, and under the highest ceiling:", rows=rows)],
            help=["`akash-sim bid` with such an SDL and these files gives the cause in full"],
        )


def why_pods_would_wait(hardware: Hardware) -> Iterator[Finding]:
    """Yield each cause of a Pending pod once. Taints and GPU health are checked without orders."""
    provider = hardware.provider
    if not any(node.kubernetes for node in provider.cluster.included_nodes):
        return
    idle = evolve(provider, cluster=provider.cluster.idle(), pricing=Missing.PRICING)
    found: dict[Code, Finding] = {}
    for _, _, unit in _small_units(hardware):
        case = Case(decide(Order("probe", (unit,), ()), idle), idle, TODAYS_CLIENT, hardware.table)
        for finding in () if case.decision.stopped_at else will_not_run(case, "a tenant's pod"):
            found.setdefault(finding.code, finding)
    for code, severity in _WAITS.items():
        if code in found:
            yield evolve(found[code], severity=severity)


def _small_units(hardware: Hardware) -> Iterator[tuple[str, GpuKey | str, Unit]]:
    """Yield a title, the thing that is tried, and a unit, for all that the provider may sell."""
    yield "1 CPU, 1Gi memory, 1Gi disk", "cpu", _SMALL

    classes = {*hardware.claimed_classes, *hardware.classes_for_sale}
    for name in (name for name in (*PERSISTENT_CLASSES, RAM_CLASS) if name in classes):
        size = 1 if name == RAM_CLASS else 10
        yield f"with {size}Gi {name}", name, _with_volume(_SMALL, name, size)
    if hardware.provider.ip_operator is True:
        ip = Endpoint(EndpointKind.LEASED_IP, 1)
        yield "with a leased IP", "ip", evolve(_SMALL, endpoints=(*_SMALL.endpoints, ip))

    held = (key for card in hardware.cards_for_sale for key in keys_of(card))
    for key in dict.fromkeys([*held, *claimed_keys(hardware).values()]):
        yield f"with 1 {card_names((key,))}", key, _with_gpu(_SMALL, key)


def audit_probe(hardware: Hardware) -> Probe:
    """Try the resources of `audit/standalone-audit.sdl.yaml` in akash-network/community."""
    unit = evolve(_SMALL, cpu=8000, memory=16 * GI, volumes=(Volume("default", 100 * GI),))
    unit = _with_volume(_with_volume(unit, "beta3", 50), RAM_CLASS, 10)
    unit = evolve(_with_gpu(unit, GpuKey("nvidia", ANY_MODEL)), price=Coin(Decimal(100_000), UACT))
    return _probe("the auditor's test", unit, hardware, (Attribute("host", "akash"),))


def _with_volume(unit: Unit, name: str, gibibytes: int) -> Unit:
    return evolve(unit, volumes=(*unit.volumes, Volume(name, gibibytes * GI, slot_for_class(name))))


def _with_gpu(unit: Unit, key: GpuKey) -> Unit:
    return evolve(unit, gpus=1, gpu_attributes=(Attribute(str(key), "true"),))


def _probe(title: str, unit: Unit, hardware: Hardware, attributes: Attributes = ()) -> Probe:
    provider = hardware.provider
    unit = evolve(unit, price=evolve(unit.price, denom=_denom_for(provider)))
    order = Order("probe", (unit,), attributes)
    decision = decide(with_console_auditor(order), provider)
    # Console adds only a signature, so without that gate this is the order from the command line.
    steps = tuple(step for step in decision.steps if step.gate is not Gate.AUDITORS)
    case = Case(evolve(decision, order=order, steps=steps), provider, TODAYS_CLIENT, hardware.table)

    verdict = case.decision.verdict
    price = None if verdict is Verdict.DECLINE else decision.price
    return Probe(
        title=title,
        verdict=verdict,
        stopped_at=case.decision.stopped_at,
        headline=headline(case),
        price=price,
        usd_per_month=price.usd_per_month(provider.akt_usd) if price else None,
        via_console=_GETS_A_BID[decision.verdict],
        would_run=verdict is not Verdict.BID or not will_not_run(case),
    )


def _denom_for(provider: Provider) -> str:
    """Return a denomination of the provider's chain, and one that its pricing can work in."""
    if provider.rules.uact_only:
        return UACT
    needs_a_rate = isinstance(provider.pricing, StockScript | ScriptWithoutUact)
    return min(USDC_DENOMS) if needs_a_rate and provider.akt_usd is None else UAKT
