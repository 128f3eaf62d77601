"""Exact risks beside a plain recursion."""

import random
from fractions import Fraction

import pytest

from kibitz.ludo import Position, risk, risks
from kibitz.ludo.rules.presets import PRESETS
from tests.ludo import plain_rules as plain
from tests.ludo.samples import any_position, any_rules


@pytest.mark.parametrize("preset", PRESETS)
def test_risks_are_those_of_the_plain_recursion(preset):
    rng, dangerous = random.Random(preset), 0
    for _ in range(35 if preset == "two-dice" else 160):
        position = any_position(rng, rules := any_rules(rng, preset))
        attacker = rng.randrange(rules.players)
        depth = rng.randint(1, 2 if preset == "two-dice" else 4)
        exposed = [
            figure
            for figure in risks(position, attacker, depth).figures
            if figure.threats and plain.square(rules, figure.player, figure.place) is not None
        ]
        for figure in rng.sample(exposed, min(2, len(exposed))):
            target, (threat,) = (figure.player, figure.place), figure.threats
            assert threat.exact == plain.risk(rules, position.figures, attacker, target, depth)
            assert threat == risk(position, attacker, target, depth)
            assert threat.rolls == tuple(
                roll
                for roll in plain.all_rolls(rules)
                if roll == tuple(sorted(roll))
                for after in [plain.results(rules, position.figures, attacker, roll)]
                if any(figure.place not in figures[figure.player] for figures in after)
            )
            dangerous += threat.exact > 0
    assert dangerous > 10


def test_a_bonus_roll_is_earned_only_once_from_each_victim():
    position = Position("24 25 56 56 / 1 9 y y", "english,bonus_rolls")
    assert risk(position, 0, (1, 9), 5).exact == plain.risk(
        position.rules, position.figures, 0, (1, 9), 5
    )


def test_a_partner_is_no_threat_and_may_stand_in_the_way():
    figures = "y 3 / y y / y 27 / y 15"  # red's 3 is behind green's 15, on red's 5
    position = Position(figures, "madn,figures_each=2,teams")
    assert risk(position, 0, (3, 15), 1).exact == Fraction(1, 6)
    assert risk(position, 0, (2, 27)).exact == 0
    assert [t.attacker for t in risks(position, targets=[(2, 27)]).figures[0].threats] == [1, 3]


def test_three_tries_at_the_double_six():
    threat = risk(Position("y y y y / 28 y y y"), 0, (1, 28))
    assert threat.exact == 1 - Fraction(35, 36) ** 3
    assert threat.rolls == ((6, 6),)
    assert len(threat.later) == 20


def test_several_opponents_are_taken_as_independent():
    position = Position("25 41 42 43 / 12 41 42 43 / 3 41 42 43", "madn")
    (figure,) = risks(position, targets=[(0, 25)]).figures
    assert [threat.exact for threat in figure.threats] == [Fraction(1, 6)] * 2
    assert figure.risk == pytest.approx(11 / 36)


def test_nothing_is_at_risk_off_the_track_or_after_the_game():
    assert not any(each.risk for each in risks(Position("y y 40 41 / y y 42 43", "madn")).figures)
    assert not any(
        each.risk for each in risks(Position("12 / 5 / 43", "madn,figures_each=1")).figures
    )
