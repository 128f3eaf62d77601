import pytest

from kibitz.rummikub import Position, solve, why_illegal
from kibitz.rummikub.bots.human_search import human_search
from kibitz.rummikub.exact.exhaustive import exhaustive_search
from kibitz.rummikub.rules.position import rack_cost
from tests import cases
from tests.rummikub.samples import any_position

CROWDED = Position("k1-13 b2 b5 o7 j j", "r1-13, b1-13, o1-13, k1-13, r2-9")


def score(solution):
    return solution.tiles, solution.points, solution.kept


@pytest.mark.parametrize("goal", ["tiles", "points"])
def test_exhaustive_and_exact_agree_under_any_rules(goal):
    finished = 0
    for seed in range(150):
        position = any_position(seed + 1000 * (goal == "points"), melds=3, rack=7)
        found = solve(position, goal, method="exhaustive", steps=False, limit=3000)
        assert found.draws or why_illegal(position, found.table) is None
        if found.proven:
            assert score(found) == score(solve(position, goal, steps=False)), seed
            finished += 1
    assert finished > 120


def test_exhaustive_solves_the_reported_cases():
    for case in cases.load("rummikub-reported"):
        found = solve(Position(**case["ask"]), method="exhaustive")
        assert score(found) == tuple(case["expect"].values()), case["id"]


def test_human_is_legal_never_beats_exact_and_gains_by_looking_for_jokers():
    optimal = 0
    for seed in range(200):
        position = any_position(seed)
        best = rack_cost(solve(position, least_change=False).rack, "tiles", position.rules)
        costs = []
        for look in False, True:
            table = human_search(position, hidden_jokers=look, limit=300).table
            assert table is None or why_illegal(position, table) is None, seed
            rack = position.rack if table is None else position.rack_after(table)
            costs.append(rack_cost(rack, "tiles", position.rules))
        assert best <= costs[1] <= costs[0], seed
        optimal += best == costs[1]
    assert 120 < optimal < 200


@pytest.mark.parametrize(
    ("rack", "table", "tiles"),
    [
        ("b7", "kbor6, kbor5", 1),  # partners that leave legal melds
        ("b7", "b3-6, b8-10", 1),
        ("r6", "r3-9", 1),
        ("k4 b4", "r4-6, kbor7", 2),  # a broken rest, r5 r6, is mended with r7
        ("b7 b8 b9 r1 r2", "k7 j o7", 5),  # b7 frees the joker, which takes its place in the run
        ("b7 b8 b9 b10 r1 r2", "k7 j o7", 6),
    ],
)
def test_human_finds_what_a_person_would(rack, table, tiles):
    position = Position(rack, table)
    assert solve(position, method="human").tiles == min(tiles, solve(position).tiles)


@pytest.mark.parametrize("search", [exhaustive_search, human_search])
def test_a_search_says_when_it_gave_up(search):
    found = search(CROWDED, limit=3)
    assert (found.gave_up, found.nodes) == (True, 3)
    assert found.table is None or why_illegal(CROWDED, found.table) is None
