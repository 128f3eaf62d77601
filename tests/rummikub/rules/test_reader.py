from contextlib import suppress
from dataclasses import replace
from io import StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from kibitz import KibitzError
from kibitz.cli.rummikub.drawing import Painter, labelled
from kibitz.rummikub import Meld, Position
from kibitz.rummikub.rules.melds import write_table
from kibitz.rummikub.rules.notation import read_notation
from kibitz.rummikub.rules.presets import PRESETS
from kibitz.rummikub.rules.tiles import write_tiles
from tests.rummikub.samples import any_position

RACKS = {
    "k7 b9 r1 r2 r3": ["red 1 2 3, 7 black, blue 9"],
    "k6 b5 r4": ["4 red, blue 5, 6 black", "red 4, 5 blue, black 6"],
    "r4 j": ["black joker, red 4", "black joker red 4", "red 4 black joker", "4 red joker"],
    "r9 r10 r11": ["hearts 9 10 J", "9 10 j hearts", "♥ 9, 10, J", "r9-10-11"],
    "r5 r6 j j": ["red 5 6 2 jokers", "red 5 6, 2 jokers", "2 jokers and red 5 6", "r5 r6 j j(r7)"],
    "r1 r2 j": ["red 1 2 joker", "red 1 2 and a joker", "- r1\n- r2\n- j", "r1 r2 j (red 3)"],
    "r2 r3 r4 j": ["red 4 3 2 j", "Rack: r2-4 j"],
    "b7 r5 r6": ["♥ 5 6 ♠ 7", "5 6 ♥ 7 ♠", "5 6 of hearts, 7 of spades"],
    "b9 r4 j": [
        "RED:4 BLUE:9 JOKER:0",
        "4:red, 9:b, j",
        "red: 4, blue: 9, joker",
        "[(4, 'red'), (9, 'blue'), (0, 'joker')]",
        '[["red", 4], ["blue", 9], "j"]',
        [(4, "red"), ["b", 9], "j"],
        "R4-B9-J",
        "4h-9s-joker",
    ],
    "r10 r12 j": ["hearts 10 joker Q"],
    "": ["none", "Empty"],
    "r4": [
        "R4",
        "4r",
        "red 4",
        "Red4",
        "4 red",
        "4♥",
        "4h",
        "4 ♥",
        "♥4",
        "4 of hearts",
        "ｒ４",
        "r4.",
    ],
    "o7": ["y7", "yellow 7", "orange 7", "7d", "orange-7"],
    "r1 r2 r3": [
        "r1-3",
        "r1–r3",
        "r1 - 3",
        "red 1 2 3",
        "red 1, 2, 3",
        "1-3 red",
        "r1r2r3",
        "ah-3h",
    ],
    "k12 o12 r12": [
        "kor12",
        "12kor",
        "black orange red 12",
        "12 black orange and red",
        "Q♣ qd QH",
        "['k12', 'o12', 'r12']",
    ],
    "b5 r4": ["4 red 5 blue", "red 4 blue 5", "r4\u00a0b5", "r4;\r\nb5", "4r b5"],
    "b1 b12 r10": ["Q♠\ufe0f 10h AS", "queen of spades, th, ace of spades"],
    "k13 b11 j": ["kc js j", "K♣ J ♠ Joker", "k 13 jS JOKER", "j=r4 k13 b11"],
}


@pytest.mark.parametrize(("plain", "typed"), [(p, t) for p, forms in RACKS.items() for t in forms])
def test_racks_as_people_type_them(plain, typed):
    assert write_tiles(Position(typed).rack) == plain


@pytest.mark.parametrize(
    "typed",
    [
        "r1 r2 r3, k9 o9 r9",
        "r3 r1 r2; r9 k9 o9",
        "r1-3 | kor9",
        "[r1, r2, r3], [k9, o9, r9]",
        "(r1 r2 r3)(k9 o9 r9)",
        "r1,r2,r3\r\n\r\nk9,o9,r9\n",
        "red 1 2 3 / black orange red 9",
        "1. r1 r2 r3\n2. k9 o9 r9",
        "1) red 1 2 3\n2) 9 black orange red",
        "Table: 1 r1 r2 r3\n2 k9 o9 r9",
        "1 2 3 red\n9 black 9 orange 9 red",
        "r1 r2 r3\tk9 o9 r9",
        "r1  r2\tr3, k9  o9  r9",
        "r1,r2,r3, k9,o9,r9",
        '"r1 r2 r3" "k9 o9 r9"',
        "r1 r2 r3\u2028k9 o9 r9",
        "r1-3 and kor9",
        [["r1", "R2", "3r"], ["kor9"]],
        ["r1-3", "9c 9d 9h"],
    ],
)
def test_tables_as_people_type_them(typed):
    assert write_table(Position("", typed).table) == "r1 r2 r3, k9 o9 r9"


@pytest.mark.parametrize(
    ("typed", "rules", "read"),
    [
        ("j r5 r6", "", "j=r4 r5 r6"),
        ("r5 r6 j", "", "r5 r6 j=r7"),
        ("r6 r5 j", "", "j=r4 r5 r6"),
        ("j r7 r5", "", "r5 j=r6 r7"),
        ("R4-R5-J-J-R8", "", "r4 r5 j=r6 j=r7 r8"),
        ("[[(4, 'red'), (5, 'red'), (0, 'joker')]]", "", "r4 r5 j=r6"),
        ("r12 r13 j", "", "j=r11 r12 r13"),
        ("r12 r13 j", "cards", "r12 r13 j=r1"),
        ("r12-2", "cards", "r12 r13 r1 r2"),
        ("r1 r13 r2", "cards", "r13 r1 r2"),
        ("r5 r6 j = red 4", "", "j=r4 r5 r6"),
        ("red 5 j 7", "", "r5 j=r6 r7"),
        ("k10 j j", "", "k10 j=k11 j=k12"),
        ("r9 k9 j", "", "k9 j=b9 r9"),
    ],
)
def test_what_jokers_stand_for(typed, rules, read):
    assert write_table(Position("", typed, rules=rules).table) == read


@pytest.mark.parametrize(
    ("rack", "table", "rules", "message"),
    [
        ("r14", "", "", "'r14': ranks go from 1 to 13"),
        ("x7", "", "", "unknown tile 'x7'"),
        ("jokr", "", "", "did you mean 'joker'"),
        ("oragne 4", "", "", "did you mean 'orange'"),
        ("7", "", "", "'7' has no colour"),
        (["r1", "5"], "", "", "'5' has no colour"),
        ("red 4 5 blue", "", "", "'blue' has no number"),
        ("red b4", "", "", "'red' has no number"),
        ("r12-2", "", "", "must go upwards"),
        ("r5-3", "", "cards", "must go upwards"),
        ("r1-3-5", "", "", "unclear"),
        ("r5-4-3", "", "cards", "unclear"),
        ("or4 or5", "", "", "o for orange"),
        ("red or blue 4", "", "", "unclear"),
        ("bl4", "", "", "b for blue, or k for black"),
        ("bk4", "", "", "k for black"),
        ("r5 r6 2 joker", "", "", "'2' has no colour"),
        ("red 5 6 2 joker", "", "", "'2 joker' is unclear: write j for each joker"),
        ("red 5 6, 1 j", "", "", "'1 j' is unclear"),
        ("", "red 3 4 2 joker", "", "'2 joker' is unclear"),
        ("red 5 * 2", "", "", "write j for a joker"),
        ("", "* r1 r2 r3", "", "write j for a joker"),
        ("2 red 5s", "", "", "an s after a number is spades"),
        ("joker as r7", "", "", "write j=r7"),
        ("hearts 5 6, j", "", "", "write `joker`, or the jack"),
        ("red 3, 4, 5 blue", "", "", "colours all before their numbers"),
        ("", "r1 r2 r3 – r5 r6 r7", "", "part melds by commas"),
        ("", "red 1 2 3 - 5 6 7", "", "part melds by commas"),
        ("", "1 r2 r3 r4", "", "'1' has no colour"),
        ("", "Table 1  r1-3\nRack  k5", "", "the table has a line 'Rack'"),
        ("Table 1  r1-3\nRack  k5", "k1-3", "", "given twice"),
        ("Rack k5\nRack k6", "", "", "more than one rack"),
        ([53], "", "", "written as text"),
        ("", [Meld((0, 1, 3), (0, 1, 3))], "", "lacks k3"),
        ("red 4 (2)", "", "", "'2' has no colour"),
        ("red, blue 4", "", "", "'red' has no number"),
        ("4 red black joker", "", "", "'black' has no number"),
        ("r1-b3", "", "", "one colour"),
        ("r1=r2", "", "", "a joker is named as in"),
        ("r1 r1", "r1-3", "", "too many copies of 'r1': 3"),
        ("r1 r1 r1 r1", "", "standard,copies=3", "too many copies of 'r1': 4"),
        ("r1 r1", "r1-3, r1-4", "standard,copies=3", "too many copies of 'r1': 4"),
        ("j j j", "", "", "too many jokers"),
        ("", "r1 r2", "", "at least 3 tiles"),
        ("", "r1 r2 r4", "", "lacks r3"),
        ("", "r12 r13 r1", "", "do not let a run wrap"),
        ("", "k9 r9 j=r9", "", "holds r9 twice"),
        ("", "kbor9 j", "", "at most 4"),
        ("", "r1 b2 r3", "", "neither one colour nor one rank"),
        ("", [[]], "", "at least 3 tiles"),
        ("", "r5 j j", "standard,locked_jokers", "must name its jokers"),
        ("", "r5 j r6", "standard,locked_jokers", "must name its jokers"),
        ("r1 " * 5000, "", "", "over 10,000 characters"),
        ("kbor1-13 " * 100, "", "", "over 500 tiles"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_names_its_cause(rack, table, rules, message):
    with pytest.raises(KibitzError, match=message):
        Position(rack, table, rules=rules)


@pytest.mark.parametrize("notation", ["tiles", "cards"])
def test_what_is_written_reads_back(notation):
    for seed in range(200):
        position = any_position(seed)
        rack, table = write_tiles(position.rack), write_table(position.table)
        typed = tuple(map(read_notation(notation).write, (rack, table)))
        assert Position(*typed, position.rules, opened=position.opened) == position
        assert Position(**position.to_json()) == position
        assert (
            Position(read_notation(notation).write(str(position)), rules=position.rules) == position
        )
        assert eval(repr(position)) == replace(position, rules=PRESETS.parse(position.rules))


@pytest.mark.parametrize("width", [40, 80, 200])
@pytest.mark.parametrize("notation", ["tiles", "cards"])
def test_what_the_terminal_draws_reads_back(notation, width):
    def drawn(part):
        console = Console(file=StringIO(), width=width)
        console.print(part)
        return console.file.getvalue()

    paint = Painter(read_notation(notation))
    for seed in range(40):
        position = any_position(seed, melds=seed % 14)
        table, rules = position.table, position.rules
        assert Position(drawn(paint.position(position)), rules=rules) == position
        starred = drawn(labelled(("Table", paint.melds(table, old=table[::2]))))
        assert Position("", starred, rules).table == table
        broken = drawn(paint.rows([meld.tokens for meld in table], [0, 2], "!"))
        assert Position("", broken, rules).table == table


BITS = [
    *"kborjyhsaqt0123459-=,;|[] \n.♠♥*'٣²",
    "red",
    "joker",
    " of ",
    "hearts",
    "13",
    "r1",
    "j=",
    "2 jokers",
    " - ",
    "table ",
    "rack",
    "1  ",
    "(",
    ")",
]
TEXT = st.lists(st.sampled_from(BITS), max_size=12).map("".join) | st.text(max_size=8)


@settings(max_examples=400)
@given(TEXT, st.sampled_from(["standard", "cards,locked_jokers"]))
def test_only_our_own_error_escapes(text, rules):
    for rack, table in (text, ""), ("", text), ([text], ""), ("", [[text, "j", "r2"]]):
        with suppress(KibitzError):
            Position(rack, table, rules=rules)


def test_at_an_empty_table_nobody_has_opened_unless_it_is_said():
    assumed, told = Position("k1-3"), Position("k1-3", opened=True)
    assert (assumed.opened, told.opened, Position("k1-3", "r1-3").opened) == (False, True, True)
    assert "assumed that you have not opened" in assumed.note
    assert told.note == Position("k1-3", opened=False).note == ""
    assert Position(f"{assumed.note}\nTable empty\nRack k1-3") == assumed
    assert repr(told) == "Position('k1 k2 k3', '', 'standard', opened=True)"
