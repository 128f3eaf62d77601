from dataclasses import replace
from itertools import combinations

import pytest

from kibitz.rummikub import Meld, Position, Rules, why_illegal
from kibitz.rummikub.rules import opening
from kibitz.rummikub.rules.melds import tiles_on
from kibitz.rummikub.rules.opening import find_opening, opening_worth
from kibitz.rummikub.rules.reader import read_table
from kibitz.rummikub.rules.rows import readings, row_of
from kibitz.rummikub.rules.tiles import without
from tests.rummikub.samples import any_position

LOCKED = "locked_jokers"


def judge(rack, table, after, rules, opened):
    position = Position(rack, table, f"standard,{rules}", opened=opened)
    return why_illegal(position, read_table(after, position.rules))


@pytest.mark.parametrize(
    ("rack", "table", "after", "rules", "fault"),
    [
        ("r4", "r1-3", "r1-4", "", None),
        ("r4", "r1-3", "r1-5", "", "one more r5"),
        ("r4", "r1-6", "r1-3, r4-6", "", "rack has not changed"),
        ("r4", "r1-3", "r2-4", "", "r1 must go back"),
        ("r4", "r1-3", "r2-4", "take_back", None),
        ("k1-3 b1-3", "", "k1-3, b1-3", "one_new_meld", "not by 2"),
        ("k1-3 b1-3", "r1-3, r4-6", "k1-3, b1-3, r1-6", "one_new_meld", None),
        ("r7", "r4-6 j", "r4-7 j", LOCKED, None),
        ("r2", "r4 r5 j", "r2 j r4 r5", LOCKED, "is locked"),
        ("k4 b4", "r4-6 j", "kbr4, r5 r6 j", LOCKED, "is locked"),
        ("k4 b4 r7", "r4-6 j", "kbr4, r5-7 j", LOCKED, None),
        ("k9 b9", "r4 r5 j, kbor6", "r4-6, kbo6, k9 b9 j", LOCKED, "is locked"),
        ("b9 r1 r2", "k9 o9 j=r9", "kbo9, r1 r2 j", LOCKED, None),
        ("b4 k3 o3", "b3 j j b6 b7", "kbo3, b4 j b6 b7 j", LOCKED, "is locked"),
        ("r7", "r1 r2 j, r4 j r6", "r1 r2 j r4 j r6 r7", LOCKED, None),
        ("r6 k1 k2 k3", "r4 r5 j, r4 r5 j", "r4-6, r4 r5 j, k1-3 j", LOCKED, None),
        ("r6 k1 k2", "r4 r5 j, r4 r5 j, r6-9", "r4-6, r4-6, r7-9, k1 k2 j j", LOCKED, "is locked"),
    ],
)
def test_a_turn_after_opening(rack, table, after, rules, fault):
    found = judge(rack, table, after, rules, opened=True)
    assert found is None if fault is None else fault in found


@pytest.mark.parametrize(
    ("rack", "table", "after", "rules", "fault"),
    [
        ("k9-11", "r1-3", "r1-3, k9-11", "", None),
        ("k8-10", "", "k8-10", "", "worth 30, not 27"),
        ("k9 k10 j", "", "j k9 k10", "", "not 27"),
        ("k13 k1 k12", "", "k12-1", "wrap", "not 26"),
        ("k9-11 r4", "r1-3", "r1-4, k9-11", "", "may not touch the table"),
        ("k9-11", "r2 r3 j", "j r2 r3, k9-11", "", "may not touch the table"),
        ("k9-11", "r2 k2 j=b2", "r2 k2 j=o2, k9-11", "", None),
        ("k4-6 b4-6", "", "k4-6, b4-6", "", None),
        ("k4-6 b4-6", "", "k4-6, b4-6", "single_meld_opening", "one meld alone"),
        ("k9-11 r4", "r1-3", "r1-4, k9-11", "play_after_opening", None),
        ("k9-11", "k6-8", "k6-11", "play_after_opening", None),
        ("k10 k11 r13", "k7-9, r10-12", "k7-11, r10-13", "play_after_opening", "first lay melds"),
        ("k11 b11 j", "", "k11 b11 j", "joker_opening=false", "may hold no joker"),
        ("k9-11 r1 r2 j", "", "k9-11, r1 r2 j", "joker_opening=false", "may hold no joker"),
        ("k9-11 r1 r2 j", "", "k9-11, r1 r2 j", "joker_opening=false,play_after_opening", None),
        ("k11 b11 j", "", "k11 b11 j", "joker_opening=false,play_after_opening", "without jokers"),
    ],
)
def test_an_opening(rack, table, after, rules, fault):
    found = judge(rack, table, after, rules, opened=False)
    assert found is None if fault is None else fault in found


def test_a_meld_built_by_hand_is_checked():
    position = Position("r1 r2 r4")
    assert "neither" in why_illegal(position, (Meld(position.rack, position.rack),))
    assert "neither" in why_illegal(position, (Meld(position.rack, (39, 40, 41)),))


def most_worth(tiles, wrap):
    """By trying every subset in every order of jokers."""
    subsets = {part for size in range(3, len(tiles) + 1) for part in combinations(tiles, size)}
    worths = (
        meld.worth + most_worth(without(tiles, part), wrap)
        for part in subsets
        for real in [[tile for tile in part if tile != 52]]
        for before in range(len(part) - len(real) + 1)
        for order in [[52] * before + real + [52] * (len(part) - len(real) - before), part[::-1]]
        for meld in readings(row_of(order), wrap)
    )
    return max(worths, default=0)


@pytest.mark.parametrize("nodes", [1, 10**6], ids=["by HiGHS", "by trying melds"])
def test_an_opening_is_found_exactly_when_there_is_one(monkeypatch, nodes):
    monkeypatch.setattr(opening, "MOST_NODES", nodes)
    for seed in range(60):
        rack = any_position(seed, melds=0, rack=8, rules=Rules(jokers=1)).rack
        worth = most_worth(rack, wrap=False)
        assert find_opening(rack, Rules(opening=worth + 1)) is None, seed
        if worth:
            rules = Rules(opening=worth)
            melds = find_opening(rack, rules)
            assert opening_worth(melds, rules) == worth
            assert not without(tiles_on(melds), rack)


@pytest.mark.parametrize("wrap", [False, True])
def test_the_highest_opening_of_a_large_rack_is_settled(wrap):
    rules = Rules(jokers=6, wrap=wrap, opening=1000)
    rack = Position("kbor1-13 kb1-13 j j j j j j", rules=rules).rack
    most = 6 * 91 + 6 * 13  # every real tile, and each joker as a 13
    assert find_opening(rack, replace(rules, opening=most + 1)) is None
    rules = replace(rules, opening=most)
    assert why_illegal(Position(rack, (), rules, opened=False), find_opening(rack, rules)) is None
