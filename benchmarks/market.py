"""The market's benchmarks, on invented providers: live on loopback, saved, and replayed."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tabulate import tabulate

from inputs import COMMAND, measured

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests" / "support"))

SDL, VALUES = ROOT / "examples" / "h100.yaml", ROOT / "examples" / "larch.yaml"
TIMEOUT = 5
BIDS_AN_AUCTION = 4.4


def write_files(folder):
    """Write the inputs. Another process does, as a child starts with its parent's peak memory."""
    import akash_sim
    from invented import Market

    week = Market.drawn(providers=60, auctions=7000, days=7)
    for file in week.files():
        (folder / file.name).write_text(file.text)
    akash_sim.market(
        *Market.drawn(providers=60, auctions=1500).files(), save=folder / "market.json"
    )
    for bids in (30_000, 300_000):
        market = Market.drawn(providers=60, auctions=round(1.02 * bids / BIDS_AN_AUCTION), days=30)
        assert len(market.bids) >= bids
        (folder / f"{bids}.json").write_text(json.dumps({"bids": market.bids[:bids]}))


def live():
    from invented import Market
    from network import network

    market = Market.drawn(providers=60)
    silent = [seller.name for seller in market.sellers[::6]]
    with network(market, silent, delay=0.3) as server:
        flags = *server.flags, "--no-cache", "--timeout", str(TIMEOUT), "--format", "json"
        output, seconds, _ = measured(
            [COMMAND, "market", ROOT / "sdl_examples" / "web.yaml", *flags], 0
        )
    rooms = [found["room"] for found in json.loads(output)["by_order"][0]["candidates"]]
    assert (len(rooms), rooms.count(None)) == (60, 10)
    return seconds


def main():
    if sys.argv[1:]:
        write_files(Path(sys.argv[1]))
        return
    with tempfile.TemporaryDirectory() as name:
        subprocess.run([sys.executable, __file__, name], check=True)
        os.chdir(name)
        _, offline, _ = measured([COMMAND, "market", SDL, "market.json"], 0)
        (_, few, megabytes), (_, many, _) = (
            measured([COMMAND, "price", SDL, f"{bids}.json"], 0) for bids in (30_000, 300_000)
        )
        week = "orders.json", "bids.json", "leases.json", "providers.json", "larch.json"
        output, replay, _ = measured([COMMAND, "price", VALUES, *week], 0)
        assert "of 7000 auctions" in output
        os.chdir(ROOT)

    rows = [
        (
            f"`market --live --timeout {TIMEOUT}`, 60 providers, 10 of them silent",
            f"{live():.1f} s",
        ),
        ("one SDL against a snapshot of 60 providers", f"{offline:.2f} s"),
        ("learning 60 providers from 30,000 bids", f"{few:.1f} s, {megabytes:.0f} MB"),
        ("ten times the bids", f"{many / few:.1f} times"),
        ("replaying 7,000 auctions at 10 price levels", f"{replay:.1f} s"),
    ]
    print(tabulate(rows, ["Work", "Measured"], "github", disable_numparse=True))


if __name__ == "__main__":
    main()
