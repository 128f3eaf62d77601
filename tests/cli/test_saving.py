"""Two terminals on one file, and our own files given to the wrong command."""

import json
from pathlib import Path

import pytest

from kibitz import Record
from kibitz.cli import game_loop

SAMPLES = Path(__file__).parents[1] / "promises" / "samples"


@pytest.mark.parametrize("typed", [["2", "elsewhere", "4"], ["2", "4", "elsewhere"]])
def test_two_terminals_never_erase_each_other(kibitz, tmp_path, monkeypatch, typed):
    path = tmp_path / "game.json"
    ours = Record(game="shed", rules="7", players=("you", "you"), seed=0, moves=("1",))
    theirs = ours.model_copy(update={"moves": ("1", "X")})
    ours.save(path)
    lines = iter([*typed, "quit"])

    def ask(prompt):
        if (line := next(lines)) != "elsewhere":
            return line
        theirs.save(path)
        return ""

    monkeypatch.setattr(game_loop, "ask", ask)
    ran = kibitz("play", "shed", "--resume", path)
    assert Record.load(path) == theirs
    assert Record.load(copy := tmp_path / "game-1.json").moves == ("1", "2", "4")
    assert f"goes on in {copy}" in ran.err
    assert ran.out.endswith(f"--resume {copy}\n")


def test_a_save_made_while_the_game_loads_is_kept(kibitz, tmp_path, monkeypatch):
    path, replay, lines = tmp_path / "game.json", game_loop.replay, iter(["2", "quit"])
    ours = Record(game="shed", rules="7", players=("you", "you"), seed=0, moves=("1",))
    theirs = ours.model_copy(update={"moves": ("1", "X")})
    ours.save(path)
    monkeypatch.setattr(game_loop, "replay", lambda record: theirs.save(path) or replay(record))
    monkeypatch.setattr(game_loop, "ask", lambda prompt: next(lines))
    kibitz("play", "shed", "--resume", path)
    assert Record.load(path) == theirs
    assert Record.load(tmp_path / "game-1.json").moves == ("1", "2")


@pytest.mark.parametrize("command", ["play shed", "play ludo", "play rummikub", "rummikub assist"])
def test_other_users_can_read_no_game_old_or_new(kibitz, home, command):
    (old := home / "games" / "app" / "old.json").parent.mkdir(parents=True)
    old.write_text("{}")
    for path in old, old.parent, old.parent.parent:
        path.chmod(0o755)
    kibitz(*command.split(), stdin="1\ndraw\nrack r1\nquit")
    games = [home / "games", *home.glob("games/**/*")]
    assert [path for path in games if path.stat().st_mode & 0o077] == []


@pytest.mark.parametrize("freed", ["its folder", "the home", "nothing"])
def test_quitting_after_a_failed_save_loses_nothing(kibitz, home, tmp_path, monkeypatch, freed):
    path, lines = tmp_path / "folder" / "game.json", iter(["1", "quit"])
    blockers = {"its folder": path.parent, "the home": home / "games"}
    home.mkdir(exist_ok=True)
    for blocker in blockers.values():
        blocker.touch()

    def ask(prompt):
        if (line := next(lines)) == "quit" and freed in blockers:
            blockers[freed].unlink()
        return line

    monkeypatch.setattr(game_loop, "ask", ask)
    ran = kibitz("play", "shed", "--players", "you,you", "--save", path)
    last = ran.out.splitlines()[-1]
    kept = Path(last.split()[-1]).read_text() if freed in blockers else last
    assert json.loads(kept)["moves"] == ["1"]
    assert ("is not saved" in ran.err, path.exists()) == (freed == "nothing", freed == "its folder")


def test_an_ended_game_is_not_played_on(kibitz, tmp_path):
    Record(game="shed", rules="3", players=("you", "you"), seed=0, ended=True).save(tmp_path / "g")
    assert "was ended" in kibitz("play", "shed", "--resume", tmp_path / "g").err
    assert kibitz("review", tmp_path / "g").status == 0


@pytest.mark.parametrize("command", [["review"], ["play", "ludo", "--resume"]], ids=" ".join)
@pytest.mark.parametrize(
    ("file", "what"),
    [
        ("arena-v1.jsonl", "an arena's results"),
        ("study-v1.json", "a study's checkpoint"),
        ("shed-network-v1.json", "a Shed network"),
        ("madn-2.v1.npy", "kibitz ludo train"),
        ("home/tables/shed/6-e7f6c011776e", "a solved table"),
        ("home/tables/shed/6-e7f6c011776e/table.json", "a solved table"),
        ("home/tables/shed/6-e7f6c011776e/scores-0.f6389bb0.part", "a solved table"),
    ],
)
def test_another_of_our_files_is_named(kibitz, command, file, what):
    ran = kibitz(*command, SAMPLES / file)
    assert (ran.status, what in ran.err) == (2, True), ran.err


def test_so_is_a_deck_an_assisted_game_and_a_saved_one(kibitz, tmp_path):
    (tmp_path / "deck.json").write_text(json.dumps({"cards": ["a"], "beats": []}))
    assert "but a deck" in kibitz("review", tmp_path / "deck.json").err
    assisted, saved = SAMPLES / "assist-v1.json", SAMPLES / "shed-game-v1.json"
    assert "but a saved assist game" in kibitz("play", "rummikub", "--resume", assisted).err
    assert "but a saved game" in kibitz("rummikub", "assist", "--resume", saved).err
