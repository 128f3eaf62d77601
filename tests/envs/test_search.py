import runpy
from collections import Counter
from itertools import chain, product
from pathlib import Path

import numpy as np
import pytest

from kibitz import IllegalMoveError, KibitzError, Match, arena, load_game, ludo, rummikub
from kibitz.envs import search

RUMMIKUB = load_game("rummikub")


def views_of(rules, every):
    game = load_game("ludo", rules)
    match = Match(game, seed=1)
    match.finish([game.bot("random")] * game.players)
    return [game.view(state, 0) for state in match.states[::-every]]


@pytest.mark.parametrize(("rules", "dice"), [("madn", 1), ("two-dice", 2)])
def test_a_rolls_outcomes_are_those_of_real_dice(rules, dice):
    view = ludo.View(ludo.Position.start(rules), 0, None)
    throws = Counter(tuple(sorted(roll)) for roll in product(range(1, 7), repeat=dice))
    outcomes = {rolled.roll: chance for rolled, chance in search.chance_outcomes(view)}
    assert outcomes == {roll: ways / 6**dice for roll, ways in throws.items()}


def test_many_views_are_valued_as_each_is_alone():
    views = views_of("madn,players=3,figures_each=2", every=10)
    alone = [ludo.chances(view.position, view.mover, view.streak, depth=0) for view in views]
    np.testing.assert_allclose(search.evaluate(views), alone, atol=1e-5)
    assert search.chance_outcomes(views[0]) == []  # that game is over


def test_what_a_search_cannot_take_is_refused():
    view = RUMMIKUB.view(RUMMIKUB.start(), 0)
    mixed = [ludo.View(ludo.Position.start(rules), 0, None) for rules in ("madn", "english")]
    with pytest.raises(KibitzError, match="the same rules"):
        search.evaluate(mixed)
    with pytest.raises(KibitzError, match="view of Rummikub, not State"):
        search.candidate_moves(RUMMIKUB.start())
    with pytest.raises(IllegalMoveError):
        search.playouts(view, [rummikub.Move(rummikub.Position("", "r1-3").table)], 1)


def test_candidates_are_legal_and_going_out_always_wins_its_playouts():
    state = RUMMIKUB.start(1, "r4 r5 j; table=r1-3")
    view = RUMMIKUB.view(state, 0)
    moves = search.candidate_moves(view)
    racks = [RUMMIKUB.play(state, move).racks[0] for move in moves]
    assert rummikub.DRAW in moves
    assert len(set(racks)) == len(racks) > 2
    wins, scores = search.playouts(view, moves, 40, seed=1)
    assert wins.shape == scores.shape == (len(moves), 40)
    assert (wins[racks.index(())] == 1).all()
    assert np.array_equal(search.playouts(view, moves[::-1], 35, seed=1).scores, scores[::-1, :35])


def test_a_sampled_state_gives_the_view_and_holds_every_tile():
    state = RUMMIKUB.play(RUMMIKUB.start(1, "table=r1-3; opened=0"), rummikub.DRAW)
    view = RUMMIKUB.view(state, 1)
    one, two = (search.sample_state(view, seed) for seed in (1, 2))
    assert RUMMIKUB.view(one, 1) == view
    assert sorted(chain(one.pool, *one.racks)) == sorted(chain(state.pool, *state.racks))
    assert one.racks[0] != two.racks[0]


def test_the_example_beats_greedy():
    bot = runpy.run_path(str(Path(__file__).parents[2] / "examples/search_rummikub.py"))["Search"]
    report = arena.run(RUMMIKUB, [bot(), "greedy"], 12, seed=1)
    assert not report.forfeits
    assert report.bots[0].rate > 0.5
