"""The one test that every game passes under every preset."""

import pickle

import pytest

from kibitz import IllegalMoveError, Match, Record, load_game, replay
from kibitz.catalog import GAMES, game_type

PRESETS = [(name, preset) for name in GAMES for preset in game_type(name).facts.presets]


@pytest.mark.parametrize(("name", "preset"), PRESETS)
@pytest.mark.parametrize("crowd", [min, max])
def test_a_random_game_ends_and_replays_exactly(name, preset, crowd, tmp_path):
    game = load_game(name, preset, min(4, crowd(game_type(name).facts.players)))
    bots = [game.bot("random")] * game.players
    match = Match(game, seed=game.players)
    scores = match.finish(bots)

    assert len(scores) == game.players
    assert Match(game, seed=game.players).finish(bots) == scores
    compiled = game.playouts(bots, [match.seed])
    assert compiled is None or tuple(compiled[0]) == scores
    with pytest.raises(IllegalMoveError):
        match.play(match.moves[-1])

    match.record().save(tmp_path / "game.json")
    again = replay(Record.load(tmp_path / "game.json"))
    assert again.game.spec == game.spec
    assert again.states == match.states
    for state in match.states[::25]:
        hash(state)  # only what cannot change can be hashed
        view = game.view(state, 0)
        assert pickle.loads(pickle.dumps(view)) == view


@pytest.mark.parametrize("name", GAMES)
def test_a_zero_sum_game_always_has_the_same_total(name):
    game = load_game(name)
    bots = [game.bot("random")] * game.players
    totals = {round(sum(Match(game, seed).finish(bots)), 9) for seed in range(4)}
    assert game.facts.zero_sum
    assert len(totals) == 1


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("nonsense", [None, "move", 999, 2.5, (1, 2)])
def test_what_is_no_move_is_refused(name, nonsense):
    with pytest.raises(IllegalMoveError):
        Match(load_game(name)).play(nonsense)
