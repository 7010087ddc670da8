"""One reading of the provider: every source is asked again, and `check` is run on the answers."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from attrs import evolve, field

from akash_sim.commands.check.checks import not_checked
from akash_sim.commands.check.probes import each_offer
from akash_sim.commands.check.run import examine
from akash_sim.diagnose.assumptions import about_settings
from akash_sim.diagnose.running.start_up import STOPS_EVERY_BID
from akash_sim.diagnose.running.vitals import about_vitals, bids_covered
from akash_sim.inputs.read import Input
from akash_sim.loading.inputs import LoadedInputs, fetcher_for, of_a_provider
from akash_sim.loading.options import File, Options
from akash_sim.loading.provider import Simulation
from akash_sim.loading.sources import Fetcher, is_url
from akash_sim.loading.vitals import read_vitals, rpc_node_in
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Code, Finding, InputError, Severity
from akash_sim.model.missing import Missing
from akash_sim.model.provider import DEFAULT_DEPOSIT, Provider
from akash_sim.model.report import Kind, LiveSource, Outcomes
from akash_sim.model.vitals import Vitals
from akash_sim.records import frozen


@frozen(kw_only=True)
class Reading:
    """What is known of the provider at one moment. Without a simulation, too little was."""

    outcomes: Outcomes
    vitals: Vitals
    simulation: Simulation | None = None
    shows_open_bids: bool = (
        False  # as only the provider's own status counts the room that they hold
    )
    findings: Sequence[Finding] = ()
    sellable: dict[str, bool] = field(factory=dict)
    bids_covered: int | None = None
    assumptions: tuple[str, ...] = ()
    not_checked: tuple[str, ...] = ()


class Reader:
    """Reads a provider again and again. It keeps the address, which a dead one no longer tells."""

    def __init__(self, files: Sequence[File], options: Options, ignored: Collection[Code]) -> None:
        self._files, self._options = files, options
        self._left_out = {
            Code.SOURCE_FAILED,
            *ignored,
        }  # a source has lines and a metric of its own
        self._deposit = DEFAULT_DEPOSIT
        self._has_read = False
        self._node: str | None = None
        self.owner: str | None = None

    def read(self) -> Reading:
        """Raises `InputError` only the first time, and only if no source is to blame."""
        options = evolve(self._options, owner=self.owner or self._options.owner)
        is_first, self._has_read = not self._has_read, True
        has_files = options.values or not all(map(is_url, self._files))
        outcomes: Outcomes = {LiveSource.FILES: None} if has_files else {}
        fetcher: Fetcher | None = None
        try:
            fetcher, options = fetcher_for(self._files, options)
            self.owner = options.owner
            fetcher.look_up(options.owner)
            loaded = of_a_provider(LoadedInputs.of(fetcher, options))
            return self._checked(loaded, outcomes | fetcher.outcomes)
        except InputError as error:
            outcomes |= fetcher.outcomes if fetcher else {}
            faults = [fault for fault in error.findings if fault.code is not Code.SOURCE_FAILED]
            is_for_lack_of_answers = any(outcomes.values()) and not any(
                fault.span or fault.file for fault in faults
            )
            if not is_for_lack_of_answers:
                if is_first and faults:
                    raise
                outcomes[LiveSource.FILES] = str(error).partition("\n")[0]
        return self._of_the_chain_alone(outcomes)

    def _of_the_chain_alone(self, outcomes: Outcomes) -> Reading:
        vitals = read_vitals(self._options.remote, self.owner, self._node)
        provider = Provider(pricing=Missing.PRICING, owner=self.owner, bid_deposit=self._deposit)
        return Reading(
            outcomes=outcomes | vitals.outcomes,
            vitals=vitals,
            findings=self._heeded(about_vitals(vitals, provider)),
            bids_covered=_covered(vitals, provider),
        )

    def _heeded(self, found: Iterable[Finding]) -> list[Finding]:
        return [finding for finding in found if finding.code not in self._left_out]

    def _checked(self, loaded: LoadedInputs, outcomes: Outcomes) -> Reading:
        simulation, hardware = loaded.simulation(), loaded.merged.hardware
        provider = simulation.provider
        self.owner, self._deposit = provider.owner or self.owner, provider.bid_deposit
        room = _teller_of_room(loaded)
        self._node = rpc_node_in(loaded.merged.facts) or self._node
        vitals = read_vitals(loaded.options.remote, self.owner, self._node)

        found = self._heeded(examine(loaded, vitals, audit_ready=False)[0])
        errors = (finding.code for finding in found if finding.severity is Severity.ERROR)
        is_stopped = any(code in STOPS_EVERY_BID for code in errors)
        return Reading(
            outcomes=outcomes | vitals.outcomes,
            vitals=vitals,
            simulation=simulation,
            findings=found,
            shows_open_bids=bool(room and room.kind in (Kind.GRPC_STATUS, Kind.STATUS)),
            sellable={
                str(offer): probe.verdict is Verdict.BID and not is_stopped
                for offer, probe in each_offer(hardware).items()
                if is_stopped or probe.verdict is not Verdict.UNKNOWN
            },
            bids_covered=_covered(vitals, provider),
            assumptions=(*about_settings(provider), *_about_saved_load(room)),
            not_checked=tuple(not_checked(hardware, vitals)),
        )


def _covered(vitals: Vitals, provider: Provider) -> int | None:
    return None if vitals.balances is None else bids_covered(vitals.balances, provider)


def _teller_of_room(loaded: LoadedInputs) -> Input | None:
    """Return the input whose figures for the nodes count."""
    nodes = loaded.merged.facts.nodes
    names = (given for given in loaded.inputs if nodes and given.name == nodes.span.source.name)
    return next(names, None)


def _about_saved_load(room: Input | None) -> Iterator[str]:
    if room and room.argument and "://" not in room.name:
        yield f"the load is what `{room.name}` says, so a full cluster looks like missed bids"
