import json
import os
import sys
from pathlib import Path

import pytest

from kibitz import KibitzError, Match, StorageError, __version__, arena, load_game
from kibitz.core.runtime import progress

SHED = ("shed", "6")


class StopsEarly(progress.Listener):
    def task(self, title, total):
        from contextlib import nullcontext

        def interrupt(amount):
            raise KeyboardInterrupt

        return nullcontext(interrupt) if title.startswith("Playing") else super().task(title, total)


class Fickle:
    def choose(self, view, rng):
        return 99 if rng.below(40) == 0 else view.position.moves()[0]


def test_a_run_cut_anywhere_resumes_with_no_game_lost_or_counted_twice(tmp_path):
    def run(path, games=21):
        return arena.run(load_game(*SHED), [Fickle(), "random"], games, 4, results=path)

    whole, part = tmp_path / "whole.jsonl", tmp_path / "part.jsonl"
    report, content = run(whole), whole.read_bytes()
    assert report.forfeits
    assert [json.loads(line)["game"] for line in content.splitlines()[1:]] == list(range(21))
    header = content.index(b"\n")
    for cut in [1, 9, header - 1, header, *range(header + 1, len(content), len(content) // 12)]:
        part.write_bytes(content[:cut])
        assert run(part) == report
        assert part.read_bytes() == content

    part.unlink()
    with pytest.raises(KeyboardInterrupt), progress.listening(StopsEarly()):
        run(part)
    assert 1 < len(part.read_bytes().splitlines()) < 22
    assert run(part, 7) == run(None, 7)
    assert run(part) == report
    assert run(part, 5) == run(None, 5)
    assert part.read_bytes() == content


def test_a_results_file_is_never_mixed_up_with_another(tmp_path):
    path, game = tmp_path / "run.jsonl", load_game(*SHED)
    arena.run(game, ["random", "random"], 4, seed=1, results=path)
    with pytest.raises(KibitzError, match="its seed is 1, not 2"):
        arena.run(game, ["random", "random"], 4, seed=2, results=path)
    path.write_text(path.read_text().replace('"game": 2', '"game": 1'))
    with pytest.raises(StorageError, match="damaged at game 2"):
        arena.run(game, ["random", "random"], 4, seed=1, results=path)
    Match(game).record().save(path)
    with pytest.raises(StorageError, match="not a results file but a saved game"):
        arena.run(game, ["random", "random"], 4, results=path)
    path.write_text("my notes")
    with pytest.raises(StorageError, match="not a results file"):
        arena.run(game, ["random", "random"], 4, results=path)
    assert path.read_text() == "my notes"


@pytest.mark.parametrize(
    "damage",
    [
        *({"scores": [bad, 1]} for bad in (float("nan"), float("inf"), 10**400, "1", True, None)),
        {"scores": "12"},
        {"scores": [1]},
        {"bots": [1, 0]},
        {"forfeit": {"game": 0, "seat": 1.0, "bot": "random", "reason": ""}},
        {"forfeit": {"game": 0, "seat": 1, "bot": "random", "reason": 5}},
    ],
)
def test_a_game_that_cannot_have_been_played_is_damage(tmp_path, damage):
    path, game = tmp_path / "run.jsonl", load_game(*SHED)
    arena.run(game, ["random", "random"], 1, results=path)
    header, line = path.read_text().splitlines()
    damage.get("forfeit", {})["record"] = Match(game).record().to_json()
    path.write_text(content := f"{header}\n{json.dumps(json.loads(line) | damage)}\n")
    with pytest.raises(StorageError, match="damaged at game 0"):
        arena.run(game, ["random", "random"], 2, results=path)
    assert path.read_text() == content


@pytest.mark.parametrize("released", [False, True])
def test_games_of_an_earlier_bot_are_reported_and_never_added_to(
    kibitz, tmp_path, monkeypatch, released
):
    path, kind = tmp_path / "run.jsonl", type(load_game(*SHED).bot("best"))
    command = "arena", "shed", "--rules", 6, "--results", path, "--json", "--games"
    monkeypatch.setattr(kind, "version", 1, raising=False)
    report = kibitz(*command, 5).json
    if released:  # its header has no versions
        header, games = path.read_text().split("\n", 1)
        path.write_text(header.partition(', "bot_versions"')[0] + "}\n" + games)
    content = path.read_text()
    monkeypatch.setattr(kind, "version", 2)

    opened, refused = kibitz(*command, 5), kibitz(*command, 6)
    assert opened.json == report
    assert "best (version 1, now 2)" in " ".join(opened.err.split())
    assert refused.status == 2
    assert "best (version 1, now 2); --games 5 reports them" in refused.err
    assert path.read_text() == content


ENGINE = """
import json, sys
for line in sys.stdin:
    print(json.dumps({"move": json.loads(line).get("moves", [""])[0]}), flush=True)
"""
HELPED = """
from helper import PLACE
class Bot:
    def choose(self, view, rng):
        return view.position.moves()[PLACE]
"""


@pytest.fixture
def extend(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, source in ("engine", ENGINE), ("bot", HELPED), ("helper", "PLACE = 0"):
        (tmp_path / f"{name}.py").write_text(source)
    return lambda bot, games: arena.run(load_game(*SHED), [bot, "random"], games, results="run")


@pytest.mark.parametrize(
    ("bot", "edited"), [(f"exec:{sys.executable} engine.py", "engine"), ("bot.py:Bot", "helper")]
)
def test_an_edited_bot_is_not_mixed_with_its_past(extend, tmp_path, bot, edited):
    extend(bot, 2)
    assert extend(bot, 4).games == 4
    with (tmp_path / f"{edited}.py").open("a") as file:
        file.write("\n# improved")
    with pytest.raises(KibitzError, match="another tournament: its bot_source"):
        extend(bot, 6)


def test_an_engine_that_shows_no_change_is_reported_and_never_added_to(extend, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    report = extend(bot := "exec:python -m engine", 2)
    assert extend(bot, 2) == report
    with pytest.raises(KibitzError, match=r"may have changed since.*--games 2 reports them"):
        extend(bot, 4)


@pytest.mark.parametrize(("game", "rules"), [SHED, ("ludo", "madn,players=2")])
def test_retrained_weights_are_not_mixed_with_the_old(tmp_path, monkeypatch, game, rules):
    path, game = tmp_path / "run.jsonl", load_game(game, rules)
    arena.run(game, ["best", "random"], 2, results=path)
    header = json.loads(path.read_text().partition("\n")[0])
    assert [len(digest) for digest in header["bot_weights"]] == [16, 0]
    assert header["kibitz"].startswith(f"{__version__}+")
    monkeypatch.setattr(type(game), "weights_of", lambda self, bot: b"other")
    with pytest.raises(KibitzError, match=r"another best \(weights"):
        arena.run(game, ["best", "random"], 4, results=path)
