"""Findings about the provider's wallet and its RPC node."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from akash_sim.model.finding import Code, Finding, warning
from akash_sim.model.money import UACT, UAKT
from akash_sim.model.provider import MIN_DEPOSIT, Provider
from akash_sim.model.report import LiveSource
from akash_sim.model.vitals import Tip, Vitals
from akash_sim.model.wording import counted, listed, span_of_minutes

BID_FEE = 5200  # uakt: the most that a public bid was seen to pay for gas
# A bid holds its deposit for up to five minutes, in which the network sees three or four orders.
FEW_BIDS = 5

_DEPOSIT = re.compile(rf"\s*([0-9]{{1,40}})[0-9. ]*({UAKT}|{UACT})")
_ASKED = {
    LiveSource.CHAIN: "the request to the chain for the wallet's balance",
    LiveSource.RPC: "the request to the provider's RPC node",
}
_REMEDIES = {
    LiveSource.RPC: "check that node: if the provider cannot reach it either, it makes no bid"
}


def about_vitals(vitals: Vitals, provider: Provider) -> Iterator[Finding]:
    if vitals.balances is not None:
        yield from _about_the_wallet(vitals.balances, provider)
    if vitals.rpc and vitals.rpc.is_stale:
        yield _behind(vitals.rpc, vitals.chain)
    for source, cause in vitals.outcomes.items():
        if cause:
            yield warning(
                Code.SOURCE_FAILED, f"{_ASKED[source]} failed: {cause}", None, _REMEDIES.get(source)
            )


def bids_covered(balances: Mapping[str, int], provider: Provider) -> int:
    """Return for how many more bids the wallet has the deposit and the fee."""
    return min(balances.get(denom, 0) // cost for denom, cost in _cost_of_a_bid(provider).items())


def _cost_of_a_bid(provider: Provider) -> Counter[str]:
    deposit = _DEPOSIT.match(provider.bid_deposit.text)  # one that is refused has its own finding
    held = {deposit[2]: int(deposit[1])} if deposit else {UAKT: MIN_DEPOSIT}
    return Counter(held) + Counter({UAKT: BID_FEE})


def _about_the_wallet(balances: Mapping[str, int], provider: Provider) -> Iterator[Finding]:
    covered, cost = bids_covered(balances, provider), _cost_of_a_bid(provider)
    if covered >= FEW_BIDS:
        return
    short = [denom for denom in cost if balances.get(denom, 0) < FEW_BIDS * cost[denom]]
    holds = f"the wallet holds {listed(_coins(balances.get(denom, 0), denom) for denom in short)}"
    needs = listed(_coins(amount, denom) for denom, amount in cost.items())
    note = f"A bid takes {needs}, with its fee. The deposit comes back when the bid or lease ends."
    coins = listed(denom[1:].upper() for denom in short)
    remedy = f"send {coins} to `{provider.owner}`; no restart is needed"
    if covered:
        message = f"{holds}, which is enough for {counted(covered, 'more bid')}"
        yield warning(Code.WALLET_LOW, message, None, remedy, notes=[note])
    else:
        message = f"{holds}, which is too little for a bid"
        yield Finding(Code.WALLET_EMPTY, message, notes=[note], help=[remedy])


def _coins(amount: int, denom: str) -> str:
    return f"{amount / 10**6:,.6g} {denom[1:].upper()}"


def _behind(rpc: Tip, chain: Tip | None) -> Finding:
    age = f"its newest block is {span_of_minutes(int(rpc.age // 60))} old"
    if chain and not rpc.is_catching_up and chain.is_stale and chain.height <= rpc.height + 10:
        message = f"the provider's RPC node may be behind: {age}, but so is the other node's"
        remedy = "check this machine's clock, and whether the chain has halted"
        return warning(Code.RPC_FAULT, message, None, remedy)
    state = "is catching up" if rpc.is_catching_up else f"is behind: {age}"
    return Finding(
        Code.RPC_FAULT,
        f"the provider's RPC node {state}",
        notes=["The provider learns of orders from it, and so too late or never."],
        help=["wait for it, mend it, or change `node`; restart the provider only after that"],
    )
