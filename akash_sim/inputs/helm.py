"""Values as Helm passes them on: read as YAML 1.1, every number a double, printed by Go."""

import base64
import re
from decimal import Decimal

from akash_sim.model.finding import Code
from akash_sim.model.provider import Setting
from akash_sim.model.quantity import go_duration
from akash_sim.reading import Entries, Field, peek
from akash_sim.source.scalars import GO_TRUE, yaml_boolean, yaml_number
from akash_sim.source.tree import as_json_value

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
SCRIPT = "bidpricescript"
# No value names the strategy: the chart goes by whether there is a script.
STRATEGY, BY_SCRIPT, BY_SCALE = "the price strategy", "shellScript", "scale"

# The chart leaves these out of the environment unless they are truthy.
_ONLY_IF_TRUTHY = (
    *PRICE_TARGETS,
    SCRIPT,
    "debug_bid_script",
    "reclamationWindow",
    "whitelist_url",
)
SETTINGS = (*_ONLY_IF_TRUTHY, *SCALES, *OVERCOMMITS, "ipoperator", "bidmindeposit", "bid_deposit")

# The variable of the provider's container that each setting becomes.
VARIABLES = {
    **{name: name.upper() for name in (*PRICE_TARGETS, "whitelist_url", "debug_bid_script")},
    **{name: f"AKASH_{name.upper()}" for name in OVERCOMMITS},
    "bidpricecpuscale": "AKASH_BID_PRICE_CPU_SCALE",
    "bidpricememoryscale": "AKASH_BID_PRICE_MEMORY_SCALE",
    "bidpricestoragescale": "AKASH_BID_PRICE_STORAGE_SCALE",
    "bidpriceendpointscale": "AKASH_BID_PRICE_ENDPOINT_SCALE",
    "bidpriceipscale": "AKASH_BID_PRICE_IP_SCALE",
    "bidmindeposit": "AKASH_BID_DEPOSIT",
    "ipoperator": "AKASH_IP_OPERATOR",
    "reclamationWindow": "AKASH_RECLAMATION_WINDOW",
    STRATEGY: "AKASH_BID_PRICE_STRATEGY",
}
OTHER_VARIABLES = {
    "from": "AKASH_FROM",
    "host": "AKASH_CLUSTER_PUBLIC_HOSTNAME",
    "node": "AKASH_NODE",
    "chainid": "AKASH_CHAIN_ID",
    "withdrawalperiod": "AKASH_WITHDRAWAL_PERIOD",
    "monitor.retryPeriod": "AKASH_MONITOR_RETRY_PERIOD",
}

_WITHHELD = re.compile(
    r"<.{0,80}>|\[.{0,80}\]|.{0,40}(?:redact|removed|hidden|withheld|omitted|snip|\*\*\*|\.\.\.|…).{0,40}|x+",
    re.IGNORECASE,
)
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


def read_other_values(values: Entries, prefix: str = "") -> dict[str, Setting]:
    """Return values by their dotted paths, with a list as one text. Many of them are secret."""
    found: dict[str, Setting] = {}
    for key, field in values.items():
        name = prefix + key
        if field.is_mapping:
            found |= read_other_values(peek(field), f"{name}.")
        else:
            text = (
                str(as_json_value(field.node)) if field.node and field.is_list else printed(field)
            )
            found[name] = Setting(name, text, field.span)
    return found


def _check(field: Field, setting: Setting) -> None:
    if setting.name in PRICE_TARGETS and not setting.text and field.text:
        message = f"the chart drops a bare {field.shown}, so the script's default applies"
        field.warn(Code.IGNORED, message, 'to give it away, write `"0"` in quotes')
    elif expected := expected_of(setting):
        is_duration = setting.name == "reclamationWindow"
        field.refuse_value(expected, "the units are `h`, `m` and `s`" if is_duration else None)


def expected_of(setting: Setting) -> str | None:
    """Return what a setting must be, if the provider cannot read it."""
    name, text = setting.name, setting.text
    is_percentage = text.isascii() and text.isdigit() and len(text) < 10
    if name in OVERCOMMITS and text and not is_percentage:
        return "a whole number of percent, below 1000000"
    if name == "ipoperator" and text not in GO_TRUE | _GO_FALSE:
        return "`true` or `false`"
    if name == "reclamationWindow" and text and go_duration(text) is None:
        return "a duration such as `24h`"
    return None


def decoded(text: str) -> bytes | None:
    """Decode base64 as Go does, which skips line breaks and nothing else."""
    try:
        return base64.b64decode(text.replace("\n", "").replace("\r", ""), validate=True)
    except ValueError:
        return None


def is_withheld(text: str) -> bool:
    """Tell whether a text stands for a secret that was taken out before the file was shared."""
    return _WITHHELD.fullmatch(text.strip()) is not None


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
