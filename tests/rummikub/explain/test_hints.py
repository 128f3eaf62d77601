from dataclasses import replace

import pytest

from kibitz.rummikub import (
    JOKER,
    Position,
    Rules,
    Turn,
    check_table,
    hidden_jokers,
    hint,
    solve,
    wanted_tiles,
    write_tiles,
)
from tests.rummikub.samples import any_position


def test_each_grade_of_hint_gives_away_no_more_than_it_should():
    position = Position("k4 b4 r9", "r1-4")
    first, second, third = (hint(position, grade).to_json() for grade in (1, 2, 3))
    assert first == {"grade": 1, "can_play": True, "text": "You can play."}
    assert (second["played"], "steps" in second) == (["k4", "b4"], False)
    assert third["steps"]


@pytest.mark.parametrize(
    ("table", "rules", "count"),
    [
        ("b1-4, j b5 b6 b7", "", 1),
        ("b1-4, j b5 b6 b7", "standard,locked_jokers", 0),
        ("r1 r2 j, k5-7", "", 0),
        ("r1 r2 j, k1 k2 j, kbor3, r3-6", "", 2),
        ("j j j, r1-3", "standard,jokers=3", 3),
        ("r12 r13 j, r1-4", "", 0),
        ("r12 r13 j, r1-4", "cards", 1),
    ],
)
def test_hidden_jokers(table, rules, count):
    assert hidden_jokers(Position("", table, rules=rules)).count == count


def test_hidden_jokers_are_all_found_and_their_steps_free_them():
    for seed in range(60):
        rules = Rules(jokers=4, wrap=seed % 2 == 0)
        position = Position((), any_position(seed, rules=rules).table, rules)
        hidden = hidden_jokers(position)
        turn = Turn.begin(position).apply(*(op for step in hidden.steps for op in step.operations))
        assert turn.rack == (JOKER,) * hidden.count
        assert [row for row in turn.table if row] == [meld.tokens for meld in hidden.table]
        # With one joker fewer than is left, the tiles cannot all be melded.
        tiles = sorted(tile for meld in hidden.table for tile in meld.tiles)
        if tiles and tiles[-1] == JOKER:
            heap = replace(position, rack=tuple(tiles[:-1]), table=())
            assert solve(heap, method="exhaustive", least_change=False).rack


def test_wanted_tiles_count_only_what_is_unseen():
    wanted = wanted_tiles(Position("k5 b5", "r1 r2 j, o5 o6 j, o5-7"))
    found = {write_tiles([tile.tile]): tile.unseen for tile in wanted.tiles}
    assert wanted.stuck
    assert found["r5"] == 2
    assert not {"o5", "j", "k13"} & set(found)
    assert wanted.chance == sum(found.values()) / 95
    assert not wanted_tiles(Position("r4", "r1-3")).stuck


def test_check_reports_every_fault():
    verdict = check_table("r1 r2 r4, r1-3, r1 b1, j j j")
    assert [problem.meld for problem in verdict.problems] == [0, 2, None, None]
    assert not verdict.legal
    assert check_table("").legal
