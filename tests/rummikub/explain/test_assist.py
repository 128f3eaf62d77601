import json

import pytest

from kibitz import KibitzError
from kibitz.rummikub.explain.assist import Assistant

SAVED = {
    "format": "kibitz-rummikub-assist",
    "version": 1,
    "rules": "standard",
    "players": ["Me", "P2"],
    "history": [{"rack": "k2 j", "table": ["r1 r2 j=r3"], "opened": True, "rounds": [[0, 12]]}],
}


def talk(kibitz, path, *lines, resume=False, options=()):
    arguments = ("--resume" if resume else "--save", path, *options)
    ran = kibitz("rummikub", "assist", *arguments, stdin="\n".join(lines))
    assert ran.status == 0, ran.err
    return ran.out, Assistant.load(path)


def test_only_changes_are_typed_and_all_is_saved(kibitz, tmp_path):
    path = tmp_path / "game.json"
    lines = "rack k10-12 r5 b1", "new r1-3, kob9", "hint", "hint", "play", "add r4 to 1", "draw o2"
    out, saved = talk(kibitz, path, *lines, "change 2: kbor9", "me add r5 to 1")
    assert "You can open." in out
    assert "You can play k10 k11 k12." in out
    assert str(saved.position) == "Rack:  b1 o2\nTable: r1 r2 r3 r4 r5, k9 b9 o9 r9, k10 k11 k12"
    _, saved = talk(kibitz, path, "undo", "undo", resume=True)
    assert str(saved.position) == "Rack:  b1 o2 r5\nTable: r1 r2 r3 r4, k9 b9 o9, k10 k11 k12"


def test_the_score_pad_runs_across_rounds(kibitz, tmp_path):
    lines = "rack k5", "score east j r2", "score North 3, East 4", "rack k1", "score", "undo"
    out, saved = talk(
        kibitz, tmp_path / "game.json", *lines, options=["--players", "Me,North,East"]
    )
    assert saved.scores == [(-5, 37, -32), (7, -3, -4)]
    assert saved.totals == [2, 34, -36]
    assert "only one player can go out" in out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("change 1: r2-4", "r1 would have left the table"),
        ("add r9 to 1", "not a meld"),
        ("add r4 to 7", "no meld 7"),
        ("new j j j", "too many jokers"),
        ("me new k1-3", "one more k1"),
        ("play", "nothing to play"),
        ("solve points", "`solve` takes nothing after it"),
        ("score p2 5, p2 7", "scored twice"),
        ("me r10-12", "after `me` comes"),
        ("rack k1 (not opened)", "say apart whether you have opened"),
        ("rack", "say which tiles"),
        ("sovle", "did you mean 'solve'"),
        ("score Nobody 3", "a score is a player"),
    ],
)
def test_a_mistake_changes_nothing(kibitz, tmp_path, line, message):
    out, saved = talk(kibitz, tmp_path / "game.json", "table r1-3", line)
    assert message in out
    assert str(saved.position) == "Rack:  empty (not opened)\nTable: r1 r2 r3"


def test_the_stored_format(tmp_path):
    path = tmp_path / "game.json"
    path.write_text(json.dumps(SAVED), encoding="utf-16")
    assert Assistant.load(path).to_json() == SAVED
    with pytest.raises(KibitzError, match="version 2"):
        Assistant.from_json(SAVED | {"version": 2})
    with pytest.raises(KibitzError, match="3 play"):
        Assistant.from_json(SAVED | {"players": ["a", "b", "c"]})
