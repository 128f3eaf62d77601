"""A server for anybody: each browser has its own games, within limits."""

import threading
import time

import pytest

from kibitz.core.runtime import machine
from kibitz.shed.questions import AdviseQuestion
from kibitz.web import limits, visitors
from kibitz.web.admission import SPENDING
from kibitz.web.shed import ShedPresenter
from tests.web.seating import Club

SHED = {"game": "shed", "rules": "3", "players": ["you", "you"]}
HURRY = {"Prefer": "respond-async"}


@pytest.fixture
def club(monkeypatch):
    monkeypatch.setattr(machine, "ration", limits.LARGEST_SOLVE)
    return Club(monkeypatch, public=True)


def test_each_browser_has_only_its_own_games(club, monkeypatch):
    owners = Club(monkeypatch).host().start(**SHED)
    ada, bo = club.host(), club.host()
    for match in owners, ada.start(**SHED):
        path = f"/matches/{match['id']}"
        asked = [bo.client.get(path), bo.client.post(f"{path}/end"), bo.client.delete(path)]
        assert [reply.status_code for reply in asked] == [404] * 3
    assert [each.client.get("/matches").json()["total"] for each in (ada, bo)] == [1, 0]
    assert bo.client.get("/me").json()["limits"]["idle_days"] == limits.IDLE_DAYS


def test_a_damaged_game_tells_no_path_and_only_its_owner_deletes_it(club, home):
    ada, bo = club.host(), club.host()
    path = f"/matches/{ada.start(**SHED)['id']}"
    next(home.glob("games/app/*.json")).write_text("{")
    told = [ada.client.get(path), ada.client.get("/matches"), bo.client.delete(path)]
    assert [reply.status_code for reply in told] == [507, 200, 404]
    assert not any(home.name in reply.text for reply in told)
    assert ada.client.delete(path).is_success


def test_games_are_limited_for_a_browser_and_for_an_address(club, monkeypatch):
    monkeypatch.setattr(visitors, "MOST_GAMES", 2)
    monkeypatch.setitem(SPENDING, "matches", limits.NEW_GAMES._replace(address=4))
    ada = club.host()
    assert "keeps 2 games" in [ada.client.post("/matches", json=SHED) for _ in "123"][-1].text
    addresses = "127.0.0.1", "127.0.0.1", *(f"2001:db8::{n}" for n in range(5))
    tries = [club.browser(address=each).client.post("/matches", json=SHED) for each in addresses]
    assert [reply.status_code for reply in tries] == [200, 429, 200, 200, 200, 200, 429]


def test_nobody_can_start_a_large_solve_or_fill_the_disk(club, home):
    client = club.host().client
    for route in "solve", "puzzle":
        assert client.post(f"/shed/{route}", json={"deck": "17"}).status_code == 400
    eager = client.post("/matches", json=SHED | {"players": ["you", "best:effort=100"]})
    assert "more effort than usual" in eager.json()["error"]
    line = client.post("/shed/line", json={"deck": "17"}).json()
    assert (line["solvable"], line["quick"]) == (False, False)
    assert client.post("/shed/solve", json={"deck": "10"}).is_success
    assert not list(home.glob("tables/*/*/"))


def test_waiting_advice_holds_up_no_move_and_is_the_askers_alone(club, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr("kibitz.web.jobs.POLL_INTERVAL", 0.001)
    monkeypatch.setattr(AdviseQuestion, "answer", lambda question: release.wait(60))
    ada, bo = club.host(), club.host()
    with ada.client:
        asked = [
            ada.client.post("/shed/advise", json={"deck": "5"}, headers=HURRY) for _ in "12345"
        ]
        assert [reply.status_code for reply in asked] == [202] * 4 + [429]
        assert bo.client.get(f"/jobs/{asked[0].json()['job']}").status_code == 404
        ada.start(**SHED)
        assert len(ada.does("moves", move="1")["moves"]) == 1
        release.set()


def test_a_review_is_worked_out_once(club, monkeypatch):
    reviewed, review = [], ShedPresenter.review
    monkeypatch.setattr(ShedPresenter, "review", lambda *it: reviewed.append(1) or review(*it))
    ada = club.host()
    path = f"/matches/{ada.start(**SHED)['id']}/review"
    assert ada.client.get(path).json() == ada.client.get(path).json()
    ada.does("moves", move="1")
    assert (len(ada.client.get(path).json()["moves"]), len(reviewed)) == (1, 2)


def test_idle_games_expire_but_never_the_owners(club, home, monkeypatch):
    owners, ada = Club(monkeypatch).host().start(**SHED), club.host()
    ada.start(**SHED)
    (followed := visitors.Visitor("visitor", "a").folder("followed")).mkdir(parents=True)
    (followed / "game.json").touch()
    later = time.time() + limits.IDLE_DAYS * 86_400 + 60
    monkeypatch.setattr(time, "time", lambda: later)
    kept = {owners["id"], ada.start(**SHED)["id"]}
    club.app.state.store.expire()
    assert {path.stem for path in home.rglob("*.json")} == kept
