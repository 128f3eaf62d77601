import pytest

from kibitz.core.files.formats import save_json
from kibitz.rummikub.following import turns
from kibitz.rummikub.following.game import FollowedGame

ROOT = "/rummikub/followed"
REST = "k1 k3 k5 k7 b2 b4 b6 b8 o1 o3 o5"


def send(client, game, do, **fields):
    asked = {"revision": game["revision"], "change": {"do": do, **fields}}
    return client.post(f"{ROOT}/{game['id']}/changes", json=asked)


def change(client, game, do, **fields):
    response = send(client, game, do, **fields)
    assert response.status_code == 200, response.text
    return response.json()


@pytest.fixture
def game(client):
    new = client.post(ROOT, json={"players": ["Me", "Bo"]}).json()
    return change(client, new, "enter", rack=f"r10-12 {REST}")


def test_a_round_from_the_deal_to_the_score(client, game):
    game = change(client, game, "enter", rack=REST, tapped="r10-12")
    assert (game["turn"], game["changed"]) == ({"seat": 0, "did": "played"}, True)
    game = change(client, game, "turn")
    game = change(client, game, "enter", rack=REST, table="r10-12, kbr12")
    assert game["fresh"] == [[False] * 3, [True] * 3]
    game = change(client, game, "catch_up")
    assert (game["news"], game["mover"]) == (["Assumed: Bo laid k12 b12 r12."], 0)
    assert change(client, game, "catch_up") == game
    advice = client.post(f"{ROOT}/{game['id']}/advise", json={"effort": 1}).json()
    assert game["others"] == [{"tiles": 11, "opened": True}]
    assert advice["others"] == [{"tiles": 11, "opened": True, "history": [[3, 0, 0]]}]
    game = change(client, change(client, game, "draw", tiles=["j"]), "score", points=[9, 0])
    assert (game["pad"]["totals"], game["round"], game["reviewable"]) == ([-9, 9], 2, [1])
    assert len(client.post(f"{ROOT}/{game['id']}/review", json={}).json()["turns"]) == 2
    assert change(client, game, "undo")["news"] == ["Took back: Round 1 was scored."]


def test_whose_turn_it_is_is_said_once(client, game):
    game = change(client, game, "catch_up")
    assert (game["news"], game["prompt"]) == (["It is your turn."], "")


def test_a_doubt_is_asked_about_until_it_is_answered(client, game):
    game = change(client, game, "enter", tapped="k5 b5 o5 r5 r6 r7 r8")
    (question,) = game["entry"]["questions"]
    text, *places = question["answers"][1].items()
    game = change(client, game, "enter", tapped=game["entry"]["tapped"], **dict(places))
    assert " ".join(game["entry"]["rows"][0]["tiles"]) == text[1] == "k5 b5 o5 r5"
    assert game["entry"]["questions"] == []


def test_a_second_tab_cannot_erase_the_game_but_a_retry_is_answered(client, game):
    moved = change(client, game, "draw", tiles=["j"])
    assert change(client, game, "draw", tiles=["j"]) == moved
    assert send(client, game, "clear").status_code == 409
    assert client.get(f"{ROOT}/{game['id']}").json() == moved


def test_the_terminal_and_the_solver_keep_one_file(client, game, home, kibitz):
    path = home / "games/followed" / f"{game['id']}.json"
    assert client.get(f"{ROOT}/{game['id']}/file").json()["format"] == "kibitz-rummikub-assist"
    kibitz("rummikub", "assist", "--resume", path, stdin="draw j")
    assert send(client, game, "clear").status_code == 409
    assert client.get(f"{ROOT}/{game['id']}").json()["undo"] == "You drew j."


def test_games_are_listed_uploaded_and_deleted(client, game, home):
    file = FollowedGame.new(["I", "A", "B"]).after(turns.opponent_drew).to_json()
    other = client.post(ROOT, json={"file": file}).json()
    save_json(home / "games/followed" / f"{'0' * 12}.json", {"format": "damaged"})
    listed = {each["id"]: each["status"] for each in client.get(ROOT).json()["games"]}
    assert listed == {game["id"]: "Not begun", other["id"]: "B to play"}
    client.delete(f"{ROOT}/{game['id']}")
    assert send(client, game, "clear").status_code == 404


@pytest.mark.parametrize(
    ("do", "fields", "cause"),
    [
        ("play", {"table": "k1 b2 o3"}, "not a meld"),
        ("seats", {"players": ["Me", "me"]}, "the same name"),
        ("seats", {"players": ["Me"]}, "from 2 to 6"),
        ("rules", {"rules": "jokers=9"}, "from 0 to 6"),
        ("score", {"points": [1]}, "2 play"),
        ("turn", {"seat": 5}, "seat"),
        ("sing", {}, "sing"),
    ],
)
def test_a_refused_change_changes_nothing(client, game, do, fields, cause):
    assert cause in send(client, game, do, **fields).json()["error"]
    assert client.get(f"{ROOT}/{game['id']}").json() == game


def test_what_a_browser_kept_is_taken_over_once_even_with_rules_half_typed(client):
    kept = {"rack": [["r12", "r13"], ["r1"]], "table": [["k1", "k2", "k3"]], "opened": True}
    asked = {"browser": kept, "rules": "standard,jokers="}
    taken = client.post(ROOT, json=asked).json()
    assert (taken["entry"]["table"], taken["position"]["opened"]) == (kept["table"], True)
    assert "rules could not be taken over" in taken["remarks"][0]
    corrected = change(client, taken, "correct")
    assert client.post(ROOT, json=asked).json() == corrected
