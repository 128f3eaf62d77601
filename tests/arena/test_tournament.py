import json
from collections import Counter

import pytest

from kibitz import KibitzError, Match, Record, StorageError, arena, load_game, replay
from kibitz.arena.schedule import Schedule
from kibitz.core.runtime import progress

SHED = ("shed", "6")
BOTS = """
import os, sys, time

class Lowest:
    def choose(self, view, rng):
        print("chatter that must not reach the results")
        return view.position.moves()[0]

class InWords:
    def choose(self, view, rng):
        return view.position.deck.name(view.position.moves()[0])

class Raises:
    def choose(self, view, rng):
        return 1 / 0

class Dies:
    def choose(self, view, rng):
        os._exit(9)

class Exits:
    def choose(self, view, rng):
        sys.exit(3)

class Hangs:
    def choose(self, view, rng):
        time.sleep(600)

class Cheats:
    def choose(self, view, rng):
        return 99

class Rambles:
    def choose(self, view, rng):
        return self
"""


@pytest.fixture
def bots(tmp_path):
    (path := tmp_path / "my bots.py").write_text(BOTS)
    return path


def test_every_bot_plays_every_deal_from_every_seat():
    schedule = Schedule(bots=4, seats=3, seed=1)
    places = Counter((bot, seat) for row in schedule.seatings for seat, bot in enumerate(row))
    assert places == {(bot, seat): 3 for bot in range(4) for seat in range(3)}
    assert len({schedule.seed_of(game) for game in range(24)}) == 2


@pytest.mark.parametrize(("name", "rules"), [SHED, ("ludo", "madn,players=2,figures_each=2")])
def test_the_report_counts_the_games_that_the_schedule_names(name, rules):
    game, schedule = load_game(name, rules), Schedule(2, 2, seed=3)
    wins = [0, 0]
    for number in range(11):
        seed = schedule.seed_of(number)
        scores = Match(game, seed, setup=game.arena_setup(seed)).finish([game.bot("random")] * 2)
        if scores[0] != scores[1]:
            wins[schedule.seating_of(number)[scores.index(max(scores))]] += 1
    report = arena.run(game, ["random", "random"], games=11, seed=3)
    assert (report.games, [bot.wins for bot in report.bots]) == (11, wins)
    assert [bot.rate for bot in report.bots] == [
        (bot.wins + bot.draws / 2) / 11 for bot in report.bots
    ]


def test_workers_do_not_change_the_result():
    run = lambda workers: arena.run(load_game(*SHED), ["best", "random"], 61, 2, workers=workers)  # noqa: E731
    assert run(1) == run(2)


def test_a_users_bot_plays_from_a_file_a_module_or_an_object(bots, monkeypatch, kibitz):
    class Lowest:
        def choose(self, view, rng):
            return view.position.moves()[0]

    monkeypatch.chdir(bots.parent)
    bots.with_name("mine.py").write_text(BOTS)
    expected = arena.run(load_game(*SHED), [Lowest(), "random"], 10).bots[0]
    for spec in f"{bots}:Lowest", "mine:InWords":
        ran = kibitz(
            "arena", "shed", "--rules", 6, "--bots", f"{spec},random", "--games", 10, "--json"
        )
        assert ran.json["bots"][0] == {**expected.to_json(), "bot": spec}
    assert expected.forfeits == 0


@pytest.mark.parametrize(
    ("bot", "reason"),
    [
        ("Raises", "ZeroDivisionError: division by zero (my bots.py, line 15)"),
        ("Dies", "its process ended with status 9"),
        ("Exits", "SystemExit: 3"),
        ("Hangs", "it gave no answer within 0.3 s"),
        ("Cheats", "illegal move: 99 is not a move"),
        ("Rambles", "it answered with an object that is not a move"),
    ],
)
def test_a_faulty_bot_forfeits_and_the_tournament_goes_on(bots, bot, reason):
    time = 0.3 if bot == "Hangs" else 60
    report = arena.run(load_game(*SHED), [f"{bots}:{bot}", "random"], 2, move_time=time)
    assert [(bot.wins, bot.forfeits) for bot in report.bots] == [(0, 2), (2, 0)]
    for forfeit in report.forfeits:
        assert forfeit.reason.startswith(reason)
        assert replay(forfeit.record).mover == forfeit.seat


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("{}:Lowset", "did you mean 'Lowest'"),
        ("{}", "name the bot's class"),
        ("nowhere.py:Bot", "No such file"),
        ("no_such_module:Bot", "No module named 'no_such_module'"),
        ("bset", "did you mean 'best'"),
    ],
)
def test_a_bot_that_cannot_be_loaded_is_bad_input(bots, spec, message):
    with pytest.raises(KibitzError, match=message):
        arena.run(load_game(*SHED), [spec.format(bots), "random"], 2)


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
    for cut in range(content.index(b"\n") + 1, len(content), len(content) // 12):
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
    path.write_text("my notes")
    with pytest.raises(StorageError, match="not a results file"):
        arena.run(game, ["random", "random"], 4, results=path)
    assert path.read_text() == "my notes"


def test_a_run_is_not_resumed_with_a_changed_bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (module := tmp_path / "mine.py").write_text(BOTS)
    arena.run(load_game(*SHED), ["mine:Lowest", "random"], 2, results="run.jsonl")
    module.write_text(BOTS + "# changed")
    with pytest.raises(KibitzError, match="its bot_source is"):
        arena.run(load_game(*SHED), ["mine:Lowest", "random"], 4, results="run.jsonl")


def test_the_command_prints_a_table_csv_and_a_plot(kibitz, tmp_path):
    command = "arena", "shed", "--rules", 6, "--bots", "best,random,random", "--round-robin"
    ran = kibitz(*command, "--games", 30, "--plot", tmp_path / "elo.svg")
    assert "30 games" in ran.out
    assert "\x1b" not in ran.out
    assert "Win rate" in (tmp_path / "elo.svg").read_text()
    rows = [line.split(",") for line in kibitz(*command, "--games", 30, "--csv").out.splitlines()]
    assert [row[:2] for row in rows] == [["bot", "games"], ["best", "20"], *[["random", "20"]] * 2]


def test_the_sequential_test_stops_early(kibitz):
    report = kibitz("arena", "shed", "--rules", 6, "--sprt", "0,50", "--games", 9999, "--json").json
    assert report["sprt"]["result"] == "better"
    assert report["games"] < 200


def test_the_command_saves_a_forfeit_to_review(kibitz, bots, home):
    ran = kibitz("arena", "shed", "--rules", 6, "--bots", f"{bots}:Cheats,random", "--games", 1)
    assert "illegal move" in ran.out
    (saved,) = home.glob("forfeits/*.json")
    assert Record.load(saved).game == "shed"
