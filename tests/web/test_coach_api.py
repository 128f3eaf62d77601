"""The coach's routes: each visitor has a queue and progress of their own."""

import pytest

from tests.web.seating import Club

SHED = {"game": "shed", "rules": "4", "players": ["you", "best"]}


@pytest.fixture
def club(monkeypatch):
    return Club(monkeypatch, public=True)


def blunder(person):
    person.start(**SHED)
    person.does("moves", move="4")
    return person.does("proposal", what="end")


@pytest.mark.parametrize("game", ["shed", "rummikub", "ludo"])
def test_a_puzzle_is_set_laid_out_and_judged(client, game):
    (puzzle,) = client.post("/coach/puzzle", json={"game": game, "seed": 1}).json()["puzzles"]
    assert client.post("/coach/board", json={"puzzle": puzzle}).json()["board"]
    answer = {"puzzle": puzzle, "move": puzzle["best"]}
    assert client.post("/coach/judge", json=answer).json()["good"]
    assert client.post("/coach/judge", json=answer | {"move": "nonsense"}).status_code == 400
    for spoilt in {"position": {}}, {"why": "x" * 20_000}:
        failed = {"puzzle": puzzle | spoilt, "outcome": "failed"}
        assert client.post("/coach/outcome", json=failed).status_code == 400


def test_mistakes_join_the_queue_of_their_own_visitor_alone(club):
    ada, bo = club.host(), club.host()
    match = blunder(ada)
    assert [p.client.get("/coach/progress").json()["waiting"] for p in (ada, bo)] == [1, 0]
    assert ada.client.post("/coach/review").json() == {"waiting": 0}
    assert [p.client.get("/coach/progress").json()["due"]["shed"] for p in (ada, bo)] == [1, 0]
    assert bo.client.post("/coach/mistakes", json={"match": match["id"]}).status_code == 404
    assert not bo.client.get("/coach/export").json()["cards"]
    bo.client.delete("/coach/progress")

    (puzzle,) = ada.client.post("/coach/mistakes", json={"match": match["id"]}).json()["puzzles"]
    assert ada.client.get("/coach/queue").json()["puzzles"] == [puzzle]
    noted = ada.client.post("/coach/outcome", json={"puzzle": puzzle, "outcome": "solved"})
    assert noted.json()["back_in"] > 86_000
    assert ada.client.get("/coach/queue?game=shed").json()["puzzles"] == []

    ada.client.delete("/coach/progress")
    progress = ada.client.get("/coach/progress").json()
    assert (progress["games"], progress["waiting"]) == (0, 0)


def test_a_game_that_hides_tiles_has_no_mistakes_until_it_is_over(club):
    match = (ada := club.host()).start("rummikub", ["you", "casual"])
    assert ada.client.post("/coach/mistakes", json={"match": match["id"]}).status_code == 400


def test_the_tutor_warns_without_playing_and_only_against_bots(club):
    ada = club.host()
    revision = ada.start(**SHED)["revision"]
    warnings = [ada.tries("tutor", revision=revision, move=move).json() for move in "24"]
    assert [bool(each["warning"]) for each in warnings] == [False, True]
    assert ada.look()["moves"] == []
    revision = ada.start(**SHED | {"players": ["you", "guest:Bo"]})["revision"]
    assert ada.tries("tutor", revision=revision, move="4").status_code == 400
