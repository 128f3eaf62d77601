"""A match of rounds in the app: one id, one file, and the files of the first release."""

import shutil
from pathlib import Path

import pytest

from kibitz import StorageError
from kibitz.core.files.formats import WatchedFile
from tests.web.seating import Club

SAMPLES = Path(__file__).parents[1] / "promises" / "samples"
SECOND, THIRD, SCORES = "d03b9b5246cc", "4afd484a6b4d", [[32, -32], [-30, 30]]
KEY = "BJy3z_T5iq1SEzNrgOmlxw"


@pytest.fixture
def club(monkeypatch):
    return Club(monkeypatch)


def test_a_guest_follows_to_the_next_round_and_its_new_seat(club):
    host = club.host()
    guest = club.browser().join(host.start(rounds=2, winner="rounds")["invitations"][0])
    assert "not over" in guest.tries("next", round=1).json()["error"]
    host.does("proposal", what="end")
    assert sum(guest.does("consent", agree=True)["rounds"]["pad"]["won"]) >= 1
    dealt = guest.does("next", round=1)
    assert (host.does("next", round=1)["updated"], host.match["mine"]) == (dealt["updated"], [1])
    assert (dealt["names"], dealt["mine"], dealt["rounds"]["aim"]) == (["Bo", "Host"], [0], "win")
    assert guest.client.get(f"/matches/{dealt['id']}-1/record").json()["ended"]
    assert guest.client.get(f"/matches/{dealt['id']}/record").status_code == 403
    (listed,) = guest.client.get("/matches").json()["matches"]
    assert (listed["rounds"]["round"], listed["mine"]) == (2, [0])


def test_a_program_gets_an_id_for_each_round(club):
    host = club.host()
    new = {"players": ["you", "club", "club"], "setup": "r10-12 / j k2 / k1", "rounds": 2}
    first = host.client.post("/rummikub/rounds", json=new).json()
    host.look(first)
    assert host.does("moves", move="r10-12")["rounds"]["aim"] == "score"
    path = f"/rummikub/rounds/{first['id']}/next"
    second = host.client.post(path).json()
    assert host.client.post(path).json() == second != first
    assert (host.look(first)["ended"], host.look(second)["ended"]) == (True, False)
    assert host.match["players"] == ["club:aim=score", "club:aim=score", "you"]
    assert host.match["names"] == ["club 2", "club 3", "you"]
    shown = host.client.get(f"/rummikub/rounds/{second['id']}").json()
    assert (shown["round"], shown["pad"]["totals"]) == (2, [33, -32, -1])
    host.does("end")
    assert "last round" in host.client.post(f"/rummikub/rounds/{second['id']}/next").text


def test_a_full_disk_deals_nothing_and_a_terminal_resumes_the_match(
    club, home, monkeypatch, kibitz
):
    def full(*arguments):
        raise StorageError("no space left")

    host = club.host()
    host.start(players=["you", "you"], rounds=3)
    host.does("end")
    with monkeypatch.context() as patch:
        patch.setattr(WatchedFile, "save", full)
        assert host.tries("next", round=1).status_code == 507
    (file,) = home.glob("games/app/*.json")
    assert host.look()["rounds"]["round"] == 1
    kibitz("play", "rummikub", "--resume", file, stdin="\ndraw\nquit")
    assert (host.does("next", round=1)["rounds"]["round"], len(host.match["moves"])) == (2, 1)
    assert host.match["names"] == ["Player 2", "Player 1"]


def test_the_first_releases_rounds_become_one_match_and_keep_their_ids(club, home):
    """The first of its three rounds was deleted, and the second was ended."""
    shutil.copytree(SAMPLES / "app-v1", home / "games" / "app")
    host = club.host()
    (listed,) = host.client.get("/matches").json()["matches"]
    assert (listed["id"], listed["rounds"]["pad"]["scores"]) == (THIRD, SCORES)
    second = host.look({"id": SECOND})
    assert (second["ended"], second["rounds"]["round"], len(second["moves"])) == (True, 2, 2)
    assert len(host.look(listed)["moves"]) == 1
    assert [path.name for path in home.glob("games/app/[!.]*")] == [f"{THIRD}.json"]


def test_the_first_index_still_seats_its_guests(club, home):
    shutil.copytree(SAMPLES / "app-v2", home / "games")
    (file,) = home.glob("games/app/*.json")
    seen = club.browser(KEY).look({"id": file.stem})
    assert (seen["mine"], seen["clock"]["seconds"], seen["hints"]) == ([0], 60, False)
    assert (seen["rounds"]["winner"], seen["moves"][0]["text"]) == ("rounds", "drew 3 as a penalty")
