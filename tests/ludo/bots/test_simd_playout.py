"""Random games played in lanes, against the engine's."""

import dataclasses
import random
from itertools import product

import numpy as np
import pytest

from kibitz.core.native.jit import kernel
from kibitz.ludo.bots import playout, simd_playout
from kibitz.ludo.bots.players import Random, seat
from kibitz.ludo.bots.simd import LANES, anywhere, load, store, where
from kibitz.ludo.rules.engine import MOST_MOVES
from kibitz.ludo.rules.position import Position, array_of
from kibitz.ludo.rules.presets import PRESETS, Rules

KNOWN = {"start_out", *simd_playout.KNOWN_RULES}


def both_ways(rules, seeds):
    start, seeds = array_of(Position.start(rules)), np.array(seeds, np.int64)
    fast, slow = np.zeros((2, len(seeds), rules.players))
    simd_playout.play_games(rules.variant, start, seeds, simd_playout.Games.new(), fast)
    room = start.copy(), np.zeros(MOST_MOVES, np.int64)
    seats = seat(rules, [Random()] * rules.players)
    playout.play_games(rules.variant, start, seats, seeds, *room, slow)
    return fast.tolist(), slow.tolist()


@pytest.mark.parametrize("preset", [name for name, rules in PRESETS.items() if rules.dice == 1])
def test_every_option_gives_the_engines_games(preset):
    rng, names = random.Random(preset), [n for n in PRESETS[preset].house_rules if n in KNOWN]
    switches = product((False, True), repeat=len(names))
    for on, players, figures in product(switches, (2, 3, 4), (1, 2, 3, 4)):
        options = dict(zip(names, on, strict=True), players=players, figures_each=figures)
        scoring = rng.choice(["win", "figures", "figures"])  # figures are the finer fingerprint
        rules = dataclasses.replace(PRESETS[preset], scoring=scoring, **options)
        assert simd_playout.can_play(rules)
        fast, slow = both_ways(rules, [rng.getrandbits(63) for _ in range(70)])
        assert fast == slow, rules


@pytest.mark.parametrize(
    "spec", ["two-dice", "madn,teams", "madn,scoring=places", "english,bounce"]
)
def test_other_rules_are_left_to_the_engine(spec):
    assert not simd_playout.can_play(Rules.read(spec))


@pytest.mark.parametrize("games", [0, 1, 31, 32, 33])
def test_any_number_of_games(games):
    fast, slow = both_ways(PRESETS["madn"], range(games))
    assert fast == slow


@kernel
def shuffle(rows):
    one, other = load(rows, 0), load(rows, 1)
    flags = (one < other) & ~(one == 3) | (other >= 7) & (one != other)
    store(rows, 2, where(flags, one * 5 - other, -1))
    store(rows, 3, where((one <= 0) | (one > other + 2), 9, other & 6 | 1))
    return anywhere(flags), anywhere(one > 100)


def test_lanes_in_numpy_mean_what_the_vector_code_does():
    rows = np.random.default_rng(0).integers(-9, 10, (4, LANES), np.int8)
    plain = rows.copy()
    assert shuffle(rows) == shuffle.function(plain) == (True, False)
    assert (rows == plain).all()
