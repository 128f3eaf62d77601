"""The advice, its reasons, and the one source of its chances."""

import random

import pytest

from kibitz import Match, Rng, ludo
from kibitz.ludo import Ludo, Position, View, advise
from kibitz.ludo.rules.presets import PRESETS
from tests.ludo import plain_rules as plain
from tests.ludo.samples import any_position, any_rules

HOME = "40 41 42 43"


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
        ("english,bounce", "5 54 y y / 1 y y y", 5, "54>53", "bounces back from home"),
        ("madn,safe_start", "5 y y y / 18 y y y", 6, "enter", "enters a figure and is safe there"),
        ("madn,scoring=places", f"39 41 42 43 / {HOME} / 1 y y y", 1, "39>40", "finishes second"),
        ("madn,teams", "39 41 42 43" + " / 1 y y y" * 3, 1, "39>40", "leaves the rest to yellow"),
        ("madn,teams", f"39 41 42 43 / 1 y y y / {HOME} / 1 y y y", 1, "39>40", "for the team"),
        (
            "madn,teams",
            "3 15 y y / 8 y y y / 2 y y y / y y y y",
            3,
            "15>18",
            "lifts a risk of 17% from yellow's 2",
        ),
    ],
)
def test_reasons(rules, figures, roll, action, words):
    advice = advise(Position(figures, rules), roll)
    assert words in {choice.move.action: choice.reason for choice in advice.moves}[action]


@pytest.mark.parametrize("bot", ["random", "simple", "heuristic", "best"])
def test_advice_begins_with_the_move_that_the_bot_would_make(bot):
    rng = random.Random(bot)
    for _ in range(40 if bot == "best" else 12):
        position = any_position(rng, rules := any_rules(rng, rng.choice(list(PRESETS))))
        roll = rng.choice(plain.all_rolls(rules))
        if moves := advise(position, roll, bot=bot).moves:
            chosen = Ludo(rules).bot(bot).choose(View(position, 0, roll), Rng(0))
            if bot == "best" and rules.dice == 1 and rules.players > 2:
                # Here the bot passes over some moves, which the advice searches too.
                scores = {each.move: each.expected_score for each in moves}
                assert scores[chosen] == pytest.approx(moves[0].expected_score, abs=0.01)
            else:
                assert chosen == moves[0].move


def test_advice_and_the_review_share_a_stored_table():
    position = Position("10 36 / 11 43", "madn,figures_each=2")
    assert advise(position, 5).source == "search"
    table = ludo.solve(position.rules)
    advice = advise(position, 5)
    assert advice.to_json()["exact"]
    assert [(each.move, each.chance) for each in advice.moves] == table.moves(position, 0, 5)
    assert ludo.chances(position)[0] == table.probe(position)
    assert advise(position, 5, bot="best:effort=10").source == "search"
    losses = []
    for choice in advice.moves:
        match = Match(Ludo(position.rules), setup=f"figures={position}; real_dice")
        match.play(choice.move)
        losses.append(match.review().moves[0].loss)
    assert losses == [0, advice.moves[0].chance - advice.moves[1].chance]
