"""The memory of `watch` over many rounds, with new orders in each and sources that come and go."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

from inputs import COMMAND

sys.path.append(str(Path(__file__).parent.parent / "tests" / "support"))

ROUNDS = 10_000


def memory_of(process, measure):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(rf"{measure}:\s*(\d+)", status)[1]) / 1024


def advance(world, number):
    """Make half a minute pass, with two new orders, of which the provider misses one in fifty."""
    from invented import Job

    world.height += 3
    world.bid(world.order())
    world.order(
        Job(cpu=1 + number / 1000, card=None if number % 25 == 0 else "h100", gpus=number % 25)
    )
    for dseq in list(world.orders)[:-12]:
        del world.orders[dseq]
    world.instead = {"/status": 404} if number % 100 == 50 else {}
    world.balances = {"uakt": 10**8 if number % 200 else number}
    world.server.asked.clear()


def main():
    from watched import VALUES, watched

    rounds = int(sys.argv[1]) if sys.argv[1:] else ROUNDS
    flags = "--listen=127.0.0.1:0", "--interval=0", "--format=json", "--verbose"
    with watched() as world:
        command = [COMMAND, "watch", VALUES, *world.flags, *flags]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as process:
            started, used = time.monotonic(), []
            for number in range(1, rounds + 1):
                report = json.loads(process.stdout.readline())
                advance(world, number)
                if number in (rounds // 10, rounds):
                    used.append(f"{memory_of(process, 'VmRSS'):.0f} MB after {number:,} rounds")
            peak, each = memory_of(process, "VmHWM"), (time.monotonic() - started) / rounds
            process.terminate()

    orders = sum(row["count"] for row in report["tally"]["orders"])
    print(f"watch: {', '.join(used)}, {peak:.0f} MB at most (target 150 MB)")
    print(f"{each * 1000:.0f} ms a round, {orders:,} orders, {report['tally']['missed']} missed")


if __name__ == "__main__":
    main()
