from kibitz.shed import solve
from tests.shed.test_game import played


def test_review_marks_what_changed_the_result_and_names_the_better_move():
    moves = played("6", "1 4 X 2 3").review().to_json()["moves"]
    assert [move["mark"] for move in moves] == ["hasty", None, None, "blunder", "blunder"]
    assert moves[3]["better"] == {"move": "3", "result": "win", "distance": 14}
    assert (moves[3]["result"], moves[4]["result"]) == ("draw", "loss")


def test_review_counts_wasted_moves():
    table, match = solve("6"), played("6", "", "hand 1 4 5 6 | opponent 2 3")
    wins = [pair for pair in table.moves(match.state.position) if pair[1].result == "win"]
    match.play(wins[-1][0])
    review = match.review()
    assert review.moves[0].mark == "slow"
    assert review.to_json()["seats"][0]["wasted"] == wins[-1][1].distance - wins[0][1].distance


def test_review_of_a_large_deck_says_that_it_estimates():
    match = played("30", "X", f"hand 1 29 | opponent 30 | pile {' '.join(map(str, range(2, 9)))}")
    (move,) = match.review().to_json()["moves"]
    assert not move["exact"]
    assert "result" not in move
