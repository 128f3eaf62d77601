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
