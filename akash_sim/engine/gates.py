"""The gates that need neither placement nor a price."""

import re
from collections.abc import Iterator, Mapping

from akash_sim.model import reasons
from akash_sim.model.attributes import Attributes, invalid_keys, unmet
from akash_sim.model.decision import Gate, Step
from akash_sim.model.limits import out_of_bounds, window_in_bounds
from akash_sim.model.missing import Gap, Missing
from akash_sim.model.order import ADDRESS_PREFIX, CONSOLE_AUDITOR, Order, Window
from akash_sim.model.provider import MIN_DEPOSIT, Provider
from akash_sim.model.reasons import Reason

_DEPOSIT = re.compile(r"([0-9]{1,40})(?:\.[0-9]+)? *(?:uakt|uact)")


def provider_attributes(order: Order, provider: Provider) -> Step:
    gate, offered = Gate.PROVIDER_ATTRIBUTES, provider.attributes
    if isinstance(offered, Missing):
        return Step.of(gate, doubts=[offered] if order.attributes else [])
    return Step.of(gate, map(reasons.AttributeUnmet, unmet(order.attributes, provider.advertised)))


def order_attributes(order: Order, provider: Provider) -> Step:
    lacking = unmet(provider.order_attributes, order.attributes)
    return Step.of(Gate.ORDER_ATTRIBUTES, map(reasons.OrderAttributeUnmet, lacking))


def capabilities(order: Order, provider: Provider) -> Step:
    lacking = _not_advertised(order, provider)
    if isinstance(provider.attributes, Missing):
        return Step.of(Gate.CAPABILITIES, doubts=[provider.attributes] if any(lacking) else [])
    return Step.of(Gate.CAPABILITIES, lacking)


def _not_advertised(order: Order, provider: Provider) -> Iterator[Reason]:
    gpus, slots = provider.advertised_gpus, provider.advertised_storage
    for unit in order.units:
        wanted = unit.gpu_attributes
        if unit.gpus and wanted and unmet(wanted, gpus) == wanted:
            yield reasons.GpuNotAdvertised(unit)
        for volume in unit.volumes:
            if volume.attributes and all(unmet(volume.attributes, slot) for slot in slots):
                yield reasons.VolumeNotAdvertised(unit, volume)


def volume_count(order: Order, provider: Provider) -> Step:
    limit = provider.rules.max_volumes
    over = (unit for unit in order.units if len(unit.volumes) > limit)
    return Step.of(Gate.VOLUME_COUNT, (reasons.TooManyVolumes(unit, limit) for unit in over))


def auditors(order: Order, provider: Provider) -> Step:
    all_of, any_of, audits = order.signed_by.all_of, order.signed_by.any_of, provider.audits
    if isinstance(audits, Missing):
        return Step.of(Gate.AUDITORS, doubts=[audits] if all_of or any_of else [])

    refusals = []
    if unsigned := _not_vouching(all_of, order, audits):
        refusals.append(reasons.NotSigned(any_is_enough=False, unsigned=unsigned))
    if any_of and len(unsigned := _not_vouching(any_of, order, audits)) == len(set(any_of)):
        refusals.append(reasons.NotSigned(any_is_enough=True, unsigned=unsigned))

    failures = [part for refusal in refusals if (part := _certain_part(refusal, order, provider))]
    return Step.of(Gate.AUDITORS, failures, doubts=[Missing.AUDITS] if refusals else [])


def _certain_part(
    refusal: reasons.NotSigned, order: Order, provider: Provider
) -> reasons.NotSigned | None:
    """Return what is left of a refusal if the signatures that the inputs cannot show exist."""

    def is_certain(auditor: str, lacking: Attributes | None) -> bool:
        if not auditor.startswith(ADDRESS_PREFIX):
            return True  # a name is no address, so it has signed for nobody
        if Gap.OTHER_AUDITORS in provider.gaps:
            return lacking is not None or auditor in provider.no_record_by
        if Gap.OLD_SIGNATURES not in provider.gaps:
            return True
        if lacking is None and auditor == CONSOLE_AUDITOR:  # Console says if that one has a record
            return True
        wanted = order.attributes if lacking is None else lacking
        return unmet(wanted, provider.known_attributes) != wanted

    certain = {name: lacks for name, lacks in refusal.unsigned.items() if is_certain(name, lacks)}
    if not certain or (refusal.any_is_enough and certain != refusal.unsigned):
        return None
    return reasons.NotSigned(refusal.any_is_enough, certain)


def _not_vouching(
    named: tuple[str, ...], order: Order, audits: Mapping[str, Attributes]
) -> dict[str, Attributes | None]:
    lacking = {
        auditor: unmet(order.attributes, audits[auditor]) if auditor in audits else None
        for auditor in named
    }
    return {auditor: attributes for auditor, attributes in lacking.items() if attributes != ()}


def group_validation(order: Order, provider: Provider) -> Step:
    failures: list[Reason] = [*out_of_bounds(order, provider.rules.limits)]
    for unit in order.units:
        failures += _invalid_keys("CPU", unit.cpu_attributes)
        failures += _invalid_keys("GPU", unit.gpu_attributes)
        for volume in unit.volumes:
            failures += _invalid_keys("storage", volume.attributes)
    return Step.of(Gate.GROUP_VALIDATION, failures)


def _invalid_keys(resource: str, attributes: Attributes) -> Iterator[Reason]:
    return (reasons.InvalidAttributeKey(resource, *fault) for fault in invalid_keys(attributes))


def leased_ips(order: Order, provider: Provider) -> Step:
    gate, asked, pool = Gate.LEASED_IPS, len(order.leased_ips), provider.cluster.leased_ips
    if not asked:
        return Step.of(gate)
    if not provider.ip_operator:
        return Step.of(gate, [reasons.IpOperatorOff()])
    if isinstance(pool, Missing):
        return Step.of(gate, doubts=[pool])
    if asked <= pool.free or (pool.is_overdrawn and provider.rules.free_ips_wrap):
        return Step.of(gate)
    return Step.of(gate, [reasons.NotEnoughIps(asked, pool.free)])


def chain_bid(order: Order, provider: Provider) -> Step:
    # The chain repeats the attribute gates too, on the same facts, so those add nothing.
    failures: list[Reason] = [*refusals_of_every_bid(provider)]
    if provider.owner and provider.owner == (order.id.owner if order.id else order.tenant):
        failures.append(reasons.OwnOrder())
    asked, offered = order.reclamation, _offered_window(provider)
    if isinstance(offered, Missing):
        return Step.of(Gate.CHAIN_BID, failures, doubts=[offered] if asked else [])
    if asked and (offered is None or offered.nanoseconds < asked.nanoseconds):
        failures.append(reasons.WindowTooShort(asked, offered))
    return Step.of(Gate.CHAIN_BID, failures)


def refusals_of_every_bid(
    provider: Provider,
) -> Iterator[reasons.DepositRefused | reasons.WindowOutOfBounds]:
    deposit = _DEPOSIT.fullmatch(provider.bid_deposit.text.strip())
    if not deposit or int(deposit[1]) < MIN_DEPOSIT:
        yield reasons.DepositRefused(provider.bid_deposit)
    offered = _offered_window(provider)
    if isinstance(offered, Window) and not window_in_bounds(offered):
        yield reasons.WindowOutOfBounds(offered)


def _offered_window(provider: Provider) -> Window | Missing | None:
    return provider.reclamation_window if provider.rules.reclamation else None
