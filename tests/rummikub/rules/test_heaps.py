import pytest

from kibitz import KibitzError, Rng
from kibitz.rummikub import Position, check_table
from kibitz.rummikub.rules.melds import tiles_on, write_table
from kibitz.rummikub.rules.tiles import write_tiles
from tests.rummikub.samples import any_position


@pytest.mark.parametrize(
    ("typed", "melds", "note"),
    [
        ("r1 r2 r3 k9 o9 r9", "r1 r2 r3, k9 o9 r9", "order typed"),
        ("r1, r2, r3, k9, o9, r9", "r1 r2 r3, k9 o9 r9", "order typed"),
        ("r1\nr2\nr3\nk9\no9\nr9", "r1 r2 r3, k9 o9 r9", "order typed"),
        ("k5 b5 o5 r5 r6 r7 r8 r9 k9 b9", "k5 b5 o5, r5 r6 r7 r8, k9 b9 r9", "could also be"),
        ("r1 r2 r3 r4 k4 b4 o9 o10 o11", "r1 r2 r3, k4 b4 r4, o9 o10 o11", "order typed"),
        ("r1-3 j=r4 k5-7", "r1 r2 r3 j=r4, k5 k6 k7", "order typed"),
        ("k9 r1 o9 r2 r3 b9", "k9 b9 o9, r1 r2 r3", "arranged"),
        ("k9 r1-3 o9 k1-3 b1-3 b9", "r1 r2 r3, k1 k2 k3, b1 b2 b3, k9 b9 o9", "arranged"),
        ("k9 kbr1 o9 kbr2 b9 kbr3", "k1 b1 r1, k2 b2 r2, k3 b3 r3, k9 b9 o9", "arranged"),
        ("k9 j=r1 o9 r2 b9 r3", "k9 b9 o9, j=r1 r2 r3", "arranged"),
    ],
)
def test_the_order_typed_is_kept_where_it_makes_melds(typed, melds, note):
    position = Position("", typed)
    assert sorted(write_table(position.table).split(", ")) == sorted(melds.split(", "))
    assert note in position.note
    assert check_table(typed).to_json()["note"] == position.note


def test_one_meld_is_no_heap():
    assert Position("", "r1 r2 r3 r4 r5 r6").note == ""


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("r1 r2 r3 k9 o9 r9 b13", "'b13' would be left over"),
        ("r1 r2 r4", "the run lacks r3"),
        ("r1-3 r1-3 r1-3", "too many copies"),
        ("r1 r2 r3 k9 o9 r9, b1-3", "is not a meld"),
        ([["r1", "r2", "r3", "k9", "o9", "r9"]], "is not a meld"),
    ],
)
def test_what_cannot_be_arranged_is_refused(table, message):
    with pytest.raises(KibitzError, match=message):
        Position("", table)
    assert not check_table(table).legal


def test_any_table_can_be_shuffled_and_arranged_again():
    for seed in range(25):
        position = any_position(seed, melds=7)
        tiles = Rng(seed).shuffled(tiles_on(position.table))
        if len(position.table) > 1:
            again = Position("", write_tiles(tiles), position.rules)
            assert sorted(tiles_on(again.table)) == sorted(tiles), seed
            assert check_table([meld.names for meld in again.table], position.rules).legal
