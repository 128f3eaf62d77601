"""The bots' choices."""

import random

import numpy as np
import pytest

from kibitz import KibitzError, Match, Rng, ludo
from kibitz.ludo import Ludo, Position, View, advise
from kibitz.ludo.bots import heuristics as h
from kibitz.ludo.bots.opponent_model import model_opponents
from kibitz.ludo.learned.network import new_network
from kibitz.ludo.learned.weights import load_weights
from kibitz.ludo.rules.board import ABSENT, are_opponents, is_capturable, seen_by
from kibitz.ludo.rules.position import board_of
from kibitz.ludo.rules.presets import PRESETS
from tests.ludo.learned.plain_features import hit_chance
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


def plain_worth(rules, board, player, place):
    """What a figure out of the yard is worth, less what it stands to lose."""
    walked, spared = min(place, rules.walk), 1
    worth = h.ENTRY + walked * (1 + h.LATE_SQUARES * walked / rules.walk)
    if place >= rules.walk:
        return worth + h.SHELTER + h.INNER_SQUARE * (place - rules.walk)
    for other in range(rules.players if is_capturable(rules.variant, board[player], place) else 0):
        theirs = seen_by(rules.variant, other, player, place)
        if are_opponents(rules.variant, player, other) and theirs != ABSENT:
            spared *= 1 - hit_chance(rules, board[other], theirs)
    return worth * (1 - h.CAUTION * (1 - spared))


@pytest.mark.parametrize("preset", PRESETS)
def test_the_balance_is_a_sum_over_the_figures(preset):
    rng = random.Random(preset)
    for _ in range(60):
        position = any_position(rng, rules := any_rules(rng, preset))
        board, ours = board_of(position), 1 if rules.teams else rules.players - 1
        expected = sum(
            plain_worth(rules, board, player, place)
            * (-1 if are_opponents(rules.variant, player, 1) else ours)
            for player, row in enumerate(position.figures)
            for place in row
            if place != -1
        )
        assert h.balance(rules.variant, board, 1) == pytest.approx(expected, abs=0.01)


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
        model_opponents(network := new_network(load_weights(game.rules)), game.view(last, 0))
        found.append(network.epsilons[:3])
    itself, careful, careless = np.median(found, axis=0)  # one with few choices is in doubt
    assert (itself, careful < 0.15, careless > 0.7) == (0, True, True)


def test_best_gains_by_playing_for_a_partner():
    """Every other seat plays only to be first. The dice are the same from either side."""
    game = Ludo("madn,teams,figures_each=2")
    ours, theirs = game.bot("best:effort=0"), game.bot("best:effort=0:aim=first")
    mean = np.mean(game.playouts([ours, theirs] * 2, range(3000)), axis=0)[::2].mean()
    mean += np.mean(game.playouts([theirs, ours] * 2, range(3000)), axis=0)[1::2].mean()
    assert mean / 2 > 0.503


def test_perfect_plays_from_a_table_and_says_how_to_build_one():
    game = Ludo("madn,figures_each=2", 2)
    with pytest.raises(
        KibitzError, match="`kibitz ludo solve --rules madn,players=2,figures_each=2`"
    ):
        game.bot("perfect")
    with pytest.raises(KibitzError, match="only solved games"):
        Ludo("madn").bot("perfect")
    ludo.solve(game.rules)
    (match := Match(game, 1)).finish([game.bot("perfect"), game.bot("random")])
    perfect, careless = match.review().accounts
    assert perfect.choices > 0 == perfect.mistakes < careless.mistakes
