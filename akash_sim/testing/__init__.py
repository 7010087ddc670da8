"""Hypothesis strategies and assertions, for tests of a provider or of a tool.

The names here are public. Everything in the submodules may change.
"""

from akash_sim.testing.assertions import (
    assert_bids,
    assert_declines,
    assert_no_bid_below,
    assert_not_lost,
    assert_same_decision,
)
from akash_sim.testing.clusters import NodeEntry, nodes, provider_files, providers
from akash_sim.testing.workloads import orders, orders_for, sdls, sdls_for

__all__ = [
    "NodeEntry",
    "assert_bids",
    "assert_declines",
    "assert_no_bid_below",
    "assert_not_lost",
    "assert_same_decision",
    "nodes",
    "orders",
    "orders_for",
    "provider_files",
    "providers",
    "sdls",
    "sdls_for",
]
