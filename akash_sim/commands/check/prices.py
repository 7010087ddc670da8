"""Checks of the price settings, and of their traps."""

from collections import Counter
from collections.abc import Iterator, Mapping
from decimal import Decimal

from attrs import evolve

from akash_sim.diagnose.bid import prices
from akash_sim.diagnose.hardware.inventory import Hardware
from akash_sim.diagnose.hardware.spelling import claimed_keys
from akash_sim.engine.stock_script import fallback_rate, mapped_rate
from akash_sim.fixes.operator import NO_DEBUGGING, renaming_entries
from akash_sim.inputs.helm import PRICE_TARGETS, STRATEGY
from akash_sim.model.finding import Code, Finding, Severity, warning
from akash_sim.model.gpu import ANY_MODEL, GpuKey
from akash_sim.model.money import UACT, plain
from akash_sim.model.order import PERSISTENT_CLASSES
from akash_sim.model.provider import (
    EPHEMERAL,
    DoesNotStart,
    RandomPricing,
    ScalePricing,
    ScriptNotDecoded,
    ScriptWithoutUact,
    Setting,
    StockScript,
)
from akash_sim.model.wording import listed

# Dollars for one card. Real rates lie well inside these, and hourly ones below the first.
_LEAST_MONTHLY, _MOST_MONTHLY = 10, 100_000
_HOURS_A_MONTH = 730


def check_prices(hardware: Hardware, settings: Mapping[str, Setting]) -> Iterator[Finding]:
    provider, pricing = hardware.provider, hardware.provider.pricing
    keys = list(claimed_keys(hardware).values())
    if isinstance(pricing, ScriptWithoutUact) and provider.rules.uact_only:
        yield prices.script_too_old(pricing)
    if isinstance(pricing, ScriptWithoutUact):
        pricing = pricing.otherwise

    if isinstance(pricing, DoesNotStart):
        yield prices.does_not_start(pricing)
    elif isinstance(pricing, ScriptNotDecoded):
        yield prices.script_not_decoded(pricing)
    elif isinstance(pricing, StockScript):
        yield from _stock_settings(pricing, hardware, settings)
        yield from _in_another_unit(pricing, settings.get("price_target_gpu_mappings"))
        yield from _gpu_rates(pricing, keys, hardware)
    elif isinstance(pricing, ScalePricing | RandomPricing):
        yield from _without_a_script(pricing, keys, hardware, settings)


def _stock_settings(
    script: StockScript, hardware: Hardware, settings: Mapping[str, Setting]
) -> Iterator[Finding]:
    if script.debug:
        finding = prices.debug_output(script.debug.span)
        yield evolve(finding, proposals=(NO_DEBUGGING,))
    rates = (script.cpu, script.memory, *script.storage.values(), script.endpoint, script.ip)
    for rate in (*rates, *script.gpus.values()):
        if rate.usd is None:
            yield prices.unreadable_rate(rate)
    if default := hardware.claimed_classes.get("default"):
        message = "the stock script charges nothing for the class `default`"
        yield warning(Code.SOLD_FOR_NOTHING, message, default.span, "sell it as a `beta` class")
    if mappings := settings.get("price_target_gpu_mappings"):
        yield from _lost_items(mappings)


def _lost_items(mappings: Setting) -> Iterator[Finding]:
    def unused(part: str, message: str, remedy: str) -> Finding:
        span = mappings.span and mappings.span.narrowed_to(part)
        return warning(Code.PRICE_ENTRY_UNUSED, message, span, remedy)

    items = mappings.text.split(",")
    if ",," in mappings.text.rstrip(","):
        message = "an empty item ends the GPU mappings, so the entries after it are lost"
        yield unused(",,", message, "take out the second comma")
    for item in items:
        if item.strip() and "=" not in item:
            message = "this item of the GPU mappings has no `=`, so it prices nothing"
            yield unused(item, message, "write `model=DOLLARS`, with no comma in the number")
    for name, times in Counter(item.partition("=")[0] for item in items if "=" in item).items():
        if times > 1:
            message = "this name is in the GPU mappings twice, and only this last entry counts"
            yield unused(f"{name}=", message, "keep one of them")


def _in_another_unit(script: StockScript, mappings: Setting | None) -> Iterator[Finding]:
    if mappings and any(_lost_items(mappings)):
        return  # `t4=1,450` is no hourly rate
    for rate in script.gpus.values():
        usd = rate.usd or Decimal(0)
        message = f"the script reads `{rate.name}` as ${usd:,f} a month for a card"
        if 0 < usd < _LEAST_MONTHLY:
            monthly = f"{usd * _HOURS_A_MONTH:.0f}"
            remedy = f"if that is by the hour, write `{rate.name}={monthly}`"
            yield warning(Code.PRICE_IN_OTHER_UNIT, message, rate.span, remedy)
        elif usd >= _MOST_MONTHLY:
            note = "No tenant pays that. The GPU mappings are in US dollars, and not in uact."
            remedy = "write the dollars a month"
            if _LEAST_MONTHLY <= (dollars := usd.scaleb(-6)) < _MOST_MONTHLY:
                remedy = f"for ${plain(dollars)} a month, write `{rate.name}={plain(dollars)}`"
            yield Finding(Code.PRICE_IN_OTHER_UNIT, message, rate.span, notes=[note], help=[remedy])


def _gpu_rates(script: StockScript, keys: list[GpuKey], hardware: Hardware) -> Iterator[Finding]:
    misspelt = prices.misspelt_entries(script, hardware)
    for name, meant in misspelt.items():
        message = f"the script never looks up `{name}`, so this entry prices no card"
        span = script.gpus[name].span
        finding = warning(Code.PRICE_ENTRY_UNUSED, message, span, f"write `{meant}`")
        yield evolve(finding, proposals=tuple(renaming_entries(misspelt, script)))

    explained = {meant.partition(".")[0] for meant in misspelt.values()}
    fallback = fallback_rate(script)
    for model in dict.fromkeys(key.model for key in keys):
        rates = [mapped_rate(key, script) for key in keys if key.model == model]
        if free := next((rate for rate in rates if rate and rate.usd == 0), None):
            message = f"the {model} sells for nothing, as the script reads this rate as zero"
            yield warning(Code.SOLD_FOR_NOTHING, message, free.span, "write dollars a month")
        if None in rates and model not in explained and hardware.model_named(model):
            which = "an order that names only the model" if any(rates) else "it"
            yield warning(
                Code.FALLBACK_RATE,
                f"the {model} has no price entry of its own, so {which} costs the fallback of "
                f"${plain(fallback.usd or Decimal(0))} a month",
                fallback.span,
                notes=[
                    "The fallback is the highest rate of all, and at least 100."
                    + (" `*` is no default." if ANY_MODEL in script.gpus else "")
                ],
                remedy=f"add `{model}=DOLLARS` to `price_target_gpu_mappings`",
            )


def _without_a_script(
    pricing: ScalePricing | RandomPricing,
    keys: list[GpuKey],
    hardware: Hardware,
    settings: Mapping[str, Setting],
) -> Iterator[Finding]:
    remedy = f"pass the stock price script as `bidpricescript`, which prices them in {UACT}"
    models = dict.fromkeys(key.model for key in keys)
    targets = (settings[name] for name in PRICE_TARGETS if name in settings)
    target = next((target for target in targets if target.text), None)
    has_lost_its_script = target is not None and STRATEGY in settings  # the merge has said so
    if keys:
        message = (
            f"without a price script GPUs cost nothing, so every {listed(models)} is given away"
        )
        severity = Severity.ERROR if has_lost_its_script else Severity.WARNING
        yield Finding(Code.SOLD_FOR_NOTHING, message, severity=severity, help=[remedy])
    if target and not has_lost_its_script:
        message = "without a price script, every `price_target_*` is ignored"
        yield warning(Code.PRICE_ENTRY_UNUSED, message, target.span)

    if isinstance(pricing, ScalePricing):
        claimed = hardware.claimed_classes
        for name in (EPHEMERAL, *(name for name in PERSISTENT_CLASSES if name in claimed)):
            if name not in pricing.storage:
                span = claimed[name].span if name in claimed else None
                finding = prices.no_storage_scale(name, span)
                yield (
                    evolve(finding, help=["deploy the script"]) if has_lost_its_script else finding
                )
