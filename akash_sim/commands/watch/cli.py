"""The command line of `watch`."""

import gc
import json
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any

import typer

import akash_sim
from akash_sim.cli.options import LIVE, PROVIDER, SCRIPT, Files, Ignored, with_options
from akash_sim.cli.output import Output, OwnFormat
from akash_sim.commands.watch.report import WatchReport
from akash_sim.loading.options import DEFAULT_GRACE
from akash_sim.model.finding import usage

_LONGEST_INTERVAL = 120
_SHARED = [name for name in (*PROVIDER, *SCRIPT, *LIVE) if name not in ("idle", "no_cache")]
_AS_METRICS = Output("metrics", own_format=OwnFormat(lambda it: akash_sim.to_metrics(it), True))
_ON_ONE_LINE = OwnFormat(lambda report: json.dumps(akash_sim.to_json(report)) + "\n", True)


@with_options(
    *_SHARED,
    "node",
    "rpc_url",
    live="Always on: `watch` asks the provider, Console and the chain.",
    verbose="Also a line after each round.",
)
def command(
    output: Output,
    files: Files = None,
    listen: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Where to serve the metrics.")
    ] = "127.0.0.1:9754",
    once: Annotated[
        bool, typer.Option("--once", help="Print the metrics of one round, and exit.")
    ] = False,
    interval: Annotated[
        float, typer.Option(metavar="SECONDS", help="From the start of one round to the next.")
    ] = 30,
    grace: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long an order must be open for a miss.")
    ] = DEFAULT_GRACE,
    ignore: Ignored = None,
    **options: Any,
) -> None:
    """Is this provider still earning, minute by minute?

    Each round runs `check` on the live provider, decides the chain's new orders, and looks for the
    provider's bid on each. It prints a line for each change, and serves Prometheus metrics.

    Exit status: 0 when it is stopped or --once has printed, 2 bad input.

    \b
    Examples:
      akash-sim watch --kube
      akash-sim watch provider.yaml --once > akash.prom
    """
    if not 0 <= interval <= _LONGEST_INTERVAL:
        raise usage(f"`--interval` must be 0 to {_LONGEST_INTERVAL} seconds, or orders go unseen")
    if output.format == "html" and not once:
        raise usage("`--format html` writes one file, so it needs `--once`")
    rounds = akash_sim.watch(*files or (), ignore=ignore or (), grace=grace, **options)
    if not once:
        # Being told to stop is how this command ends, and no failure.
        with suppress(KeyboardInterrupt, SystemExit):
            _serve(rounds, listen, interval, output)
    elif output.format == "text":
        report = next(rounds)
        typer.echo(akash_sim.to_text(report), err=True, nl=False)
        _AS_METRICS.print(report)
    else:
        output.print(next(rounds))


def _serve(rounds: Iterator[WatchReport], listen: str, interval: float, output: Output) -> None:
    from akash_sim.commands.watch.metrics import served

    if output.format == "json":
        output = Output("json-lines", output.verbose, own_format=_ON_ONE_LINE)
    with served(listen) as (latest, url):
        typer.echo(f"watching; the metrics are at {url}", err=True)
        while True:
            started = time.monotonic()
            latest.report = report = next(rounds)
            if report.changes or report.number == 1 or output.verbose:
                output.print(report)
            gc.collect()  # the program's thresholds are set for one short run
            time.sleep(max(0.0, started + interval - time.monotonic()))
