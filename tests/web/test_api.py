"""What holds for every route: refusals, jobs, and the life of a match."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from kibitz import Match, Record, catalog, replay
from kibitz.core.runtime import progress
from kibitz.shed.questions import AdviseQuestion
from kibitz.web.app import create_app
from kibitz.web.matches.dealer import Dealer

HURRY = {"Prefer": "respond-async"}


@pytest.fixture(autouse=True)
def bots_wait_to_be_asked(monkeypatch):
    monkeypatch.setattr(Dealer, "_start", lambda *arguments: None)


def position(match):
    """A match without what tells one way of reaching it from another."""
    return {key: match[key] for key in match.keys() - {"id", "updated", "news"}}


def start(client, game="shed", rules="5", players=("you", "random"), **more):
    new = {"game": game, "rules": rules, "players": players, **more}
    reply = client.post("/matches", json=new)
    assert reply.status_code == 200, reply.text
    return reply.json()


def change(client, match, action, **body):
    path = f"/matches/{match['id']}/{action}"
    return client.post(path, json={"revision": match["revision"], **body})


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (b"{", "not valid JSON"),
        (b"[" * 100_000, ""),
        (b'{"game": "shed"}', "players is missing"),
        (b'{"game": "shed", "players": ["you", "os:system"]}', "unknown Shed bot 'os'"),
        (b'{"game": "shed", "players": ["you", "you"], "seed": -1}', "the seed must be"),
        (b'{"game": "shed", "players": ["you", "you"], "rules": "\\ud800"}', "unknown deck"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_gets_a_plain_message(client, body, message):
    reply = client.post("/matches", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == 400
    assert message in reply.json()["error"]


def test_no_request_can_name_a_file(client, tmp_path):
    (deck := tmp_path / "deck.json").write_text('{"cards": ["ant"]}')
    new = {"game": "shed", "rules": str(deck), "players": ["you", "you"]}
    assert "unknown deck" in client.post("/matches", json=new).json()["error"]
    assert "unknown deck" in client.post("/shed/solve", json={"deck": str(deck)}).json()["error"]
    assert client.get("/matches/..%2Fdeck").status_code == 404


def test_a_long_job_shows_progress_blocks_nothing_and_can_be_cancelled(client, monkeypatch):
    stopped = threading.Event()

    def endless(question):
        try:
            with progress.task("Solving", 4) as advance:
                advance(1)
                while not stopped.wait(0.01):
                    advance(0)
        finally:
            stopped.set()

    monkeypatch.setattr(AdviseQuestion, "answer", endless)
    reply = client.post("/shed/advise", json={"deck": "5"}, headers=HURRY)
    job = f"/jobs/{reply.json()['job']}"
    assert (reply.status_code, client.get(job).json()["done"]) == (202, 0.25)
    assert start(client)["mover"] == 0
    client.delete(job)
    assert stopped.wait(30)
    assert client.get(job).status_code == 404


def test_a_move_sent_many_times_at_once_is_played_once(client):
    match = start(client, players=["you", "you"])
    with ThreadPoolExecutor(5) as pool:
        replies = pool.map(lambda card: change(client, match, "moves", move=card), "12345")
    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409, 409]
    assert len(client.get(f"/matches/{match['id']}").json()["moves"]) == 1


def test_a_person_cannot_move_for_a_bot_and_undo_goes_back_to_the_person(client):
    first = start(client)
    match = change(client, first, "moves", move="1").json()
    assert change(client, match, "moves", move="X").json() == {"error": "it is a bot's turn"}
    match = change(client, match, "advance").json()
    assert position(change(client, match, "undo").json()) == position(first)


def test_a_match_survives_a_restart_and_loads_from_its_download(client, kibitz, tmp_path):
    match = change(client, start(client), "moves", move="2").json()
    restarted = TestClient(create_app(), base_url=client.base_url)
    assert restarted.get(f"/matches/{match['id']}").json() == match

    (file := tmp_path / "game.json").write_bytes(
        client.get(f"/matches/{match['id']}/record").content
    )
    assert kibitz("review", file, "--json").json["moves"][0]["move"] == "2"
    loaded = client.post("/matches/load", content=file.read_text().encode("utf-16")).json()
    assert position(loaded) == position(match)
    client.delete(f"/matches/{match['id']}")
    assert [each["id"] for each in client.get("/matches").json()["matches"]] == [loaded["id"]]


@pytest.mark.parametrize("game", ["rummikub", "ludo"])
def test_the_seed_stays_on_the_server_until_the_game_has_ended(client, game):
    seed = 123456789012
    match = change(
        client, start(client, game, None, ["random", "you"], seed=seed), "advance"
    ).json()
    path = f"/matches/{match['id']}"
    assert str(seed) not in json.dumps(match) + client.get("/matches").text
    for refused in (
        client.get(f"{path}/record"),
        client.get(f"{path}/review"),
        change(client, match, "undo"),
    ):
        assert refused.status_code == 400
    change(client, match, "end")
    assert replay(Record.from_json(client.get(f"{path}/record").json())).seed == seed
    assert change(client, match, "advance").json() == {"error": "this game was ended"}


def test_two_servers_on_one_home_do_not_overwrite_each_other(client):
    other, match = TestClient(create_app(), base_url=client.base_url), start(client)
    other.get(f"/matches/{match['id']}")
    played = change(client, match, "moves", move="1").json()
    assert change(other, match, "moves", move="2").status_code == 409
    assert other.get(f"/matches/{match['id']}").json() == played


def test_any_name_and_any_seed_come_back_as_they_were_loaded(client):
    saved = Record(game="shed", rules="3", players=("you", "you"), seed=2**63 - 1).to_json()
    saved["players"][0] = "person:\ud83d"
    match = client.post("/matches/load", content=json.dumps(saved)).json()
    assert client.get("/matches").is_success
    assert client.get(f"/matches/{match['id']}/record").json() == saved | {"seed": str(2**63 - 1)}
    assert client.post("/matches/load", content="{}").status_code == 400


def test_a_damaged_saved_game_does_not_hide_the_others(client, home):
    good, bad = start(client), start(client)
    (home / "games" / "app" / f"{bad['id']}.json").write_text("{")
    (home / "games" / "app" / "my copy.json").write_text("{}")
    listed = TestClient(create_app(), base_url=client.base_url).get("/matches").json()["matches"]
    assert {each["id"]: "error" in each for each in listed} == {good["id"]: False, bad["id"]: True}


def test_the_list_says_how_many_games_there_are_and_can_hold_them_all(client):
    started = {start(client)["id"] for _ in range(32)}
    latest = client.get("/matches").json()
    assert (len(latest["matches"]), latest["total"]) == (30, 32)
    assert {each["id"] for each in client.get("/matches?limit=99").json()["matches"]} == started


def test_an_ended_game_stays_ended_when_it_is_downloaded_and_loaded(client):
    match = start(client, "ludo", "madn")
    change(client, match, "end")
    saved = client.get(f"/matches/{match['id']}/record").content
    loaded = client.post("/matches/load", content=saved).json()
    assert loaded["ended"]
    assert change(client, loaded, "advance").json() == {"error": "this game was ended"}


def test_a_game_that_the_first_release_ended_is_still_ended(home):
    client = TestClient(create_app(), base_url="http://127.0.0.1/api/v1")
    (folder := home / "games" / "app").mkdir(parents=True)
    Record(game="shed", rules="3", players=("you", "you"), seed=0).save(folder / f"{'a' * 12}.json")
    (folder / f"{'a' * 12}.ended").touch()
    assert client.get(f"/matches/{'a' * 12}/record").json()["ended"]
    client.delete(f"/matches/{'a' * 12}")
    assert not list(folder.glob("a*"))


def test_of_two_servers_that_move_at_the_same_moment_one_is_refused(client):
    other = TestClient(create_app(), base_url=client.base_url)
    with ThreadPoolExecutor(2) as pool:
        for _ in range(20):
            match = start(client, players=["you", "you"])
            other.get(f"/matches/{match['id']}")
            tries = (client, "1"), (other, "2")
            sent = [pool.submit(change, each, match, "moves", move=card) for each, card in tries]
            refused, played = sorted((s.result() for s in sent), key=lambda r: -r.status_code)
            assert (refused.status_code, played.status_code) == (409, 200)
            assert other.get(f"/matches/{match['id']}").json() == played.json()


def test_the_app_takes_up_a_move_made_in_the_terminal(client, kibitz, home):
    match = start(client, players=["you", "you"])
    file = home / "games" / "app" / f"{match['id']}.json"
    kibitz("play", "shed", "--resume", file, stdin="2\nquit\n")
    assert change(client, match, "moves", move="1").status_code == 409
    assert client.get(f"/matches/{match['id']}/revision").json()["plies"] == 1
    assert Record.load(file).moves == ("2",)


def test_a_bots_move_does_not_erase_one_saved_while_it_thought(client, home, monkeypatch):
    match = start(client, players=["random", "you"])
    file = home / "games" / "app" / f"{match['id']}.json"

    def slow_bot(self, bot):
        Record.load(file).model_copy(update={"moves": ("5",)}).save(file)
        return self.game.read_move(self.state, "1")

    monkeypatch.setattr(Match, "ask", slow_bot)
    assert change(client, match, "advance").status_code == 409
    assert client.get(f"/matches/{match['id']}").json()["moves"] == [{"seat": 0, "text": "plays 5"}]


def test_a_person_takes_the_seat_of_a_loaded_games_unknown_bot(client):
    saved = Record(game="shed", rules="3", players=("my_bot.py:Hunter", "exec:node x"), seed=0)
    match = client.post("/matches/load", json=saved.to_json()).json()
    assert (match["people"], match["names"]) == ([True, True], list(saved.players))


def test_a_game_that_is_only_in_the_catalog_is_refused_and_the_rest_works(monkeypatch):
    monkeypatch.setitem(catalog.GAMES, "nim", "Nim")
    client = TestClient(create_app(), base_url="http://127.0.0.1/api/v1")
    saved = Record(game="nim", rules="", players=("you", "you"), seed=0).to_json()
    for path, body in ("", {"game": "nim", "players": ["you", "you"]}), ("/load", saved):
        reply = client.post(f"/matches{path}", json=body)
        assert (reply.status_code, reply.json()["error"]) == (
            400,
            "Nim is not available in the app",
        )
    offered = client.get("/games?in_app=true").json()["games"]
    assert [each["game"] for each in offered] == ["shed", "rummikub", "ludo"]
    assert start(client)["mover"] == 0


def test_undo_does_not_wait_for_a_bot_that_is_thinking(client, monkeypatch):
    first = start(client)
    match = change(client, first, "moves", move="1").json()
    thinking, undone, ask = threading.Event(), threading.Event(), Match.ask

    def slow_bot(self, bot):
        thinking.set()
        assert undone.wait(30)
        return ask(self, bot)

    monkeypatch.setattr(Match, "ask", slow_bot)
    with ThreadPoolExecutor(1) as pool:
        late = pool.submit(change, client, match, "advance")
        assert thinking.wait(30)
        assert position(change(client, match, "undo").json()) == position(first)
        undone.set()
    assert late.result().status_code == 409
    assert position(client.get(f"/matches/{match['id']}").json()) == position(first)


def test_a_key_makes_a_request_safe_to_repeat_unless_it_failed(client):
    def start(key, rules="5"):
        client.cookies.clear()  # a program need keep none
        new = {"game": "shed", "rules": rules, "players": ["you", "you"]}
        return client.post("/matches", json=new, headers={"Idempotency-Key": key}).json()

    assert "error" in start("a", "no deck")
    assert start("a")["id"] == start("a")["id"] != start("b")["id"]
    assert client.get("/matches").json()["total"] == 2
