"""The bots' choices, the value function's search and learning, and the advice."""

import random

import numpy as np
import pytest

from kibitz import Rng, StorageError
from kibitz.ludo import Ludo, Position, Rules, View, advise, chances, train
from kibitz.ludo.outlook import outlook, rolled_out
from kibitz.ludo.rules import PRESETS
from kibitz.ludo.weights import load_weights
from tests.ludo import plain_rules as plain
from tests.ludo.samples import any_position, any_rules


def choice(bot, figures, rules, roll):
    position = Position(figures, rules)
    return Ludo(position.rules).bot(bot).choose(View(position, 0, roll), Rng(0)).action


def win_rate(rules, bot, others, games):
    game, wins = Ludo(rules), 0
    for seat in range(game.players):
        bots = [game.bot(bot if at == seat else others) for at in range(game.players)]
        seeds = range(seat, games, game.players)
        wins += sum(scores[seat] for scores in game.playouts(bots, seeds))
    return wins / games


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


@pytest.mark.parametrize(("rules", "least"), [("madn", 0.58), ("english", 0.63)])
def test_the_shipped_weights_are_strong(rules, least):
    assert win_rate(rules, "best:effort=0", "random", 1200) > least


def plain_outlook(view, depth):
    """Expected chances and figures, each roll being answered by the move that looks best."""
    if depth == 0 or view.mover is None:
        found = outlook(view.position, view.mover, view.streak, 0)
        return np.array([found.chances, found.figures])
    total, scored = 0, int(view.rules.scoring == "figures")
    for roll in (rolls := plain.all_rolls(view.rules)):
        rolled = View(view.position, view.mover, tuple(sorted(roll)), view.streak)
        options = map(rolled.after, rolled.moves())
        best = max(options, key=lambda then: plain_outlook(then, 0)[scored, view.mover])
        total += plain_outlook(best, depth - 1)
    return total / len(rolls)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_search_is_the_plain_recursion(preset):
    rng = random.Random(preset)
    for depth in (1, 1, 1, 1) if preset == "two-dice" else (1, 1, 2, 2, 2, 3):
        position = any_position(rng, any_rules(rng, preset))
        found = outlook(position, 1, 0, depth)
        expected = plain_outlook(View(position, 1, None), depth)
        assert np.allclose([found.chances, found.figures], expected, atol=1e-4)
        assert sum(found.chances) == pytest.approx(1, abs=1e-4)


def test_rollouts_find_a_race_that_can_be_worked_out():
    """Each needs a 1, and the mover tries first."""
    race = Position("55 / 55", "english,figures_each=1")
    found = rolled_out(race, 0, 0, 400, seed=1, weights="shipped")
    exact = 1 / (1 + 4 / 5)  # a six rolls again, so a turn ends in a win one time in five
    assert 0 < found.errors[0] < 0.01
    assert abs(found.chances[0] - exact) < 4 * found.errors[0]


def test_the_chances_of_a_finished_game_are_exact():
    assert chances(Position("5 / 43 / 7", "madn,figures_each=1"), None) == (0, 1, 0)


def test_training_is_seeded_and_learns(home):
    rules = Rules.read("madn,players=2")
    first, again, other = (train(rules, 60, seed).path.read_bytes() for seed in (1, 1, 2))
    assert first == again != other
    train(rules, 1500)
    assert win_rate(rules, "best:effort=0:weights=trained", "random", 600) > 0.7


def test_weights_are_plain_arrays_and_damage_is_reported():
    rules = Rules.read("english,players=2")
    path = train(rules, 1).path
    assert (np.load(path, allow_pickle=False).ravel() == load_weights(rules, "trained")).all()
    whole = path.read_bytes()
    for content in b"", whole[:-1], whole + b"0", whole[:-4] + b"\xff" * 4:
        path.write_bytes(content)
        with pytest.raises(StorageError, match="damaged"):
            load_weights(rules, "trained")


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
