import json

import numpy as np
import pytest

from kibitz.core.match import Match
from kibitz.rummikub import Rummikub
from kibitz.rummikub.explain.review import review_game, steady_shares


def played(bots, seed, turns=1000):
    match = Match(game := Rummikub(players=len(bots)), seed, bots)
    while match.mover is not None and len(match.moves) < turns:
        match.play(match.ask(game.bot(bots[match.mover])))
    return match


@pytest.fixture(scope="module")
def match():
    return played(["hoarder", "greedy", "greedy", "greedy"], seed=3)


def test_holding_back_is_no_mistake_and_unloading_is(match):
    review = match.review()
    assert review.styles == ("expert", "greedy", "greedy", "greedy")
    assert review.seats[0].missed >= 3
    assert not review.mistakes(0)
    worst = review.costliest()[0]
    assert worst.cost == max(turn.cost for turn in review.turns) > 0.05
    assert worst.advised.solution.tiles < len(worst.played)
    assert worst.advised.chance == pytest.approx(worst.chance + worst.cost)

    assert [turn for turn, _ in review.chances] == list(range(len(match.states)))
    assert all(sum(chances) == pytest.approx(1) for _, chances in review.chances)
    assert [chance == 1 for chance in review.chances[-1].chances] == [
        not r for r in match.state.racks
    ]
    assert json.loads(json.dumps(review.to_json()))["costliest"][0] == worst.number


def test_a_game_followed_from_one_seat_is_reviewed_from_its_view(match):
    views = [match.game.view(state, 1) for state in match.states[1:-1:4]]
    review = review_game(views, match.moves[1::4], winners=[0])
    assert {turn.seat for turn in review.turns} == {1}
    assert [tally.turns for tally in review.seats] == [0, len(views), 0, 0]
    turns = [turn for turn, _ in review.chances]
    assert turns == sorted(set(turns))
    assert review.chances[-1].chances == (1, 0, 0, 0)


def test_a_missed_chance_to_go_out_is_always_a_mistake(kibitz, tmp_path):
    game = Rummikub()
    match = Match(game, players=["you", "greedy"], setup="r9-13 / k1 b7")
    for text in "r10-12", "draw", "draw":
        match.play(game.read_move(match.state, text))
    review = match.review()
    assert sorted(turn.number for turn in review.costliest()) == [1, 3]
    assert {turn.advised.title for turn in review.costliest()} == {"Go out"}
    match.record().save(path := tmp_path / "game.json")
    assert "Turn 1: you played r10 r11 r12, but could have gone out" in kibitz("review", path).out


def test_a_point_of_the_graph_with_few_playouts_borrows_those_of_its_neighbours():
    def won(wins, deals):
        return np.array([[1.0, 0.0]] * wins + [[0.0, 1.0]] * (deals - wins))

    wins = [won(16, 16), won(16, 16), won(10, 16), won(16, 16), won(14, 16), won(0, 64)]
    assert steady_shares(wins, 2) == (0.9, 0.1)
    assert steady_shares(wins, 5) == (0, 1)


def test_a_game_with_no_turns_has_an_empty_review():
    review = Match(Rummikub()).review().to_json()
    assert (review["turns"], review["chances"], len(review["seats"])) == ([], [], 2)
