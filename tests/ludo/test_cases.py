"""The case files, through the installed command."""

from fractions import Fraction

import pytest

from tests.cases import answers


def check_moves(case, reply):
    assert sorted(move["figures"] for move in reply["moves"]) == sorted(case["expect"]["positions"])
    assert all(move["reason"] for move in reply["moves"]), case["id"]
    score = "expected_figures" if "scoring=figures" in reply["rules"] else "chance"
    scores = [move[score] for move in reply["moves"]]
    assert scores == sorted(scores, reverse=True), case["id"]


def check_risk(case, reply):
    assert Fraction(reply["exact"]) == Fraction(case["expect"]["exact"]), case["id"]
    assert reply["risk"] == pytest.approx(case["expect"]["risk"], abs=1e-15), case["id"]


def test_moves():
    for case, reply in answers("ludo-moves", "ludo", "advise"):
        check_moves(case, reply)


def test_risk():
    for case, reply in answers("ludo-risk", "ludo", "risk"):
        check_risk(case, reply)


def test_what_other_programs_got_wrong():
    for case, reply in answers("ludo-reported", "ludo", "advise"):
        check_moves(case, reply)
