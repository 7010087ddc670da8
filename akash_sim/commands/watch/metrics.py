"""A round of `watch` as Prometheus metrics. No label names an order or a tenant."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, generate_latest, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from akash_sim.commands.watch.report import OUTCOMES, Predicted, WatchReport
from akash_sim.model.finding import usage

_Samples = Mapping[tuple[str, ...], float | None]


class Latest(Collector):
    """The metrics of the last whole round. Before the first there are none."""

    def __init__(self, report: WatchReport | None = None) -> None:
        self.report = report
        self.registry = CollectorRegistry()
        self.registry.register(self)

    def collect(self) -> Iterator[Metric]:
        if report := self.report:
            yield from _of_the_provider(report)
            yield from _of_the_orders(report)


def to_metrics(report: WatchReport) -> str:
    """Return a round of `watch` in Prometheus's text format."""
    return generate_latest(Latest(report).registry).decode()


@contextmanager
def served(listen: str) -> Iterator[tuple[Latest, str]]:
    """Serve metrics at `HOST:PORT`. Yield their holder and their URL. Raises `InputError`."""
    host, _, port = listen.rpartition(":")
    if not host or not port.isascii() or not port.isdecimal() or int(port[:6]) > 65535:
        raise usage("`--listen` must be `HOST:PORT`", "`0.0.0.0:9754` lets other machines in")
    latest = Latest()
    try:
        server, thread = start_http_server(int(port), host.strip("[]"), latest.registry)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or "that is no host name"
        raise usage(f"`--listen` cannot be used: {cause}", "give another `HOST:PORT`") from None
    try:
        yield latest, f"http://{host}:{server.server_port}/metrics"
    finally:
        server.shutdown()
        server.server_close()
        thread.join()


def _of_the_provider(report: WatchReport) -> Iterator[Metric]:
    findings = Counter((finding.code, finding.severity) for finding in report.findings)
    yield _metric(
        "findings", "Findings that stand now.", dict(findings.items()), "code", "severity"
    )
    yield _metric(
        "sellable",
        "1 if an order for this card, class or IP would get a bid when idle.",
        {(offer,): sells for offer, sells in report.sellable.items()},
        "offer",
    )
    yield _metric(
        "source_up",
        "1 if the last read of this source worked.",
        {(source,): is_up for source, is_up in report.sources_up.items()},
        "source",
    )
    yield _metric(
        "wallet_bids_covered",
        "For how many more bids the wallet has the deposit and the fee.",
        {(): report.bids_covered},
    )
    yield _metric(
        "rpc_block_age_seconds",
        "The age of the newest block at the provider's RPC node.",
        {(): report.rpc_block_age},
    )
    yield _metric(
        "last_round_timestamp_seconds",
        "When the last round ended.",
        {(): report.finished.timestamp()},
    )


def _of_the_orders(report: WatchReport) -> Iterator[Metric]:
    # Every series is there from the start, or `increase` would overlook its first step.
    tally = report.tally
    yield _metric(
        "orders_total",
        "New orders, by simulated verdict and first blocker.",
        {outcome: tally.orders[outcome] for outcome in OUTCOMES},
        "verdict",
        "cause",
    )
    yield _metric(
        "bids_total",
        "The provider's bids on those orders, by what was predicted.",
        {(predicted,): tally.bids[predicted] for predicted in Predicted},
        "predicted",
    )
    yield _metric(
        "missed_bids_total",
        "Orders that should have had a bid from this provider, and had none in time.",
        {(): tally.missed},
    )
    yield _metric(
        "missed_bids_in_a_row",
        "Orders that were missed since the provider's last bid.",
        {(): tally.missed_in_a_row},
    )


def _metric(name: str, about: str, samples: _Samples, *labels: str) -> Metric:
    """Make a counter or a gauge, as the name says. A value that is not known has no sample."""
    kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
    metric = kind(f"akash_sim_{name}", about, labels=labels)
    for values, value in samples.items():
        if value is not None:
            metric.add_metric(list(map(str, values)), float(value))
    return metric
