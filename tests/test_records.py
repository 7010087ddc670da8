"""`records.frozen` stands in for `attrs.frozen`, so attrs is the judge of it."""

import pickle
from itertools import product

import attrs
import pytest
from attrs import evolve, field

from akash_sim.records import frozen


def card_class(decorator):
    @decorator
    class Card:
        model: str
        ram: str | None = None
        line: int = field(default=0, eq=False)
        secret: str = field(default="", repr=False)

    return Card


@frozen
class Empty:
    pass


@frozen
class AlsoEmpty:
    pass


@frozen(kw_only=True)
class Pool:
    free: int


VALUES = list(product(["a100", "h100"], [None, "80Gi"], [1, 2], ["", "hunter2"]))


@pytest.mark.parametrize("eq", [True, False])
def test_records_are_shown_compared_and_hashed_as_by_attrs(eq):
    def behaviour(kind):
        cards = [kind(*values) for values in VALUES * 2]
        pairs = list(product(cards, cards))
        return list(map(repr, cards)), [(a == b, a != b) for a, b in pairs], len(set(cards))

    assert behaviour(card_class(frozen(eq=eq))) == behaviour(card_class(attrs.frozen(eq=eq)))


def test_records_of_different_classes_differ():
    assert Empty() == Empty()
    assert Empty() != AlsoEmpty()
    assert Pool(free=1) != (1,)


def test_a_record_can_be_evolved_and_pickled_but_not_changed():
    pool = evolve(Pool(free=1), free=2)
    assert pickle.loads(pickle.dumps(pool)) == Pool(free=2)
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        pool.free = 3


def test_a_key_for_comparing_is_refused_and_not_ignored():
    with pytest.raises(TypeError, match="by a key"):

        @frozen
        class Label:
            key: str = field(eq=str.lower)
