"""From the inputs to the provider, with the caller's choices applied."""

import os
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from attrs import evolve

from akash_sim.api.options import Choices, checked_akt_usd, checked_rules, usage
from akash_sim.diagnose.hardware.stock import Hardware
from akash_sim.inputs.facts import Directory, Facts
from akash_sim.inputs.merge import merge, rules_of
from akash_sim.inputs.merge.owners import of_one_provider
from akash_sim.inputs.pricing import decoded_script
from akash_sim.inputs.provider import provider_of
from akash_sim.model.finding import Code, Finding, InputError, Severity
from akash_sim.model.gpu_table import GpuTable, built_in_table
from akash_sim.model.provider import CustomScript, Provider
from akash_sim.model.rules import ClientRules
from akash_sim.reading import Findings, unreadable_as_input_error
from akash_sim.records import frozen
from akash_sim.simulation import Simulation
from akash_sim.source.files import opened

_MAX_SCRIPT = 2**20  # all that a ConfigMap can hold


@frozen
class Known:
    """All that the inputs tell of one provider."""

    provider: Provider
    facts: Facts
    table: GpuTable
    findings: tuple[Finding, ...]

    @property
    def hardware(self) -> Hardware:
        return Hardware(self.provider, self.table)

    def simulation(self, client: ClientRules) -> Simulation:
        return Simulation(self.provider, client, self.table)

    def require_one_provider(self) -> None:
        """A list of providers can be shown, but not judged, until one is chosen."""
        if undecided := [each for each in self.findings if each.code is Code.WHICH_PROVIDER]:
            raise InputError(evolve(undecided[0], severity=Severity.ERROR))


def known_provider(
    contents: Sequence[Facts | Directory], choices: Choices, own_table: GpuTable | None
) -> Known:
    findings = Findings()
    files = of_one_provider(contents, choices.owner, findings)
    findings.accepted()
    rules = checked_rules(choices.provider_version) or rules_of(files, findings)
    facts = merge(files, rules, findings, choices.node)

    table = own_table or (facts.gpu_table.value if facts.gpu_table else built_in_table())
    provider = provider_of(facts, rules, table, findings)
    provider = evolve(
        provider,
        akt_usd=checked_akt_usd(choices.akt_usd) or provider.akt_usd,
        cluster=provider.cluster.idle() if choices.idle else provider.cluster,
    )
    return Known(provider, facts, table, findings.accepted())


def with_script(known: Known, choices: Choices) -> Known:
    """Priced by running a script, if the caller has asked for that."""
    path = choices.price_script
    if path is None and not choices.run_embedded_script:
        return known
    from akash_sim.live.script import NOBODY, Script, environment_of

    if path is None:
        name, program = "the script in `bidpricescript`", _embedded_script(known.facts)
    else:
        name, program = f"`{os.fspath(path)}`", _script_at(path)
    script = Script(name, program, environment_of(known.facts), choices.tenant or NOBODY)
    return evolve(known, provider=evolve(known.provider, pricing=CustomScript(script)))


def _embedded_script(facts: Facts) -> Path | bytes:
    setting = facts.embedded_script
    if setting is None:
        remedy = "`--price-script PATH` runs one from a file"
        raise usage("`--run-embedded-script` needs Helm values with a `bidpricescript`", remedy)
    script = decoded_script(setting.text)
    if not script:
        message = "`bidpricescript` does not hold a script in base64"
        raise InputError(Finding(Code.INVALID_VALUE, message, setting.span))
    return script


def _script_at(path: str | PathLike[str]) -> Path | bytes:
    """The chart makes its copy executable, so the user's file need not be."""
    with unreadable_as_input_error(), opened(path) as (name, stream):
        content = stream.read(_MAX_SCRIPT + 1)
    if Path(path).is_file() and os.access(path, os.X_OK):
        return Path(path).absolute()
    if len(content) > _MAX_SCRIPT:
        raise usage(f"`{name}` is larger than the {_MAX_SCRIPT >> 20} MiB that the chart can hold")
    return content
