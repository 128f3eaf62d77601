"""`kibitz ludo advise`, `risk` and `train`."""

import json
import subprocess
import sys

import pytest

FIGURES = "3 17 -1 -1 / 0 30 57 -1"


def test_advice_for_people_has_the_board_the_chances_and_the_reasons(kibitz):
    ran = kibitz("ludo", "advise", "--rules", "madn", "--figures", "5 20 y y/1 3 y y", "--roll", 3)
    assert "Y3   ·  Y1  R20" in ran.out
    assert "red rolls 3" in ran.out
    assert "%  captures yellow's 3, but is then hit 20% of the time" in ran.out
    assert "\x1b" not in ran.out


def test_a_roll_that_cannot_be_played_and_a_finished_game_have_no_moves(kibitz):
    for figures, said in ("y y y y / 1 y y y", "cannot move"), ("56 57 58 59 / 1 y y y", "red won"):
        arguments = "ludo", "advise", "--figures", figures, "--roll", "1,2"
        assert kibitz(*arguments, "--json").json["moves"] == []
        assert said in kibitz(*arguments).out


def test_the_board_shows_blocks_and_shared_squares(kibitz):
    figures = "3 3 13 y / 0 y y y / y y y y"
    out = kibitz("ludo", "risk", "--rules", "english,safe_squares", "--figures", figures).out
    assert "R3²" in out
    assert "RB" in out
    assert "No figure is at risk." in out


def test_a_target_counts_figures_as_they_were_given(kibitz):
    answer = kibitz("ludo", "risk", "--figures", FIGURES, "--target", "1,0", "--json").json
    assert (answer["place"], round(answer["risk"], 4)) == (0, 0.1038)
    assert answer["rolls"] == [[5, 6]]
    assert (
        "10.38%  red   5,6 " in kibitz("ludo", "risk", "--figures", FIGURES, "--target", "1,0").out
    )


def test_with_no_target_every_figure_is_reported(kibitz):
    found = kibitz("ludo", "risk", "--figures", FIGURES, "--json").json["risks"]
    assert [each["place"] for each in found] == [-1, -1, 3, 17, -1, 0, 30, 57]
    assert [each["place"] for each in found if each["risk"]] == [3, 17, 0]


def test_a_batch_takes_defaults_and_goes_on_after_an_error(kibitz):
    lines = [{"id": 1, "roll": [7]}, {"id": 2, "roll": 3}, {"roll": ["3"], "bot": "simple"}]
    batch = "\n".join(map(json.dumps, lines))
    arguments = "--rules", "madn", "--figures", "5 9 y y / 1 y y y", "--batch", "-"
    ran = kibitz("ludo", "advise", *arguments, stdin=batch)
    assert ran.status == 2
    assert ran.lines[0] == {"id": 1, "error": "a die must be from 1 to 6, not 7"}
    assert [len(line["moves"]) for line in ran.lines[1:]] == [2, 2]


BAD = [
    (["advise", "--roll", "3,4"], "figures is missing"),
    (["advise", "--figures", FIGURES], "roll is missing"),
    (["advise", "--figures", FIGURES, "--roll", "3"], "madn or english"),
    (["advise", "--figures", FIGURES, "--roll", "3,4", "--mover", "2"], "from 0 to 1, not 2"),
    (["advise", "--figures", FIGURES, "--roll", "3,4", "--bot", "bets"], "did you mean 'best'"),
    (["advise", "--figures", FIGURES, "--roll", "3,4", "--bot", "best:effort=-1"], "effort"),
    (["advise", "--figures", FIGURES, "--roll", "3,4", "--bot", "best:weights=trained"], "train"),
    (["advise", "--figures", FIGURES, "--roll", "3,4", "--streak", "3"], "streak"),
    (["risk", "--figures", FIGURES, "--target", "0,1"], "--mover 1"),
    (["risk", "--figures", FIGURES, "--target", "1,4"], "index must be from 0 to 3"),
    (["risk", "--figures", FIGURES, "--target", "1"], "a player and an index"),
    (["risk", "--figures", FIGURES, "--depth", "0"], "depth must be from 1"),
    (["train", "--rules", "madn,three_tries"], "train 'madn'"),
    (["train", "--games", "0"], "games must be from 1"),
]


@pytest.mark.parametrize(("arguments", "why"), BAD)
def test_bad_input_gets_one_message(kibitz, arguments, why):
    ran = kibitz("ludo", *arguments)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert why in ran.err


def test_bad_input_is_refused_before_any_compiling():
    script = (
        "import sys; from kibitz.cli.main import run\n"
        f"for arguments, _ in {BAD!r}: run(['ludo', *arguments])\n"
        "sys.exit('llvmlite' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_trained_weights_can_be_played_at_once(kibitz, home):
    done = kibitz("ludo", "train", "--rules", "two-dice,players=2", "--games", 5, "--json").json
    assert done["path"].startswith(str(home))
    ask = "ludo", "advise", "--figures", FIGURES, "--roll", "3,4", "--json"
    assert kibitz(*ask, "--bot", "best:weights=trained").json != kibitz(*ask).json
