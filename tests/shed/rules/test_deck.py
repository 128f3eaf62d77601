import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.core.errors import KibitzError
from kibitz.shed.rules.position import Deck

ANIMALS = {"cards": ["cat", "bee", "ant"], "beats": [["bee", "ant"], ["cat", "bee"]]}


def beaten(deck, name):
    return set(deck.named(deck.below[deck.names.index(name)]))


def test_extras_stand_above_and_below_the_suits():
    deck = Deck.parse("2-1+highjoker+low2+trump2+lowjoker")
    assert beaten(deck, "lj") == set()
    assert beaten(deck, "s2") == {"lj", "s1"}
    assert beaten(deck, "a2") == {"lj", "s1", "s2", "a1"}
    assert beaten(deck, "b1") == {"lj", "s1", "s2"}
    assert beaten(deck, "t1") == {"lj", "s1", "s2", "a1", "a2", "b1"}
    assert beaten(deck, "hj") == set(deck.names) - {"hj"}


@pytest.mark.parametrize(
    ("typed", "spec"),
    [
        (13, "13"),
        ("013.", "13"),
        ("5 – 3\u00a0—\n2", "5-3-2"),
        ("1 3", "1-3"),
        ("5-3-1-(3)", "5-3-1+low3"),
        ("4-3 + High Joker + trump 2 / RELAXED", "4-3+trump2+highjoker/relaxed"),
        ("6/strict", "6"),
        ("Tarot", "tarot"),
        ("14-14-14-14+trump21+lowjoker/relaxed", "tarot"),
        ("tarot/strict", "14-14-14-14+trump21+lowjoker"),
    ],
)
def test_spellings(typed, spec):
    assert Deck.parse(typed).spec == spec


def test_a_lone_suit_is_lettered_only_beside_an_extra():
    assert Deck.parse("2/relaxed").names == ("1", "2")
    assert Deck.parse("2+trump1").names == ("a1", "a2", "t1")
    assert Deck.parse("2+trump1").is_one_suit
    assert not Deck.parse("2-1").is_one_suit


def test_an_order_is_closed_and_its_spec_reads_back():
    deck = Deck.parse(ANIMALS)
    again = Deck.parse(deck.spec)
    assert beaten(deck, "cat") == {"ant", "bee"}
    assert (again.spec, again.names, again.below) == (deck.spec, deck.names, deck.below)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_a_path_opens_a_file(tmp_path, encoding):
    path = tmp_path / "deck.json"
    path.write_text(json.dumps(ANIMALS, indent=1).replace("\n", "\r\n"), encoding)
    assert Deck.parse(path) == Deck.parse(ANIMALS)
    with pytest.raises(KibitzError, match="unknown deck"):
        Deck.parse(str(path))


def test_names_may_be_numbers_or_several_words():
    deck = Deck.parse({"cards": [7, "red ace", "red-two"], "beats": [["Red Ace", 7]]})
    assert str(deck.start().after("7 - red ace, X - RED-TWO")).startswith("hand 7 red ace | pile")


@pytest.mark.parametrize(
    ("deck", "message"),
    [
        ("", "unknown deck"),
        ("-3", "unknown deck '-3'"),
        ("taro", "did you mean 'tarot'"),
        ("1.5", "unknown deck"),
        ("3-0", "suit of 0"),
        ("121", "limit is 120"),
        ("9" * 5000, "too large"),
        ("-".join("1" * 20) + "+trump1", "19 plain suits"),
        ("3+trunp2", "did you mean 'trump'"),
        ("3+trump", "needs a length"),
        ("3+lowjoker2", "takes no number"),
        ("3-(2)+low2", "twice"),
        ("3/relxed", "did you mean 'relaxed'"),
        ({"cards": []}, "no cards"),
        ({"cards": ["a", "A"]}, "listed twice"),
        ({"cards": ["a", "x"]}, "pick-up"),
        ({"cards": ["a\x1b[2J"]}, "cannot name a card"),
        ({"cards": ["a", "b", "a b"]}, "two moves"),
        ({"cards": ["a"], "beat": []}, "did you mean 'beats'"),
        ({"cards": ["a"], "beats": [["a", "b"]]}, "unknown card 'b'"),
        ({"cards": ["a", "b"], "beats": [["a b", ""]]}, "pairs"),
        ({"cards": ["a"], "beats": [["a", "a"]]}, "cycle"),
        ({"cards": [*"abc"], "beats": [[*"ab"], [*"bc"], [*"ca"]]}, "'a' beats 'b'"),
    ],
)
def test_bad_decks(deck, message):
    with pytest.raises(KibitzError, match=message):
        Deck.parse(deck)


PIECES = ["1", "0", "12", "-", "+", "/", "(", ")", " ", "{", "²", "low", "trump", "tarot", "joker"]
names = st.text("abX1 -.?|", max_size=3)
orders = st.fixed_dictionaries(
    {"cards": st.lists(names, max_size=4), "beats": st.lists(st.lists(names, max_size=3))}
)


@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join) | orders)
def test_whatever_is_read_reads_back_and_is_numbered_upwards(typed):
    try:
        deck = Deck.parse(typed)
    except KibitzError:
        return
    assert Deck.parse(deck.spec).below == deck.below
    for card, lower in enumerate(deck.below):
        assert lower >> card == 0
        assert deck.move(deck.names[card]) == card
