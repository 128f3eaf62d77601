"""The engine beside the plain rules, and what it says of illegal moves."""

import random
from itertools import product

import pytest

from kibitz import IllegalMoveError, KibitzError
from kibitz.ludo import Move, Position, Rules, Step, View
from kibitz.ludo.rules.geometry import geometry
from kibitz.ludo.rules.presets import FAMILIAR, PRESETS, WORDING, in_words
from tests.ludo import plain_rules as plain
from tests.ludo.samples import any_position, any_rules


@pytest.mark.parametrize("preset", PRESETS)
def test_each_roll_has_the_results_and_the_next_roller_of_the_plain_rules(preset):
    rng = random.Random(preset)
    for _ in range(250 if preset == "two-dice" else 600):
        rules = any_rules(rng, preset)
        position = any_position(rng, rules)
        mover = rng.choice([p for p in range(rules.players) if p not in position.finished])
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
        refusals = []
        for origins in product({*position.figures[0], None, 7}, repeat=rules.dice):
            try:
                accepted.add(position.assign(0, roll, origins))
            except IllegalMoveError as error:
                refusals.append(str(error))
        assert accepted == set(View(position, 0, roll).moves())
        said = " ".join(refusals)
        assert all(getattr(rules, name) for name, words in WORDING.items() if words[1:] in said)
        assert "not among" not in said, (position, roll)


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
        ("english,bounce", "5 56 y y", (2,), (56,), "has arrived, and stays there"),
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


@pytest.mark.parametrize(
    ("rules", "figures", "origin", "why"),
    [
        ("madn,safe_start", "5 18 y y / 0 y y y", 18, "own start square cannot be landed on: 5>7"),
        ("madn,safe_start,must_capture", "18 21 y y / 0 3 y y", 18, "start square|capture must"),
        ("madn,teams", "5 19 y y / y y y y / 1 y y y / y y y y", 19, "partner's figure is on 21"),
        ("english,passable_blocks", "5 25 y y / 1 1 y y", 25, "opponent's block is on 27"),
        ("madn,scoring=places", "40 41 42 43 / 1 y y y / 1 y y y", 40, "has finished"),
    ],
)
def test_the_rule_that_forbids_a_move_is_named(rules, figures, origin, why):
    with pytest.raises(IllegalMoveError, match=why):
        Position(figures, rules).assign(0, 2, [origin])


def test_a_bounce_may_end_where_it_began():
    position = Position("5 54 y y / y y y y", "english,bounce")
    assert position.after(0, move := position.assign(0, 4, [54])) == position
    assert (
        [each.action for each in position.moves(0, 4)] == ["5>9", move.action] == ["5>9", "54>54"]
    )


@pytest.mark.parametrize(
    ("spec", "why"),
    [
        ("madn,teams,players=3", "four players"),
        ("madn,teams,scoring=places", "win together"),
        ("english,no_blocks,passable_blocks", "not both"),
        ("madn,bounce", "unknown madn option"),
    ],
)
def test_rules_that_do_not_go_together_are_refused(spec, why):
    with pytest.raises(KibitzError, match=why):
        Rules.read(spec)


def test_rules_in_words_begin_with_the_nearest_familiar_set():
    assert all(in_words(Rules.read(each.spec)) == [each.title] for each in FAMILIAR)
    rules = Rules.read("english,bounce,safe_squares,bonus_rolls,three_sixes,scoring=places")
    assert in_words(rules) == ["As in phone apps", "Play on for places", WORDING["bounce"]]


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
