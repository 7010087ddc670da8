"""Asking for the wallet's balance, and for the newest block of each node."""

import os
import re
from concurrent.futures import Future
from typing import TypeVar

from akash_sim.inputs.facts import Facts
from akash_sim.live import SourceError, chain
from akash_sim.live.background import in_background
from akash_sim.loading.options import TO_NAME_THE_CHAIN, Remote
from akash_sim.model.report import LiveSource, Outcomes
from akash_sim.model.vitals import Vitals
from akash_sim.model.wording import span_of_minutes

_WITHIN_A_CLUSTER = re.compile(r"\w+://(?!localhost)[\w-]+(\.[\w-]+\.svc[\w.]*)?:\d+/?")
_TO_NAME_THE_NODE = "pass `--rpc-url URL`"

_Answer = TypeVar("_Answer")


def rpc_node_in(facts: Facts) -> str | None:
    """Return the RPC node that is deployed, or else that of the values. Never print it."""
    node = facts.running_values.get("node") or facts.other_values.get("node")
    return node.text if node and re.match("(https?|tcp)://", node.text) else None


def read_vitals(remote: Remote, owner: str | None, node: str | None) -> Vitals:
    """Ask all that can be asked, at once. `node` is the provider's RPC node, as it names it."""
    rest, timeout = remote.chain, remote.timeout
    outcomes: Outcomes = {}

    def answer(source: LiveSource, asked: Future[_Answer] | None) -> _Answer | None:
        if asked is None:
            return None
        outcomes.setdefault(source, None)
        try:
            return asked.result()
        except SourceError as error:
            outcomes[source] = error.cause
            return None

    node, why_no_node = _node_to_ask(remote, node)
    asked_rpc = in_background(chain.rpc_status, node, timeout) if node else None
    asked_block = in_background(chain.newest_block, rest, timeout) if rest else None
    asked_wallet = in_background(chain.balances, rest, owner, timeout) if rest and owner else None

    balances, tip = answer(LiveSource.CHAIN, asked_wallet), answer(LiveSource.CHAIN, asked_block)
    if tip and tip.is_stale:
        balances = None
        outcomes[LiveSource.CHAIN] = (
            f"its newest block is {span_of_minutes(int(tip.age // 60))} old, so it is behind,"
            " the chain has halted, or this machine's clock is wrong"
        )

    unasked = [f"RPC node: {why_no_node}"] if why_no_node else []
    if not asked_wallet:
        unasked.insert(
            0, f"wallet balance: {'pass `--owner ADDRESS`' if rest else TO_NAME_THE_CHAIN}"
        )
    rpc = answer(LiveSource.RPC, asked_rpc)
    return Vitals(balances=balances, chain=tip, rpc=rpc, outcomes=outcomes, unasked=tuple(unasked))


def _node_to_ask(remote: Remote, named: str | None) -> tuple[str | None, str | None]:
    """Return the RPC node to ask, or else why none is."""
    if remote.rpc_url:
        return remote.rpc_url, None
    if not remote.chain:
        return None, _TO_NAME_THE_NODE
    if not named:
        return None, f"no input gives `node`, so {_TO_NAME_THE_NODE}"
    if _WITHIN_A_CLUSTER.fullmatch(named) and "KUBERNETES_SERVICE_HOST" not in os.environ:
        return None, f"only pods know that name, so forward its port and {_TO_NAME_THE_NODE}"
    return named, None
