"""One provider on the market: the orders that it loses, and the changes that would gain most."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property, partial

from attrs import evolve, field

from akash_sim.commands.market.cells import best_first, cell_of, gain_between, unsettled
from akash_sim.commands.market.report import (
    Gain,
    Loss,
    MarketCell,
    MarketOrder,
    MarketProvider,
    ProviderView,
)
from akash_sim.diagnose.bid.blockers import Blocker, blockers_of
from akash_sim.diagnose.bid.case import Case
from akash_sim.fixes import operator
from akash_sim.fixes.editing import edits_for
from akash_sim.loading.inputs import LoadedInputs
from akash_sim.loading.provider import Simulation
from akash_sim.model import reasons
from akash_sim.model.attributes import STORAGE_CAPABILITY, Attribute, storage_slots
from akash_sim.model.cluster import StorageClasses, Supply
from akash_sim.model.finding import Code, InputError
from akash_sim.model.fix import Proposal
from akash_sim.model.missing import Gap, Missing
from akash_sim.model.order import CONSOLE_AUDITOR
from akash_sim.model.provider import Provider, Rate, StockScript
from akash_sim.records import frozen

MOST_TRIED = 16  # each is put to every order
_TOGETHER = "these changes together, with prices and leases as they are"
_PRICE_CUTS = (10, 25, 50)  # percent


@frozen
class _Supposition:
    """A change that an operator could bring about, but that is no edit to a file."""

    title: str
    applied_to: Callable[[Provider], Provider] = field(eq=False)
    goes_with_others: bool = True


def provider_view(
    seller: MarketProvider,
    listings: Sequence[MarketOrder],
    loaded: LoadedInputs,
    on_round: Callable[[], None],
) -> ProviderView:
    """Return one provider's losses and best changes. Call `on_round` after each pass of orders."""
    simulation = loaded.simulation()
    cases = [simulation.case(listing.order) for listing in listings]
    blockers = list(map(blockers_of, cases))
    trials = _Trials(listings, loaded, list(map(cell_of, cases)), on_round)

    ideas = Counter(idea for pair in zip(cases, blockers, strict=True) for idea in _ideas(*pair))
    tried = {idea: trials.of([idea]) for idea, _ in ideas.most_common(MOST_TRIED)}
    changes = best_first([trials.of_upgrading(), *filter(None, tried.values())])
    compatible = [
        idea
        for idea, gain in tried.items()
        if gain and not gain.lost and (isinstance(idea, Proposal) or idea.goes_with_others)
    ]
    together = trials.of(compatible, _TOGETHER) if len(compatible) > 1 else None
    best_alone = max((change.gained.total for change in changes), default=0)
    is_worth_it = together and together.gained.total > best_alone
    return ProviderView(
        seller=seller,
        losses=_losses(listings, blockers),
        unsettled=unsettled(cases),
        changes=changes,
        together=together if is_worth_it else None,
        has_values=Gap.HELM_VALUES not in simulation.provider.gaps,
        untried=tuple(dict.fromkeys(idea.title for idea, gain in tried.items() if not gain)),
    )


def _losses(
    listings: Sequence[MarketOrder], blockers_by_order: Sequence[Sequence[Blocker]]
) -> tuple[Loss, ...]:
    by_label: dict[str, list[tuple[MarketOrder, Blocker, bool]]] = defaultdict(list)
    for listing, blockers in zip(listings, blockers_by_order, strict=True):
        for blocker in blockers:
            by_label[blocker.label].append((listing, blocker, len(blockers) == 1))

    losses = []
    for label, lost in by_label.items():
        cards = Counter(card for _, blocker, _ in lost for card in blocker.cards)
        loss = Loss(
            blocker=label,
            finding=lost[0][1].finding,
            listings=tuple(listing for listing, _, _ in lost),
            alone=sum(is_alone for _, _, is_alone in lost),
            cards=tuple(cards.most_common()),
        )
        losses.append(loss)
    return tuple(sorted(losses, key=lambda loss: (-len(loss.listings), -loss.alone, loss.blocker)))


@frozen
class _Trials:
    """A way to decide all orders again, with some changes made."""

    listings: Sequence[MarketOrder]
    loaded: LoadedInputs
    now: list[MarketCell]
    on_round: Callable[[], None]

    def of_upgrading(self) -> Gain:
        command = self.loaded.upgraded.registered_by
        title = f"run `{command}`: the chain has other attributes than your values"
        return gain_between(title, (), self.now, self._after_upgrade)

    def of(self, ideas: Sequence[Proposal | _Supposition], title: str | None = None) -> Gain | None:
        """Return what the ideas gain together, or None if an edit cannot be written."""
        proposals = [idea for idea in ideas if isinstance(idea, Proposal)]
        edits = edits_for(proposals, self.loaded.editable())
        if len(proposals) == len(ideas) and not edits:
            return None
        try:
            loaded = self.loaded.upgraded.with_edits(edits) if edits else self.loaded
            simulation = loaded.simulation()
        except InputError:
            return None

        for idea in ideas:
            if isinstance(idea, _Supposition):
                simulation = evolve(simulation, provider=idea.applied_to(simulation.provider))
        # An edit takes effect with all else that the file has, which is no gain of its own.
        before = self._after_upgrade if edits else self.now
        return gain_between(title or ideas[0].title, edits, before, self._cells(simulation))

    @cached_property
    def _after_upgrade(self) -> list[MarketCell]:
        with suppress(InputError):
            upgraded = self.loaded.upgraded.simulation()
            if upgraded.provider != self.loaded.merged.provider:
                return self._cells(upgraded)
        return self.now

    def _cells(self, simulation: Simulation) -> list[MarketCell]:
        cells = [cell_of(simulation.case(listing.order)) for listing in self.listings]
        self.on_round()
        return cells


def _ideas(case: Case, blockers: Sequence[Blocker]) -> list[Proposal | _Supposition]:
    ideas: list[Proposal | _Supposition] = []
    for blocker in blockers:
        proposals = list(operator.for_reason(blocker.reason, case))
        ideas += proposals or _suppositions_for(blocker, case.provider)
    return list(dict.fromkeys(ideas))


def _suppositions_for(blocker: Blocker, provider: Provider) -> Iterator[_Supposition]:
    """Yield what might lift a blocker. None claims a place or a card that the provider lacks."""
    match blocker.reason:
        case reasons.NotSigned(_, unsigned):
            for auditor in unsigned:
                yield _Supposition(_an_audit_by(auditor), partial(_signed, auditor))
        case reasons.VolumeNotAdvertised(_, volume) if volume.persistent and volume.storage_class:
            yield from _a_new_class(volume.storage_class, provider)
        case reasons.NoPool(name):
            yield from _a_new_class(name, provider)
        case reasons.IpOperatorOff() if isinstance(provider.cluster.leased_ips, Missing):
            yield _Supposition("set up leased IPs", partial(evolve, ip_operator=True))
        case reasons.AboveCeiling() if isinstance(provider.pricing, StockScript):
            for percent in _PRICE_CUTS:
                title = f"lower every `price_target_*` by {percent}%"
                yield _Supposition(title, partial(_cheaper, percent), goes_with_others=False)
        case _ if blocker.finding.code in (Code.NODES_BUSY, Code.STORAGE_POOL_FULL):
            title = "wait for the present leases to end"
            yield _Supposition(title, _idle, goes_with_others=False)
        case _:
            pass


def _an_audit_by(auditor: str) -> str:
    if auditor == CONSOLE_AUDITOR:
        return "pass the audit of Console's auditor; `check --audit-ready` says what it takes"
    return f"have {auditor} sign your attributes as they are now"


def _signed(auditor: str, provider: Provider) -> Provider:
    audits = {} if isinstance(provider.audits, Missing) else provider.audits
    return evolve(provider, audits={**audits, auditor: provider.known_attributes})


def _a_new_class(name: str, provider: Provider) -> Iterator[_Supposition]:
    pools = provider.cluster.pools
    if isinstance(pools, Missing) or name not in pools:
        yield _Supposition(f"set up and advertise `{name}` storage", partial(_with_class, name))


def _with_class(name: str, provider: Provider) -> Provider:
    """Return the provider with a storage class advertised, on every node and with room enough."""
    cluster, slots = provider.cluster, storage_slots(provider.known_attributes)
    unused = next(number for number in range(1, len(slots) + 2) if str(number) not in slots)
    slot = f"{STORAGE_CAPABILITY}/{unused}"
    advertised = Attribute(f"{slot}/class", name), Attribute(f"{slot}/persistent", "true")
    if not isinstance(cluster.pools, Missing):
        cluster = evolve(cluster, pools={**cluster.pools, name: Supply()})
    if not isinstance(cluster.nodes, Missing):
        nodes = (
            node
            if node.storage_classes is None
            else evolve(node, storage_classes=node.storage_classes | {name})
            for node in cluster.nodes
        )
        cluster = evolve(cluster, nodes=tuple(nodes))
    cluster = evolve(cluster, classes=StorageClasses())
    return evolve(provider, attributes=(*provider.known_attributes, *advertised), cluster=cluster)


def _cheaper(percent: int, provider: Provider) -> Provider:
    def cut(rate: Rate) -> Rate:
        return evolve(rate, usd=rate.usd and rate.usd * (100 - percent) / Decimal(100))

    script = provider.pricing
    assert isinstance(script, StockScript), "only its rates are known"
    cheaper = evolve(
        script,
        cpu=cut(script.cpu),
        memory=cut(script.memory),
        endpoint=cut(script.endpoint),
        ip=cut(script.ip),
        storage={name: cut(rate) for name, rate in script.storage.items()},
        gpus={name: cut(rate) for name, rate in script.gpus.items()},
    )
    return evolve(provider, pricing=cheaper)


def _idle(provider: Provider) -> Provider:
    return evolve(provider, cluster=provider.cluster.idle())
