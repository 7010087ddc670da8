"""Findings for a price that is too high or cannot be had, and for a bid that the chain refuses."""

import math
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from akash_sim.diagnose.bid.case import Case
from akash_sim.diagnose.hardware.inventory import Hardware
from akash_sim.diagnose.hardware.spelling import meant_ram
from akash_sim.engine.stock_script import fallback_rate, mapped_rate
from akash_sim.model import reasons
from akash_sim.model.decision import Gate, Status
from akash_sim.model.finding import Code, Finding, Note
from akash_sim.model.fix import SET_THE_SCRIPT
from akash_sim.model.gpu import interface_family
from akash_sim.model.limits import MAX_UNIT_PRICE, WINDOW_BOUNDS
from akash_sim.model.money import UACT, UAKT, plain
from akash_sim.model.order import Order, Unit
from akash_sim.model.provider import (
    DEFAULT_DEPOSIT,
    MIN_DEPOSIT,
    SCRIPT_SECONDS,
    DoesNotStart,
    Rate,
    ScriptNotDecoded,
    ScriptResult,
    ScriptWithoutUact,
    StartupError,
    StockScript,
)
from akash_sim.model.quantity import format_duration
from akash_sim.model.reasons import BadPrice
from akash_sim.model.rules import RECLAMATION_PROVIDER
from akash_sim.model.wording import where
from akash_sim.source.secrets import masked
from akash_sim.source.text import Span

_LINES_SHOWN = 3
_BAD_PRICES = {
    BadPrice.ZERO: "the price comes to zero, and the provider never bids zero",
    BadPrice.NEGATIVE: "the price comes out below zero",
    BadPrice.TOO_PRECISE: "the price has more than the 18 decimals that a bid can hold",
    BadPrice.TOO_LARGE: "the price is larger than a bid can hold",
}
_STARTUP_CAUSES = {
    StartupError.NOT_A_NUMBER: "`{}` holds something that is not a number",
    StartupError.NEGATIVE: "`{}` is negative",
    StartupError.ALL_ZERO: "`{}` and the other scales are all zero",
}


def above_ceiling(reason: reasons.AboveCeiling, case: Case) -> Finding:
    akt_usd = case.provider.akt_usd
    unit, enough = least_amount(reason, case.order)

    price, ceiling = reason.price, reason.ceiling
    replicas = sum(unit.count for unit in case.order.units)
    monthly = price.usd_per_month(akt_usd), ceiling.usd_per_month(akt_usd)
    by_script = case.decision.step(Gate.PRICING).status is Status.FAIL
    remedy = f"the tenant can raise this `amount` to {enough}"
    return Finding(
        Code.PRICE_ABOVE_CEILING,
        f"the price is {price.digits} {price.denom}, the ceiling {ceiling.digits}",
        unit.origin.price,
        notes=[
            None if None in monthly else "That is about ${} a month against ${}.".format(*monthly),
            f"The ceiling is the sum over all {replicas} replicas." if replicas > 1 else None,
            "That is with the cheapest card; another may cost more." if reason.is_lowest else None,
            *_gpu_rates(case),
            "The script's error is `requested rate is too low`." if by_script else None,
        ],
        help=[remedy if enough <= MAX_UNIT_PRICE else "no `amount` can be that high: ask for less"],
    )


def _gpu_rates(case: Case) -> Iterator[str]:
    """Say what each GPU costs. A missed mapping is the operator's slip, not the tenant's."""
    script = case.provider.pricing
    if not isinstance(script, StockScript) or not case.provider.rules.script_sees_reservation:
        return
    for key in dict.fromkeys(offer.gpu for offer in case.decision.offer or () if offer.gpu):
        entry = mapped_rate(key, script)
        rate = entry or fallback_rate(script)
        charged = f"Each {key.model} costs ${plain(rate.usd or Decimal(0))} a month"
        if entry:
            yield f"{charged}, by the entry `{entry.name}`{where(rate.span)}."
            continue
        yield (
            f"{charged}: `price_target_gpu_mappings` has no entry `{key.model}`, "
            f"so it gets the highest rate{where(rate.span)}, and at least 100."
        )
        for name, meant in misspelt_entries(script, case.hardware).items():
            if meant.partition(".")[0] == key.model:
                usd = plain(script.gpus[name].usd or Decimal(0))
                yield f"The entry `{name}={usd}` matches no card; it must read `{meant}={usd}`."


def misspelt_entries(script: StockScript, hardware: Hardware) -> dict[str, str]:
    """Return the GPU mappings' names that the script never looks up, each with the one it does."""
    misspelt = {}
    for name in script.gpus:
        written, *details = name.strip().split(".")
        model = hardware.model_named(written) or written
        parts = [meant_ram(part, model, hardware) for part in details if part[:1].isdigit()]
        parts += (interface_family(part) for part in details if not part[:1].isdigit())
        meant = ".".join([model, *(part for part in parts if part not in ("ram", "interface"))])
        if meant != name and meant not in script.gpus:
            misspelt[name] = meant
    return misspelt


def least_amount(reason: reasons.AboveCeiling, order: Order) -> tuple[Unit, int]:
    """Return the unit that costs most, and the least whole `amount` for it that gets a bid."""
    unit = max(order.units, key=lambda unit: (unit.count > 0, unit.gpus, unit.cpu))
    shortfall = Fraction(reason.price.amount) - Fraction(reason.ceiling.amount)
    amount = math.ceil(Fraction(unit.price.amount) + shortfall / unit.count)
    rate, written = order.via_console and order.via_console.akt_usd, unit.origin.denom
    if rate and written and UAKT in written.text and order.denom == UACT:  # Console converts it
        amount = math.ceil(amount / Fraction(rate))
    return unit, amount


def does_not_start(reason: DoesNotStart) -> Finding:
    cause = _STARTUP_CAUSES[reason.error].format(reason.setting.name)
    return Finding(
        Code.PRICING_FAILS,
        f"the provider does not start: {cause}",
        reason.setting.span,
        help=["give each scale a number above zero, with no spaces"],
    )


def no_storage_scale(storage_class: str, span: Span | None) -> Finding:
    return Finding(
        Code.PRICING_FAILS,
        f"the provider has no price for the storage class `{storage_class}`",
        span,
        help=[f"the operator can add `,{storage_class}=RATE` to `bidpricestoragescale`"],
    )


def bad_price(reason: BadPrice) -> Finding:
    remedy = "check the provider's price settings"
    if reason is BadPrice.TOO_PRECISE:
        remedy = "sizes in whole `Mi`, or scales with fewer decimals, avoid it"
    return Finding(Code.PRICING_FAILS, _BAD_PRICES[reason], help=[remedy])


def script_failed(result: ScriptResult) -> Finding:
    logged, said = None, result.errors
    if result.status is None:
        message = f"the price script did not finish within the provider's {SCRIPT_SECONDS} seconds"
        logged = "context deadline exceeded"
    elif result.status:
        message = f"the price script failed with exit status {result.status}"
    elif not result.output.strip():
        message = "the price script printed nothing"
        logged = "bid script must return amount"
    else:
        message = "the price script printed something else than one plain decimal number"
        said = result.output
    lines = [line[:200] for line in masked(said).splitlines() if line.strip()][-_LINES_SHOWN:]
    return Finding(
        Code.PRICING_FAILS,
        message,
        notes=[
            Note("the logged error is:", [logged]) if logged else None,
            Note("its last words:", rows=lines) if lines else None,
        ],
        help=["it must exit with 0, and print only a price such as `0.5`: never `.5` or `5e-1`"],
    )


def unreadable_rate(rate: Rate) -> Finding:
    message = f"the price script cannot read the rate of `{rate.name}`"
    note = "It then prints a price of zero, and the provider never bids zero."
    remedy = (
        'write only digits and a point, as in `"1.60"`; the quotes keep Helm from writing 1e-05'
    )
    return Finding(Code.PRICING_FAILS, message, rate.span, notes=[note], help=[remedy])


def debug_output(span: Span | None) -> Finding:
    message = "`debug_bid_script` makes the script print debug lines, so no price parses"
    remedy = 'remove the setting: even the text "false" turns it on'
    return Finding(Code.PRICING_FAILS, message, span, help=[remedy])


def script_too_old(script: ScriptWithoutUact) -> Finding:
    return Finding(
        Code.SCRIPT_TOO_OLD,
        f"the price script is an old copy of the stock one, which refuses `{UACT}`",
        script.span,
        notes=["Every order is priced in it, so none gets a bid."],
        help=["install the `price_script_generic.sh` of the current Helm chart"],
    )


def script_not_decoded(script: ScriptNotDecoded) -> Finding:
    return Finding(
        Code.PRICING_FAILS,
        "`bidpricescript` is not base64, so no order gets a price",
        script.span,
        notes=["The chart decodes it, and the pod gets Helm's error text in place of the script."],
        help=[Note("keep the script in a file, and give `helm upgrade` this:", [SET_THE_SCRIPT])],
    )


def denom_not_supported(reason: reasons.DenomNotSupported, case: Case) -> Finding:
    if reason.script:
        return script_too_old(reason.script)
    return Finding(
        Code.PRICING_FAILS,
        f"the price script does not support the denomination `{reason.denom}`",
        case.order.units[0].origin.denom,
        help=["it supports `uact`, `uakt` and USDC"],
    )


def window_too_short(reason: reasons.WindowTooShort, case: Case) -> Finding:
    asked = format_duration(reason.asked.nanoseconds)
    offered = format_duration(reason.offered.nanoseconds) if reason.offered else "none"
    remedy = f"the operator can set `reclamationWindow: {asked}`"
    if not case.provider.rules.reclamation:
        remedy = f"no provider before {RECLAMATION_PROVIDER} can offer one"
    return Finding(
        Code.RECLAMATION_WINDOW,
        f"the order requires a reclamation window of {asked}, and the provider offers {offered}",
        reason.asked.span,
        help=[remedy],
    )


def window_out_of_bounds(reason: reasons.WindowOutOfBounds) -> Finding:
    offered = format_duration(reason.offered.nanoseconds)
    return Finding(
        Code.RECLAMATION_WINDOW,
        f"a reclamation window of {offered} makes the chain refuse every bid",
        reason.offered.span,
        help=[f"set it from {WINDOW_BOUNDS}, or remove it"],
    )


def deposit_refused(reason: reasons.DepositRefused) -> Finding:
    return Finding(
        Code.BID_DEPOSIT,
        f"the chain refuses every bid: the deposit must be at least {MIN_DEPOSIT} uakt or uact",
        reason.setting.span,
        help=[f"write `{reason.setting.name}: {DEFAULT_DEPOSIT.text}`"],
    )


def own_order(span: Span | None) -> Finding:
    return Finding(
        Code.OWN_ORDER,
        "the order is from the provider's own wallet, and the chain refuses such a bid",
        span,
        notes=[Note("its error is:", ["owner and provider are the same account"])],
        help=["deploy from another wallet"],
    )
