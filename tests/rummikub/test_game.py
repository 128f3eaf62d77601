from dataclasses import replace

import pytest

from kibitz import IllegalMoveError, KibitzError, Match, Rng
from kibitz.rummikub import DRAW, Rummikub
from kibitz.rummikub.rules.melds import tiles_on
from tests.rummikub.samples import any_rules


@pytest.mark.parametrize("seed", range(8))
def test_games_under_any_rules_keep_every_tile_and_replay(seed):
    game = Rummikub(any_rules(Rng(seed)), players=2)
    match = Match(game, seed)
    scores = match.finish([game.bot("greedy"), game.bot("human:nodes=100")])
    assert sum(scores) == 0
    for state in match.states:
        tiles = [*state.pool, *tiles_on(state.table), *state.racks[0], *state.racks[1]]
        assert tuple(sorted(tiles)) == game.rules.tiles
    assert Match.replay(game, match.record()).states == match.states


def test_a_view_does_not_depend_on_the_pool_or_other_racks():
    game = Rummikub()
    state = game.start(1)
    other = replace(state, racks=(state.racks[0], state.pool[:14]), pool=state.pool[::-1])
    assert game.view(other, 0) == game.view(state, 0)


def test_going_out_wins_the_other_racks():
    game = Rummikub(players=3)
    state = game.start(setup="r10-12 / k1 j / b5")
    state = game.play(state, game.read_move(state, "r10-12"))
    assert (game.mover(state), game.scores(state)) == (None, (36, -31, -5))
    with pytest.raises(IllegalMoveError, match="over"):
        game.play(state, DRAW)


def test_with_an_empty_pool_the_game_ends_when_all_pass_in_a_row():
    game = Rummikub()
    state = replace(game.start(setup="k1 / r10-12 k5"), pool=())
    for text in "pass", "r10-12", "pass":
        state = game.play(state, game.read_move(state, text))
    assert game.mover(state) == 1
    state = game.play(state, DRAW)
    assert (game.mover(state), game.scores(state)) == (None, (4, -4))


def test_under_last_round_each_player_has_one_turn_after_the_last_tile_is_drawn():
    game = Rummikub("standard,last_round=true", players=3)
    state = game.start(setup="k10-12 k1 / r10-12 k5 / b2 b9")
    state = replace(state, pool=state.racks[2][:1])
    movers = []
    for text in "draw", "r10-12", "pass", "r10-12, k10-12":
        movers.append(game.mover(state))
        state = game.play(state, game.read_move(state, text))
    assert movers == [0, 1, 2, 0]
    assert (game.mover(state), game.scores(state)) == (None, (10, -2, -8))


def test_a_game_stops_after_a_thousand_turns():
    game = Rummikub("mini-rummy")
    assert game.mover(game.play(replace(game.start(), turns=999), DRAW)) is None


@pytest.mark.parametrize("spec", ["standard,jokers=7", "standard,players=7", "cards,deal=11"])
def test_rules_out_of_range(spec):
    with pytest.raises(KibitzError, match="must be from"):
        Rummikub(spec)


def test_five_players_are_told_what_they_need():
    with pytest.raises(KibitzError, match="5 players need 3 copies"):
        Rummikub(players=5)


def test_the_review_finds_what_was_missed():
    game = Rummikub()
    match = Match(game, setup="r9-13 / k1 b7")
    for text in "r10-12", "draw", "draw":
        match.play(game.read_move(match.state, text))
    assert [turn.missed_win for turn in match.review().turns] == [True, False, True]


def test_a_game_starts_from_any_position():
    game = Rummikub()
    state = game.start(1, "r4 / k1 k2; table=r1-3, k9 b9 o9")
    assert (len(state.pool), state.opened) == (106 - 9, (True, True))
    assert game.mover(game.play(state, game.read_move(state, "r1-4, k9 b9 o9"))) is None
    for setup in "r1 r1; table=r1-3", "table=r1 r5", "opened=2":
        with pytest.raises(KibitzError):
            game.start(1, setup)
