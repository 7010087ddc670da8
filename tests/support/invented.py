"""An invented market, spelt as Console, the chain and providers spell theirs.

    python tests/support/invented.py

writes it anew as `examples/market.json`.
"""

import json
import math
import random
from pathlib import Path

from attrs import Factory, define

import akash_sim
from akash_sim import Source

GI, MONTH, NOW = 2**30, 429_909, 29_000_000
BLOCKS_A_DAY = 14_656
AUDITOR = "akash1365yvmc4s7awdyj3n2sav7xfx76adc6dnmlx63"
CARDS = {
    "t4": (16, 80),
    "rtx4090": (24, 270),
    "a100": (80, 950),
    "h100": (80, 1600),
    "h200": (141, 2300),
}
RATES = {"cpu": 1.6, "memory": 0.8, "ephemeral": 0.02, "beta3": 0.04, "endpoint": 0.05}
NAMES = ("alder", "birch", "cedar", "hazel", "larch", "maple", "rowan", "willow")
REGIONS = ("eu-central", "na-us-west", "as-east")
STOCK = (
    ["h100", "a100"],
    ["h100"],
    ["rtx4090"],
    ["h200", "h100"],
    ["a100", "t4"],
    ["h100", "rtx4090"],
    [],
    ["h100"],
)

# How a provider turns the price of its table into a bid.
MANNERS = {
    "table": lambda price, chance: price,
    "whole numbers": lambda price, chance: math.ceil(price),
    "haggling": lambda price, chance: price * chance.uniform(0.85, 1),
}


@define
class Job:
    """What a tenant asks for."""

    cpu: float = 1
    memory: float = 2
    ephemeral: float = 10
    beta3: float = 0
    endpoint: int = 1
    card: str | None = None
    gpus: int = 0
    count: int = 1

    @classmethod
    def drawn(cls, chance):
        card = chance.choice([None, None, None, "t4", "rtx4090", "a100", "h100", "h100", "h200"])
        return cls(
            cpu=chance.choice([0.5, 1, 2, 4, 8]),
            memory=chance.choice([0.5, 2, 4, 16, 32]),
            ephemeral=chance.choice([1, 10, 50, 200]),
            beta3=chance.choice([0, 0, 20, 100]),
            endpoint=chance.choice([1, 1, 2]),
            card=card,
            gpus=chance.choice([1, 1, 2, 4]) if card else 0,
        )

    def resources(self):
        def sized(amount, key="quantity", attributes=()):
            pairs = [{"key": key, "value": value} for key, value in attributes]
            return {key: {"val": str(round(amount))}, "attributes": pairs}

        storage = [{"name": "default", **sized(self.ephemeral * GI)}]
        if self.beta3:
            kind = ("class", "beta3"), ("persistent", "true")
            storage.append({"name": "data", **sized(self.beta3 * GI, attributes=kind)})
        card = [(f"vendor/nvidia/model/{self.card}", "true")] if self.card else []
        return {
            "id": 1,
            "cpu": sized(self.cpu * 1000, "units"),
            "memory": sized(self.memory * GI),
            "storage": storage,
            "gpu": sized(self.gpus, "units", card),
            "endpoints": [{"kind": "RANDOM_PORT", "sequence_number": 0}] * self.endpoint,
        }


@define
class Seller:
    name: str
    cards: list[str]
    rates: dict[str, float]
    manner: str = "table"
    region: str = REGIONS[0]
    host: str = Factory(lambda self: f"provider.{self.name}.example", takes_self=True)
    in_use: int = 0  # GPUs of each node

    @property
    def owner(self):
        return f"akash1{self.name}".ljust(44, "0")

    def price(self, job):
        """Return the price of its table, in uact a block."""
        usd = sum(getattr(job, part) * self.rates[part] for part in RATES if part != "endpoint")
        usd += job.gpus * self.rates.get(job.card, 0)
        return (usd * job.count + job.endpoint * self.rates["endpoint"]) / MONTH * 1e6

    def record(self):
        """Return its record in Console's list."""
        attributes = {"host": "akash", "location-region": self.region}
        attributes |= {
            "capabilities/storage/1/class": "beta3",
            "capabilities/storage/1/persistent": "true",
        }
        for card in self.cards:
            key = f"capabilities/gpu/vendor/nvidia/model/{card}"
            attributes |= {key: "true", f"{key}/ram/{CARDS[card][0]}Gi": "true"}

        def stock(total, used=0):
            return {"active": used, "pending": 0, "available": total - used}

        return {
            "owner": self.owner,
            "hostUri": f"https://{self.host}:8443",
            "akashVersion": "v0.16.2",
            "isOnline": True,
            "isAudited": True,
            "attributes": [
                {"key": key, "value": value, "auditedBy": [AUDITOR]}
                for key, value in attributes.items()
            ],
            "gpuModels": [
                {
                    "vendor": "nvidia",
                    "model": card,
                    "ram": f"{CARDS[card][0]}Gi",
                    "interface": "PCIe",
                }
                for card in self.cards
            ],
            "stats": {
                "cpu": stock(192_000),
                "gpu": stock(8 * len(self.cards), self.in_use * len(self.cards)),
            },
        }

    def status(self):
        """Return its gRPC status: a node without GPUs, and one with eight of each card."""

        def pair(allocatable, allocated=0):
            return {
                "allocatable": {"string": str(allocatable)},
                "allocated": {"string": str(allocated)},
            }

        def node(name, card):
            info = (
                [
                    {
                        "vendor": "nvidia",
                        "name": card,
                        "interface": "PCIe",
                        "memorySize": f"{CARDS[card][0]}Gi",
                    }
                ]
                * 8
                if card
                else []
            )
            resources = {
                "cpu": {"quantity": pair(64, 2)},
                "memory": {"quantity": pair("512Gi", "4Gi")},
                "gpu": {"quantity": pair(len(info), self.in_use if card else 0), "info": info},
                "ephemeralStorage": pair("4Ti"),
            }
            return {
                "name": name,
                "resources": resources,
                "capabilities": {"storageClasses": ["beta3"]},
            }

        nodes = [
            node("cpu-1", None),
            *(node(f"gpu-{number}", card) for number, card in enumerate(self.cards, 1)),
        ]
        pools = [{"quantity": pair("20Ti"), "info": {"class": "beta3"}}]
        return {
            "cluster": {"inventory": {"cluster": {"nodes": nodes, "storage": pools}}},
            "publicHostnames": [self.host],
        }


def sellers(count, chance):
    found = []
    for number in range(count):
        name = NAMES[number % len(NAMES)] + str(number // len(NAMES) or "")
        cards, level = STOCK[number % len(STOCK)], chance.uniform(0.8, 1.6)
        rates = {part: round(usd * level, 3) for part, usd in RATES.items()}
        rates |= {card: round(CARDS[card][1] * chance.uniform(0.8, 1.3), -1) for card in cards}
        manner, in_use = list(MANNERS)[number % 5 % 3], (2, 5, 0, 1, 3, 8, 0, 4)[number % 8]
        found.append(Seller(name, cards, rates, manner, REGIONS[number % 3], in_use=in_use))
    return found


def coin(amount):
    return {"denom": "uact", "amount": f"{amount:.6f}" + "0" * 12}


@define
class Market:
    sellers: list[Seller]
    orders: list = Factory(list)
    bids: list = Factory(list)
    leases: list = Factory(list)

    @classmethod
    def drawn(cls, providers=8, auctions=200, days=2, seed=1):
        chance = random.Random(seed)
        market = cls(sellers(providers, chance))
        for number in range(auctions):
            job = Job.drawn(chance)
            able = [seller for seller in market.sellers if job.card in (None, *seller.cards)]
            bidders = chance.sample(able, min(len(able), chance.randint(2, 7)))
            prices = {
                seller.owner: MANNERS[seller.manner](seller.price(job), chance)
                for seller in bidders
            }
            ranked = sorted(prices, key=prices.get)
            winner = chance.choice(ranked[: chance.choice([1, 1, 2, 3])] or [None])
            height = NOW - days * BLOCKS_A_DAY * (auctions - number) // auctions
            market.hold(
                job, height, prices, winner, blocks=round(chance.expovariate(1 / 3000)) + 50
            )
        return market

    def hold(
        self, job, height, prices, winner=None, blocks=100, tenant="akash1tenant", ceiling=100_000
    ):
        """Add an auction, with the price of each bidder by its address."""
        id = {"owner": tenant, "dseq": str(NOW + len(self.orders)), "gseq": 1, "oseq": 1}
        spec = {
            "name": "dcloud",
            "requirements": {"signed_by": {"all_of": [], "any_of": []}, "attributes": []},
            "resources": [
                {"resource": job.resources(), "count": job.count, "price": coin(ceiling)}
            ],
        }
        self.orders.append({"id": id, "state": "closed", "spec": spec, "created_at": str(height)})
        for owner, price in prices.items():
            offer = [{"resources": job.resources(), "count": job.count}]
            made = {
                "id": {**id, "provider": owner},
                "price": coin(price),
                "created_at": str(height),
            }
            self.bids.append({"bid": {**made, "state": "closed", "resources_offer": offer}})
            if owner == winner:
                runs = height + blocks > NOW
                end = (
                    {"state": "active", "closed_on": "0"}
                    if runs
                    else {"state": "closed", "closed_on": str(height + blocks)}
                )
                self.leases.append({"lease": {**made, **end}})
        return id

    def listing(self, key):
        text = json.dumps({key: getattr(self, key), "pagination": {"next_key": None}})
        return Source(f"{key}.json", text)

    def past(self):
        return [self.listing(key) for key in ("orders", "bids", "leases") if getattr(self, key)]

    def files(self):
        records = Source("providers.json", json.dumps([seller.record() for seller in self.sellers]))
        statuses = (
            Source(f"{seller.name}.json", json.dumps(seller.status())) for seller in self.sellers
        )
        return [records, *statuses, *self.past()]


def write_example(path):
    akash_sim.market(*Market.drawn().files(), save=path)
    first, second, _, rest = path.read_text().split("\n", 3)
    taken = second.partition(":")[0] + ': "2026-12-01T12:00:00+00:00",'
    path.write_text("\n".join([first, taken, '"invented": true,', rest]))


if __name__ == "__main__":
    write_example(Path(__file__).parents[2] / "examples" / "market.json")
