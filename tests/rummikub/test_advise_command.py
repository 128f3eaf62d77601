"""`advise` and its uses in `assist` and `play`. The advice itself is tested with its code."""

import json

import pytest

from kibitz import Record
from kibitz.rummikub import Position, advise, write_tiles
from kibitz.rummikub.bots import LADDER
from kibitz.rummikub.following.game import FollowedGame
from kibitz.rummikub.following.turns import own_view

RACK, TABLE = "r2 r6 j k5 k9 b13 o1", "r3-5"
ADVISE = "rummikub", "advise", "--rack", RACK, "--table", TABLE, "--effort", 1


def test_the_command_a_batch_and_the_library_agree(kibitz):
    reply = kibitz(*ADVISE, "--others", "9, 12 not opened", "--against", "greedy", "--json").json
    line = {"others": [{"tiles": 9}, {"tiles": 12, "opened": False}], "against": "greedy"}
    assert kibitz(*ADVISE, "--batch", "-", stdin=json.dumps(line)).lines == [reply]
    advice = advise(Position(RACK, TABLE), [(9, True), (12, False)], against="greedy", effort=1)
    assert json.loads(json.dumps(advice.to_json())) == reply


def test_each_move_is_shown_with_its_chance_reason_and_steps(kibitz):
    out, reply = (
        kibitz(*ADVISE, "--others", "9 12").out,
        kibitz(*ADVISE, "--others", "9,12", "--json").json,
    )
    assert "Other racks: 9, 12 · pool: 75" in out
    for number, move in enumerate(reply["moves"], 1):
        texts = f"{number}. {move['title']}", move["odds"], move["reason"][:60]
        assert all(text in out for text in (*texts, *(step["text"] for step in move["steps"])))
    assert reply["summary"] in " ".join(out.split())


@pytest.mark.parametrize(
    ("move", "played"),
    [
        ("j r6", ["r6", "j"]),
        ("r3 r4 r5 j", ["j"]),
        ("draw", []),
        (["r2", "r6"], ["r2", "r6"]),
        ([["r2", "r3", "r4", "r5"]], ["r2"]),
    ],
)
def test_a_proposed_move_is_weighed_too(kibitz, move, played):
    (reply,) = kibitz(*ADVISE, "--batch", "-", stdin=json.dumps({"propose": [move]})).lines
    assert [move["played"] for move in reply["moves"] if move["proposed"]] == [played]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--others", "nine"], "not 'nine'"),
        (["--others", "0"], "not 0"),
        (["--others", "60,60"], "120"),
        (["--others", ","], "at least one"),
        (["--others", "9,12", "--rules", "players=4"], "4 players, but 3 play"),
        (["--against", "greddy"], "did you mean 'greedy'"),
        (["--propose", "k1"], "the rack lacks the proposed 'k1'"),
        (["--propose", "r2 k9"], "only r2 can be played"),
        (["--propose", "r2-4"], "r5 must go back"),
    ],
)
def test_bad_input(kibitz, arguments, message):
    ran = kibitz(*ADVISE, *arguments)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


def test_assist_advises_from_what_it_has_followed_and_reviews_it(kibitz, tmp_path):
    path = tmp_path / "game.json"
    lines = "rack k10-13 r5", "new r1-4, kob13", "advise k11-13", "play 9"
    start = "rummikub", "assist", "--effort", 1
    out = kibitz(*start, "--save", path, stdin="\n".join(lines)).out
    assert "there is no move 9" in out
    assert "holds none of your own turns" in kibitz("review", path).err
    advice = advise(own_view(FollowedGame.load(path).now), me="aided", effort=1)
    assert advice.others == ((7, True, ((7, 0, 0),)),)
    number, move = next(
        (n, m) for n, m in enumerate(advice.moves, 1) if len(m.solution.played) == 4
    )
    lines = "advise", f"play {number}", "draw b2", "score me 7, p2 0", "rack o1", "draw o2"
    out = kibitz(*start, "--resume", path, stdin="\n".join(lines)).out
    assert f"You laid {write_tiles(move.solution.played)}." in out
    review = kibitz("review", path, "--round", 1, "--json").json
    assert [(turn["turn"], turn["missed_win"]) for turn in review["turns"]] == [
        (2, False),
        (4, True),
    ]
    assert "could have gone out" in kibitz("review", path, "--round", 1).out
    assert kibitz("review", path, "--json").json["round"] == 2
    assert "these have: 1, 2" in kibitz("review", path, "--round", 3).err


def test_a_hint_in_play_says_what_should_be_played_too(kibitz, tmp_path):
    path, setup = tmp_path / "game.json", "r8-13 k13 b13 k1 o5 b2 o9 / k2 b5 o1 o3 k7 b9 r1 r4"
    Record(game="rummikub", rules="", players=("you", "greedy"), seed=1, setup=setup).save(path)
    lines = "hint", "hint", "hint", "place r11-13", "advise", "play 1", "quit"
    out = kibitz("play", "rummikub", "--resume", path, stdin="\n".join(lines)).out
    for expected in (
        "advice is to",
        "as well as the others",
        "(yours)",
    ):
        assert expected in out


def test_the_ladder_is_offered_by_number_and_by_name(kibitz, tmp_path):
    usage = " ".join(kibitz("play", "rummikub", "--help").out.split())
    assert ", ".join(f"{n} {level.bot}" for n, level in enumerate(LADDER, 1)) in usage
    for level in "1", "Beginner":
        path = tmp_path / f"{level}.json"
        options = "--level", level, "--rules", "players=3", "--save", path
        assert "Level 1 of 5" in kibitz("play", "rummikub", *options, stdin="draw").out
        assert Record.load(path).players == ("you", "beginner", "beginner")
    assert "unknown level '6'" in kibitz("play", "rummikub", "--level", 6).err


def test_a_round_of_a_match_is_reviewed(kibitz, tmp_path):
    path = tmp_path / "match.json"
    kibitz("play", "rummikub", "--rounds", 2, "--seed", 1, "--save", path, stdin="draw")
    review = kibitz("review", path, "--json").json
    assert (review["round"], len(review["turns"])) == (1, 2)
    assert "from 1 to 1, not 2" in kibitz("review", path, "--round", 2).err
