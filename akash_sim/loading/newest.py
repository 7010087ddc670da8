"""Whether the newest provider would answer otherwise, where no input shows the version."""

from collections.abc import Iterator, Sequence

from akash_sim.diagnose.bid.summary import headline
from akash_sim.loading.inputs import LoadedInputs
from akash_sim.model.cluster import UNLIMITED
from akash_sim.model.decision import Verdict
from akash_sim.model.finding import Code, Finding, Note, Severity
from akash_sim.model.order import Order
from akash_sim.model.provider import Provider
from akash_sim.model.rules import DEFAULT_PROVIDER, NEWEST_PROVIDER
from akash_sim.model.wording import listed

_MOST_SHOWN = 3


def under_the_newest(
    loaded: LoadedInputs, orders: Sequence[Order], severity: Severity = Severity.WARNING
) -> Iterator[Finding]:
    """Yield a finding if any of the orders would get another verdict or price."""
    provider, version = loaded.merged.provider, NEWEST_PROVIDER.version
    changes = list(_changes_that_apply(provider, orders))
    if provider.rules is not DEFAULT_PROVIDER or loaded.provider or not changes:
        return
    assumed = loaded.simulation()
    newest = loaded.with_only(loaded.inputs, provider_version=version).simulation()

    rows = []
    for order in orders:
        old, case = assumed.case(order).decision, newest.case(order)
        new = case.decision
        if old.verdict is not new.verdict or (
            new.verdict is Verdict.BID and old.price != new.price
        ):
            rows.append(f"{order.title}: {new.verdict}, {headline(case)}")
    if rows:
        yield Finding(
            Code.VERSION_MATTERS,
            f"provider {version} would answer otherwise, and no input shows the version",
            severity=severity,
            notes=[Note(f"it {listed(changes)}:", rows=rows[:_MOST_SHOWN])],
            help=[
                f"this report is of {provider.rules.version}; pass `--provider-version {version}`, "
                "or give the output of `:8443/version`, or `--kube`"
            ],
        )


def _changes_that_apply(provider: Provider, orders: Sequence[Order]) -> Iterator[str]:
    """Name the newest provider's changes that have something to act on. Mostly none has."""
    nodes = provider.cluster.included_nodes
    if any(taint.repels for node in nodes for taint in node.taints):
        yield "leaves out tainted nodes"
    if any(unit.cpu_attributes for order in orders for unit in order.units):
        yield "heeds the CPU architecture"
    if any(supply.allocatable == UNLIMITED for node in nodes for supply in node.supplies.values()):
        yield "does not read -1 as unlimited"
