"""When kernels are interpreted, and what they see then."""

from typing import Annotated, NamedTuple

import numpy as np
import pytest

from kibitz.core.native import bits, cache, jit, machine_code
from kibitz.core.native.jit import bulk_work, kernel, small_work
from kibitz.core.native.structs import Struct

WEIGHTS = np.array([100, -100, 7], np.int8)


class Hand(Struct):
    cards: Annotated[object, np.int8, 2, 3]
    worth: Annotated[int, np.int64]


class Deal(NamedTuple):
    hands: object
    shift: int


@kernel
def weigh(deal, totals):
    for seat, hand in enumerate(deal.hands):
        for row in hand.cards[1:]:
            for card in range(len(row)):
                hand.worth += row[card] * WEIGHTS[card] << deal.shift
        hand.cards[0, seat] = (hand.cards[1, 0] > 0) + (hand.cards[1, 1] > 0)
        totals[seat:][0] = bits.count(abs(hand.worth))
    return totals[0]


def test_small_integers_widen_and_writes_reach_the_arrays(both_ways):
    def weighed(seed):
        hands, totals = Hand.several(2), np.zeros(2, np.int16)
        hands["cards"] = np.random.default_rng(seed).integers(-128, 128, (2, 2, 3))
        answer = weigh(Deal(hands, np.int8(30)), totals)
        return answer, type(answer), hands.tobytes(), totals.tolist()

    for seed in range(10):
        compiled, interpreted = both_ways(weighed, seed)
        assert compiled == interpreted


@pytest.fixture
def way(monkeypatch):
    """A new kernel in a new process. It tells how it ran, and takes 0.5 s if interpreted."""
    clock = iter(np.arange(0, 100, 0.5))
    monkeypatch.setattr(jit.time, "thread_time", lambda: next(clock))
    monkeypatch.setattr(jit, "ALWAYS_COMPILE", False)
    monkeypatch.setattr(jit, "_spent", 0.0)
    monkeypatch.setattr(cache, "is_cached", lambda function: False)
    monkeypatch.setattr(machine_code.MachineCode, "call", lambda *_: "compiled")
    new = kernel(lambda: "interpreted")

    def way(seconds):
        with small_work(seconds):
            return new()

    return way


def test_small_work_is_interpreted_until_it_adds_up(way):
    assert [way(0.4) for _ in range(8)] == ["interpreted"] * 6 + ["compiled"] * 2


def test_large_work_is_compiled_and_so_is_all_that_follows(way):
    assert [way(0.1), way(10), way(0.1)] == ["interpreted", "compiled", "compiled"]


def test_bulk_work_is_compiled_at_once(way):
    with bulk_work():
        assert way(0.1) == "compiled"


def test_cached_code_is_loaded_for_all_but_the_least_work(way, monkeypatch):
    monkeypatch.setattr(cache, "is_cached", lambda function: True)
    monkeypatch.setattr(jit, "compiling_ahead", {"a game"})
    assert [way(0.01), way(0.1)] == ["interpreted", "compiled"]


def test_nothing_adds_up_while_code_is_compiled_ahead(way, monkeypatch):
    monkeypatch.setattr(jit, "compiling_ahead", {"a game"})
    assert {way(0.4) for _ in range(20)} == {"interpreted"}


def test_a_search_is_interpreted_for_what_machine_code_would_cost(way, monkeypatch):
    search = kernel(lambda: None)
    assert jit.steps_to_interpret(search, 0.25) == 12
    jit.interpret(search)
    assert jit.steps_to_interpret(search, 0.25) == 10
    monkeypatch.setattr(cache, "is_cached", lambda function: True)
    assert jit.steps_to_interpret(search, 0.001) == 0
