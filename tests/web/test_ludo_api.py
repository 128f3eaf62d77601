"""Ludo's routes, and what a match tells the page."""

import json

import pytest

from kibitz.core.match import Match
from kibitz.ludo import Ludo

CAPTURE = "5 20 -1 -1 / 3 -1 -1 -1"  # in madn, red's 20 takes yellow's 3 with a three
THREE = 0  # a seed whose first roll is a three


def start(client, rules="madn", players=("you", "you"), **more):
    new = {"game": "ludo", "rules": rules, "players": players, "seed": THREE, **more}
    return client.post("/matches", json=new).json()


def change(client, match, action, **body):
    body["revision"] = match["revision"]
    return client.post(f"/matches/{match['id']}/{action}", json=body).json()


def test_madn_is_offered_first_and_every_preset_has_its_board(client):
    presets = client.get("/ludo/presets").json()["presets"]
    boards = [(each["rules"], len(each["layout"]["ring"])) for each in presets]
    assert boards == [("madn", 40), ("english", 52), ("two-dice", 56)]
    assert ["three_tries" in each["options"] for each in presets] == [True, False, False]


def test_a_position_is_echoed_with_a_setup_that_starts_from_it(client):
    asked = {"rules": "madn", "figures": "20, 5, y, y | 3 y y y", "mover": 1}
    position = client.post("/ludo/position", json=asked).json()
    assert position["text"] == "-1 -1 5 20 / -1 -1 -1 3"
    match = start(client, position["rules"], setup=position["setup"])
    assert (match["board"]["figures"], match["mover"]) == (position["figures"], 1)


def test_a_move_in_a_position_tells_who_rolls_next(client):
    asked = {"rules": "english,three_sixes", "figures": CAPTURE, "streak": 1}
    again, over = (
        client.post("/ludo/position", json=asked | {"move": move}).json()
        for move in ("6: enter", "2: 5>7")
    )
    assert (again["figures"][0], again["mover"], again["streak"]) == ([-1, 0, 5, 20], 0, 2)
    assert (over["figures"][0], over["mover"], over["streak"]) == ([-1, -1, 7, 20], 1, 0)


def test_chances_favour_the_leader_and_are_certain_at_the_end(client):
    def chances(figures):
        asked = {"rules": "madn", "figures": figures}
        return client.post("/ludo/chances", json=asked).json()["chances"]

    assert chances("-1 -1 5 43 / 30 41 42 43")[1] > 0.75
    assert chances("-1 -1 5 43 / 40 41 42 43") == [0, 1]


@pytest.mark.parametrize(("route", "more"), [("advise", {"roll": "3"}), ("risk", {})])
def test_answers_are_the_command_lines(client, kibitz, route, more):
    asked = {"rules": "madn", "figures": CAPTURE, **more}
    flags = [f"--{key}={value}" for key, value in asked.items()]
    printed = kibitz("ludo", route, *flags, "--json").json
    assert client.post(f"/ludo/{route}", json=asked).json() == printed


@pytest.mark.parametrize(
    ("route", "asked", "words"),
    [
        ("position", {"figures": "5 5 y y / y y y y"}, "two figures on one square"),
        ("position", {"rules": "mdan"}, "madn"),
        ("position", {"move": "3: 5>9"}, "does not match the roll"),
        ("chances", {"mover": 2}, "mover"),
        ("chances", {"streak": 3}, "streak"),
        ("risk", {"depth": 6}, "depth in the app"),
        ("advise", {"roll": "3", "bot": "best:effort=11"}, "effort in the app"),
        ("advise", {"roll": "3", "bot": "best:rollouts=2001"}, "rollouts in the app"),
    ],
)
def test_refusals_name_their_cause(client, route, asked, words):
    reply = client.post(f"/ludo/{route}", json={"rules": "madn", "figures": CAPTURE, **asked})
    assert reply.status_code == 400
    assert words in reply.json()["error"]


def test_too_costly_a_bot_neither_starts_a_match_nor_moves_in_a_loaded_one(client):
    players = "best:effort=1000", "you"
    assert "effort in the app" in start(client, players=players)["error"]
    record = Match(Ludo("madn", 2), players=players).record().to_json()
    loaded = client.post("/matches/load", content=json.dumps(record)).json()
    assert "effort in the app" in change(client, loaded, "advance")["error"]


def test_a_capture_is_listed_played_and_told(client):
    match = start(client, setup=f"figures={CAPTURE}")
    assert {move["move"] for move in match["board"]["moves"]} == {"5>8", "20>23"}
    match = change(client, match, "moves", move="20>23")
    assert match["moves"] == [{"seat": 0, "text": "3 · 20→23, captures yellow"}]
    assert match["board"]["last"] == {
        "why_no_move": None,
        "player": 0,
        "move": "20>23",
        "roll": [3],
        "steps": [[20, 23]],
    }


def test_skipping_stops_at_a_persons_first_real_choice(client):
    match = change(client, start(client, players=("you", "simple")), "advance", skip=True)
    assert (match["mover"], match["forced"]) == (0, False)
    assert len(match["board"]["moves"]) > 1
    passed = [client.get(f"/matches/{match['id']}?ply={ply}").json() for ply in range(match["ply"])]
    assert {len(then["board"]["moves"]) for then in passed if then["mover"] == 0} == {1}


def test_dice_to_come_stay_on_the_server(client):
    """Games that differ only in their later dice look the same."""
    seeds = [seed for seed in range(60) if Ludo("madn").start(seed).roll == (3,)]
    matches = [start(client, seed=seed) for seed in seeds]
    assert len({json.dumps(match | {"id": ""}) for match in matches}) == 1
    assert len({change(client, match, "advance")["board"]["roll"][0] for match in matches}) > 1


def test_real_dice_offer_every_roll_and_are_never_thrown_for_the_player(client):
    match = change(client, start(client, setup="real_dice"), "advance", skip=True)
    assert (match["ply"], match["board"]["roll"]) == (0, None)
    assert [move["move"] for move in match["board"]["moves"]] == [f"0>{n}" for n in range(1, 7)]


def test_only_a_typed_roll_can_be_taken_back(client):
    thrown = change(client, start(client, setup=f"figures={CAPTURE}"), "moves", move="5>8")
    assert "cannot be taken back" in change(client, thrown, "undo")["error"]
    typed = change(client, start(client, setup="real_dice"), "moves", move="3: 0>3")
    assert change(client, typed, "undo")["moves"] == []


def test_the_order_of_finishing_is_kept(client):
    asked = {"rules": "madn,figures_each=1,scoring=places", "figures": "40 / 40 / 5"}
    found = client.post("/ludo/chances", json=asked | {"finished": [1, 0]}).json()
    assert (found["scores"], found["chances"]) == ([0.5, 1, 0], [0, 1, 0])
