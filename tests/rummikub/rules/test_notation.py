import os
import subprocess
import sys

import pytest

from kibitz import KibitzError
from kibitz.rummikub import Position, Rules
from kibitz.rummikub.rules.notation import read_notation
from kibitz.rummikub.rules.presets import LABELS, PRESETS, rules_in_words
from tests.rummikub.samples import SWITCHES, any_position

GREEN = "green,blue,yellow,red"


@pytest.mark.parametrize(
    ("colours", "typed", "usual"),
    [
        (GREEN, "9G, green 1 2, 4 Yellow, gyr7, b1-3, red_5", "k9 k1 k2 o4 kor7 b1-3 r5"),
        ("b,l,y,r", "b1 l2 bl3 yr4 j", "k1 b2 kb3 ro4 j"),
        ("noir, bleu, jaune, rouge", "j5 j jaune 6 n1 joker", "o5 j o6 k1 j"),
        ("black blue green red", "bla1 blu2 black 3 g4", "k1 b2 k3 o4"),
        ("чёрный,синий,жёлтый,красный", "Ч1 красный 2", "k1 r2"),
    ],
)
def test_a_sets_own_colours_are_read(colours, typed, usual):
    assert Position(read_notation(colours=colours).read(typed)) == Position(usual)


@pytest.mark.parametrize(
    "colours", [GREEN, "b,l,y,r", "noir,bleu,jaune,rouge", "r,o,b,k", "grün,gelb,g,rot"]
)
def test_what_is_printed_in_them_pastes_back(colours):
    notation = read_notation(colours=colours)
    for seed in range(20):
        position = any_position(seed)
        assert (
            Position(notation.read(notation.write(str(position))), (), position.rules) == position
        )


def test_they_are_printed_but_not_in_json(kibitz):
    ask = "rummikub", "solve", "--rack", "9G 2Y", "--table", "6G 7G 8G", "--colours", GREEN
    assert "Add g9 to g6 g7 g8" in kibitz(*ask).out
    assert kibitz(*ask, "--json").json["rack"] == ["o2"]
    lines = "rack g1 y2", "new g3-5", "add g6 to 1", "add y9 to 1"
    out = kibitz("rummikub", "assist", "--colours", GREEN, stdin="\n".join(lines)).out
    assert "g3 g4 g5 g6\nRack   g1 y2" in out
    assert "y9' is not a meld" in out


@pytest.mark.parametrize(
    ("rack", "colours", "message"),
    [
        ("P11", "", "--colours"),
        ("green 4", "", "--colours"),
        ("k1", GREEN, "unknown colour 'k'; the colours are green (g)"),
        ("gr9", GREEN, "unknown colour 'gr'"),
        ("b1", "black,blue,green,red", "black (bla), blue (blu)"),
        ("g1 g1 g1", GREEN, "too many copies of 'g1'"),
        ("g14", GREEN, "'g14'"),
        ("r1 green", GREEN, "the colour 'green' has no number"),
        ("r1", "green,blue,red", "four different words"),
        ("r1", "red,blue,red,green", "four different words"),
        ("r1", "c1,c2,c3,c4", "not 'c1'"),
        ("r1", "joker,b,y,r", "cannot be called 'joker'"),
    ],
)
def test_colours_that_are_refused(kibitz, rack, colours, message):
    ran = kibitz("rummikub", "solve", "--rack", rack, "--colours", colours)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err
    assert "did you mean 'r11'" not in ran.err


def test_cards_have_no_colours():
    with pytest.raises(KibitzError, match="cards have suits"):
        read_notation("cards", GREEN)


def test_cards_printed_in_cp1252_paste_back():
    ask = "rummikub", "solve", "--rack", "Q♠ A♠ J♥ 10♦", "--table", "A♣ 2♣ j, 9♥ 9♠ 9♦"
    command = [sys.executable, "-m", "kibitz", *ask, "--method", "human"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    position = printed.decode("cp1252").replace("\r", "").partition("\n\n")[0]
    assert Position(position) == Position("b12 b1 r11 o10", "k1 k2 j, rbo9")


def test_every_house_rule_has_words_for_people():
    assert LABELS.keys() == set(Rules().options()) - {"players"}
    for preset, rules in PRESETS.items():
        for switch in SWITCHES:
            flipped = PRESETS.parse(f"{preset},{switch}={not getattr(rules, switch)}")
            assert rules_in_words(flipped)[1]
