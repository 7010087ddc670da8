"""`market` counts orders by cause, so a provider's bug is named only where it is the cause."""

import pytest

import akash_sim
from build import bid, node, provider, sdl, service


@pytest.mark.parametrize(
    ("second", "count", "is_the_bug"),
    [
        ({"memory": "64Gi"}, 1, True),
        ({"memory": "64Gi"}, 2, True),
        ({"memory": "8Gi"}, 1, False),
        ({"cpu": 1}, 1, False),
        ({"allocated": {"nvidia.com/gpu": 4}}, 1, False),
        ({"memory": "40Gi"}, 2, False),
    ],
)
def test_narrowing_is_blamed_only_if_the_other_model_has_room(second, count, is_the_bug):
    nodes = node("a", memory="8Gi", cards=["t4"]), node("b", cards=["h100"], **second)
    values = provider(*nodes, sells=["t4", "h100"])

    def asking_for(*cards):
        return bid(sdl(app=service(cpu=2, memory="32Gi", cards=cards, count=count)), values)

    said = akash_sim.to_text(asking_for("t4", "h100"))
    assert ("narrowing-sticks" in said) == is_the_bug
    if count > 1:  # node b has all that one replica needs
        assert "needs-on-different-nodes" not in said
    assert (asking_for("h100").groups[0].verdict == "bid") == is_the_bug


@pytest.mark.parametrize(("memory", "is_the_bug"), [("64Gi", True), ("8Gi", False)])
@pytest.mark.parametrize(
    ("cards", "bug"),
    [
        ([{"model": "a100", "ram": "40Gi"}, {"model": "a100", "ram": "80Gi"}], "last-ram-wins"),
        ([{"model": "a100", "ram": "80Gi"}, {"model": "*"}], "model-hides-wildcard"),
    ],
)
def test_a_key_that_is_never_tried_is_blamed_only_if_it_has_room(cards, bug, memory, is_the_bug):
    values = provider(node(memory=memory, cards=[("a100", "40Gi", "sxm", 4)]), sells=["a100"])
    said = akash_sim.to_text(bid(sdl(app=service(memory="32Gi", cards=cards)), values))
    assert (bug in said) == is_the_bug
