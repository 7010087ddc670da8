"""Does placing a million replicas cost more than placing ten? Run with `make bench`."""

import platform
import timeit

import akash_sim
from akash_sim import Source

NODES = 10
SDL = """\
version: "2.0"
services:
  web: {image: web, expose: [{port: 80, to: [{global: true}]}]}
profiles:
  compute:
    web: {resources: {cpu: {units: 10m}, memory: {size: 1Mi}, storage: {size: 5Mi}}}
  placement:
    dcloud: {pricing: {web: {denom: uact, amount: 1000}}}
deployment:
  web: {dcloud: {profile: web, count: COUNT}}
"""


def microseconds(replicas: int) -> float:
    """The best time of `decide`, on nodes that each hold exactly a tenth of the replicas."""
    millicores = replicas // NODES * 10
    nodes = "".join(f"- allocatable: {{cpu: {millicores}m}}\n" for _ in range(NODES))
    sdl = Source("sdl", SDL.replace("COUNT", str(replicas)))
    report = akash_sim.bid(sdl, Source("provider", f"nodes:\n{nodes}"))
    order, provider = report.groups[0].decision.order, report.provider

    offer = akash_sim.decide(order, provider).offer
    assert offer
    assert len(offer[0].nodes) == NODES
    runs = timeit.repeat(lambda: akash_sim.decide(order, provider), number=200, repeat=15)
    return min(runs) / 200 * 1e6


if __name__ == "__main__":
    few, many = microseconds(10), microseconds(1_000_000)
    print(f"Python {platform.python_version()} on {platform.machine()}, {NODES} nodes")
    print(f"10 replicas         {few:6.0f} us")
    print(f"1,000,000 replicas  {many:6.0f} us")
    print(f"ratio               {many / few:6.2f}")
