"""The compiled policy and its playouts against the judge, the solver and real games."""

from collections import Counter
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np
import pytest

from kibitz.core.match import Match
from kibitz.rummikub import Position, Rummikub, View, why_illegal
from kibitz.rummikub.bots import LADDER
from kibitz.rummikub.bots.candidates import Candidate
from kibitz.rummikub.bots.kinds import KINDS, Strategy, engine
from kibitz.rummikub.bots.ranking import Race
from kibitz.rummikub.bots.simulation import Simulator, simplifications
from kibitz.rummikub.exact.play import best_play
from kibitz.rummikub.rules.history import Deed
from kibitz.rummikub.rules.melds import tiles_on
from kibitz.rummikub.rules.position import with_rack
from kibitz.rummikub.rules.tiles import without
from tests.rummikub.samples import any_position

STRATEGIES = {name: kind.strategy for name, kind in KINDS.items()}
GREEDY = STRATEGIES["greedy"]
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


def all_like(*strategies):
    return lambda _: strategies


@pytest.mark.parametrize("rules", HONOURED)
def test_every_strategy_lays_only_what_the_rules_allow(rules):
    plays = 0
    for view in chain(*(views(rules, seed, 24, "casual") for seed in range(2))):
        assert not simplifications(view.rules)
        for strategy in GREEDY, engine(hold=1), STRATEGIES["sharp"], Strategy(4, 8, hold=1):
            if tiles := Simulator(view).turn(strategy, view.position.rack).tiles:
                assert not Counter(tiles) - Counter(view.position.rack)
                assert best_play(with_rack(view.position, tiles), least_change=False).rack == ()
                plays += 1
    assert plays > 15


def test_under_any_rules_a_person_leaves_melds_that_the_judge_accepts():
    faults, plays = [], 0
    for seed in range(400):
        position = replace(any_position(seed, melds=6, rack=9), opened=True)
        view = View(0, position, (len(position.rack), 5), (True, True), 9, 0, 0)
        for strategy in Strategy(seed % 7, 1 + seed % 9), Strategy(seed % 5, 8, hold=1 + seed % 9):
            tiles, table = Simulator(view).turn(strategy, position.rack, seed % 3)
            if tiles:
                assert without(position.rack, position.rack_after(table)) == tiles
                plays += 1
                if fault := why_illegal(position, table):
                    faults.append(fault)
    assert plays > 400
    # A meld that a person has locked or freed in the same turn is the one thing that it misjudges.
    assert all("is locked" in fault for fault in faults)
    assert len(faults) < 0.02 * plays


def test_the_greedy_model_nearly_always_lays_as_much_as_the_solver():
    gaps = []
    for view in chain(*(views("standard", seed, 60) for seed in range(6))):
        left = best_play(view.position, least_change=False).rack
        laid = Simulator(view).turn(GREEDY, view.position.rack).tiles
        gaps.append(len(view.position.rack) - len(left) - len(laid))
    assert min(gaps) == 0
    assert np.count_nonzero(gaps) < 0.06 * len(gaps)


@pytest.mark.parametrize("kind", KINDS)
def test_a_sampled_state_agrees_with_the_view(kind):
    game = Rummikub("six-player", players=3)
    *_, view = views("six-player", 1, 25)
    simulator, seats = Simulator(view), [STRATEGIES[kind]] * 3
    states = [simulator.sample(seats, seed) for seed in range(20)]
    assert len(set(states)) == 20
    assert simulator.sample(seats, 0) == states[0]
    for state in states:
        assert game.view(state, view.seat) == view
        tiles = Counter(chain(state.pool, tiles_on(state.table), *state.racks))
        assert tiles == Counter(game.rules.tiles)


def test_an_opponent_is_seldom_dealt_what_it_would_have_laid():
    view, (r7,) = duel("k1 b9", "r3-6", other=10), Position("r7").rack

    def holds_it(kind):
        simulator, seats = Simulator(view), [GREEDY, STRATEGIES[kind]]
        return sum(r7 in simulator.sample(seats, seed).racks[1] for seed in range(300))

    assert max(holds_it("greedy"), holds_it("casual")) < 15 < 40 < holds_it("hoarder")


def test_before_its_first_turn_an_opponent_may_hold_an_opening():
    simulator = Simulator((game := Rummikub()).view(game.start(1), 0))
    racks = [simulator.sample([GREEDY] * 2, seed).racks[1] for seed in range(60)]
    assert sum(best_play(Position(rack), least_change=False).rack != rack for rack in racks) > 20


@pytest.mark.parametrize("kind", ["casual", "greedy"])
def test_a_last_tile_was_not_just_drawn_so_it_never_fits(kind):
    simulator = Simulator(duel("k1 b9", "r3-6", other=1))
    dealt = {simulator.sample([GREEDY, STRATEGIES[kind]], seed).racks[1][0] for seed in range(300)}
    assert len(dealt) > 30
    assert dealt.isdisjoint(Position("r2 r7 j").rack)


def compiled_share(kinds, games, deals):
    """The first kind's share of the wins, if its first turn is a draw."""
    game, shares = Rummikub(players=len(kinds)), []
    for seed in range(games):
        state = game.start(seed)
        simulator = Simulator(game.view(state, 0), state.racks)
        seats = all_like(*(STRATEGIES[kind] for kind in kinds))
        wins, scores, _ = simulator.play_out([()], seats, seed, range(deals))
        assert np.allclose(wins.sum(axis=-1), 1)
        assert np.allclose(scores.sum(axis=-1), 0)
        shares.append(wins[..., 0].mean())
    return np.mean(shares)


@pytest.mark.parametrize(("lower", "higher"), [*pairwise(level.bot for level in LADDER)])
def test_each_level_of_the_ladder_beats_the_one_below(lower, higher):
    assert compiled_share([higher, lower], games=150, deals=3) > 0.58


def test_playouts_win_as_often_as_real_games():
    kinds, game = ["sharp", "greedy", "casual"], Rummikub(players=3)
    real = [Match(game, seed).finish(list(map(game.bot, kinds)))[0] > 0 for seed in range(40)]
    assert compiled_share(kinds, 40, 12) == pytest.approx(np.mean(real), abs=0.14)


def test_threads_change_neither_the_playouts_nor_their_count_of_nodes():
    *_, view = views("standard", 3, 30, "club")
    tables, results = [view.position.table], []
    for threads in 1, 3:
        simulator = Simulator(view, threads=threads)
        seats = all_like(engine(18), STRATEGIES["club"], STRATEGIES["expert"])
        endings = simulator.play_out(tables, seats, 1, range(29))
        results.append((endings.scores.tolist(), endings.turns.tolist(), simulator.nodes))
    assert results[0] == results[1]


def test_a_holder_who_drew_with_a_full_rack_is_dealt_no_play():
    view = replace(duel("k1 b9", "r3-6", other=14), history=((), (Deed(0, 0, 0),)))
    simulator, seats = Simulator(view), [GREEDY, STRATEGIES["club"]]
    fitting = set(Position("r2 r7").rack)
    racks = [simulator.sample(seats, seed).racks[1] for seed in range(100)]
    assert max(sum(tile in fitting for tile in rack) for rack in racks) <= 1  # the one just drawn


def test_the_last_round_ends_the_playouts():
    def turns(rules):
        view = duel("k1 k5 b9 r7", "r3-6", other=97, rules=rules)
        simulator = Simulator(
            replace(view, rack_sizes=(4, 2), pool_size=0),
            [view.position.rack, Position("r2 o13").rack],
        )
        table = Position("", "r3-7").table
        return simulator.play_out([table], all_like(GREEDY, GREEDY), 0, range(1)).turns.item()

    assert (turns("standard"), turns("standard,last_round")) == (4, 2)


def test_moves_meet_the_same_deals_and_the_usual_one_wins_a_tie():
    view = duel("k1 k5 b9 r7", "r3-6", other=9)
    draw = Candidate(("draw",), view.position.rack, view.position.table)
    race = Race(Simulator(view), all_like(engine(18), GREEDY), [draw, draw], seed=5)
    first, second = race.run(1).ratings("win")
    assert (first.move, second.behind, second.tied) == (0, 0, True)
    assert first.chance == second.chance


@pytest.mark.parametrize("rules", ["standard", "standard,wrap,single_meld_opening"])
def test_the_policy_lays_the_same_interpreted(both_ways, rules):
    def laid(view, strategy):
        simulator = Simulator(view)
        return simulator.turn(strategy, view.position.rack), simulator.nodes

    strategies = [*STRATEGIES.values(), engine(16)]
    for turn, view in enumerate(views(rules, seed=2, turns=32)):
        compiled, interpreted = both_ways(laid, view, strategies[turn % len(strategies)])
        assert compiled == interpreted
