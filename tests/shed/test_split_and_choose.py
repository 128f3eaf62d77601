import json

import pytest

from kibitz import IllegalMoveError, KibitzError, Match, Rng, replay
from kibitz.envs import ShedBatch, pettingzoo_env
from kibitz.shed import Shed, advise, census, solve


def played(deck, *moves):
    match = Match(Shed(deck), setup="split")
    for move in moves:
        match.play(match.game.read_move(match.state, move))
    return match


@pytest.mark.parametrize(("taken", "leader"), [("1 3 4", 1), ("4", 1), ("5, 2", 0)])
def test_the_second_player_takes_either_hand(taken, leader):
    match = played("5", "1 3..4", taken)
    assert [match.game.mover(state) for state in match.states] == [0, 1, leader]
    assert str(match.state) == "hand 1 3 4 | opponent 2 5"
    scores = match.finish([match.game.bot("best")] * 2)
    assert scores[leader] == solve(5).probe(match.states[2].position).sign != 0
    assert replay(match.record()).states == match.states


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        (["1..5"], "at least one card"),
        ([""], "at least one card"),
        (["1 2", "2 3"], "one of the two"),
        (["1 2", ""], "one of the two"),
    ],
)
def test_illegal_hands(moves, cause):
    with pytest.raises(IllegalMoveError, match=cause):
        played("5", *moves)


def test_best_offers_a_draw_or_else_a_long_win_and_takes_the_winning_hand():
    def offers(deck):
        game = Shed(deck)
        start = game.start(setup="split")
        return {start.play(game.bot("best").choose(start, Rng(seed))) for seed in range(12)}

    assert {solve(10).probe(state.position).result for state in offers("10")} == {"draw"}
    table, fifth = solve(9), census(9).hardest[-1].value.distance
    assert len(offers("9")) > 1
    for state in offers("9"):
        assert table.probe(state.position).distance >= fifth
        chosen = state.play(Shed("9").bot("best").choose(state, Rng(0)))
        assert table.probe(chosen.position).result == ("win" if chosen.seat else "loss")


@pytest.mark.parametrize("deck", ["2", "3-2/normal", "30"])
@pytest.mark.parametrize("bot", ["random", "easy", "hard", "best:effort=1"])
def test_every_bot_splits_and_chooses(deck, bot):
    match = played(deck)
    for _ in range(2):
        match.play(match.ask(match.game.bot(bot)))
    position = match.state.position
    assert (match.state.phase, position.talon) == (None, 0)
    assert position.hand
    assert position.opponent


def test_hints_and_the_review_judge_the_split_and_the_choice():
    match = played("10", "1..5", "1")
    assert advise(match.states[0]).to_json()["moves"][0]["result"] == "draw"
    split, choice = match.review().to_json()["moves"]
    assert (split["move"], split["mark"], split["seat"]) == ("1, 2, 3, 4, 5", "blunder", 0)
    assert (choice["mark"], choice["better"]["move"]) == ("blunder", "6, 7, 8, 9, 10")
    estimated = played("30", "1..15", "1").review().to_json()["moves"]
    assert [move["mark"] for move in estimated] == ["doubtful", "doubtful"]


def test_where_it_cannot_be_played():
    with pytest.raises(KibitzError, match="one card"):
        played("1")
    with pytest.raises(KibitzError, match="give 'deal' or a position"):
        ShedBatch("5", 1).reset("split")
    pytest.importorskip("pettingzoo")
    with pytest.raises(KibitzError, match="has no actions"):
        pettingzoo_env("shed", "5").reset(options={"setup": "split"})


def test_in_the_terminal_with_a_break_between_the_split_and_the_choice(kibitz, tmp_path):
    saved, seats = tmp_path / "game.json", "person:Ada,person:Bo"
    options = "--split", "--players", seats, "--save", saved
    ran = kibitz("play", "shed", 3, *options, stdin="hint\n1..3\n1\nundo\nN\n")
    assert "each hand needs at least one card" in ran.out
    ran = kibitz("play", "shed", "--resume", saved, stdin="follow\n3\nx\n")
    assert json.loads(saved.read_text())["moves"] == ["3", "1, 2", "3", "X"]
    assert "Winner: Ada." in ran.out
    assert "?? gives up the win" in kibitz("review", saved).out
    assert "not both" in kibitz("play", "shed", 5, "--split", "--deal").err
