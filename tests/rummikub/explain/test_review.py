import json

import pytest

from kibitz.core.match import Match
from kibitz.rummikub import Rummikub, advise
from kibitz.rummikub.explain.review import review_game


def played(setup, *texts):
    match = Match(game := Rummikub(), players=["you", "greedy"], setup=setup)
    for text in texts:
        match.play(game.read_move(match.state, text))
    return match


@pytest.fixture(scope="module")
def match():
    """The last turns of a game, in which the first player draws whenever they could play."""
    game = Rummikub(players=3)
    whole = Match(game, 3)
    whole.finish([game.bot("sharp")] * 3)
    match = whole.until(len(whole.moves) // 3 * 3 - 9)
    while match.mover is not None:
        match.play(match.ask(game.bot("greedy")) if match.mover else game.read_move(None, "draw"))
    return match, len(whole.moves) // 3 * 3 - 9


def test_the_review_and_its_graph_are_the_advice(match):
    match, first = match
    views = [match.game.view(state, state.turns % 3) for state in match.states[first:-1]]
    review = review_game(views, match.moves[first:], match.states[first:])
    graph = dict(review.chances)
    assert review.mistakes(0)
    for view, turn in zip(views, review.turns, strict=True):
        assert graph[turn.number - 1][turn.seat] == turn.best
        if turn is not review.turns[-1]:
            assert graph[turn.number][turn.seat] == turn.chance
        if turn.seat == 0 and len(moves := advise(view).moves) > 1:
            made = next(move for move in moves if move.solution.draws)
            if moves[0].chance - made.chance >= 0.1:
                assert turn.mistake
            if turn.cost >= 0.1 and not turn.missed_win:
                assert (turn.best, turn.chance) == (moves[0].chance, made.chance)
    assert [chance == 1 for chance in review.chances[-1].chances] == [
        not rack for rack in match.state.racks
    ]
    assert json.loads(json.dumps(review.to_json()))["costliest"][0] == review.costliest()[0].number


def test_a_game_followed_from_one_seat_is_reviewed_from_its_view(match):
    match, _ = match
    last = (len(match.moves) - 1) // 3 * 3
    turns = [last - 3, last]
    views = [match.game.view(match.states[turn], 0) for turn in turns]
    review = review_game(views, [match.moves[turn] for turn in turns], winners=[1])
    assert [review.totals(seat)["turns"] for seat in range(3)] == [2, 0, 0]
    assert [turn for turn, _ in review.chances] == [last - 3, last - 2, last, last + 1, last + 2]
    assert review.chances[-1].chances == (0, 1, 0)


def test_a_missed_chance_to_go_out_is_always_a_mistake(kibitz, tmp_path):
    match = played("r9-13 / k1 b7", "r10-12")
    (turn,) = match.review().costliest()
    assert (turn.missed_win, turn.advised.title) == (True, "Go out")
    assert turn.chance < turn.best == 1
    match.record().save(path := tmp_path / "game.json")
    out = kibitz("review", path).out
    assert "Turn 1: you played r10 r11 r12, but could have gone out: a sure win →" in out


def test_a_way_out_that_takes_many_steps_counts_for_less_than_a_plain_one():
    table = "; table=k1-4, b1-4, o1-4, k7-10, b7-10, o7-10"
    plain, deep = (
        played(f"{rack} / k13{table}", "draw").review().turns[0]
        for rack in ("k5", "r1 r2 r4 r7 r9 r10")
    )
    assert plain.weight == pytest.approx(plain.cost)
    assert len(deep.advised.solution.steps) > 4
    assert 0 < deep.weight < 0.8 * deep.cost


def test_a_game_with_no_turns_has_an_empty_review():
    review = Match(Rummikub()).review().to_json()
    assert (review["turns"], review["chances"], len(review["seats"])) == ([], [], 2)
