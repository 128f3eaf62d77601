"""The engine beside the plain rules, and what it says of illegal moves."""

import random
from itertools import product

import pytest

from kibitz import IllegalMoveError
from kibitz.ludo import Move, Position, Rules, Step, View
from kibitz.ludo.rules.geometry import geometry
from kibitz.ludo.rules.presets import PRESETS
from tests.ludo import plain_rules as plain
from tests.ludo.samples import any_position, any_rules


@pytest.mark.parametrize("preset", PRESETS)
def test_each_roll_has_the_results_and_the_next_roller_of_the_plain_rules(preset):
    rng = random.Random(preset)
    for _ in range(250 if preset == "two-dice" else 600):
        rules = any_rules(rng, preset)
        position, mover = any_position(rng, rules), rng.randrange(rules.players)
        before, streak = position.figures, rng.randrange(3)
        for roll in {(6,) * rules.dice, *rng.sample(plain.all_rolls(rules), 5)}:
            view = View(position, mover, roll, streak)
            found = [view.after(move) for move in view.moves()]
            expected = plain.results(rules, before, mover, roll, streak) or [before]
            assert sorted(then.position.figures for then in found) == sorted(expected), view
            for then in found:
                turn = plain.next_turn(rules, before, then.position.figures, mover, roll, streak)
                assert (then.mover, then.streak) == turn, view


@pytest.mark.parametrize("preset", PRESETS)
def test_assigning_dice_every_way_gives_the_legal_moves_and_otherwise_a_reason(preset):
    rng = random.Random(preset)
    for _ in range(200):
        position = any_position(rng, rules := any_rules(rng, preset))
        roll, accepted = rng.choice([(6,) * rules.dice, *plain.all_rolls(rules)]), set()
        for origins in product({*position.figures[0], None, 7}, repeat=rules.dice):
            try:
                accepted.add(position.assign(0, roll, origins))
            except IllegalMoveError as error:
                blames_capture = "capture must" in str(error)
                assert rules.must_capture or not blames_capture, (position, roll, origins)
        assert accepted == set(View(position, 0, roll).moves())


@pytest.mark.parametrize(
    ("rules", "figures", "roll", "origins", "why"),
    [
        ("two-dice", "3 17 y y", (3, 4), (3, None), "both dice must be used"),
        ("two-dice", "3 17 y y", (3, 4), (3, 9), "no figure on 9"),
        ("two-dice", "3 17 y y", (3, 4), (None, None), "who can move must"),
        ("two-dice", "3 17 y y", (3, 4), (-1, -1), "takes a double six"),
        ("two-dice", "3 17 y y", (6, 6), (3, 17), "must enter a figure"),
        ("two-dice", "3 17 y y", (6, 6), (-1, 3), "uses the whole roll"),
        ("two-dice", "3 17 y y", (6, 6), (-1, None), "uses the whole roll"),
        ("two-dice", "0 17 y y", (6, 6), (-1, -1), "own figure is on 0"),
        ("two-dice", "3 4 y y", (3, 4), (4, 3), "own figure is on 7"),
        ("two-dice", "3 55 y y", (3, 4), (55, 55), "past the last square, 59"),
        ("two-dice", "3 55 y y", (3, 4), (55,), "one figure for each die"),
        ("madn", "0 9 y y", (2,), (9,), "start square must be cleared"),
        ("madn", "5 9 y y", (6,), (9,), "must enter a figure"),
        ("madn", "5 9 y y", (5,), (-1,), "takes a six"),
        ("madn,must_capture", "5 19 y y", (2,), (5,), "capture must be made: 19>21"),
        ("madn,no_goal_jumping", "5 39 40 y", (2,), (39,), "figure in the goal is in the way"),
    ],
)
def test_an_illegal_assignment_names_its_cause(rules, figures, roll, origins, why):
    with pytest.raises(IllegalMoveError, match=why):
        Position(f"{figures} / 1 y y y", rules).assign(0, roll, origins)


def test_a_block_a_void_six_and_a_wrong_distance_are_named():
    position = Position("5 25 y y / 1 1 y y", "english,three_sixes")
    with pytest.raises(IllegalMoveError, match="block is in the way of 25>29"):
        position.assign(0, 4, [25])
    with pytest.raises(IllegalMoveError, match="third six"):
        position.assign(0, 6, [5], streak=2)
    with pytest.raises(IllegalMoveError, match="does not match the roll 4"):
        position.after(0, Move((4,), (Step(5, 500),)))


def test_a_figure_may_step_to_where_the_other_stood():
    position = Position("10 13 y y / 1 y y y")
    assert position.assign(0, (3, 4), (10, 13)) == position.assign(0, (3, 4), (10, 10))


@pytest.mark.parametrize("preset", PRESETS)
def test_the_board_agrees_with_the_rules(preset):
    rules = Rules.read(preset)
    board = geometry(rules)
    assert len(set(board.ring)) == rules.track
    for seat, path in enumerate(board.paths):
        assert len(path) == rules.last + 1
        for place, (row, column) in enumerate(path):
            at = plain.square(rules, seat, place)
            assert (
                (row, column) not in board.ring if at is None else board.ring[at] == (row, column)
            )
            assert (
                max(abs(row - path[place - 1][0]), abs(column - path[place - 1][1])) == 1
                or not place
            )
    own = [
        cell for seat in range(4) for cell in board.paths[seat][rules.walk :] + board.yards[seat]
    ]
    assert len({*own, *board.ring}) == len(own) + rules.track
    assert all(0 <= index < board.size for cell in (*own, *board.ring) for index in cell)


def test_the_safe_squares_are_drawn_where_they_are():
    board = geometry(Rules.read("english,safe_squares"))
    assert set(board.safe) == {path[place] for path in board.paths for place in (0, 8)}
    assert not geometry(Rules.read("english")).safe
