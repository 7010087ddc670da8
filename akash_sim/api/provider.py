"""From the inputs to the provider, with the caller's choices applied."""

import os
from decimal import Decimal
from os import PathLike
from pathlib import Path

from attrs import evolve, frozen

from akash_sim.api.options import (
    File,
    Remote,
    checked_address,
    checked_akt_usd,
    checked_rules,
    usage,
)
from akash_sim.api.sources import Sources, gpu_table_from
from akash_sim.inputs.facts import Facts
from akash_sim.inputs.merge import merge, rules_of
from akash_sim.inputs.merge.owners import of_one_provider
from akash_sim.inputs.pricing import decoded_script
from akash_sim.inputs.provider import provider_of
from akash_sim.model.finding import Code, Finding, InputError
from akash_sim.model.gpu_table import GpuTable, built_in_table
from akash_sim.model.provider import CustomScript, Provider
from akash_sim.reading import Findings, unreadable
from akash_sim.source.files import opened
from akash_sim.source.text import UnreadableError

_MAX_SCRIPT = 2**20  # all that a ConfigMap can hold


@frozen
class Known:
    """All that the inputs tell of one provider."""

    provider: Provider
    facts: Facts
    table: GpuTable
    findings: tuple[Finding, ...]


@frozen(kw_only=True)
class Choices:
    """The options of a call that say how to take its inputs."""

    provider_version: str | None
    idle: bool
    akt_usd: Decimal | float | str | None
    gpu_table: File | None
    owner: str | None
    node: str | None
    remote: Remote

    def __attrs_post_init__(self) -> None:
        """A slip in an option is reported before any source is asked."""
        checked_rules(self.provider_version)
        checked_akt_usd(self.akt_usd)
        checked_address(self.owner, "--owner")


def known_provider(sources: Sources, choices: Choices) -> Known:
    findings = Findings()
    files = of_one_provider(sources.about_provider, choices.owner, findings)
    findings.accepted()
    rules = checked_rules(choices.provider_version) or rules_of(files, findings)
    facts = merge(files, rules, findings, choices.node)

    table = facts.gpu_table.value if facts.gpu_table else built_in_table()
    if choices.gpu_table is not None:
        table = gpu_table_from(choices.gpu_table, choices.remote)
    provider = provider_of(facts, rules, table, findings)
    provider = evolve(
        provider,
        akt_usd=checked_akt_usd(choices.akt_usd) or provider.akt_usd,
        cluster=provider.cluster.idle() if choices.idle else provider.cluster,
    )
    return Known(provider, facts, table, findings.accepted())


def with_script(known: Known, path: str | PathLike[str] | None, tenant: str | None) -> Provider:
    """Priced by running the script at `path`, or else the one in `bidpricescript`."""
    from akash_sim.live.script import NOBODY, Script, environment_of

    if path is None:
        name, program = "the script in `bidpricescript`", _embedded_script(known.facts)
    else:
        name, program = f"`{os.fspath(path)}`", _script_at(path)
    script = Script(name, program, environment_of(known.facts), tenant or NOBODY)
    return evolve(known.provider, pricing=CustomScript(script))


def _embedded_script(facts: Facts) -> Path | bytes:
    setting = facts.settings.get("bidpricescript")
    if setting is None or not setting.text:
        remedy = "`--price-script PATH` runs one from a file"
        raise usage("`--run-embedded-script` needs Helm values with a `bidpricescript`", remedy)
    script = decoded_script(setting.text)
    if not script:
        message = "`bidpricescript` does not hold a script in base64"
        raise InputError(Finding(Code.INVALID_VALUE, message, setting.span))
    return script


def _script_at(path: str | PathLike[str]) -> Path | bytes:
    """The chart makes its copy executable, so the user's file need not be."""
    try:
        with opened(path) as (name, stream):
            content = stream.read(_MAX_SCRIPT + 1)
    except UnreadableError as error:
        raise unreadable(error) from None
    if Path(path).is_file() and os.access(path, os.X_OK):
        return Path(path).absolute()
    if len(content) > _MAX_SCRIPT:
        raise usage(f"`{name}` is larger than the {_MAX_SCRIPT >> 20} MiB that the chart can hold")
    return content
