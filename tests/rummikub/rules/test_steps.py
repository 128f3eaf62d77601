import pytest

from kibitz.rummikub import Position, Turn, solve
from kibitz.rummikub.rules.reader import read_table
from kibitz.rummikub.rules.steps import explain
from tests.rummikub.samples import any_position


def texts(rack, table, after, **options):
    position = Position(rack, table, **options)
    return [step.text for step in explain(position, read_table(after, position.rules))[0]]


@pytest.mark.parametrize(
    ("rack", "table", "after", "expected"),
    [
        ("kob9", "", "kob9", ["Lay k9 b9 o9"]),
        ("b7", "b9-11 j", "b7 j b9-11", ["Add b7 to b9 b10 b11 j, with the joker as b8"]),
        ("r4 j", "r1-3", "r1-4 j", ["Add r4 j=r5 to r1 r2 r3"]),
        ("r6", "r3-9", "r3-6, r6-9", ["Split r3–r9 after r6", "Add r6 to r7 r8 r9"]),
        ("r7", "r1-3, r4-6", "r1-7", ["Join r4 r5 r6 to r1 r2 r3", "Add r7 to r1–r6"]),
        (
            "r5",
            "kbor4, r1-3",
            "kbo4, r1-5",
            ["Move r4 from k4 b4 o4 r4 to r1 r2 r3", "Add r5 to r1–r4"],
        ),
        (
            "b7 r1 r2",
            "k7 j=b7 o7",
            "kbo7, r1 r2 j",
            ["Take the joker from k7 j o7 and put b7 there", "Lay r1 r2 j=r3"],
        ),
    ],
)
def test_wording(rack, table, after, expected):
    assert texts(rack, table, after) == expected


def test_the_opening_is_laid_before_the_table_is_touched():
    steps = texts(
        "r4 k10-12", "r1-3", "r1-4, k10-12", opened=False, rules="standard,play_after_opening"
    )
    assert steps == ["Open with k10 k11 k12", "Add r4 to r1 r2 r3"]


def test_a_locked_meld_is_freed_before_it_is_robbed():
    steps = texts("r7 k4 o4", "r4-6 j", "r5-7 j, kor4", rules="standard,locked_jokers")
    assert steps[0] == "Take the joker from r4 r5 r6 j and put r7 there"


@pytest.mark.parametrize("seeds", [range(n, n + 100) for n in range(0, 400, 100)])
def test_steps_replay_to_exactly_the_answer_under_any_rules(seeds):
    played = 0
    for seed in seeds:
        position = any_position(seed, melds=5, rack=9)
        solution = solve(position, least_change=seed % 2 == 0, steps=True)
        turn = Turn.begin(position)
        for step in solution.steps:
            before, turn = turn, turn.apply(*step.operations)
            assert (turn.rack, turn.table) == (step.rack, step.table)
            assert step.tiles
            assert (turn.rack, turn.table) != (before.rack, before.table), seed
        assert turn.rack == solution.rack, seed
        if not solution.draws:
            assert turn.pass_() == solution.move, seed
            played += 1
    assert played > len(seeds) / 2
