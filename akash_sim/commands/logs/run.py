"""Reading a provider's own log."""

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Unpack

from akash_sim.commands.logs.diagnoses import causes_and_disagreements, trace_of
from akash_sim.commands.logs.health import about_health
from akash_sim.commands.logs.history import payload_in
from akash_sim.commands.logs.lines import looks_like_a_log
from akash_sim.commands.logs.replay import Replayer
from akash_sim.commands.logs.report import LogReport
from akash_sim.commands.logs.restoring import first_moment, restored
from akash_sim.commands.logs.scan import Scan
from akash_sim.diagnose import assumptions
from akash_sim.diagnose.running.commands import PROVIDER_LOG
from akash_sim.diagnose.running.start_up import as_errors
from akash_sim.loading.inputs import LoadedInputs, load
from akash_sim.loading.options import File, Options, PricedOptions, checked_file
from akash_sim.loading.progress import Progress, ProgressCounter
from akash_sim.loading.provider import demand_in, deployment_of
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Code, Finding, InputError, usage
from akash_sim.model.order import Order
from akash_sim.model.rules import (
    DEFAULT_PROVIDER,
    PROVIDER_0_4_6,
    PROVIDER_0_6_9,
    PROVIDER_0_16_5,
    ProviderRules,
)
from akash_sim.reading import unreadable_as_input_error
from akash_sim.source.files import STANDARD_INPUT, STANDARD_INPUT_NAME, blocks_of, opened, start_of
from akash_sim.source.text import Source, UnreadableError

_DSEQ_OR_ID = re.compile(r"[0-9]+|\w+(?:/[0-9]+){3}")
_GZIP = "\x1f\ufffd\x08"  # its first bytes, read as text


def logs(
    *files: File,
    order: str | int | None = None,
    client_version: str | None = None,
    strict: bool = False,
    progress: Progress | None = None,
    **options: Unpack[PricedOptions],
) -> LogReport:
    """Report which orders the provider lost, and why.

    `files` are its log or logs, and anything else that is known of it or of the orders. `order` is
    the dseq or the id of one to trace in full. With `strict`, the report has `passed` only if
    the provider has no error of its own. Raises `InputError`.
    """
    shared = Options(client_version=client_version, **options)
    only = None if order is None else str(order).removeprefix("order/")
    if only is not None and not _DSEQ_OR_ID.fullmatch(only):
        raise usage("`--order` must be a dseq, or a whole id as the log has it")
    log_files = _logs_among(files)
    loaded = load((file for file in files if file not in log_files), shared)
    simulation = loaded.simulation()
    on_file, groups = _orders_among(loaded, only)

    scan = Scan(only, on_file, has_files=loaded.has_provider)
    _read(log_files, scan, progress)
    if only and not scan.traced:
        raise usage(f"no line of the log tells of the order {only}")

    assumed = list(scan.restoring)
    if simulation.provider.rules is DEFAULT_PROVIDER and (rules := _rules_by_style(scan)):
        version = rules.version
        loaded = loaded.with_only(loaded.inputs, provider_version=version)
        simulation = loaded.simulation()
        assumed.append(f"provider {version}, by the style of its log")
    for history in scan.traced:
        gseq = int(history.id.split("/")[2])
        if 0 < gseq <= len(groups):
            on_file[history.id] = groups[gseq - 1]

    attributes = payload_in(scan.last_attributes, "have")
    health = about_health(scan)
    is_stuck = any(finding.code is Code.RESERVATIONS_STUCK for finding in health)
    replayer = Replayer(simulation, on_file, attributes, shared.idle, is_stuck)
    causes, disagreements = causes_and_disagreements(scan.ledger, replayer)
    traces = (trace_of(history, scan.events[history.id], replayer) for history in scan.traced)
    verdicts = dict.fromkeys(Verdict, 0)
    for (verdict, *_), count in scan.ledger.endings.items():
        verdicts[verdict] += count.orders

    assumed += assumptions.about_provider(simulation.provider, shared.idle)
    if older := scan.ledger.not_replayed.total():
        note = f"only the latest orders are replayed; {older:,} older ones count by the log's words"
        assumed.append(note)
    if dropped := scan.leases.dropped:
        assumed.append(f"only the latest leases are followed; {dropped:,} older ones are left out")
    return LogReport(
        leases=tuple(lease.as_logged() for lease in scan.leases),
        strict=strict,
        orders=scan.ledger.orders,
        verdicts=verdicts,
        fates=dict(scan.ledger.fates),
        causes=tuple(causes),
        traces=tuple(traces),
        lines=scan.lines,
        minutes=scan.clock.elapsed,
        findings=(
            *health,
            *([] if only else disagreements),
            *loaded.findings,
            *as_errors(loaded.merged.findings),
        ),
        assumptions=tuple(assumed),
    )


def _rules_by_style(scan: Scan) -> ProviderRules | None:
    """Return the last preset that logs in this style, unless the default does."""
    if scan.is_of_0_16_5:
        return PROVIDER_0_16_5
    if scan.is_tendermint:
        return PROVIDER_0_4_6 if scan.prints_unquoted_json else PROVIDER_0_6_9
    return None


def _logs_among(files: Sequence[File]) -> list[File]:
    """Return the files that are logs. A pipe cannot be looked into, so it is one if no file is."""
    if not files:
        raise usage("no log is given", f"`{PROVIDER_LOG}` prints it")

    found = list(filter(is_a_log, dict.fromkeys(map(checked_file, files))))
    moments = {file: first_moment(_start(file)) for file in found if len(found) > 1}
    if all(moments.values()):
        found.sort(key=lambda file: moments.get(file) or 0)
    if STANDARD_INPUT in files and (files[0] == STANDARD_INPUT or not found):
        return [*found, STANDARD_INPUT]
    return found or [files[0]]


def is_a_log(file: File) -> bool:
    start = _start(file)
    return start.startswith(_GZIP) or looks_like_a_log(start)


def _start(file: File) -> str:
    if isinstance(file, Source):
        return file.text[: 2**16]
    with suppress(UnreadableError, OSError, ValueError):
        if file != STANDARD_INPUT and Path(file).is_file():
            with opened(file) as (_, stream):
                return start_of(stream)
    return ""


def _orders_among(
    loaded: LoadedInputs, only: str | None
) -> tuple[dict[str, Order], Sequence[Order]]:
    """Return the chain's orders by their ids, and an SDL's groups for the order to trace."""
    demands, client = map(demand_in, loaded.demands), loaded.options.client
    orders = [order for demand in demands for order in deployment_of(demand, client).orders]
    groups = [order for order in orders if order.id is None]
    if groups and only is None:
        remedy = "say which order it made, with `--order DSEQ`"
        raise usage("an SDL has no dseq by which to find it in the log", remedy)
    return {str(order.id): order for order in orders if order.id}, groups


def _read(files: Sequence[File], scan: Scan, progress: Progress | None) -> None:
    paths = [Path(file) for file in files if not isinstance(file, Source) and _start(file)]
    steps = ProgressCounter(progress if paths else None, sum(path.stat().st_size for path in paths))
    for file in files:
        before = scan.lines
        name = _read_one(file, scan, steps)
        is_a_log = scan.is_tendermint is not None or scan.has_script_lines
        if not is_a_log and scan.lines.cut_short == before.cut_short:
            what = "is empty" if scan.lines.total == before.total else "is no provider's log"
            remedy = f"`{PROVIDER_LOG}` prints one"
            raise InputError(Finding(Code.UNRECOGNISED_FILE, f"`{name}` {what}", help=[remedy]))
    scan.finish()
    steps.finish()


def _read_one(file: File, scan: Scan, steps: ProgressCounter) -> str:
    if isinstance(file, Source):
        with unreadable_as_input_error():
            text = file.text.replace("\r\n", "\n")
            scan.read(file.name, restored(file.name, iter([text] if text else [])))
        return file.name
    earlier = steps.done
    with unreadable_as_input_error(), opened(file) as (name, stream):
        blocks = blocks_of(stream, has_read=lambda size: steps.reach(earlier + size))
        with closing(blocks):
            scan.read(name, restored(name, _unless_compressed(name, blocks)))
    return name


def _unless_compressed(name: str, blocks: Iterator[str]) -> Iterator[str]:
    for first in islice(blocks, 1):
        if first.startswith(_GZIP):
            file = "FILE" if name == STANDARD_INPUT_NAME else shlex.quote(name)
            remedy = f"unpack it on the way: `zcat {file} | akash-sim logs -`"
            message = f"`{name}` is compressed with gzip"
            raise InputError(Finding(Code.UNRECOGNISED_FILE, message, help=[remedy]))
        yield first
    yield from blocks
