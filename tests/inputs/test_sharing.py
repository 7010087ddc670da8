"""A snapshot for a public bug report leaves out prices and names, and still decides."""

import pytest

from akash_sim import InputError
from build import SAMPLES, known, node, outcome, provider, run, sdl

FILES = (
    "provider-helm.yaml",
    "status-grpc.json",
    "kubectl-describe-nodes.txt",
    "query-audit-get.json",
    "lspci-nn.txt",
)


def test_without_names_nothing_tells_whose_it_is_and_the_bid_is_the_same():
    report = known(*FILES, node="gpu-1")
    snapshot = report.snapshot(without=["names"])
    own = {attribute.key: attribute.value for attribute in report.provider.attributes}
    for name in (report.provider.owner, own["organization"], "gpu-1", "ctl-1", ".example"):
        assert name not in snapshot
    assert outcome("deploy.yaml", snapshot).price == outcome("deploy.yaml", *FILES).price
    assert outcome("deploy.yaml", snapshot).verdict == "bid"


def test_names_that_an_operator_has_made_up_are_withheld_too():
    taint = {"key": "acme.example/dedicated", "effect": "NoSchedule"}
    values = provider(
        node("acme-1", taints=[taint], classes=["acme-nfs"]),
        attributes={"acme-dc": "acme-east", "host": "acme"},
    )
    assert "acme" not in known(values).snapshot(without="names")


def test_without_prices_the_price_is_unknown_and_not_the_default():
    snapshot = known(*FILES).snapshot(without=["prices"])
    assert "price_target" not in snapshot
    group = outcome("deploy.yaml", snapshot)
    assert (group.verdict, group.price) == ("unknown", None)
    assert outcome(sdl(), snapshot, "price_target_cpu: 2").verdict == "bid"


def test_a_script_that_always_fails_is_no_price():
    snapshot = known(provider(pricing={"strategy": "stock-without-uact"})).snapshot(
        without="prices"
    )
    assert outcome(sdl(), snapshot).stopped_at == "pricing"


def test_the_flag():
    values = SAMPLES / "provider-helm.yaml"
    printed = run("inventory", values, "--format", "yaml", "--without", "prices,names").stdout
    assert printed == known("provider-helm.yaml").snapshot(without=["names", "prices"])
    assert run("inventory", values, "--without", "prices").exit_code == 2
    with pytest.raises(InputError):
        known("provider-helm.yaml").snapshot(without="nodes")
