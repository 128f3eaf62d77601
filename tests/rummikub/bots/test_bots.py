from collections import Counter

import pytest

from kibitz.core.chance import Rng
from kibitz.core.errors import KibitzError
from kibitz.core.match import Match
from kibitz.rummikub import DRAW, Position, Rummikub, View, solve, write_tiles
from kibitz.rummikub.bots import LADDER
from kibitz.rummikub.bots.reach import count_steps
from kibitz.rummikub.rules.tiles import without

GAME = Rummikub()
EVERY_OPTION = "cards,single_meld_opening,play_after_opening,one_new_meld,locked_jokers"


def played(bot, rack, table="", opened=True, rules="standard", other=14, pool=40, seed=0):
    """The tiles that a bot plays against one opponent, who holds `other`."""
    position = Position(rack, table, rules, opened=opened)
    view = View(0, position, (len(position.rack), other), (opened, True), pool, 10, 0)
    move = GAME.bot(bot).choose(view, Rng(seed))
    left = position.rack if move == DRAW else position.rack_after(move.table)
    return write_tiles(without(position.rack, left))


def test_random_makes_each_simple_play_and_no_other():
    plays = {played("random", "k1-3 r7 b9 o5", "r4-6, kbo9, o2-8", seed=seed) for seed in range(20)}
    assert plays == {"k1 k2 k3", "r7"}
    assert played("random", "k1-3 r7", "r4-6", opened=False) == ""
    assert played("random", "k4-6 r4-6 b1", opened=False) == "k4 k5 k6 r4 r5 r6"


def test_greedy_plays_the_most_tiles_and_the_heuristic_the_most_points():
    rack = "k1 k2 k4 b13 o13 j"
    assert played("greedy", rack) == "k1 k2 k4 j"
    assert played("heuristic:hold_meld=false:keep_pairs=false", rack) == "b13 o13 j"
    assert played("heuristic:fewest_points=false", rack, other=1) == "k1 k2 k4 j"


def test_the_heuristic_holds_a_meld_back_until_an_opponent_is_close():
    position = "k1-3 r7 b11", "r4-6"
    assert played("heuristic", *position) == "r7"
    assert played("heuristic", *position, other=2) == "k1 k2 k3 r7"
    assert played("heuristic:hold_meld=false", *position) == "k1 k2 k3 r7"
    assert played("heuristic", "k1-3 b11", "r4-6") == "k1 k2 k3"
    assert played("heuristic", "k1-3 r7", "r4-6") == "k1 k2 k3 r7"


def test_the_heuristic_keeps_tiles_that_are_close_to_a_meld():
    position = "b4 b5 r10", "r7-9, kor4"
    assert played("heuristic", *position) == "r10"
    assert played("heuristic:keep_pairs=false", *position) == "b4 r10"


def test_human_misses_a_hidden_joker_unless_it_looks():
    position = "k9 o9", "b1-4, j b5 b6 b7"
    assert played("human", *position) == ""
    assert played("human:hidden_jokers", *position) == "k9 o9"


def test_hoarder_opens_cheaply_hoards_and_goes_out():
    assert played("hoarder", "k10-13 r1-3 b5 j", opened=False) == "k11 k12 k13"
    assert played("hoarder", "k10-13 r1-3 b5", "o1-3") == ""
    assert played("hoarder", "k10-13 o4", "o1-3") == "k10 k11 k12 k13 o4"
    assert played("hoarder", "k10-13 b5", "o1-3", rules="standard,one_new_meld") == "k10 k11 k12"


@pytest.mark.parametrize("rules", ["standard", "standard,jokers=0", "standard,one_new_meld"])
def test_best_beats_greedy(rules):
    game = Rummikub(rules)
    bots = [game.bot("best"), game.bot("greedy")]
    assert sum(Match(game, seed).finish(bots)[0] > 0 for seed in range(10)) >= 8


@pytest.mark.parametrize("rules", ["standard,locked_jokers", "mini-rummy", EVERY_OPTION])
def test_every_bot_plays_legally_under_house_rules(rules):
    game = Rummikub(f"{rules},copies=3", players=6)
    bots = [
        game.bot(name)
        for name in (
            "beginner",
            "casual",
            "heuristic",
            "human:nodes=100",
            "expert",
            "best:effort=2",
        )
    ]
    assert sum(Match(game, 1).finish(bots)) == pytest.approx(0)


@pytest.mark.parametrize(
    ("rack", "table", "first"),
    [
        ("r7 k13", "r3-6", "beginner"),
        ("b4 o4 k13", "k4-8", "casual"),  # it borrows from one meld
        ("r5 k13", "r3-7", "casual"),  # it splits one
        ("b4 k13", "k4-7, o1-4", "sharp"),  # it borrows from two
    ],
)
def test_each_level_sees_deeper_than_the_one_below(rack, table, first):
    levels = ["beginner", "casual", "sharp"]
    seeing = [level for level in levels if played(level, rack, table)]
    assert seeing == levels[levels.index(first) :]


def test_the_higher_levels_hold_back_a_small_rack_unless_they_count_points():
    small, large = "r7 k1 b9", "r7 k1 k4 k9 k12 b2 b9 b13 o1 o5 o11 r12"
    for level in "club", "expert":
        assert played(level, small, "r3-6") == ""
        assert played(level, large, "r3-6") == "r7"
        assert played(level, "r7 k1-3", "r3-6") == "k1 k2 k3 r7"
        assert played(f"{level}:aim=score", small, "r3-6") == "r7"


@pytest.mark.parametrize("level", [level.bot for level in LADDER])
def test_every_level_takes_part_within_eight_steps(level):
    turns = Counter()
    for seed in range(4):
        match = Match(GAME, seed)
        match.finish([GAME.bot(level), GAME.bot("sharp")])
        for state, move in zip(match.states[::2], match.moves[::2], strict=False):
            position = GAME.view(state, 0).position
            if move != DRAW:
                assert count_steps(position, move.table) <= 8
            if not solve(position, least_change=False).draws:
                turns[move != DRAW] += 1
    assert turns[True] >= 0.4 * turns.total()


def test_for_the_score_the_engine_unloads_before_an_opponent_goes_out():
    position = "k11-13 b11-13 r1 k5 b8", "r3-9, kbo2, kbo7, kbor10, o1-9"
    assert played("best", *position, other=1) == ""
    assert len(played("best:aim=score", *position, other=1).split()) >= 6


@pytest.mark.parametrize("spec", ["best:effort=0", "best:effort=11", "human:nodes=0"])
def test_options_out_of_range_are_refused(spec):
    with pytest.raises(KibitzError, match="must be from"):
        GAME.bot(spec)
