"""`ludo solve` and `ludo tables`."""

import json

import pytest

from kibitz.ludo.questions import solving

SMALL = "madn,figures_each=1"


def test_solve_answers_for_the_start_and_says_the_cost_first(kibitz):
    ran = kibitz("ludo", "solve", "--rules", SMALL)
    assert "the first player wins 55.166%" in ran.out
    assert "of memory" in ran.err
    again = kibitz("ludo", "solve", "--rules", SMALL, "--json")
    assert again.json["chance"] == again.json["first_player"]
    assert again.err == ""


def test_solve_probes_a_position_and_its_moves(kibitz):
    asked = "ludo", "solve", "--rules", SMALL, "--figures", "3 / 20", "--mover", 1, "--roll", 3
    (move,) = kibitz(*asked, "--json").json["moves"]
    assert (move["move"], move["figures"]) == ("20>23", [[-1], [23]])
    assert f"20>23  {move['chance']:.3%}" in kibitz(*asked).out


def test_a_batch_goes_on_past_a_bad_line(kibitz):
    lines = [{"figures": [[39], [39]]}, {"figures": [[0], [20]]}, {"figures": "40 / 3", "mover": 1}]
    batch = "\n".join(map(json.dumps, lines))
    ran = kibitz("ludo", "solve", "--rules", SMALL, "--batch", "-", stdin=batch)
    race, clash, over = ran.lines
    assert race["chance"] == pytest.approx(5 / 6, abs=1e-6)
    assert "one square" in clash["error"]
    assert (over["chance"], ran.status) == (0, 2)


def test_simulation_is_reported(kibitz):
    asked = "ludo", "solve", "--rules", SMALL, "--simulate", 500, "--against", "best, Random"
    found = kibitz(*asked, "--json").json["simulation"]
    assert [bot["loss"]["value"] for bot in found["bots"]] == [0, 0]  # one figure has no choices
    assert f"they won {found['first_player']['value']:.2%}" in kibitz(*asked).out


def test_the_cost_alone_solves_nothing(kibitz):
    assert "GB of memory" in kibitz("ludo", "solve", "--rules", "madn", "--cost").out
    assert kibitz("ludo", "tables", "--json").json["tables"] == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--figures", "3 4 / 5 6"], "give each player 1"),
        (["--figures", "3 / 4 / 5"], "for 2 players"),
        (["--mover", 2], "mover"),
        (["--roll", 7], "a die"),
        (["--streak", 3], "streak"),
        (["--simulate", 0], "games"),
        (["--simulate", 10, "--against", "bset"], "did you mean 'best'"),
        (["--against", "best"], "number of games"),
        (["--simulate", 10, "--figures", "3 / 4"], "leave out figures"),
    ],
)
def test_bad_input_is_refused_before_solving(kibitz, monkeypatch, options, message):
    monkeypatch.setattr(solving, "solve", None)
    ran = kibitz("ludo", "solve", "--rules", SMALL, *options)
    assert ran.status == 2
    assert message in ran.err


def test_tables_are_listed_verified_and_removed(kibitz):
    assert "no tables" in kibitz("ludo", "tables").out
    kibitz("ludo", "solve", "--rules", SMALL)
    assert "1,641 positions" in kibitz("ludo", "tables", "list").out
    assert "intact" in kibitz("ludo", "tables", "verify", SMALL, "--samples", 50).out
    assert kibitz("ludo", "tables", "verify", "english,figures_each=1").status == 2
    assert kibitz("ludo", "tables", "remove").status == 2
    assert kibitz("ludo", "tables", "remove", SMALL).status == 0
    assert "no table" in kibitz("ludo", "tables", "remove", SMALL).err


@pytest.mark.parametrize(
    ("name", "harm"),
    [
        ("0-0*", lambda content: content[:-1]),
        ("0-0*", lambda content: bytes([content[0] ^ 1]) + content[1:]),
        ("table.json", lambda content: content.replace(b"1641", b"1642")),
    ],
)
def test_a_damaged_table_gives_no_answer_until_it_is_removed(kibitz, home, name, harm):
    kibitz("ludo", "solve", "--rules", SMALL)
    (path,) = home.rglob(name)
    path.write_bytes(harm(path.read_bytes()))
    ran = kibitz("ludo", "solve", "--rules", SMALL, "--json")
    assert (ran.status, ran.out) == (2, "")
    assert "damaged" in ran.err
    checked = kibitz("ludo", "tables", "verify")
    assert checked.status == 2
    assert "damaged" in checked.out
    assert "damaged" in "".join(kibitz("ludo", "tables", "verify", SMALL)[1:])
    assert kibitz("ludo", "tables", "remove", "--all").status == 0
    assert kibitz("ludo", "solve", "--rules", SMALL).status == 0
