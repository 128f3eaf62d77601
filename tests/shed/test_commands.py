import json

import pytest

from kibitz.shed import Deck

ANIMALS = {"cards": ["ant", "bee", "[b]cat"], "beats": [["bee", "ant"], ["[b]cat", "ant"]]}


def test_the_best_line_is_as_long_as_the_distance_and_ends_the_game(kibitz):
    answer = kibitz("shed", "solve", 7, "--json").json
    line = answer["line"]
    assert len(line) // 2 == answer["distance"] == 20
    assert line[0] == {"move": "3", "unique": True, "forced": False}
    assert Deck.parse(7).start().after(" ".join(step["move"] for step in line)).is_over


def test_a_drawn_line_has_the_published_unique_moves_and_closes_its_cycle(kibitz):
    answer = kibitz("shed", "solve", 6, "--moves", "1-4, X-2?", "--json").json
    assert [step["move"] for step in answer["line"][:6]] == ["5", "X", "1", "6", "X", "2"]
    assert all(step["unique"] for step in answer["line"])
    assert len(answer["line"]) < 30


def test_solve_for_a_person(kibitz):
    out = kibitz("shed", "solve", 5, "--hand", "2,5", "--opponent", "1,4", "--pile", 3).out
    assert "win in 11" in out
    assert "the only move that wins" in out
    assert "\x1b" not in out


def test_the_printed_line_can_be_pasted_back(kibitz):
    line = kibitz("shed", "solve", 7).out.partition("Best line")[2].partition("\n")[2]
    assert kibitz("shed", "solve", 7, "--moves", line, "--json").json["moves"] == []


def test_a_finished_game(kibitz):
    assert "game is over" in kibitz("shed", "solve", 1, "--moves", "1 X").out


def test_outcome_only_has_no_distances(kibitz):
    answer = kibitz("shed", "solve", 7, "--outcome-only", "--json").json
    assert answer["moves"][0] == {"move": "3", "result": "win", "distance": None}


def test_a_deck_file_and_its_names_stay_text(kibitz, tmp_path):
    (tmp_path / "deck").write_text(json.dumps(ANIMALS))
    assert "[b]cat" in kibitz("shed", "solve", tmp_path / "deck").out


def test_a_batch_takes_defaults_and_goes_on_past_errors(kibitz):
    lines = [{"id": 1}, {"id": 2, "hand": [9]}, {"id": 3, "deck": ANIMALS, "line": True}]
    ran = kibitz("shed", "solve", 4, "--batch", "-", stdin="\n".join(map(json.dumps, lines)))
    first, second, third = ran.lines
    assert (ran.status, first["distance"], "line" in first) == (2, 8, False)
    assert "'9'" in second["error"]
    assert "line" in third


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("shed solve", "deck is missing"),
        ("shed solve tarot", "tarot"),
        ("shed solve 40", "40"),
        ("shed solve nowhere.json", "cannot read 'nowhere.json'"),
        ("shed solve 5 --pile 3,2", "2 does not beat 3"),
        ("shed advise 5 --effort 0", "effort must be"),
        ("shed puzzle --difficulty 6", "from 1 to 5"),
        ("shed puzzle tarot", "up to 13 cards"),
        ("shed train tarot", "tarot"),
        ("shed train --out .", "it is a folder"),
        ("shed grade --weights trained", "run: kibitz shed train"),
        ("arena shed --bots best:weights=trained,best", "run: kibitz shed train"),
        ("shed grade 1", "found only 0"),
        ("play shed 5 --deal --hand 1", "not both"),
        ("play shed 5 --players you,bset", "did you mean 'best'"),
        ("play shed 5 --players you", "2 players"),
    ],
)
def test_bad_input(kibitz, arguments, message):
    ran = kibitz(*arguments.split())
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


def test_advice_on_tarot_is_called_an_estimate(kibitz):
    assert "estimate" in kibitz("shed", "advise", "tarot", "--effort", 1).out


def test_a_puzzle_keeps_its_secret_until_asked(kibitz):
    assert "Best line" not in kibitz("shed", "puzzle", 7, "--seed", 1).out
    assert "Best line" in kibitz("shed", "puzzle", 7, "--seed", 1, "--reveal").out


def test_play_with_a_hint_and_an_undo_then_resume_and_review(kibitz, tmp_path):
    saved = tmp_path / "game.json"
    ran = kibitz("play", "shed", 4, "--save", saved, stdin="hint\n9\n2\nundo\n4\nquit\n")
    assert "win in 8" in ran.out
    assert "unknown card '9'" in ran.out
    assert json.loads(saved.read_text())["moves"] == ["4", "X"]
    ran = kibitz("play", "shed", "--resume", saved, stdin="pick up\n1\n2\n3\n4\n" * 20)
    assert "Winner: best." in ran.out
    assert "?? gives up the win" in kibitz("review", saved).out
    assert kibitz("review", saved, "--json").json["moves"][0]["better"]["move"] == "2"


def test_two_people_play_a_deal(kibitz):
    seats = "person:Ada,person:Bo"
    out = kibitz("play", "shed", 1, "--deal", "--players", seats, stdin="1\nx\n").out
    assert "Winner: Ada." in out
