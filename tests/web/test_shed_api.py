import pytest


def test_a_solve_is_the_command_lines(client, kibitz):
    reply = client.post("/shed/solve", json={"deck": 6, "moves": "1-4, X", "line": True})
    told = kibitz("shed", "solve", 6, "--moves", "1-4, X", "--json").json
    assert reply.json()["moves"] == told["moves"]


def test_a_deck_past_the_apps_limit_is_refused_but_its_endgames_are_not(client):
    refused = client.post("/shed/solve", json={"deck": "20"})
    assert "the app solves what takes up to" in refused.json()["error"]
    endgame = {"deck": "20", "hand": list(range(1, 11)), "opponent": list(range(11, 21))}
    assert client.post("/shed/line", json=endgame).json()["solvable"]
    assert not client.post("/shed/line", json={"deck": "20"}).json()["solvable"]


def test_a_line_is_laid_out_by_seat_with_the_pile_in_order(client):
    question = {"deck": "2-2/relaxed", "hand": "a2", "pile": "b1", "moves": "a1 - X, a2"}
    layouts = [
        client.post("/shed/line", json={**question, "ply": ply}).json()["layout"] for ply in (1, 3)
    ]
    assert [(each["hands"], each["pile"], each["mover"]) for each in layouts] == [
        ([["a2"], []], ["b1", "a1"], 1),
        ([[], ["a1", "b1"]], ["a2"], 1),
    ]


def test_a_line_says_who_has_won_and_where_it_repeats(client):
    won = client.post("/shed/line", json={"deck": "2/normal", "moves": "1 2", "mover": 1}).json()
    assert (won["layout"]["mover"], won["layout"]["winner"], won["repeat"]) == (1, 0, None)
    drawn = {"deck": "10", "hand": "2 6 8", "opponent": "rest", "moves": "2-7, X-1, 7-X, 2"}
    assert client.post("/shed/line", json=drawn).json()["repeat"] == [0, 6]


def test_a_hint_is_about_the_position_that_was_seen(client):
    match = client.post("/matches", json={"game": "shed", "players": ["you", "you"]}).json()
    advice = f"/shed/matches/{match['id']}/advice?revision={match['revision']}"
    assert client.get(advice).json()["moves"][0]["move"] == "3"
    client.post(f"/matches/{match['id']}/moves", json={"revision": match["revision"], "move": "1"})
    assert client.get(advice).status_code == 409


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("7", ["7 cards"]),
        ("4-3+trump2/normal", ["Suits of 4, 3 + a trump suit of 2", "Normal play"]),
        ('{"cards": ["a", "b"], "rule": "relaxed"}', ["Your own deck of 2 cards", "Relaxed pile"]),
    ],
)
def test_the_rules_in_words(client, rules, words):
    new = {"game": "shed", "rules": rules, "players": ["you", "best"], "setup": "split"}
    assert client.post("/matches", json=new).json()["rules_in_words"] == words
