"""The exact solver against trial of every table, and its two methods against each other."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Annotated

import numpy as np
import pytest

from kibitz.rummikub import JOKER, Position, why_illegal
from kibitz.rummikub.exact import choices, layout, programme, sweep
from kibitz.rummikub.exact.play import _programmed, best_play, can_go_out, quick_play
from kibitz.rummikub.rules.melds import kept
from kibitz.rummikub.rules.position import rack_cost
from tests.rummikub.exact.reference import best_by_trial, random_position, random_rules, staying


def seeded(count):
    """A generator and a goal for each of so many seeds."""
    return [(random.Random(seed), ("tiles", "points")[seed % 2]) for seed in range(count)]


def assert_legal(position, play):
    assert position.rack_after(play.table) == play.rack
    if play.rack == position.rack:
        assert play.table == position.table
    else:
        assert why_illegal(position, play.table) is None, (str(position.rules), str(position))


def agrees_with_trial(position, goal):
    """Asserts that it does, and returns whether there was a move to agree on."""
    cost, tables = best_by_trial(position, goal)
    play, about = best_play(position, goal), (goal, str(position.rules), str(position))
    assert_legal(position, play)
    assert play.proven
    assert rack_cost(play.rack, goal, position.rules) == cost, about
    if tables:
        before = position.table
        assert kept(before, play.table) == kept(before, tables[0]), about
        assert staying(before, play.table) == max(staying(before, t) for t in tables), about
    return bool(tables)


def test_small_positions_under_any_rules():
    moves = 0
    for rng, goal in seeded(300):
        sizes = rng.randint(0, 2), rng.randint(1, 5), rng.randint(3, 5)
        moves += agrees_with_trial(random_position(rng, random_rules(rng, 2), *sizes), goal)
    assert moves > 50


def test_small_positions_with_locked_jokers():
    moves = 0
    for rng, goal in seeded(300):
        rules = replace(random_rules(rng), jokers=rng.choice((2, 2, 3)), locked_jokers=True)
        position = random_position(rng, rules, 2, rng.randint(1, 3), rng.randint(3, 7))
        if any(meld.jokers for meld in position.table):
            moves += agrees_with_trial(replace(position, opened=True), goal)
    assert moves > 20


def test_the_two_methods_agree_on_large_positions():
    for rng, goal in seeded(400):
        rules = random_rules(rng, switches=["take_back"])
        sizes = rng.randint(0, 28), rng.randint(1, 20), rng.choice((5, 8, 13, 13))
        position = random_position(rng, rules, *sizes)
        position = position if position.opened else replace(position, table=())
        swept = best_play(position, goal, least_change=False)
        programmed = _programmed(position, goal, (0, 0), programme.Deadline())
        assert_legal(position, swept)
        assert_legal(position, programmed)
        assert rack_cost(swept.rack, goal, position.rules) == rack_cost(
            programmed.rack, goal, position.rules
        )


def test_the_compiled_search_agrees_with_highs(monkeypatch):
    cases = [(random_position(rng, random_rules(rng), 8, 8), goal) for rng, goal in seeded(25)]

    def values():
        plays = [(position, goal, best_play(position, goal)) for position, goal in cases]
        for position, _, play in plays:
            assert_legal(position, play)
        return [
            (rack_cost(a.rack, g, p.rules), kept(p.table, a.table), a.proven) for p, g, a in plays
        ]

    compiled = values()
    monkeypatch.setattr(programme, "MOST_PIVOTS", 0)
    assert values() == compiled


def test_the_quick_answers_agree_with_the_full_one():
    outs = 0
    for rng, goal in seeded(150):
        position = random_position(rng, random_rules(rng), rng.randint(0, 14), rng.randint(1, 6))
        best, quick = best_play(position, goal), quick_play(position, goal)
        assert_legal(position, best)
        assert_legal(position, quick)
        assert rack_cost(quick.rack, goal, position.rules) == rack_cost(
            best.rack, goal, position.rules
        )
        assert kept(position.table, quick.table) <= kept(position.table, best.table)
        assert can_go_out(position) == (not best.rack)
        outs += not best.rack
    assert 10 < outs < 140


class Forgetful(sweep.Workspace):
    states: Annotated[choices.Array, np.int64, 13, 2]


class Cramped(sweep.Workspace):
    keys: Annotated[choices.Array, np.int64, 12]


def test_a_sweep_that_forgets_or_gives_up_changes_no_answer(monkeypatch):
    positions = [
        random_position(rng, random_rules(rng, 2, switches=[]), 10, 8) for rng, _ in seeded(30)
    ]

    def costs():
        return [
            rack_cost(best_play(p, least_change=False).rack, "tiles", p.rules) for p in positions
        ]

    usual = costs()
    layout._scratch.work.known.used = choices.ROOM
    assert costs() == usual
    monkeypatch.setattr(layout, "steps_to_interpret", lambda *_: 10**6)
    for small in Forgetful, Cramped:
        monkeypatch.setattr(layout._scratch, "work", small.new())
        assert costs() == usual
    monkeypatch.undo()
    monkeypatch.setattr(layout, "MOST_NODES", 3)
    assert costs() == usual


@pytest.mark.parametrize("steps", [10**6, 20])  # all the way; or giving up, and compiling
def test_interpreted_searches_make_the_very_same_play(monkeypatch, steps):
    cases = [(random_position(rng, random_rules(rng), 6, 6), goal) for rng, goal in seeded(16)]

    def plays():
        return [(best_play(p, goal), best_play(p, goal, least_change=False)) for p, goal in cases]

    compiled = plays()
    for module in layout, programme:
        monkeypatch.setattr(module, "steps_to_interpret", lambda *_: steps)
    assert plays() == compiled
    assert sum(p.rack != play.rack for (p, _), (play, _) in zip(cases, compiled, strict=True)) > 5


def test_threads_do_not_share_scratch_memory():
    positions = [
        random_position(rng, random_rules(rng, switches=[]), 20, 14) for rng, _ in seeded(100)
    ]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(quick_play, positions)) == list(map(quick_play, positions))


@pytest.mark.parametrize(
    ("rack", "table", "left", "sizes"),
    [
        ("k5 b5 o5 r5 j", "", 1, [4]),  # the joker gets in only by pushing a tile out
        ("j", "k5 b5 o5 r5", 1, [4]),  # or not at all
        ("j", "k1-13", 0, [11, 3]),  # or by a split, which moves as few as it can
        ("r1-9", "", 0, [9]),  # a long run is laid as one
        ("b4", "k1-3, b1-3, o1-3", 0, [3, 4, 3]),  # a meld stays where it was
        ("k9 b9", "r6-12, kbor9", 0, [7, 3, 3]),  # the run could give a 9 too, but would be split
    ],
)
def test_corners(rack, table, left, sizes):
    position = Position(rack, table, opened=True)
    play = best_play(position)
    assert_legal(position, play)
    assert play.rack == position.rack or JOKER not in play.rack
    assert (len(play.rack), [len(meld) for meld in play.table]) == (left, sizes)


@pytest.mark.parametrize(
    ("rack", "table"),
    [
        ("k1-13 j", "k1-7, j=k7 k8-13"),
        ("k5 k5 b5 b5 o5 j", "kbo5, kb5 j=o5"),
        ("r11-13 j j", "j=r9 j=r10 r11-13"),
        ("kbo2 j r5-7 j", "r5-7 j=r8 j=r9, kbo2"),
    ],
)
def test_jokers_go_where_saved_games_expect_them(both_ways, rack, table):
    compiled, interpreted = both_ways(best_play, Position(rack), "tiles", False)
    assert compiled == interpreted
    assert (compiled.rack, compiled.table) == ((), Position("", table).table)


@pytest.mark.parametrize("rules", ["standard", "cards"])
def test_an_answer_cut_short_is_legal_and_says_so(rules):
    position = Position("k9 o9", "b1-4, j b5 b6 b7", rules)
    play = best_play(position, time_limit=0)
    assert not play.proven
    assert_legal(position, play)
    assert best_play(position, time_limit=60).proven
