"""One provider and a chain on loopback, whose blocks, orders and bids a test makes by hand."""

import json
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

from akash_sim import Remote
from build import ROOT
from invented import NOW, RATES, Job, Market, Seller, coin
from server import serving

VALUES = ROOT / "examples" / "larch.yaml"
A_MINUTE = 11  # blocks


class World:
    """The answers of the provider, Console, the chain and an RPC node. One server plays all."""

    def __init__(self):
        rates = RATES | {"cpu": 2, "memory": 1, "a100": 1200, "t4": 100}  # as in the values
        self.seller = Seller("larch", ["a100", "t4"], rates)
        self.height, self.orders, self.bids = NOW, {}, {}
        self.balances = {"uakt": 50_000_000}
        self.chain_age = self.rpc_age = 3
        self.is_catching_up = False
        self.instead = {}  # what to answer in place of each path that starts so

    def order(self, job=None, ceiling=100_000, age=0):
        """Open an order in the next block, and return its dseq."""
        self.height += 1
        market, dseq = Market([]), str(self.height)
        market.hold(job or Job(), self.height - age, {}, ceiling=ceiling)["dseq"] = dseq
        self.bids[dseq] = []
        self.orders[dseq] = market.orders[0] | {"state": "open"}
        return dseq

    def bid(self, dseq, price=None, by=None):
        made = {**self.orders[dseq]["id"], "provider": by or self.seller.owner}
        self.bids[dseq].append(
            {"bid": {"id": made, "price": coin(price or self.seller.price(Job()))}}
        )

    def record(self):
        """Return Console's record, with each card in every form that an order can name."""
        record = self.seller.record()
        cards = [each for each in record["attributes"] if "/gpu/" in each["key"]]
        record["attributes"] += ({**each, "key": f"{each['key']}/interface/pcie"} for each in cards)
        return record

    def get(self, request, default):
        url = urlsplit(request)
        for start, answer in list(self.instead.items()):
            if url.path.startswith(start):
                return answer
        answer = self._answer(url.path, parse_qs(url.query))
        return default if answer is None else json.dumps(answer)

    def _answer(self, path, query):
        def ago(seconds):
            return f"{datetime.now(UTC) - timedelta(seconds=seconds):%Y-%m-%dT%H:%M:%S.%f}123Z"

        match path.split("/")[1:]:
            case ["status"]:
                return self.seller.status()
            case ["v1", "providers", self.seller.owner]:
                return self.record()
            case ["cosmos", "bank", "v1beta1", "balances", self.seller.owner]:
                coins = [
                    {"denom": name, "amount": str(held)} for name, held in self.balances.items()
                ]
                return {"balances": coins, "pagination": {"next_key": None}}
            case ["cosmos", "base", "tendermint", "v1beta1", "blocks", "latest"]:
                header = {"height": str(self.height), "time": ago(self.chain_age)}
                return {"block": {"header": header}}
            case ["akash", "market", "v1beta5", "orders", "list"]:
                return {"orders": list(self.orders.values()), "pagination": {"next_key": None}}
            case ["akash", "market", "v1beta5", "bids", "list"]:
                return {"bids": self.bids[query["filters.dseq"][0]], "pagination": {}}
            case ["rpc", *_, "status"]:
                sync = {
                    "latest_block_height": str(self.height - self.rpc_age // 6),
                    "latest_block_time": ago(self.rpc_age),
                    "catching_up": self.is_catching_up,
                }
                return {"jsonrpc": "2.0", "result": {"sync_info": sync}}
        return None


@contextmanager
def watched():
    world = World()
    with serving(world) as server:
        urls = dict.fromkeys(("provider_url", "console_url", "chain_url"), server.url)
        urls["rpc_url"] = f"{server.url}/rpc"
        world.server, world.remote = server, Remote(live=True, **urls)
        world.flags = [f"--{name.replace('_', '-')}={url}" for name, url in urls.items()]
        yield world
