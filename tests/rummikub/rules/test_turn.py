import pytest

from kibitz import IllegalMoveError, KibitzError
from kibitz.rummikub import DRAW, Position, Turn


@pytest.fixture
def turn():
    return Turn.begin(Position("k4 b4 b4 r9 j", "r1-4, k7 j o7"))


def test_a_new_meld_is_built_tile_by_tile(turn):
    turn = turn.pick("r4", 0).put("r4").put("b4", 2)
    with pytest.raises(IllegalMoveError, match="b4 r4 is not a meld: a meld needs at least 3"):
        turn.pass_()
    assert str(turn.put("k4", 2).pass_()) == "r1 r2 r3, k7 j=b7 o7, k4 b4 r4"


def test_pass_lists_every_broken_meld(turn):
    assert len(turn.pick("r2", 0).pick("j", 1).problems()) == 2


def test_a_joker_goes_where_it_is_named():
    turn = Turn.begin(Position("j", "r2-4"))
    assert str(turn.put("j=r1", 0).pass_()) == "j=r1 r2 r3 r4"
    assert str(turn.put("j", 0).pass_()) == "r2 r3 r4 j=r5"


def test_undo_goes_back_one_operator_at_a_time(turn):
    later = turn.organize("k4 b4").pick("r4", 0).place("kbr4")
    assert later.undo().undo().undo() == turn
    with pytest.raises(KibitzError, match="nothing to undo"):
        turn.undo()


def test_organize_only_groups_the_rack(turn):
    grouped = turn.organize("k4 b4")
    assert (grouped.rack, grouped.rows) == (turn.rack, turn.rows)
    assert str(grouped).startswith("Rack:  k4 b4 | b4 r9 j")
    assert grouped.put("b4").aside == grouped.aside
    assert grouped.put("k4").aside == ((16,),)


def test_drawing_needs_the_table_as_it_was(turn):
    assert turn.pick("r4", 0).put("r4", 0).draw() == DRAW
    with pytest.raises(IllegalMoveError, match="cannot draw"):
        turn.pick("r4", 0).draw()


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda turn: turn.put("o1", 0), "rack lacks o1"),
        (lambda turn: turn.put("k4 b4", 0), "one tile"),
        (lambda turn: turn.put("k4", -1), "no meld"),
        (lambda turn: turn.pick("r1", 2), "no meld"),
        (lambda turn: turn.pick("r9", 0), "no r9 in r1 r2 r3 r4"),
        (lambda turn: turn.place("k4 b4 r9"), "not a meld"),
        (lambda turn: turn.organize("k4 k4"), "rack lacks k4"),
        (lambda turn: turn.pass_(), "has not changed"),
    ],
)
def test_refusals(turn, act, message):
    with pytest.raises(KibitzError, match=message):
        act(turn)
