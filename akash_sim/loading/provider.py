"""From the inputs to one provider, and an order's way to it: over the client and the chain."""

import os
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from attrs import evolve, field

from akash_sim.diagnose.bid.case import Case
from akash_sim.diagnose.hardware.inventory import Hardware
from akash_sim.diagnose.running.start_up import start_up_faults
from akash_sim.engine import decide
from akash_sim.inputs.facts import Facts, ProviderList
from akash_sim.inputs.helm import decoded
from akash_sim.inputs.merge import merge, rules_of
from akash_sim.inputs.merge.owners import of_one_provider
from akash_sim.inputs.provider import provider_of
from akash_sim.inputs.read import Input
from akash_sim.loading.options import Options, checked_akt_usd, checked_rules
from akash_sim.model.finding import Code, Finding, InputError, usage
from akash_sim.model.gpu_table import GpuTable, built_in_table
from akash_sim.model.order import Order, ViaConsole
from akash_sim.model.provider import CustomScript, Provider
from akash_sim.model.rules import TODAYS_CLIENT, ClientRules
from akash_sim.reading import Findings, unreadable_as_input_error
from akash_sim.records import frozen
from akash_sim.sdl import Deployment, chain
from akash_sim.sdl.both_clients import accepted_by
from akash_sim.sdl.console.managed import trial_refusals, with_console_auditor
from akash_sim.source.files import opened
from akash_sim.source.text import Source

_MAX_SCRIPT = 2**20  # all that a ConfigMap can hold

OrderSource = Source | tuple[Order, ...]
"""An SDL, or orders that the chain holds."""


@frozen
class LoadedProvider:
    """All that the inputs tell of one provider."""

    provider: Provider
    facts: Facts
    table: GpuTable
    findings: tuple[Finding, ...]

    @property
    def hardware(self) -> Hardware:
        return Hardware(self.provider, self.table)


def merge_provider(
    contents: Sequence[Facts | ProviderList], options: Options, own_table: GpuTable | None
) -> LoadedProvider:
    findings = Findings()
    files = of_one_provider(contents, options.owner, findings)
    findings.accepted()
    rules = checked_rules(options.provider_version) or rules_of(files, findings)
    facts = merge(files, rules, findings, options.node)

    table = own_table or (facts.gpu_table.value if facts.gpu_table else built_in_table())
    provider = provider_of(facts, rules, table, findings)
    provider = evolve(
        provider,
        akt_usd=checked_akt_usd(options.akt_usd) or provider.akt_usd,
        is_from_public_records=all(file.kind.is_public or file.is_saved for file in files),
        cluster=provider.cluster.idle() if options.idle else provider.cluster,
    )
    warnings = (*_about_its_running(provider, facts), *findings.accepted())
    if options.runs_script:
        provider = evolve(provider, pricing=_script(facts, options))
    return LoadedProvider(provider, facts, table, warnings)


def _about_its_running(provider: Provider, facts: Facts) -> Iterator[Finding]:
    if provider.installation:
        from akash_sim.diagnose.running.pod_health import about_pods

        yield from about_pods(provider)
    if facts.running_values is not facts.other_values:
        yield from start_up_faults(facts.other_values, provider.rules)
    yield from start_up_faults(facts.running_values, provider.rules)


def _script(facts: Facts, options: Options) -> CustomScript:
    from akash_sim.live.script import NOBODY, Script, environment_of

    path = None if options.price_script is None else os.fspath(options.price_script)
    program = _embedded_script(facts) if path is None else _script_at(path)
    return CustomScript(Script(path, program, environment_of(facts), options.tenant or NOBODY))


def _embedded_script(facts: Facts) -> Path | bytes:
    setting = facts.embedded_script
    if setting is None:
        remedy = "`--price-script PATH` runs one from a file"
        raise usage("`--run-embedded-script` needs Helm values with a `bidpricescript`", remedy)
    script = decoded(setting.text)
    if not script:
        message = "`bidpricescript` does not hold a script in base64"
        raise InputError(Finding(Code.INVALID_VALUE, message, setting.span))
    return script


def _script_at(path: str | PathLike[str]) -> Path | bytes:
    """Return a script's path if it is executable, or else its content."""
    with unreadable_as_input_error(), opened(path) as (name, stream):
        content = stream.read(_MAX_SCRIPT + 1)
    # The chart makes its copy executable, so the user's file need not be.
    if Path(path).is_file() and os.access(path, os.X_OK):
        return Path(path).absolute()
    if len(content) > _MAX_SCRIPT:
        raise usage(f"`{name}` is larger than the {_MAX_SCRIPT >> 20} MiB that the chart can hold")
    return content


def deployment_of(
    demand: OrderSource, client: ClientRules, console: ViaConsole | None = None
) -> Deployment:
    """Return the orders of a demand. Raises `InputError` if the client or Console refuses it."""
    if not isinstance(demand, Source):
        return Deployment(demand, ())
    deployment = accepted_by(client, demand)
    if console is None:
        return deployment
    if console.is_trial and (
        refusals := list(trial_refusals(deployment.orders, deployment.gpu_attributes))
    ):
        raise InputError(*refusals)
    return evolve(deployment, orders=tuple(as_sent(order, console) for order in deployment.orders))


def as_sent(order: Order, console: ViaConsole | None) -> Order:
    return evolve(with_console_auditor(order), via_console=console) if console else order


@frozen
class Simulation:
    """A provider that is ready to decide on orders."""

    provider: Provider
    client: ClientRules = TODAYS_CLIENT
    table: GpuTable = field(factory=built_in_table)

    def admit(self, orders: tuple[Order, ...]) -> None:
        """Raise `InputError` if the chain refuses the orders."""
        if refusals := chain.refusals(orders, self.provider.rules):
            raise InputError(*refusals)

    def case(self, order: Order) -> Case:
        on_chain = chain.as_on_chain(order, self.provider.rules)
        return Case(decide(on_chain, self.provider), self.provider, self.client, self.table)


def demand_in(given: Input) -> OrderSource:
    assert isinstance(given.content, Source | tuple), "the input is an SDL or orders"
    return given.content
