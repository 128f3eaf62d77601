"""The case files, through the installed command."""

from fractions import Fraction

import pytest

from tests.cases import answers


def check_moves(case, reply):
    assert sorted(move["figures"] for move in reply["moves"]) == sorted(case["expect"]["positions"])
    assert all(move["reason"] for move in reply["moves"]), case["id"]
    scores = [move["expected_score"] for move in reply["moves"]]
    assert scores == sorted(scores, reverse=True), case["id"]


def check_risk(case, reply):
    if "exact" in case["expect"]:
        assert Fraction(reply["exact"]) == Fraction(case["expect"]["exact"]), case["id"]
    assert reply["risk"] == pytest.approx(case["expect"]["risk"], abs=1e-15), case["id"]


@pytest.mark.parametrize("name", ["ludo-moves", "ludo-family-moves", "ludo-six-moves"])
def test_moves(name):
    for case, reply in answers(name, "ludo", "advise"):
        check_moves(case, reply)


@pytest.mark.parametrize("name", ["ludo-risk", "ludo-family-risk", "ludo-six-risk"])
def test_risk(name):
    for case, reply in answers(name, "ludo", "risk"):
        check_risk(case, reply)


def test_what_other_programs_got_wrong():
    for case, reply in answers("ludo-reported", "ludo", "advise"):
        check_moves(case, reply)
