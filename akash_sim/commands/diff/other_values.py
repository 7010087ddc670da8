"""The changes to the values that no order shows: keys that are not simulated, and a lost start."""

from collections.abc import Iterator

from akash_sim.commands.diff.report import ChangedKey
from akash_sim.diagnose.running.start_up import NEEDED_TO_START, NOT_RUNNING, as_errors
from akash_sim.inputs.helm import SCRIPT
from akash_sim.loading.provider import LoadedProvider
from akash_sim.model.finding import Code, Finding
from akash_sim.model.provider import CustomScript, Setting
from akash_sim.model.wording import ticked


def changed_keys(old: LoadedProvider, new: LoadedProvider) -> Iterator[ChangedKey]:
    before, after = _not_simulated(old), _not_simulated(new)
    for name in sorted({*before, *after}):
        was, is_now = (_text(side, name) for side in (old, new))
        if was != is_now:
            yield ChangedKey(
                name, "added" if was is None else "removed" if is_now is None else "changed"
            )


def _not_simulated(side: LoadedProvider) -> set[str]:
    names = {*side.facts.other_values, "whitelist_url"}
    if side.provider.pricing == CustomScript():
        # No price is known, so nothing that the script is given shows either.
        names |= {name for name in side.facts.settings if name.startswith("price_target_")}
        names.add(SCRIPT)
    tag = side.facts.other_values.get("image.tag")
    if tag and tag.text.removeprefix("v") == side.provider.rules.version:
        names.remove("image.tag")
    return names


def _text(side: LoadedProvider, name: str) -> str | None:
    value: Setting | None = side.facts.other_values.get(name) or side.facts.settings.get(name)
    return value.text if value else None


def failures_to_start(old: LoadedProvider, new: LoadedProvider) -> list[Finding]:
    """Return, as errors, what keeps the new side from starting and did not keep the old one."""
    known = {finding.message for finding in old.findings}
    arisen = (finding for finding in new.findings if finding.message not in known)
    faults = [finding for finding in as_errors(arisen) if finding.code in NOT_RUNNING]
    lost = [name for name in NEEDED_TO_START if _text(old, name) and not _text(new, name)]
    if lost and not faults:
        message = f"the new values lack {ticked(lost)}, without which the provider cannot start"
        remedy = "if another file has that now, give it with `-f`"
        faults.append(Finding(Code.START_FAILS, message, help=[remedy]))
    return faults
