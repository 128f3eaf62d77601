import csv
import io

import numpy as np
import pytest

from kibitz import TooLargeError
from kibitz.shed import Deck, Value, query
from kibitz.shed.research import queries
from tests.shed.retrograde import values


def plain_rows(deck, outcome_only=False):
    """Every position with an empty pile, with its value, best moves and whether one is unique."""
    known = values(deck)
    for position, value in known.items():
        if position.pile or (deck.normal_play and position.is_over):
            continue
        after = {move: known[position.play(move)] for move in position.moves()}
        keeping = [move for move in after if after[move].sign == -value.sign]
        best = keeping if outcome_only else [m for m in after if after[m] == min(after.values())]
        shown = Value(value.result) if outcome_only else value
        yield position, shown, [deck.names[card] for card in best], len(keeping) == 1


@pytest.mark.parametrize("outcome_only", [False, True])
@pytest.mark.parametrize("name", ["6", "5/normal", "3-2", "2-2+trump1/relaxed/normal"])
def test_every_row_is_the_textbooks(monkeypatch, name, outcome_only):
    monkeypatch.setattr(queries, "CARDS_AT_A_TIME", 3)
    found = query(name, empty_pile=True, outcome_only=outcome_only)
    rows = found.to_json()["positions"]
    assert {
        position: (Value(row["result"], row["distance"]), row["best"], row["unique"])
        for position, row in zip(found, rows, strict=True)
    } == {row[0]: row[1:] for row in plain_rows(Deck.parse(name), outcome_only)}
    arrays = found.to_arrays()
    for key in "hand", "opponent", "talon", "best":
        assert arrays[key].tolist() == [" ".join(row[key]) for row in rows]
    assert arrays["result"].tolist() == [row["result"] for row in rows]
    np.testing.assert_equal(arrays["distance"], np.array([row["distance"] for row in rows], float))


@pytest.mark.parametrize("empty_pile", [False, True])
@pytest.mark.parametrize(
    ("conditions", "meets"),
    [
        ({"result": "Draw, loss"}, lambda at, value, unique: value.result != "win"),
        ({"holds": "1, N"}, lambda at, value, unique: at.hand & 33 == 33),
        ({"opponent_holds": [2, 3]}, lambda at, value, unique: at.opponent & 6 == 6),
        ({"hand_size": "..N/2-1"}, lambda at, value, unique: at.hand.bit_count() <= 2),
        (
            {"hand_size": 3, "unique": True},
            lambda at, v, unique: at.hand.bit_count() == 3 and unique,
        ),
        ({"distance": "9.."}, lambda at, value, unique: (value.distance or 0) >= 9),
        ({"distance": range(2)}, lambda at, value, unique: value.distance in (0, 1)),
        ({"unique": False}, lambda at, value, unique: not unique),
    ],
)
def test_conditions(conditions, meets, empty_pile):
    rows = [row for row in plain_rows(Deck.parse(6)) if empty_pile or not row[0].talon]
    expected = {at for at, value, _, unique in rows if meets(at, value, unique)}
    assert set(query(6, empty_pile=empty_pile, **conditions)) == expected != set()


@pytest.mark.parametrize("deck", ["6", "6/normal"])
@pytest.mark.parametrize(
    "conditions",
    [
        {},
        {"empty_pile": True},
        {"holds": "2", "hand_size": "2..", "empty_pile": True},
        {"opponent_holds": "1"},
        {"result": "win"},
    ],
)
def test_a_query_too_large_is_refused_with_its_size(monkeypatch, deck, conditions):
    size = len(query(deck, **conditions))
    monkeypatch.setattr(queries, "MOST_ROWS", size - 1)
    with pytest.raises(TooLargeError, match=f"it has {size} positions"):
        query(deck, **conditions)


def test_the_command_in_each_form(kibitz, tmp_path):
    asked = "shed", "query", 10, "--result", "draw,loss", "--holds", "1,2,6..8"
    answer, printed = kibitz(*asked, "--json").json, kibitz(*asked, "--csv").out
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert len(rows) == answer["count"] == answer["draw"] + answer["loss"]
    assert list(rows[0].values()) == ["1 2 6 7 8", "3 4 5 9 10", "", "5", "draw", "", "1", "True"]
    assert f"{len(rows)} deals" in kibitz(*asked).out
    for name in "deals.csv", "deals.npz":
        assert kibitz(*asked, "--out", tmp_path / name).status == 0
    assert (tmp_path / "deals.csv").read_text() == printed
    arrays = dict(np.load(tmp_path / "deals.npz"))
    assert (list(arrays), arrays["hand"].tolist()) == (list(rows[0]), [row["hand"] for row in rows])


def test_nothing_found(kibitz, tmp_path):
    asked = "shed", "query", 5, "--result", "draw", "--unique"
    assert "No deal" in kibitz(*asked).out
    assert kibitz(*asked, "--csv").out.startswith("hand,opponent,")
    assert "Wrote 0" in kibitz(*asked, "--out", tmp_path / "none.npz").out


def test_a_cards_name_is_no_formula(kibitz):
    assert "'=a,b," in kibitz("shed", "query", '{"cards": ["=a", "b"]}', "--csv").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("16 --empty-pile", "it has 43,046,721 positions"),
        ("tarot --hand-size 1", "too large"),
        ("5 --result wins", "did you mean 'win'"),
        ("5 --hand-size 4..2", "'4..2' is empty"),
        ("5 --distance 3-5", "not '3-5'"),
        ("5 --distance 3 --outcome-only", "needs distances"),
        ("5 --holds 1 --opponent-holds 1", "'1' is in"),
        ("5 --out deals.xls", ".csv or .npz"),
    ],
)
def test_bad_input(kibitz, arguments, cause):
    ran = kibitz("shed", "query", *arguments.split())
    assert (ran.status, cause in ran.err) == (2, True), ran.err
