"""The compiled playouts against real games."""

from collections import Counter
from dataclasses import replace
from itertools import chain

import numpy as np
import pytest

from kibitz.core.match import Match
from kibitz.rummikub import Position, Rummikub, View
from kibitz.rummikub.bots.ranking import rank_moves
from kibitz.rummikub.bots.simulation import NO_HOLD, STYLES, Simulator, Strategy, simplifications
from kibitz.rummikub.exact.play import best_play
from kibitz.rummikub.rules.melds import tiles_on
from kibitz.rummikub.rules.position import with_rack

HONOURED = [
    "standard",
    "six-player,opening=50",
    "standard,single_meld_opening",
    "standard,joker_opening=false,jokers=6",
    "standard,play_after_opening",
    "standard,play_after_opening,joker_opening=false,jokers=6",
    "standard,wrap",
]


def views(rules, seed, turns, bot="greedy", players=3):
    match = Match(game := Rummikub(rules, players), seed)
    while match.mover is not None and len(match.moves) < turns:
        yield game.view(match.state, match.mover)
        match.play(match.ask(game.bot(bot)))


def duel(rack, table, other, rules="standard", passes=0):
    """The view of a player whose one opponent holds `other` tiles; the rest are the pool."""
    position = Position(rack, table, rules)
    sizes = len(position.rack), other
    return View(0, position, sizes, (True, True), sum(position.unseen()) - other, 20, passes)


@pytest.mark.parametrize("rules", HONOURED)
def test_every_policy_lays_only_what_the_rules_allow(rules):
    plays = 0
    for view in chain(*(views(rules, seed, 24, "casual") for seed in range(2))):
        assert not simplifications(view.rules)
        for style in STYLES:
            if tiles := Simulator(view, [Strategy(style, hold=0)] * 3).usual():
                assert not Counter(tiles) - Counter(view.position.rack)
                assert best_play(with_rack(view.position, tiles), least_change=False).rack == ()
                plays += 1
    assert plays > 15


def test_the_greedy_model_nearly_always_lays_as_much_as_the_solver():
    gaps = []
    for view in chain(*(views("standard", seed, 60) for seed in range(6))):
        left = best_play(view.position, least_change=False).rack
        laid = Simulator(view, [Strategy("greedy")] * 3).usual()
        gaps.append(len(view.position.rack) - len(left) - len(laid))
    assert min(gaps) == 0
    assert np.count_nonzero(gaps) < 0.06 * len(gaps)


@pytest.mark.parametrize("style", STYLES)
def test_a_sampled_state_agrees_with_the_view(style):
    game = Rummikub("six-player", players=3)
    *_, view = views("six-player", 1, 25)
    simulator = Simulator(view, [Strategy(style)] * 3)
    states = [simulator.sample(seed) for seed in range(20)]
    assert len(set(states)) == 20
    assert simulator.sample(0) == states[0]
    for state in states:
        assert game.view(state, view.seat) == view
        tiles = Counter(chain(state.pool, tiles_on(state.table), *state.racks))
        assert tiles == Counter(game.rules.tiles)


def test_a_greedy_opponent_is_seldom_dealt_what_it_would_have_laid():
    view, (r7,) = duel("k1 b9", "r3-6", other=10), Position("r7").rack

    def holds_it(style):
        simulator = Simulator(view, [Strategy("expert"), Strategy(style)])
        return sum(r7 in simulator.sample(seed).racks[1] for seed in range(300))

    assert holds_it("greedy") < 15 < 40 < holds_it("expert")


@pytest.mark.parametrize("style", ["casual", "greedy"])
def test_a_last_tile_was_not_just_drawn_so_it_never_fits(style):
    simulator = Simulator(duel("k1 b9", "r3-6", other=1), [Strategy("expert"), Strategy(style)])
    dealt = {simulator.sample(seed).racks[1][0] for seed in range(300)}
    assert len(dealt) > 30
    assert dealt.isdisjoint(Position("r2 r7 j").rack)


def test_playouts_win_as_often_as_real_games():
    game, real, compiled = Rummikub(players=3), [], []
    bots, players = [game.bot("hoarder"), *[game.bot("greedy")] * 2], [Strategy("greedy")] * 2
    for seed in range(30):
        match = Match(game, seed)
        view = game.view(match.state, 0)
        simulator = Simulator(view, [Strategy("expert", NO_HOLD), *players], match.state.racks)
        rack = game.play(match.state, move := match.ask(bots[0])).racks[0]
        left = view.position.rack if move.table is None else rack
        wins, scores, _ = simulator.play_out([left], seed, range(16))
        assert np.allclose(wins.sum(axis=-1), 1)
        assert np.allclose(scores.sum(axis=-1), 0)
        compiled.append(wins[..., 0].mean())
        real.append(match.finish(bots)[0] > 0)
    assert np.mean(compiled) == pytest.approx(np.mean(real), abs=0.17)  # two standard errors


@pytest.mark.parametrize(("rack", "after"), [("j k1 b9", "k1 b9"), ("k1 b9", "j k1 b9")])
def test_a_joker_that_is_laid_or_taken_back_counts_once(rack, after):
    """Each pair on the other rack needs one of the table's jokers."""
    takes, view = "j" in after, duel(rack, "r3 r4 r5 j, o1-9, b1-8", other=97)
    view = replace(view, rack_sizes=(len(view.position.rack), 4), pool_size=0, passes=0)

    def goes_out(other):
        racks = [view.position.rack, Position(other).rack]
        simulator = Simulator(view, [Strategy("greedy")] * 2, racks)
        return simulator.play_out([Position(after).rack], 0, range(1)).turns.item() == 2

    assert goes_out("k11 k12 k13" if takes else "k12 k13 r12 r13")
    assert not goes_out("k12 k13" if takes else "k12 k13 r12 r13 k5 k6")


def test_the_last_round_ends_the_playouts():
    def turns(rules):
        view = duel("k1 k5 b9 r7", "r3-6", other=97, rules=rules)
        simulator = Simulator(
            replace(view, rack_sizes=(4, 2), pool_size=0),
            [Strategy("greedy")] * 2,
            [view.position.rack, Position("r2 o13").rack],
        )
        return simulator.play_out([Position("k1 k5 b9").rack], 0, range(1)).turns.item()

    assert (turns("standard"), turns("standard,last_round")) == (4, 2)


def test_moves_meet_the_same_deals_and_the_usual_one_wins_a_tie():
    view = duel("k1 k5 b9 r7", "r3-6", other=9)
    simulator = Simulator(view, [Strategy("expert"), Strategy("greedy")])
    first, second = rank_moves(simulator, [view.position.rack] * 2, 1, seed=5)
    assert (first.move, second.behind, second.tied) == (0, 0, True)
    assert first.chance == second.chance


@pytest.mark.parametrize("rules", ["standard", "standard,wrap,single_meld_opening"])
def test_the_policies_lay_the_same_interpreted(both_ways, rules):
    def laid(view, style):
        simulator = Simulator(view, [Strategy(style, hold=16)] * 3)
        return simulator.usual(), simulator.nodes

    for turn, view in enumerate(views(rules, seed=2, turns=24)):
        compiled, interpreted = both_ways(laid, view, STYLES[turn % len(STYLES)])
        assert compiled == interpreted
