"""Luck and mistakes."""

import json
from dataclasses import replace
from statistics import fmean

import pytest

from kibitz import ludo
from kibitz.core.match import Match
from kibitz.ludo import Ludo, advise
from kibitz.ludo.explain.evaluator import Evaluator
from kibitz.ludo.rules.notation import read_move


def played(rules, bots, seed=0):
    game = Ludo(rules, len(bots))
    match = Match(game, seed)
    match.finish([game.bot(bot) for bot in bots])
    return match


@pytest.mark.parametrize(
    ("rules", "bots"),
    [
        ("two-dice,figures_each=2", ["random", "best"]),
        ("madn,three_tries", ["best", "random", "simple"]),
        ("madn,figures_each=2,teams", ["best", "random", "simple", "random"]),
        ("english,figures_each=2,bounce,scoring=places", ["random", "best", "random", "simple"]),
        ("madn,scoring=figures", ["random", "best"]),
        ("english,figures_each=2,three_sixes,bonus_rolls", ["random", "simple", "random", "best"]),
    ],
)
def test_each_account_adds_up_to_the_score(rules, bots):
    match = played(rules, bots)
    review = match.review()
    assert review.finished
    assert not review.exact
    for account, score in zip(review.accounts, match.game.scores(match.state), strict=True):
        assert account.result == score
        total = account.start + account.luck - account.mistakes + account.gifts
        assert total == pytest.approx(score, abs=1e-9)
    assert all(v.loss >= 0 and (v.choices > 1 or v.loss == 0) for v in review.moves)
    assert any(account.mistakes > 0 for account in review.accounts)
    answer = json.loads(json.dumps(review.to_json()))
    assert [len(move["after_roll"]) for move in answer["moves"]] == [len(bots)] * len(match.moves)


def test_the_costliest_moves_come_first():
    review = played("madn", ["random", "random"]).review()
    losses = sorted((roll.loss for roll in review.moves), reverse=True)
    assert [roll.loss for roll in review.costliest()] == losses[:5]
    assert {roll.player for roll in review.costliest(player=1)} == {1}


def test_the_weightiest_rolls_are_anyones():
    game = Ludo("madn", 2)
    match = Match(game, setup="figures=5 17 42 43 / 30 41 42 43; real_dice")
    for text in "1: 5>6", "6: 30>36", "1: 36>37":  # the last captures red's 17
        match.play(read_move(text, game.rules))
    assert match.review().weightiest(player=0)[0].player == 1


def test_a_missed_capture_is_a_mistake_in_an_unfinished_game_with_real_dice():
    game = Ludo("madn", 2)
    match = Match(game, setup="figures=5 14 42 43 / 37 41 42 43; real_dice")
    assert match.review().accounts[0].result == match.review().start[0]
    match.play(read_move("3: 5>8", game.rules))
    review = match.review()
    (fault,) = review.costliest()
    assert not review.finished
    assert fault.best.action == "14>17"
    assert fault.luck > 0.1
    assert fault.loss > 0.15
    assert review.accounts[1].gifts == pytest.approx(fault.loss, abs=1e-6)


def test_by_a_table_luck_averages_to_nothing():
    table = ludo.solve("madn,figures_each=1,three_tries")
    match = played(table.rules, ["random", "random"])
    review, evaluator = match.review(), Evaluator(table.rules)
    assert review.exact
    assert review.start[0] == table.first_player
    for state in match.states[:-1]:
        rolled = fmean(
            evaluator.moves(replace(state, roll=(die,)))[0].evaluation.scores[0]
            for die in range(1, 7)
        )
        assert rolled == pytest.approx(evaluator.position(state).scores[0], abs=2 * table.tolerance)


def test_the_advised_move_is_never_a_mistake():
    match = Match(game := Ludo("madn", 2), seed=1)
    while (state := match.state).mover is not None:
        advised = advise(state.position, state.roll, state.mover).moves if state.mover else ()
        match.play(advised[0].move if advised else match.ask(game.bot("random")))
    random, advised = match.review().accounts
    assert (random.mistakes > 0, advised.mistakes) == (True, 0)
