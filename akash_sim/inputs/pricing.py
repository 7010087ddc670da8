"""From Helm settings to the way a provider prices."""

import re
from collections.abc import Mapping
from decimal import Decimal

from akash_sim.inputs.facts import Stated
from akash_sim.inputs.helm import (
    BY_SCALE,
    BY_SCRIPT,
    LETS_ENCRYPT,
    PRICE_TARGETS,
    SCALES,
    SCRIPT,
    STRATEGY,
    decoded,
    is_withheld,
)
from akash_sim.model.provider import (
    EPHEMERAL,
    CustomScript,
    DoesNotStart,
    Pricing,
    RandomPricing,
    Rate,
    ScalePricing,
    ScriptNotDecoded,
    ScriptWithoutUact,
    Setting,
    StartupError,
    StockScript,
)
from akash_sim.source.text import Span

_WITHOUT_UACT = "-without-uact"
_NOT_BASE64 = "not-base64"
STRATEGIES = (
    "stock",
    "scale",
    "random",
    "custom",
    "stock-without-uact",
    "custom-without-uact",
    _NOT_BASE64,
)

Settings = Mapping[str, Setting]

# The first 16 hex digits of the SHA-256 of each release of the chart's script.
_TODAYS_SCRIPT = "48a75c9bc192c3d3"
_TODAYS_FORMULA_WITHOUT_UACT = ("6bd478b56e93917d", "59db00adb18b5425")
_OLDER_FORMULAS = (
    "6a65fbeeecd6c0b0",
    "c3118f0fc140d490",
    "c5eeb449b395eb3b",
    "ca92476577fb9acd",
    "b62e570f0658cf41",
    "9e1a59d4aea60d90",  # the playbooks' own, which also refuses every order without a GPU
)

_DECIMAL = r"(?:[0-9]{1,40}(?:\.[0-9]{0,40})?|\.[0-9]{1,40})"
_SCALE = re.compile(rf"[-+]?{_DECIMAL}(?:[eE][-+]?[0-9]{{1,2}})?")
_BC_NUMBER = re.compile(rf"-?{_DECIMAL}")
_BC_VARIABLE = re.compile(r"[a-z][a-z0-9_]*")


def pricing_of(settings: Settings, strategy: Stated[str] | None) -> Pricing:
    running = settings[STRATEGY].text if STRATEGY in settings else None
    if running and running != BY_SCRIPT:
        return _scale(settings) if running == BY_SCALE else RandomPricing()
    if running and strategy and strategy.value in ("scale", "random"):
        strategy = None  # what is deployed beats what a file says

    found = _strategy_of_script(settings)
    named = strategy or found
    # `stock` settles a script that is not known. It does not mend one that is known to fail.
    if named and named.value == "stock" and found and found.value not in ("stock", "custom"):
        named = found

    if named is None:
        has_scales = any(name in settings for name in SCALES)
        has_targets = any(name in settings for name in PRICE_TARGETS)
        if has_scales and not has_targets and not running:
            return _scale(settings)
        return _stock(settings, assumed=True)
    if named.value == "random":
        return RandomPricing()
    if named.value == "scale":
        return _scale(settings)
    if named.value == _NOT_BASE64:
        return ScriptNotDecoded(named.span)
    script = _stock(settings) if named.value.startswith("stock") else CustomScript()
    return ScriptWithoutUact(script, named.span) if named.value.endswith(_WITHOUT_UACT) else script


def _strategy_of_script(settings: Settings) -> Stated[str] | None:
    script = settings.get(SCRIPT)
    if not script or not script.text or not script.span:
        return None
    program = decoded(script.text)
    if program is None:
        return Stated("custom" if is_withheld(script.text) else _NOT_BASE64, script.span)
    fingerprint = _fingerprint(program)
    is_stock = fingerprint in (_TODAYS_SCRIPT, *_TODAYS_FORMULA_WITHOUT_UACT)
    is_old = fingerprint in (*_TODAYS_FORMULA_WITHOUT_UACT, *_OLDER_FORMULAS)
    name = ("stock" if is_stock else "custom") + (_WITHOUT_UACT if is_old else "")
    return Stated(name, script.span)


def strategy_name(pricing: Pricing) -> str:
    """Return the `pricing.strategy` that gives `pricing`."""
    match pricing:
        case ScriptWithoutUact(otherwise):
            return strategy_name(otherwise) + _WITHOUT_UACT
        case StockScript():
            return "stock"
        case CustomScript():
            return "custom"
        case ScriptNotDecoded():
            return _NOT_BASE64
        case ScalePricing() | DoesNotStart():
            return "scale"
        case RandomPricing():
            return "random"


def _fingerprint(script: bytes) -> str:
    from hashlib import sha256  # it loads OpenSSL, and most values hold no script

    return sha256(script.rstrip()).hexdigest()[:16]


def default_script() -> StockScript:
    """Return the stock script with no target set."""
    return _stock({})


def _stock(settings: Settings, assumed: bool = False) -> StockScript:
    def target(name: str, default: str) -> Rate:
        setting = settings.get(f"price_target_{name}")
        if setting is None or not setting.text:
            return Rate(f"price_target_{name}", Decimal(default))
        return _rate(setting.name, setting.text, setting.span)

    debug, whitelist = settings.get("debug_bid_script"), settings.get("whitelist_url")
    return StockScript(
        cpu=target("cpu", "1.60"),
        memory=target("memory", "0.80"),
        storage={
            EPHEMERAL: target("hd_ephemeral", "0.02"),
            "beta1": target("hd_pers_hdd", "0.01"),
            "beta2": target("hd_pers_ssd", "0.03"),
            "beta3": target("hd_pers_nvme", "0.04"),
        },
        endpoint=target("endpoint", "0.05"),
        ip=target("ip", "5"),
        gpus=_gpu_rates(settings.get("price_target_gpu_mappings")),
        debug=debug if debug and debug.text else None,
        has_whitelist=bool(whitelist and whitelist.text),
        assumed=assumed,
    )


def _gpu_rates(mappings: Setting | None) -> dict[str, Rate]:
    """Return the rate of each GPU key, as the stock script reads them.

    Nothing is trimmed, a later entry wins, and an empty item ends the list.
    """
    if mappings is None:
        return {}
    rates: dict[str, Rate] = {}
    # The shell's `read` takes the first line only.
    for item in mappings.text.partition("\n")[0].split(","):
        name, rate, *_ = *item.split("="), ""
        if not name:
            break
        rates.pop(name, None)
        if rate:
            rates[name] = _rate(name, rate, mappings.span and mappings.span.narrowed_to(item))
    return rates


def _rate(name: str, text: str, span: Span | None) -> Rate:
    """Read a rate as `bc` does: a lower-case word is a variable, and so is zero."""
    text = text.strip()
    if _BC_NUMBER.fullmatch(text):
        return Rate(name, Decimal(text), span)
    return Rate(name, Decimal(0) if _BC_VARIABLE.fullmatch(text) else None, span)


def uses_container_variables(settings: Settings) -> bool:
    """Tell whether the chart sets the container's variables.

    With Let's Encrypt off an old chart loses them, and the ConfigMap's values take over.
    """
    return LETS_ENCRYPT not in settings or settings[LETS_ENCRYPT].text == "true"


def scale_settings(settings: Settings) -> tuple[Setting, Setting, Setting, Setting, Setting]:
    """Return the scales of CPU, memory, storage, endpoints and IPs, with the chart's defaults."""

    def setting(name: str, chart_default: str) -> Setting:
        return settings.get(name, Setting(name, chart_default))

    cpu = setting("bidpricecpuscale", "0.004")
    memory = setting("bidpricememoryscale", "0.0016")
    storage = setting("bidpricestoragescale", "0.00016,beta2=0.00016")
    ip = setting("bidpriceipscale", "60")
    if uses_container_variables(settings):
        endpoint = setting("bidpriceendpointscale", "1")
    else:
        endpoint = setting("bidpricendpointscale", "0")
    return cpu, memory, storage, endpoint, ip


def _scale(settings: Settings) -> ScalePricing | DoesNotStart:
    cpu, memory, storage, endpoint, ip = scale_settings(settings)
    plain = {scale: scale.text or "0" for scale in (cpu, memory, endpoint, ip)}
    by_class = dict(map(_storage_scale, (storage.text or "0").split(",")))
    for source, text in [*plain.items(), *((storage, text) for text in by_class.values())]:
        if not _SCALE.fullmatch(text):
            return DoesNotStart(StartupError.NOT_A_NUMBER, source)
        if Decimal(text) < 0:
            return DoesNotStart(StartupError.NEGATIVE, source)

    storage_scales = {name: Decimal(text) for name, text in by_class.items()}
    if not any(map(Decimal, plain.values())) and not all(storage_scales.values()):
        return DoesNotStart(StartupError.ALL_ZERO, cpu)
    return ScalePricing(
        cpu=Decimal(plain[cpu]),
        memory=Decimal(plain[memory]),
        storage=storage_scales,
        endpoint=Decimal(plain[endpoint]),
        ip=Decimal(plain[ip]),
    )


def _storage_scale(item: str) -> tuple[str, str]:
    name, has_class, number = item.partition("=")
    return (name, number) if has_class else (EPHEMERAL, item)
