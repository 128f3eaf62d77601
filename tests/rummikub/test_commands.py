import json
import os
import re
import subprocess
import sys

import pytest

from kibitz import Record

RACK, TABLE = ("--rack", "r4 b9 j"), ("--table", "r1 r2 r3, k9 o9 r9")


def test_solve_echoes_the_position_and_numbers_the_steps(kibitz):
    out = kibitz("rummikub", "solve", "--rack", "red 4, 9B", "--table", "r3 r1 r2").out
    assert "r1 r2 r3\nRack   b9 r4\n" in out
    assert "1.  Add r4 to r1 r2 r3" in out


def test_solve_says_that_it_is_the_most_and_points_to_advice(kibitz):
    for command in "solve", "hint":
        out = kibitz("rummikub", command, *RACK, *TABLE).out
        assert "the most you can play" in out.lower()
        assert "kibitz rummikub advise" in out


@pytest.mark.parametrize("method", ["exact", "exhaustive", "human"])
def test_kept_tiles_stay_on_the_rack(kibitz, method):
    ask = "rummikub", "solve", *RACK, *TABLE, "--method", method, "--keep"
    reply = kibitz(*ask, "j", "--json").json
    assert (reply["tiles"], reply["rack"], reply["steps"][-1]["rack"]) == (2, ["j"], ["j"])
    assert "nothing can be played while keeping b9 r4 j" in kibitz(*ask, RACK[1]).out


def test_a_heap_is_said_to_be_one(kibitz):
    ask = "rummikub", "solve", *RACK, "--table", "r1 r2 r3 k9 o9 r9"
    assert "split in the order typed" in kibitz(*ask).out
    assert "split in the order typed" in kibitz(*ask, "--json").json["note"]


def test_cards_in_are_cards_out_but_json_stays_in_tiles_unless_asked(kibitz):
    ask = "rummikub", "solve", "--rack", "4h 9s", "--table", "AH 2H 3H"
    assert "Add 4♥ to A♥ 2♥ 3♥" in kibitz(*ask).out
    assert kibitz(*ask, "--json").json["rack"] == ["b9"]
    assert kibitz(*ask, "--json", "--notation", "cards").json["rack"] == ["9♠"]
    assert "Play 1 card," in kibitz(*ask).out
    assert "Rack   9♥ 10♥" in kibitz("rummikub", "solve", "--rack", "hearts 9 10").out


def test_refusals_name_cards_but_quote_a_misspelling_as_typed(kibitz):
    assert "copies of 'A♥'" in kibitz("rummikub", "solve", "--rack", "AH AH AH").err
    assert "'r1-b3'" in kibitz("rummikub", "solve", "--rack", "AH r1-b3").err
    cards = "--notation", "cards"
    assert "lacks 3♥" in kibitz("rummikub", "assist", *cards, stdin="new ah 2h 4h").out
    assert "rack lacks A♥" in kibitz("play", "rummikub", *cards, stdin="put ah ah ah").out


def test_a_batch_goes_on_after_a_bad_line(kibitz):
    lines = [
        {"id": 1, "rack": ["r4"], "table": [["r1", "r2", "r4"]]},
        {"id": 2, "rack": "r4", "table": "r1-3", "least_change": False},
        {"id": 3, "rack": ["r4"], "table": [["r1", "r2", "r3"]], "opened": True},
        {"id": 4, "rack": [None]},
        {"id": 5, "rack": [], "gaol": "points"},
        {"id": 6, "rack": [], "time_limit": True},
    ]
    stdin = "\n".join(map(json.dumps, lines))
    ran = kibitz("rummikub", "solve", "--no-opened", "--batch", "-", stdin=stdin)
    assert ran.status == 2
    assert [line.get("tiles") for line in ran.lines] == [None, 0, 1, None, None, None]
    assert "steps" not in ran.lines[1]
    assert "did you mean 'goal'" in ran.lines[4]["error"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve"], "rack is missing"),
        (["solve", *RACK, "--goal", "pionts"], "did you mean 'points'"),
        (["solve", *RACK, "--method", "humane"], "did you mean 'human'"),
        (["solve", *RACK, "--rules", "standard,wrapp"], "did you mean 'wrap'"),
        (["solve", *RACK, "--time-limit", "nan"], "time_limit"),
        (["solve", *RACK, "--notation", "card"], "did you mean 'cards'"),
        (["solve", *RACK, "--limit", "-1"], "limit must be"),
        (["solve", *RACK, "--keep", "j j"], "cannot keep 'j'"),
        (["hint", *RACK, "--grade", "4"], "from 1 to 3"),
        (["count", "60"], "size must be"),
        (["study", "--positions", "-1"], "positions must be"),
        (["study", "--plot", "x.doc"], "plot format"),
    ],
)
def test_bad_input(kibitz, arguments, message):
    ran = kibitz("rummikub", *arguments)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


def test_an_answer_cut_short_says_so(kibitz):
    ask = "rummikub", "solve", *RACK, *TABLE, "--method", "exhaustive", "--limit", 2
    assert "gave up" in kibitz(*ask).out
    assert kibitz(*ask, "--json").json["proven"] is False


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["hint", *RACK, *TABLE, "--grade", 2], "You can play b9 r4 j."),
        (["wanted", "--rack", "r11 r12", "--no-opened"], "r10 r11 r12"),
        (["check", "--table", "r1 r2 r4"], "the run lacks r3"),
        (["check", "--table", "b1-4, j b5-7"], "frees 1 joker"),
        (["count", 6], "16,108,764"),
    ],
)
def test_the_other_questions(kibitz, arguments, expected):
    assert expected in kibitz("rummikub", *arguments).out
    assert kibitz("rummikub", *arguments, "--json").json


def test_a_turn_is_played_with_the_operators_and_then_reviewed(kibitz, tmp_path):
    path = tmp_path / "game.json"
    setup = "r8-13 k13 b13 k1 o5 / k2 b5"
    Record(game="rummikub", rules="standard", players=("you", "greedy"), seed=1, setup=setup).save(
        path
    )
    lines = [
        *("place r8-10", "pass", "draw", "undo", "hint", "organize k1 o5", "place r8-13", "pass"),
        *("put k13 b13", "split 1 after r10", "undo", "move r13 from 1 to 2", "pass"),
        *("wanted", "best", "plaec", "draw b9", "draw", "quit"),
    ]
    out = kibitz("play", "rummikub", "--resume", path, stdin="\n".join(lines)).out
    for expected in "not 27", "cannot draw", "You can open", "k1 o5 |", "did you mean 'place'":
        assert expected in out
    assert "`draw` takes nothing after it" in out
    assert "greedy drew a tile" in out
    assert Record.load(path).moves[2] == "r8 r9 r10 r11 r12, k13 b13 r13"
    assert "Winning chances over" in kibitz("review", path).out


def test_resuming_refuses_what_the_saved_game_has_settled(kibitz):
    ran = kibitz("play", "rummikub", "--resume", "game.json", "--rules", "cards", "--seed", 0)
    assert (ran.status, ran.err) == (
        2,
        "kibitz: --resume takes the rules and seed from the saved game\n",
    )


@pytest.mark.parametrize("command", ["solve", "hint"])
def test_one_question_imports_neither_the_compiler_nor_the_bots(command, tmp_path):
    position = "--rack", "k9 o9", "--table", "b1-4, j b5 b6 b7"
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "kibitz", "rummikub", command, *position],
        env=os.environ | {"KIBITZ_CACHE": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert "kibitz.rummikub.exact.simplex" in done.stderr
    assert not re.search(r"llvmlite|highspy|kibitz\.rummikub\.(bots|vision)", done.stderr)
