"""Teams, places and unplayable rolls, as people are told of them."""

import random
import re

import pytest

from kibitz.core.match import Match
from kibitz.ludo import Ludo, Position
from kibitz.ludo.rules.position import why_stuck
from tests.ludo import plain_rules
from tests.ludo.samples import any_position, any_rules


@pytest.mark.parametrize(
    ("rules", "figures", "roll", "streak", "why"),
    [
        ("two-dice", "y y y y / y y y y", (6, 5), 0, "entering takes a double six"),
        ("english,three_sixes", "4 y y y / y y y y", (6,), 2, "the third six in a row is void"),
        ("english", "25 56 56 56 / 1 1 y y", (4,), 0, "a block is in the way of the figure on 25"),
        (
            "english",
            "y 56 56 56 / 26 26 y y",
            (6,),
            0,
            "an opponent's block is on the start square",
        ),
        ("madn", "39 41 42 43 / y y y y", (5,), 0, "the figure on 39 would overshoot the goal"),
    ],
)
def test_an_unplayable_roll_says_why(rules, figures, roll, streak, why):
    assert why_stuck(Position(figures, rules), 0, roll, streak) == why


@pytest.mark.parametrize("preset", ["madn", "english", "two-dice"])
def test_a_reason_is_given_just_when_there_is_no_move_and_what_it_names_is_there(preset):
    rng, landings = random.Random(1), 0
    for _ in range(400):
        position = any_position(rng, rules := any_rules(rng, preset))
        if position.over or 0 in position.finished:
            continue
        for roll in plain_rules.all_rolls(rules):
            why = why_stuck(position, 0, roll)
            assert bool(why) != bool(position.moves(0, roll))
            for origin in re.findall(r"on (\d+) would land", why or ""):
                target, landings = int(origin) + sum(roll), landings + 1
                own = target in position.figures[0]
                assert own or plain_rules.holders(rules, position.figures, 0, target)
    assert landings or preset == "english"


def test_a_review_of_teams_has_two_accounts_that_add_up():
    match = Match(game := Ludo("madn,teams,figures_each=1"), seed=3)
    match.finish([game.bot("random")] * 4)
    sides = match.review().sides
    assert [side.players for side in sides] == [(0, 2), (1, 3)]
    assert sum(side.start for side in sides) == pytest.approx(1, abs=1e-4)
    for side in sides:
        assert side.start + side.luck - side.mistakes + side.gifts == pytest.approx(
            side.result, abs=1e-4
        )


def test_advice_names_the_team_and_tells_places_as_places(kibitz):
    ask = "ludo", "advise", "--roll", 3, "--figures", "5 20 y y / 1 y y y / 3 y y y / 2 y y y"
    assert "of red and yellow together" in kibitz(*ask, "--rules", "madn,teams").out
    places = "--rules", "madn,scoring=places"
    score = kibitz(*ask, *places, "--json").json["moves"][0]["expected_score"]
    assert f" {4 - 3 * score:.2f} " in kibitz(*ask, *places).out
