from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.core.chance import Rng
from kibitz.core.errors import IllegalMoveError, KibitzError
from kibitz.shed.rules.notation import PICK_UP
from kibitz.shed.rules.position import Deck, Position
from kibitz.shed.rules.setups import read_setup

SIX = Deck.parse(6)


@pytest.mark.parametrize("spec", ["7", "3-3-2+lowjoker", "3-2+trump2+low1/relaxed", "tarot"])
def test_moves_are_those_of_the_written_rules(spec):
    deck, rng = Deck.parse(spec), Rng(1)
    position, pile = deck.start(), []
    for _ in range(300):
        if position.is_over:
            position = deck.start()
        mine = [card for card in range(deck.size) if (position.hand | position.talon) >> card & 1]
        if deck.rule == "strict":
            legal = [card for card in mine if not pile or deck.below[card] >> pile[-1] & 1]
        else:
            legal = [card for card in mine if not any(deck.below[p] >> card & 1 for p in pile)]
        assert position.moves() == legal + [PICK_UP] * bool(pile)
        assert read_setup(deck, str(position)) == position
        move = rng.choice(position.moves())
        position, pile = position.play(move), [] if move == PICK_UP else [*pile, move]


def test_only_the_last_pick_up_ends_the_game():
    assert not Deck.parse(1).start().after("1").is_over
    assert Deck.parse(1).start().after("1 X").is_over


@pytest.mark.parametrize(
    "typed", ["1 4 x", "1–4,\u00a0X.", "1!\r\n4?! - X", " 1--4;X, ", "1. 1 - 4 2. X"]
)
def test_moves_as_people_type_them(typed):
    assert SIX.start().after(typed) == SIX.position([], [1, 4])


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ("X", "empty pile"),
        ("3 2", "move 2, '2', is illegal: 2 does not beat 3"),
        ("3 3", "already in the pile"),
        ("3 X 3", "opponent's hand"),
        ("7", "unknown card '7'"),
        ("1 - 4. X", "unknown card '4.'"),
        ("1 - 4 5. X", "unknown card '5.'"),
    ],
)
def test_illegal_moves_say_why(moves, message):
    with pytest.raises(KibitzError, match=message):
        SIX.start().after(moves)


@pytest.mark.parametrize("move", [6, -2, "1", None, 1.0])
def test_what_is_not_a_move_is_refused(move):
    with pytest.raises(IllegalMoveError):
        SIX.start().play(move)


@pytest.mark.parametrize(
    ("deck", "places", "message"),
    [
        ("6", {"hand": "1", "pile": "1"}, "'1' is in the hand and in the pile"),
        ("6", {"hand": [2, 2]}, "twice in the hand"),
        ("6", {"hand": "1-4"}, "has a dash"),
        ("6", {"hand": "1. 2"}, "unknown card '1.'"),
        ("6", {"hand": "X"}, "not a card"),
        ("6", {"pile": "3 2"}, "2 does not beat 3"),
        ("2-2", {"pile": "a1 b2"}, "b2 does not beat a1"),
        ("2-2/relaxed", {"pile": "a2 b1 a1"}, "a1 is lower than a2"),
    ],
)
def test_impossible_positions(deck, places, message):
    with pytest.raises(KibitzError, match=message):
        Deck.parse(deck).position(**places)


def test_a_lone_dash_is_an_empty_hand():
    assert SIX.position("–", ["-"]) == SIX.start()


def test_masks_must_share_out_the_deck():
    with pytest.raises(KibitzError, match="exactly one place"):
        Position(SIX, 0b11, 0b10, 0, 0b111100)


@pytest.mark.parametrize("setup", ["hand 1 | hand 2", "deal | hand 1", "hnad 1", "talon 1"])
def test_bad_setups(setup):
    with pytest.raises(KibitzError):
        read_setup(SIX, setup)


def test_names_stay_text_in_a_notebook():
    assert "<b>" not in Deck.parse({"cards": ["<b>"]}).start()._repr_html_()


@given(st.text() | st.lists(st.sampled_from([*"126X-,|.? ", "hand ", "talon "])).map("".join))
def test_only_our_own_error_escapes_the_readers(text):
    for read in SIX.start().after, SIX.position, lambda setup: read_setup(SIX, setup):
        with suppress(KibitzError):
            read(text)


@pytest.mark.parametrize(
    ("deck", "typed", "cards"),
    [
        ("9", "1..3, N", "1 2 3 9"),
        ("9", "n - 3 .. N-1", "6 7 8"),
        ("9", "1…N/2", "1 2 3 4"),
        ("9", ["1..N:4", "N/3+1"], "1 4 5 9"),
        ("4-3+trump2+lowjoker", "a2..aN, b1..2 tN-1 lj", "lj a2 a3 a4 b1 b2 t1"),
        ({"cards": ["N", "1..2", "rest"]}, "N, 1..2", "N 1..2"),
        ({"cards": ["N", "1..2", "rest"]}, "rest", "rest"),
    ],
)
def test_ranges_and_cards_named_from_the_top(deck, typed, cards):
    assert Deck.parse(deck).position(typed).to_json()["hand"] == cards.split()


def test_a_hand_may_be_the_rest():
    deck = Deck.parse(5)
    assert deck.position("1 2", "Rest", "3") == deck.position(["rest"], "4 5", "3")


@pytest.mark.parametrize(
    ("deck", "places", "cause"),
    [
        ("5", ["1..6"], "'1..6' lies outside the cards 1 to 5"),
        ("5", ["N-5"], "'N-5' lies outside"),
        ("5", ["4..N-2"], "is empty"),
        ("5", ["1..3, 2"], "'2' is twice"),
        ("5", ["1-3"], "write a range as 1..4"),
        ("5", ["N/0"], "unknown card"),
        ("3-2", ["N"], "as in a1..aN"),
        ("3-2", ["a1..b2"], "unknown card"),
        ("5", ["rest", "rest"], "only one of the two hands"),
    ],
)
def test_bad_ranges(deck, places, cause):
    with pytest.raises(KibitzError, match=cause):
        Deck.parse(deck).position(*places)
