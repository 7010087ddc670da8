"""Values as Helm passes them on: read as YAML 1.1, every number a double, printed by Go."""

from decimal import Decimal

from akash_sim.model.finding import Code
from akash_sim.model.provider import Setting
from akash_sim.model.quantity import go_duration
from akash_sim.reading import Entries, Field
from akash_sim.source.scalars import GO_TRUE, yaml_boolean, yaml_number

PRICE_TARGETS = (
    "price_target_cpu",
    "price_target_memory",
    "price_target_hd_ephemeral",
    "price_target_hd_pers_hdd",
    "price_target_hd_pers_ssd",
    "price_target_hd_pers_nvme",
    "price_target_endpoint",
    "price_target_ip",
    "price_target_gpu_mappings",
)
SCALES = (
    "bidpricecpuscale",
    "bidpricememoryscale",
    "bidpricestoragescale",
    "bidpriceendpointscale",
    "bidpriceipscale",
    "bidpricendpointscale",  # the chart's own misspelling
)
OVERCOMMITS = ("overcommit_pct_cpu", "overcommit_pct_mem", "overcommit_pct_storage")
LETS_ENCRYPT = "letsEncrypt.enabled"

# The chart leaves these out of the environment unless they are truthy.
_ONLY_IF_TRUTHY = (
    *PRICE_TARGETS,
    "bidpricescript",
    "debug_bid_script",
    "reclamationWindow",
    "whitelist_url",
)
SETTINGS = (*_ONLY_IF_TRUTHY, *SCALES, *OVERCOMMITS, "ipoperator", "bidmindeposit", "bid_deposit")

_GO_FALSE = frozenset({"", "0", "f", "F", "false", "False", "FALSE"})


def read_settings(values: Entries) -> dict[str, Setting]:
    """Return the settings that bear on a bid. One that the chart drops has an empty text."""
    settings = {}
    for name in (name for name in SETTINGS if name in values):
        field = values[name]
        if name == "price_target_gpu_mappings" and (field.is_mapping or field.is_list):
            field.refuse_shape("one text", 'write it as `"a100=950,a100.40Gi=900"`')
        field.scalar()
        dropped = name in _ONLY_IF_TRUTHY and not _is_truthy(field)
        settings[name] = Setting(name, "" if dropped else printed(field), field.span)
        _check(field, settings[name])

    lets_encrypt = values["letsEncrypt"]
    if lets_encrypt.is_mapping:
        enabled = lets_encrypt.entries(last_wins=True)["enabled"]
        if enabled.is_present:
            text = str(_is_truthy(enabled)).lower()
            settings[LETS_ENCRYPT] = Setting(LETS_ENCRYPT, text, enabled.span)
    return settings


def _check(field: Field, setting: Setting) -> None:
    name, text = setting.name, setting.text
    is_percentage = text.isascii() and text.isdigit() and len(text) < 10
    if name in PRICE_TARGETS and not text and field.text:
        message = f"the chart drops a bare {field.shown}, so the script's default applies"
        field.warn(Code.IGNORED, message, 'to give it away, write `"0"` in quotes')
    elif name in OVERCOMMITS and text and not is_percentage:
        field.refuse_value("a whole number of percent, below 1000000")
    elif name == "ipoperator" and text not in GO_TRUE | _GO_FALSE:
        field.refuse_value("`true` or `false`")
    elif name == "reclamationWindow" and text and go_duration(text) is None:
        field.refuse_value("a duration such as `24h`", "the units are `h`, `m` and `s`")


def printed(field: Field) -> str:
    """Return a value as Helm prints it.

    `yes` comes out as `true`, `12.10` as `12.1`, and `1000000` as `1e+06`.
    """
    value = _typed(field)
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else _go_float(value)


def _is_truthy(field: Field) -> bool:
    return bool(_typed(field))


def _typed(field: Field) -> bool | float | str:
    if field.is_plain:
        if (flag := yaml_boolean(field.text)) is not None:
            return flag
        if (number := yaml_number(field.text)) is not None:
            return float(number)
    return field.text


def _go_float(number: float) -> str:
    shortest = Decimal(repr(number)).normalize()
    exponent = shortest.adjusted()
    if -4 <= exponent < 6:
        return f"{shortest:f}"
    return f"{shortest.scaleb(-exponent):f}e{exponent:+03}"
