from itertools import pairwise, product

import pytest

from kibitz import Rng
from kibitz.rummikub.rules.reader import read_row
from kibitz.rummikub.rules.rows import as_meld, row_of, write_row
from kibitz.rummikub.rules.splitting import split
from tests.rummikub.samples import any_position


@pytest.mark.parametrize(
    ("tapped", "rows", "others"),
    [
        ("k6-9 k2-5", "k6-9, k2-5", []),
        ("o7-11 o4-6", "o7-11, o4-6", []),
        ("o7-11 o4-9", "o7-11, o4-9", ["o4 o5 o6"]),
        ("k9 k8 k7 k6 k5 k4", "k9 k8 k7 k6 k5 k4", ["k9 k8 k7"]),
        ("r1-3 j k5-7", "r1-3, j k5-7", ["r1 r2 r3 j"]),
        ("r4 r5 r6 r3 kbo9", "r4 r5 r6 r3, kbo9", []),
        ("r1 r2 kbo9 b4", "r1 r2, kbo9, b4", []),
        ("", "", []),
    ],
)
def test_the_order_tapped_tells(tapped, rows, others):
    found = split(read_row(tapped, False), False)
    assert list(found.rows) == [read_row(row, False) for row in rows.split(",") if row]
    assert [answer.text for doubt in found.doubts for answer in doubt.answers[1:]] == others


def test_known_ends_are_kept_and_a_joined_run_may_still_grow():
    tiles = read_row("r1-7", False)
    assert list(map(write_row, split(tiles, False, cuts=[2]).rows)) == ["r1 r2", "r3 r4 r5 r6 r7"]
    assert [len(doubt.answers) for doubt in split(tiles, False, joins=[3]).doubts] == [2]


def test_true_answers_lead_to_the_melds_that_were_tapped():
    """The tables are crowded into few ranks, so that many of their melds could be cut otherwise."""
    for seed in range(150):
        position = any_position(seed, melds=5)
        wrap, meant = position.rules.wrap, tuple(row_of(meld.tiles) for meld in position.table)
        if any(
            as_meld(row, wrap).tiles != meld.tiles
            for row, meld in zip(meant, position.table, strict=True)
        ):
            continue  # without its name, a joker would be read as another tile
        tiles = sum(meant, ())
        ends = {sum(map(len, meant[:number])) for number in range(len(meant) + 1)}
        cuts, joins = set(), set()
        while doubts := (found := split(tiles, wrap, cuts, joins)).doubts:
            true = [a for a in doubts[0].answers if a.cuts <= ends and not a.joins & ends]
            cuts, joins = cuts | true[0].cuts, joins | true[0].joins
        assert found.rows == meant, seed


def test_it_finds_melds_whenever_trying_every_cut_does():
    for seed in range(150):
        rng = Rng(seed)
        tiles = row_of(rng.choice([0, 1, 2, 3, 15, 28, 52]) for _ in range(3 + rng.below(5)))
        ways = (
            [0, *(place for place, cut in enumerate(cuts, 1) if cut), len(tiles)]
            for cuts in product([0, 1], repeat=len(tiles) - 1)
        )
        possible = any(all(as_meld(tiles[a:b], False) for a, b in pairwise(way)) for way in ways)
        assert all(as_meld(row, False) for row in split(tiles, False).rows) == possible, seed
