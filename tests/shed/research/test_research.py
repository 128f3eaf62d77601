"""The census and the survey."""

import csv
import io
import json
from collections import Counter
from pathlib import Path

import pytest

from kibitz.shed import PICK_UP, Deck, census, survey
from kibitz.shed.research.families import family
from kibitz.shed.rules.position import deal_of
from tests.shed.retrograde import values

DATA = Path(__file__).parents[3] / "docs/data"


@pytest.mark.parametrize(
    ("cards", "counts", "longest"),
    [(10, (594, 21, 409), 42), (12, (2342, 38, 1716), 57), (13, (4672, 0, 3520), 78)],
)
def test_known_censuses(kibitz, cards, counts, longest):
    for options, expected in ((), longest), (("--outcome-only",), None):
        found = kibitz("shed", "census", cards, "--json", *options).json
        assert (found["win"], found["draw"], found["loss"]) == counts
        assert (found["deals"], found["longest"]) == (2**cards, expected)


@pytest.mark.parametrize("cards", [16, 21])
def test_larger_censuses_agree_with_those_that_had_distances(cards):
    expected = json.loads((DATA / "shed-census.jsonl").read_text().splitlines()[cards - 1])
    found = census(cards, outcome_only=True).to_json()
    expected["top_cards"]["exception"]["distance"] = None
    for key in "win", "draw", "loss", "close", "top_cards":
        assert found[key] == expected[key]


@pytest.mark.parametrize("name", ["1", "2", "3", "5", "7", "3-2", "3-2/relaxed"])
def test_a_census_counts_what_the_textbook_finds(monkeypatch, name):
    monkeypatch.setattr("kibitz.shed.research.censuses.DEALS_AT_A_TIME", 7)
    deck = Deck.parse(name)
    known = [values(deck)[deal_of(deck, hand)] for hand in range(deck.cards + 1)]
    found = census(deck, examples=3)
    results = Counter(value.result for value in known)
    assert (found.win, found.draw, found.loss) == (results["win"], results["draw"], results["loss"])
    assert found.close == sum(a.sign != -b.sign for a, b in zip(known, known[::-1], strict=True))
    distances = sorted(value.distance for value in known if value.result != "draw")
    assert [d for d, deals in enumerate(found.distances) for _ in range(deals)] == distances
    assert [each.value.distance for each in found.hardest] == distances[::-1][:3]

    def exceptions(held):
        top = deck.cards >> deck.size - held << deck.size - held
        wanted = {hand: "win" if hand & top else "loss" for hand in range(1, deck.cards + 1)}
        return sum(known[h].result != wanted[h] for h in wanted if h & top in (0, top))

    if top := found.top_cards:
        assert exceptions(top.enough) == 0
        assert top.enough == 1 or exceptions(top.enough - 1) == top.exceptions > 0
    assert bool(top) == deck.is_one_suit


@pytest.mark.parametrize("outcome_only", [False, True])
def test_drawn_deals_come_with_their_cycles(outcome_only):
    drawn = census(10, outcome_only=outcome_only, examples=100).drawn
    assert len(drawn) == 21
    for each in drawn:
        lines = each.to_json()
        entry = each.position.after(lines["approach"])
        assert entry.after(lines["cycle"]) == entry
    published = next(each for each in drawn if each.to_json()["hand"] == list("12678"))
    assert published.to_json()["cycle"].replace(" - ", "-") == (
        "1-3, 6-9, X-4, 6-X, 1-4, 7-X, 2-4, 8-X, 3-4, 9-10, X-5, X"
    )


def test_a_census_for_a_person(kibitz):
    out = kibitz("shed", "census", 10).out
    assert all(text in out for text in ("58.01%", "42 moves", "top 4 cards", "Drawn deals"))


def test_families():
    assert list(family("2 .. 3-1..2")) == ["2-1", "2-2", "3-1", "3-2"]
    assert list(family("suits:4/relaxed"))[1:3] == ["3-1/relaxed", "2-2/relaxed"]
    assert len(list(family("suits:9"))) == 30


def test_a_survey_says_what_the_textbook_finds():
    for row in survey(["1..7", "3-2", "3-2/relaxed"], workers=1).decks:
        deck = Deck.parse(row.deck)
        known, start = values(deck), deck.start()
        after = {name: start.play(card) for card, name in enumerate(deck.names)}
        assert (row.result, row.distance) == (known[start].result, known[start].distance)
        assert list(row.winning) == [name for name in after if known[after[name]].sign < 0]
        assert list(row.drawing) == [name for name in after if known[after[name]].sign == 0]
        assert list(row.picked_up) == [n for n in after if known[after[n].play(PICK_UP)].sign < 0]
        draws = sum(value.result == "draw" for at, value in known.items() if not at.pile)
        assert row.draw_share == draws / 3**deck.size
        assert row.threshold == (row.picked_up[0] if row.picked_up and deck.is_one_suit else None)


def test_a_survey_of_a_position_as_the_deck_grows(kibitz):
    asked = "shed", "survey", "4..6", "--hand", "1,N-1", "--opponent", "N", "--moves", "1"
    for row in kibitz(*asked, "--json").json["decks"]:
        deck = Deck.parse(row["deck"])
        known, start = values(deck), deck.position([deck.size], [deck.size - 1], [1])
        assert row["position"] == str(start)
        assert (row["result"], row["distance"]) == (known[start].result, known[start].distance)
        winning = [move for move in start.moves() if known[start.play(move)].sign < 0]
        assert sorted(row["winning"]) == sorted(map(deck.name, winning))
        within = [v for at, v in known.items() if not at.pile and not at.talon & ~start.talon]
        assert row["draw_share"] == sum(not value.sign for value in within) / len(within)
    assert "for the mover" in kibitz(*asked).out


def test_a_survey_in_each_form(kibitz, tmp_path):
    rows = list(csv.DictReader(io.StringIO(kibitz("shed", "survey", "6..7", "--csv").out)))
    assert [(row["deck"], row["winning"]) for row in rows] == [("6", ""), ("7", "3")]
    answer = kibitz("shed", "survey", 7, "--outcome-only", "--json").json
    assert [(row["result"], row["distance"]) for row in answer["decks"]] == [("win", None)]
    assert "win in 20" in kibitz("shed", "survey", 7, "2-2", "--plot", tmp_path / "plot.svg").out
    assert "<svg" in (tmp_path / "plot.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("survey", "9..4"), "'9..4' is empty"),
        (("survey", "1..40"), "too large to solve"),
        (("survey", "0..3"), "must be from 1"),
        (("survey", "1..9-1..9-1..9-1..9-1..9"), "up to 10,000 decks"),
        (("survey", "5", "--plot", "plot.doc"), "unknown plot format"),
        (("survey", "5", "--csv", "--json"), "not both"),
        (("survey", "3..9", "--hand", "1..5"), "with the deck 3: '1..5'"),
        (("census", "60"), "too large"),
        (("census", "5", "--examples", "-1"), "examples must be"),
    ],
)
def test_bad_input(kibitz, arguments, cause):
    ran = kibitz("shed", *arguments)
    assert (ran.status, cause in ran.err) == (2, True), ran.err


def test_the_published_data_is_what_the_commands_give(kibitz):
    censuses = (DATA / "shed-census.jsonl").read_text().splitlines()
    assert kibitz("shed", "census", 12, "--examples", 3, "--json").json == json.loads(censuses[11])
    normal = (DATA / "shed-normal-census.jsonl").read_text().splitlines()
    assert kibitz("shed", "census", "9/normal", "--examples", 3, "--json").json == json.loads(
        normal[7]
    )
    for family_name, file in (
        ("1..8/normal", "shed-normal-start.csv"),
        ("1..10", "shed-start.csv"),
        ("4-3-2+highjoker", "shed-decks.csv"),
    ):
        fresh = kibitz("shed", "survey", family_name, "--csv").out.splitlines()
        assert set(fresh) <= set((DATA / file).read_text().splitlines())
