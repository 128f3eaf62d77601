"""The reader: what people type works, and nothing but our own error escapes."""

from contextlib import suppress
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz import KibitzError
from kibitz.ludo import Ludo, Position, Rules
from kibitz.ludo.rules.notation import read_move, read_roll

TWO_DICE = Rules.read("two-dice")
PIECES = [
    *"0136 ,/|;:>-+y[]()=\n–٣²",
    "-1",
    "57",
    "yard",
    "enter",
    "pass",
    "to",
    "figures",
    "mover",
]
TEXTS = st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=24).map("".join)


@pytest.mark.parametrize(
    "figures",
    [
        "3 17 -1 -1 / 0 30 57 -1",
        "17, 3, yard, Y | 0, 30, 57, −1.",
        "3\u00a017 –1 -1\r\n0 30 57 -1\n",
        "[[3, 17, -1, -1], [0, 30, 57, -1]]",
        "(3 17 y y); (0 30 57 y)",
        [["3", 17, "y", -1], [0, 30, 57.0, -1]],
        ["3 17 y y", "0 30 57 y"],
        np.array([[3, 17, -1, -1], [0, 30, 57, -1]], np.int8),
    ],
)
def test_figures_as_people_type_them(figures):
    position = Position(figures)
    assert str(position) == "-1 -1 3 17 / -1 0 30 57"
    assert eval(repr(position)) == position


@pytest.mark.parametrize("roll", ["3,4", "3 4", "3+4", "3-4", "[3, 4]", [3, "4"], (3, 4)])
def test_rolls_as_people_type_them(roll):
    assert read_roll(roll, TWO_DICE) == (3, 4)


@pytest.mark.parametrize(
    "text", ["3>6 17>21", "17-21, 3-6.", "3,4: 3 -> 6 17→21", "3 TO 6 17 > 21"]
)
def test_moves_as_people_type_them(text):
    assert str(read_move(text, TWO_DICE, (3, 4))) == "3,4: 3>6 17>21"


@pytest.mark.parametrize(
    ("figures", "rules", "why"),
    [
        ("3 17 -1 -1", None, "2 to 6 players"),
        ("y / y / y / y / y", "english,figures_each=1", "english seats 4 players, not 5; madn has"),
        ("3 17 / 0 30", None, "give each player 4"),
        ("3 17 y y / / 0 30 y y", None, "blue has 0 figures"),
        ("3 3 y y / y y y y", None, "red has two figures on one square, 3"),
        ("57 57 y y / y y y y", None, "two figures on one square, 57"),
        ("30 y y y / 2 y y y", None, "red's 30 and yellow's 2"),
        ("27 y y y / 1 y y y", "english,safe_squares", "on one square"),
        ("44 y y y / y y y y", "madn", "from -1 to 43, not 44"),
        ("x y y y / y y y y", None, "whole number, not 'x'"),
        ([[True, -1, -1, -1], [-1] * 4], None, "not True"),
        ([[1.5, -1, -1, -1], [-1] * 4], None, "not 1.5"),
        ([1, 2], None, "a list"),
        ("y y y y / y y y y", "madn,players=3", "for 3 players, but 2 play"),
        ("y y y y / y y y y", "madn,three_sixes", "unknown madn option 'three_sixes'"),
        ("y y y y / y y y y", "englsh", "did you mean 'english'"),
        ("40 / 41", "madn,figures_each=1", "only one player can have finished"),
        ("40 / 41 / 42", "madn,figures_each=1,scoring=places", "only 2 players can have"),
        ("25 / y / 5 / y", "madn,figures_each=1,teams", "red's 25 and yellow's 5"),
        ("1 " * 2000, None, "over 1,000 characters"),
    ],
)
def test_a_bad_position_names_its_cause(figures, rules, why):
    with pytest.raises(KibitzError, match=why):
        Position(figures, rules)


@given(TEXTS)
def test_only_our_own_error_escapes(text):
    game = Ludo(players=2)
    state = game.start(setup="figures=0 3 y 57 / 1 6 y y; real_dice")
    for attempt in (
        lambda: Position(text, "english,figures_each=1"),
        lambda: read_roll(text, TWO_DICE),
        lambda: game.play(state, game.read_move(state, f"3,6:{text}")),
        lambda: game.play(state, game.read_move(state, text)),
        lambda: game.start(setup=text),
    ):
        with suppress(KibitzError):
            attempt()


def test_a_position_draws_every_figure_in_a_notebook():
    svg = ElementTree.fromstring(Position("3 3 y 56 / 8 y y y", "english")._repr_svg_())
    assert sorted(label.text or "" for label in svg.findall(".//{*}text")) == [
        *[""] * 4,
        *["3", "3", "56", "8"],
    ]
