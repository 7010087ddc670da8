"""Settings are merged one by one. What is deployed beats a file, and a difference is a finding."""

import re
from collections.abc import Iterator
from decimal import Decimal

from akash_sim.inputs.facts import Facts
from akash_sim.inputs.helm import (
    BY_SCRIPT,
    LETS_ENCRYPT,
    PRICE_TARGETS,
    SCALES,
    SCRIPT,
    STRATEGY,
    VARIABLES,
    decoded,
    is_withheld,
)
from akash_sim.inputs.merge.sections import OWN_INVENTORIES, UPGRADE, Difference, Sections
from akash_sim.model.finding import Code, Note, warning
from akash_sim.model.fix import SET_THE_SCRIPT
from akash_sim.model.provider import Setting
from akash_sim.model.quantity import go_duration
from akash_sim.model.report import Kind
from akash_sim.model.rules import ProviderRules
from akash_sim.model.wording import ticked
from akash_sim.source.scalars import GO_TRUE

Settings = dict[str, Setting]

# Strongest first. A status shows two settings, and counts where the others are silent.
_RANKS = (Kind.DEPLOYED, Kind.HELM_RECORD, Kind.PROVIDER_FILE, *OWN_INVENTORIES)
_SECRET = (SCRIPT, "whitelist_url", "node", "key", "keysecret")
_STARTS_WITH = ("key", "keysecret", "node", "chainid", "withdrawalperiod", "monitor.retryPeriod")
# A file need not name these: the chart has a default, or the command line passes them.
_NOT_FROM_THE_FILE = (*SCALES, "bidmindeposit", SCRIPT, STRATEGY)
_NUMBER = re.compile(r"[0-9]{0,30}\.?[0-9]{1,30}(?:e[-+]?[0-9]{1,2})?")


def merge_settings(sections: Sections, rules: ProviderRules) -> Settings:
    ranks = {kind: _of_rank(sections, kind) for kind in _RANKS}
    settings: Settings = {}
    for kind, of_this_rank in ranks.items():
        for name, setting in of_this_rank.items():
            used = settings.setdefault(name, setting)
            if kind in OWN_INVENTORIES and _meaning(used) != _meaning(setting):
                _warn_of_status(sections, used, setting)

    # The variables of a running container are what a chart's quirks have come to.
    if not rules.loses_variables or ranks[Kind.DEPLOYED]:
        settings.pop(LETS_ENCRYPT, None)
    _warn_if_not_deployed(sections, ranks[Kind.PROVIDER_FILE])
    _warn_if_no_script_runs(sections, settings)
    return settings


def other_values_of(files: list[Facts]) -> Settings:
    """Return the values that bear on no bid. Files may split them, so a later one adds its own."""
    return {name: value for file in files for name, value in file.other_values.items()}


def _of_rank(sections: Sections, kind: Kind) -> Settings:
    settings: Settings = {}
    for file in sections.of_rank(kind, _RANKS):
        for name, setting in file.settings.items():
            first = settings.setdefault(name, setting)
            if first != setting:
                sections.conflict(f"`{name}`", first.span, setting.span)
    return settings


def _warn_of_status(sections: Sections, used: Setting, shown: Setting) -> None:
    if used.span and shown.span:
        running = f"`{used.name}` is {_shown(shown)}"
        sections.warn("a setting", used.span, shown.span, [(running, shown.span)], UPGRADE)


def _warn_if_not_deployed(sections: Sections, written: Settings) -> None:
    deployed: Settings = {}
    for kind in (Kind.HELM_RECORD, Kind.DEPLOYED):
        for file in sections.of_rank(kind, _RANKS):
            deployed |= {**file.other_values, **file.settings}
    others = other_values_of([file for file in sections.files if file.is_kept_by_hand])
    in_file = written | {name: others[name] for name in _STARTS_WITH if name in others}
    is_whole = "domain" in others and "from" in others  # else it is only the part that matters

    differences: list[Difference] = []
    for name, running in deployed.items():
        ours = in_file.get(name)
        is_dropped = is_whole and name in VARIABLES and name not in _NOT_FROM_THE_FILE
        if ours is None and is_dropped:
            ours = Setting(name, "")
        if ours and not is_withheld(ours.text) and _meaning(ours) != _meaning(running):
            differences += ((text, ours.span) for text in _differences(ours, running))
    strategy = deployed.get(STRATEGY)
    if strategy and strategy.text != BY_SCRIPT and (script := written.get(SCRIPT)) and script.text:
        differences.append((f"`{SCRIPT}` is set here, and no script is deployed", script.span))

    place = next((setting.span for setting in deployed.values() if setting.span), None)
    if differences and place:
        first = next((setting.span for setting in (others | written).values()), None)
        sections.warn_not_deployed("settings", place, first or place, differences)


def _differences(ours: Setting, running: Setting) -> Iterator[str]:
    name = ours.name
    if name in _SECRET and ours.text and running.text:
        yield f"`{name}` is not the one that is deployed"
    elif name == "price_target_gpu_mappings" and ours.text and running.text:
        here, there = _entries_not_in(ours, running), _entries_not_in(running, ours)
        here, there = here or "no other entry", there or "lacks that"
        yield f"`{name}` has {here} here, and {there} as deployed"
    else:
        yield f"`{name}` is {_shown(ours)} here, and {_shown(running)} as deployed"


def _entries_not_in(mappings: Setting, other: Setting) -> str:
    theirs = set(map(_item, other.text.split(",")))
    return ticked((item for item in mappings.text.split(",") if _item(item) not in theirs), most=4)


def _shown(setting: Setting) -> str:
    if not setting.text:
        return "not set"
    return "set" if setting.name in _SECRET else f"`{setting.text[:100]}`"


def _meaning(setting: Setting) -> object:
    """Return a value to compare by, under which `1.60` is `1.6`, and `1h` is `3600s`."""
    name, text = setting.name, setting.text
    if name == SCRIPT:
        return (decoded(text) or b"").strip()
    if name == "ipoperator":
        return text in GO_TRUE
    if name.startswith("overcommit"):
        return int(text or 0)
    if name.lower().endswith(("window", "period")):
        return go_duration(text) or 0
    return frozenset(map(_item, filter(None, text.split(","))))


def _item(text: str) -> tuple[str, Decimal | str]:
    name, _, value = text.rpartition("=")
    return name, Decimal(value) if _NUMBER.fullmatch(value) else value


def _warn_if_no_script_runs(sections: Sections, settings: Settings) -> None:
    strategy = settings.get(STRATEGY)
    has_targets = any(settings[name].text for name in PRICE_TARGETS if name in settings)
    if strategy and strategy.text != BY_SCRIPT and has_targets:
        sections.findings.add(
            warning(
                Code.NOT_DEPLOYED,
                f"no `{SCRIPT}` is deployed, so the provider prices by `{strategy.text}`",
                strategy.span,
                Note(
                    "run `helm upgrade` again, and each time from now on, with:", [SET_THE_SCRIPT]
                ),
                notes=["Every `price_target_*` is ignored, and GPUs cost nothing."],
            )
        )
