"""The bots' choices, and the advice."""

import random

import numpy as np
import pytest

from kibitz import Match, Rng
from kibitz.ludo import Ludo, Position, View, advise
from kibitz.ludo.bots.opponent_model import size_up
from kibitz.ludo.learned.network import new_network
from kibitz.ludo.learned.weights import load_weights
from kibitz.ludo.rules.presets import PRESETS
from tests.ludo import plain_rules as plain
from tests.ludo.samples import any_position, any_rules, win_rate


def choice(bot, figures, rules, roll):
    position = Position(figures, rules)
    return Ludo(position.rules).bot(bot).choose(View(position, 0, roll), Rng(0)).action


@pytest.mark.parametrize(
    ("figures", "roll", "action"),
    [
        ("y 5 21 45 / y y y 1", 6, "21>27"),  # a capture, before entering
        ("y 5 22 45 / y y y 1", 6, "enter"),
        ("y 5 30 45 / y y y 1", 5, "30>35"),  # out of reach, before the leader
        ("y 5 20 45 / y y y 1", 5, "45>50"),
    ],
)
def test_simple_follows_its_list(figures, roll, action):
    assert choice("simple", figures, "english", (roll,)) == action


@pytest.mark.parametrize("bot", ["heuristic", "best", "best:effort=10", "best:rollouts=8"])
def test_a_win_is_taken_and_a_winning_opponent_is_stopped(bot):
    assert choice(bot, "54 56 58 59 / y y y 1", "two-dice", (1, 3)) == "54>57"
    assert choice(bot, "15 30 42 43 / 38 41 42 43", "madn", (3,)) == "15>18"


def test_best_plays_for_the_scoring_in_force():
    """With the others about to finish, a capture keeps a faint hope; the goal is a sure point."""
    figures = "y y 26 37 / 19 41 42 43 / 39 41 42 43 / 38 41 42 43"
    for scoring, key in ("win", "chance"), ("figures", "expected_figures"):
        moves = advise(Position(figures, f"madn,scoring={scoring}"), 3).moves
        assert getattr(moves[0], key) >= getattr(moves[1], key)
    assert choice("best", figures, "madn,scoring=figures", (3,)) == "37>40"


@pytest.mark.parametrize(("rules", "least"), [("madn", 0.62), ("english", 0.70)])
def test_the_shipped_weights_are_strong(rules, least):
    assert win_rate(rules, "best:effort=0", "random", 1200) > least


def test_best_sees_who_plays_at_random():
    game = Ludo("madn", 3)
    bots = [game.bot(name) for name in ("best:effort=0", "best:effort=0", "random")]
    found = []
    for seed in range(7):
        (match := Match(game, seed)).finish(bots)
        last = [state for state in match.states if state.mover == 0][-1]
        size_up(network := new_network(load_weights(game.rules)), game.view(last, 0))
        found.append(network.whims[:3])
    itself, careful, careless = np.median(found, axis=0)  # one with few choices is in doubt
    assert (itself, careful < 0.15, careless > 0.7) == (0, True, True)


@pytest.mark.parametrize(
    ("rules", "figures", "roll", "action", "words"),
    [
        ("madn", "5 y y y / 1 y y y", 6, "enter", "enters a figure"),
        ("madn", "39 41 42 43 / 1 y y y", 1, "39>40", "wins the game"),
        ("madn", "5 38 y y / 16 y y y", 3, "38>41", "escapes a risk of 17% on 38 and brings a"),
        ("madn", "5 38 y y / 16 y y y", 3, "5>8", "but leaves 38 to be hit 17% of the time"),
        ("madn", "5 40 y y / 1 y y y", 3, "40>43", "moves up in the goal"),
        ("madn", "13 40 y y / 1 y y y", 5, "13>18", "threatens yellow's 1"),
        ("english", "5 8 y y / 1 y y y", 3, "5>8", "makes a block on 8"),
        ("english", "5 5 y y / 1 y y y", 3, "5>8", "but breaks the block on 5"),
        ("english", "5 49 y y / 1 y y y", 3, "49>52", "reaches the home column"),
        ("english,safe_squares", "5 y y y / 1 y y y", 3, "5>8", "lands on a safe square"),
    ],
)
def test_reasons(rules, figures, roll, action, words):
    advice = advise(Position(figures, rules), roll)
    assert words in {choice.move.action: choice.reason for choice in advice.moves}[action]


@pytest.mark.parametrize("bot", Ludo.bots)
def test_advice_begins_with_the_move_that_the_bot_would_make(bot):
    rng = random.Random(bot)
    for _ in range(12):
        position = any_position(rng, rules := any_rules(rng, rng.choice(list(PRESETS))))
        roll = rng.choice(plain.all_rolls(rules))
        if moves := advise(position, roll, bot=bot).moves:
            assert moves[0].move.action == choice(bot, position.figures, rules, roll)
