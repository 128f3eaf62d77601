import json
import re

import pytest

from kibitz.core.match import Match
from kibitz.rummikub import Rummikub, write_tiles
from kibitz.rummikub.questions import AdviseQuestion, HintQuestion, SolveQuestion, WantedQuestion


def ask(client, path, **fields):
    response = client.post(f"/rummikub/{path}", json=fields)
    assert response.status_code == 200, response.text
    return response.json()


def start(client, setup="", players=("you", "greedy")):
    new = {"game": "rummikub", "players": players, "seed": 1, "setup": setup}
    return client.post("/matches", json=new).json()


def act(client, match, action, **fields):
    path = f"/matches/{match['id']}/{action}"
    return client.post(path, json={"revision": match["revision"], **fields}).json()


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("advise", AdviseQuestion),
        ("solve", SolveQuestion),
        ("hint", HintQuestion),
        ("wanted", WantedQuestion),
    ],
)
def test_answers_are_the_librarys(client, path, kind):
    fields = {"rack": "k4 b4 r9", "table": "r1-4"}
    assert ask(client, path, **fields) == kind(**fields).answer().to_json()


def test_check_names_the_broken_meld(client):
    assert [p["meld"] for p in ask(client, "check", table="r1-3, k1 k2 k4")["problems"]] == [1]


def test_presets_hold_every_house_rule(client):
    presets = client.get("/rummikub/presets").json()
    assert list(presets) == list(Rummikub.facts.presets)
    for name, preset in presets.items():
        spec = ",".join(f"{key}={value}" for key, value in preset["options"].items())
        assert Rummikub(f"{name},{spec}").spec == name


def test_a_draft_is_read_as_far_as_it_goes(client):
    reading = ask(client, "read", rack="Q♥ red 1 j", table="r3 r1 r2, k4-6 b9, j o5, r1 r1")
    assert (reading["rack"], reading["points"]) == (["r12", "r1", "j"], 43)
    assert [(row["tiles"], bool(row["problem"]), row["head"]) for row in reading["rows"]] == [
        (["r1", "r2", "r3"], False, 0),
        (["k4", "k5", "k6", "b9"], True, 3),
        (["j", "o5"], True, 0),
        (["r1", "r1"], True, 0),
    ]
    assert reading["problems"] == ["too many copies of 'r1': 4, but the set has 2"]


@pytest.mark.parametrize(
    ("tapped", "rows", "doubts"),
    [
        ("k5 b5 o5 r5", "k5 b5 o5 r5", []),
        ("k5 b5 o5 r5 r6 r7", "k5 b5 o5, r5 r6 r7", []),
        ("k5 b5 o5 r5 r6 r7 r8", "k5 b5 o5, r5 r6 r7 r8", [0]),
        ("r1 r2 r3 r4 k4 b4 o9 o10 o11", "r1 r2 r3, k4 b4 r4, o9 o10 o11", []),
        ("r1 r2 r3 r4 r5 r6 k9", "r1 r2 r3 r4 r5 r6, k9", [0]),
        ("r1 r2 r3 j k5 k6", "r1 r2 r3, j=k4 k5 k6", []),
        ("r1 r2 k9 b9 o9", "r1 r2, k9 b9 o9", []),
        ("r1 r2 r4", "r1 r2 r4", []),
    ],
)
def test_tapped_tiles_are_split_into_rows(client, tapped, rows, doubts):
    reading = ask(client, "read", tapped=tapped)
    assert ", ".join(" ".join(row["tiles"]) for row in reading["rows"]) == rows
    assert reading["doubts"] == doubts


def test_a_typed_heap_and_loose_tiles_are_arranged(client):
    reading = ask(client, "read", table="k9 r1 o9 r2 r3 b9")
    assert [row["problem"] for row in reading["rows"]] == [None, None]
    assert reading["note"]
    table = ask(client, "arrange", table="r1-4, k4, b4, o7-9", rules="one_new_meld=true")["table"]
    assert sorted(map(" ".join, table)) == ["k4 b4 r4", "o7 o8 o9", "r1 r2 r3"]


def logged(kind, rack, table="", opened=True, **details):
    melds = [meld.split() for meld in table.split(",") if meld]
    return {"kind": kind, "rack": rack.split(), "table": melds, "opened": opened, **details}


@pytest.mark.parametrize(
    ("rack", "table", "sizes", "guess"),
    [
        ("r4 k9 k1", "r1 r2 r3, b5 b6 b7", [11, 15], "Assumed: You drew k1. Bo laid b5 b6 b7."),
        ("k9", "r1 r2 r3 r4", [15, 15], "Assumed: You laid r4. Bo drew. Cy drew."),
        ("k9", "r1 r2 r3 r4 r5", [13, 15], "Assumed: You laid r4. Bo laid r5. Cy drew."),
        ("r4 b9", "r1 r2 r3", [14, 14], "k9 is now b9"),
    ],
)
def test_the_turns_between_two_positions_are_inferred(client, rack, table, sizes, guess):
    log = [logged("advice", "r4 k9", "r1 r2 r3"), logged("advice", rack, table)]
    state = ask(client, "follow", players=["Me", "Bo", "Cy"], log=log)
    assert (state["mover"], [other["tiles"] for other in state["others"]]) == (0, sizes)
    assert guess in state["guess"]


def test_a_turn_that_cannot_be_is_refused_only_while_it_is_new(client):
    log = [logged("advice", "r1 r2 r3 k9", opened=False), logged("turn", "k9", "r1 r2 r3")]
    game = {"players": ["Me", "Bo"], "log": log}
    assert "30" in client.post("/rummikub/follow", json=game | {"strict": True}).json()["error"]
    assert ask(client, "follow", **game)["others"][0]["tiles"] == 14


def test_counts_that_have_drifted_still_allow_advice(client):
    others = [{"tiles": 90, "opened": True}] * 2 + [{"tiles": 0, "opened": True}]
    log = [logged("seats", "r4 k9", others=others), logged("advice", "r4 k9")]
    state = ask(client, "follow", players=list("ABCD"), log=log)
    sizes = [other["tiles"] for other in state["others"]]
    assert (sum(sizes), min(sizes), state["pool"]) == (104, 1, 0)


def test_a_joker_is_renamed_when_tiles_move_but_never_when_typed(client):
    assert ask(client, "read", table="r5 r6 j=r9")["rows"][0]["problem"]
    [row] = ask(client, "read", table=[["r5", "r6", "j=r7", "r7"]])["rows"]
    assert row["tiles"] == ["r5", "r6", "r7", "j=r8"]


@pytest.mark.parametrize(
    ("rows", "opened", "fault"),
    [
        ("r1-3, k4 b4", True, "not every row"),
        ("r1-3", True, "r4 must go back"),
        ("r1-4", True, "has not changed"),
        ("r1-4, k1-3", True, "one more k1"),
        ("r1-3, k4 b4 r4", False, "until you have opened"),
        ("r1-4, o1-3", False, "worth 30, not 6"),
    ],
)
def test_a_turn_may_not_end_until_it_is_legal(client, rows, opened, fault):
    verdict = ask(client, "turn", rack="k4 b4 o1-3", table="r1-4", opened=opened, rows=rows)
    assert fault in verdict["fault"]
    assert verdict["move"] is None


def test_a_legal_turn_comes_with_a_move_that_the_game_takes(client):
    match = start(client, "r11 r12 j k2 / k1")
    verdict = ask(client, "turn", **match["board"]["position"], rows=[["j", "r11", "r12"]])
    assert (verdict["opening_worth"], verdict["fault"]) == (33, None)
    match = act(client, match, "moves", move=verdict["move"])
    assert match["board"]["position"]["table"] == [["j=r10", "r11", "r12"]]
    assert match["moves"] == [{"seat": 0, "text": "played 3 to open"}]


@pytest.mark.parametrize(
    ("path", "fields", "cause"),
    [
        ("solve", {"rack": "r1", "time_limit": 11}, "time_limit"),
        ("solve", {"rack": "r14"}, "'r14'"),
        ("read", {"rules": "jokers=7"}, "jokers"),
        ("read", {"table": [["r1"] * 100] * 6}, "over 500 tiles"),
        ("turn", {"rack": "r1", "rows": [["j=r1"] * 40]}, "too many jokers"),
    ],
)
def test_refusals_name_their_cause(client, path, fields, cause):
    response = client.post(f"/rummikub/{path}", json=fields)
    assert response.status_code == 400
    assert cause in response.json()["error"]


def test_no_hidden_tile_reaches_the_browser(client):
    players = ["you", "greedy", "heuristic"]
    shown, game = start(client, players=players), Rummikub(players=3)
    match = Match(game, 1, players)
    for _ in range(15):
        if match.mover:
            shown = act(client, shown, "advance")
            match.play(match.ask(game.bot(players[match.mover])))
        else:
            shown = act(client, shown, "moves", move="draw")
            match.play(game.read_move(match.state, "draw"))
        position = game.view(match.state, 0).position
        assert shown["board"].pop("position") == position.to_json()
        assert set(shown["board"].pop("drawn")) <= set(write_tiles(position.rack).split())
        assert not re.search(r"\b([kbor]\d\d?|j)\b|seed", json.dumps(shown))
    assert match.state.table


def test_the_board_tells_what_is_new_and_at_the_end_what_is_left(client):
    match = start(client, "k1 k5 / r10-12 o1")
    match = act(client, act(client, match, "moves", move="draw"), "advance")
    board = match["board"]
    assert (len(board["drawn"]), board["laid"]) == (1, [[0, 0], [0, 1], [0, 2]])
    assert board["left"] is None

    match = act(client, start(client, "r10-12 / j k2"), "moves", move="r10-12")
    assert match["moves"][0]["text"] == "played 3 to open and went out"
    assert match["board"]["left"][1] == {"rack": ["k2", "j"], "points": 32}
