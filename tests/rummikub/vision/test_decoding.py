import numpy as np
import pytest

from kibitz.rummikub import Rules
from kibitz.rummikub.rules.tiles import KINDS, NAMES
from kibitz.rummikub.vision.decoding import decode, no_meld_cost, normalised


def looks(text):
    """`r6/r9` looks a little more like the first than the second."""
    seen = np.full((len(text.split()), KINDS), 1e-5)
    for row, word in zip(seen, text.split(), strict=True):
        for name, odds in zip(word.split("/"), (1, 0.5), strict=False):
            row[NAMES.index(name)] = odds
    return normalised(seen)


def settled(text, meld=True, previous="", **rules):
    seen, before = looks(text), [NAMES.index(name) for name in previous.split()]
    chances = decode(seen, [range(len(seen))] if meld else [], Rules(**rules), before)
    return " ".join(NAMES[tile] for tile in chances.argmax(axis=1))


@pytest.mark.parametrize(
    ("seen", "meant"),
    [
        ("r7 r8 r6/r9", "r7 r8 r9"),
        ("r6/r9 r8 r7", "r9 r8 r7"),
        ("r5 k5 r5/o5", "r5 k5 o5"),
        ("b7 j b6/b9", "b7 j b9"),
        ("o1/r1 r2 o3/r3", "r1 r2 r3"),
        ("r7 r8 k2", "r7 r8 k2"),
        ("r7 r6/r9", "r7 r6"),
    ],
)
def test_a_meld_settles_doubt_and_nothing_else(seen, meant):
    assert settled(seen) == meant


def test_a_rack_assumes_no_melds():
    assert settled("r7 r8 r6/r9", meld=False) == "r7 r8 r6"


def test_runs_wrap_only_if_the_rules_say():
    assert settled("k12 k13 k7/k1") == "k12 k13 k7"
    assert settled("k12 k13 k7/k1", wrap=True) == "k12 k13 k1"


def test_the_set_has_only_so_many():
    assert settled("r4 r4 r4/o4", meld=False) == "r4 r4 o4"
    assert settled("r4 r4 r4/o4", meld=False, copies=3) == "r4 r4 r4"
    assert settled("r4 r4 r4", meld=False) == "r4 r4 r4"


def test_last_turns_tiles_are_still_there():
    assert settled("k5 b5 r5/o5", previous="k5 b5 o5") == "k5 b5 o5"
    assert settled("o5 r5/o5", meld=False, previous="o5") == "o5 r5"


def test_a_row_costs_more_the_less_it_looks_like_a_meld():
    plain, doubtful, wrong = (
        no_meld_cost(looks(row), False) for row in ("r7 j r9", "r7 r8 r6/r9", "r7 r8 k2")
    )
    assert 0 == plain < doubtful < wrong == no_meld_cost(looks("r7"), False)
