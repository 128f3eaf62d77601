from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

from kibitz import Rng
from kibitz.shed import Shed, Value, advise, solve
from kibitz.shed.exact.history import exact_moves
from tests.shed.test_game import played

SETUP, MOVES = "hand 2 5 6 | opponent 1 3 4 7", "2 4 X 1 4 X 2 4 X 1"


def test_a_win_that_repetition_spoils_is_no_win(kibitz):
    """By the table the 4 and the 5 both win. X draws against the 4 at once, and the 5 later."""
    match = played("7", MOVES, SETUP)
    hints = advise(match.state).to_json()["moves"]
    assert hints[:2] == [{"move": card, "result": "draw", "distance": None} for card in "54"]
    assert dict(exact_moves(match.state)) == by_the_rules(match.state)
    assert match.game.deck.name(match.game.bot("best").choose(match.state, Rng(0))) == "5"
    position = "--hand", "2,5,6", "--opponent", "rest", "--moves", MOVES
    assert kibitz("shed", "advise", 7, *position, "--json").json["moves"] == hints


def test_the_review_finds_the_move_that_let_the_opponent_force_a_repetition():
    moves = played("7", MOVES + " 4 X", SETUP).review().to_json()["moves"]
    assert [move["result"] for move in moves[-2:]] == ["draw", "draw"]
    blunder = [move for move in moves if move["mark"] == "blunder"][-1]
    assert (blunder["seat"], blunder["result"], blunder["better"]["result"]) == (0, "draw", "win")


def test_advice_is_still_given_after_moves_that_play_on_past_a_draw(kibitz):
    position = "--hand", "2,5,6", "--opponent", "rest", "--moves", "2 4 X 1 4 X " * 4
    assert kibitz("shed", "advise", 7, *position, "--json").json["moves"]


def by_the_rules(state):
    """Every move's value, by a search of the game itself with the whole of its history."""

    @cache
    def wins(position, our_move, plies):
        """Within so many plies. A repetition on the way is no use, so only the past is counted."""
        if position.is_over:
            return our_move != position.is_lost
        if not plies or past[position, our_move == we_win] == 2:
            return False
        replies = (wins(position.play(move), not our_move, plies - 1) for move in position.moves())
        return any(replies) if our_move else all(replies)

    line = enumerate([state.position, *reversed(state.earlier)])
    past = Counter((position, ago % 2 == 0) for ago, position in line)
    values = dict.fromkeys(state.position.moves(), Value("draw"))
    for we_win in True, False:
        wins.cache_clear()
        for move in values:
            for plies in range(min(70, state.plies_left)):
                if wins(state.position.play(move), not we_win, plies):
                    values[move] = Value("win" if we_win else "loss", (plies + 1 + we_win) // 2)
                    break
    return values


def repetitive_games(spec, games):
    """States of random games whose players like to come back to earlier positions."""
    for seed in range(games):
        state, rng = Shed(spec).start(seed, "deal" if seed % 2 else ""), Rng(seed)
        while not state.is_over and state.ply < 50:
            yield state
            options = [state.play(move) for move in state.position.moves()]
            going = [after for after in options if not after.is_over] or options
            state = rng.choice([after for after in going if after.occurrence > 1] or going)


@pytest.mark.parametrize("spec", ["5", "5/normal", "2-2+trump1/relaxed"])
def test_values_heed_repetition(spec):
    states = [state for state in repetitive_games(spec, 12) if state.dead_ends()][::7]
    changed = 0
    for state in states:
        values = dict(exact_moves(state))
        assert values == by_the_rules(state)
        changed += values != dict(solve(spec).moves(state.position))
    assert changed


@pytest.mark.parametrize("spec", ["4", "4/normal"])
def test_values_heed_the_move_limit(spec):
    for state in list(repetitive_games(spec, 12))[::5]:
        for left in range(1, 12):
            late = replace(state, ply=2000 - left)
            assert dict(exact_moves(late)) == by_the_rules(late)
