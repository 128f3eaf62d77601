"""Users' own bots: Python in a process of its own, and engines."""

import json
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from kibitz import KibitzError, Match, Record, arena, load_game, replay
from kibitz.arena import worker
from kibitz.arena.entrants import Entrant
from kibitz.arena.schedule import Schedule
from tests.arena.simulation import alone

SHED = ("shed", "6")
BOTS = """
import os, subprocess, sys, time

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

class Huge:
    def choose(self, view, rng):
        return 10**5000

class RaisesHuge:
    def choose(self, view, rng):
        raise ValueError(10**5000)

an_object = Lowest()

class Spawns:
    def choose(self, view, rng):
        sleep = [sys.executable, "-S", "-c", "import time; time.sleep(100)"]
        children = [subprocess.Popen(sleep, start_new_session=own) for own in (False, True)]
        with open(os.path.join(os.path.dirname(__file__), "children"), "a") as file:
            print(*(child.pid for child in children), file=file)
        return self.then.choose(self, view, rng)

class SpawnsAndDies(Spawns): then = Dies
class SpawnsAndRaises(Spawns): then = Raises
class SpawnsAndHangs(Spawns): then = Hangs
"""
ENGINE = """
import json, sys, time

for line in sys.stdin:
    request = json.loads(line)
    if len(sys.argv) > 2:
        print(line, end="", file=open(sys.argv[2], "a"), flush=True)
    moves = request.get("moves")
    print(eval(sys.argv[1]) if moves else "{}", flush=True)
"""
FIRST = 'json.dumps({"move": moves[0], "note": "ignored"})'


@pytest.fixture
def bots(tmp_path):
    (path := tmp_path / "my bots.py").write_text(BOTS)
    return path


@pytest.fixture
def engine(tmp_path):
    """The spec of an engine that answers each turn with a Python expression's value."""
    (path := tmp_path / "my engine.py").write_text(ENGINE)
    return lambda *words: "exec:" + shlex.join([sys.executable, "-S", str(path), *map(str, words)])


def test_a_users_bot_plays_from_a_file_a_module_or_an_object(bots, monkeypatch, kibitz):
    class Lowest:
        def choose(self, view, rng):
            return view.position.moves()[0]

    monkeypatch.chdir(bots.parent)
    bots.with_name("mine.py").write_text(BOTS)
    expected = arena.run(load_game(*SHED), [Lowest(), "random"], 10).bots[0]
    for spec in f"{bots}:Lowest", "mine:InWords", "mine.py:an_object":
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
        ("Huge", "illegal move: "),
        ("RaisesHuge", "ValueError: its message cannot be printed"),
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
        ("exec:", "name a command"),
        ("exec:no-such-engine", "not a program that can be run"),
        ("exec:engine 'open", "cannot read the command"),
        (f"exec:'{sys.executable}' -c pass", "ended with status 0; an engine answers each line"),
        ("bset", "did you mean 'best'"),
    ],
)
def test_a_bot_that_cannot_be_loaded_is_bad_input(bots, spec, message):
    with pytest.raises(KibitzError, match=message):
        arena.run(load_game(*SHED), [spec.format(bots), "random"], 2)


def test_a_run_is_not_resumed_with_a_changed_bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (module := tmp_path / "mine.py").write_text(BOTS)
    arena.run(load_game(*SHED), ["mine:Lowest", "random"], 2, results="run.jsonl")
    module.write_text(BOTS + "# changed")
    with pytest.raises(KibitzError, match="its bot_source is"):
        arena.run(load_game(*SHED), ["mine:Lowest", "random"], 4, results="run.jsonl")


def test_forfeits_of_different_runs_are_all_kept(kibitz, bots, home):
    for rules, bot in (6, "Cheats"), (6, "Raises"), (5, "Cheats"):
        ran = kibitz(
            "arena", "shed", "--rules", rules, "--bots", f"{bots}:{bot},random", "--games", 1
        )
        assert "Forfeits: 1" in ran.out
    assert len({Record.load(path) for path in home.glob("forfeits/*.json")}) == 3


def children_alive(bots):
    pids = list(map(int, bots.with_name("children").read_text().split()))
    assert pids
    running = psutil.process_iter(["status"])
    return [each for each in running if each.pid in pids and each.info["status"] != "zombie"]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("fault", ["Dies", "Raises", "Hangs"])
def test_a_forfeit_ends_the_processes_that_the_bot_started(bots, fault):
    game = load_game(*SHED)
    entrant = Entrant.read(game, f"{bots}:SpawnsAnd{fault}", 3 if fault == "Hangs" else 60)
    try:
        assert worker._play_out(Match(game), [entrant, entrant])
        assert not children_alive(bots)
    finally:
        entrant.stop()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_pipeline_ends_when_the_arena_is_stopped(bots, ending):
    command = sys.executable, "-m", "kibitz", "arena", "ludo", "--move-time", "600", "--bots"
    run = subprocess.Popen(
        [*command, f"{bots}:SpawnsAndHangs,random"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(lambda: (path := bots.with_name("children")).exists() and path.read_text())
    run.send_signal(ending)
    assert b"Traceback" not in run.communicate(timeout=60)[1]
    assert not children_alive(bots)


def test_a_worker_that_hears_no_more_of_a_run_stops_its_bots(engine, monkeypatch):
    monkeypatch.setattr(worker, "IDLE_SECONDS", 0.01)
    game, before = load_game(*SHED), set(psutil.Process().children())
    entrants = tuple(Entrant.read(game, bot, 60) for bot in (engine(FIRST), "random"))
    config = worker.Config(*SHED, entrants, Schedule(2, alone(2), 0))
    assert not worker.play_batch(config, range(2)).forfeits
    wait_until(lambda: set(psutil.Process().children()) <= before)


@pytest.mark.parametrize(
    ("game", "rules", "keys"),
    [
        (*SHED, {"hand", "opponent", "pile", "talon"}),
        (
            "ludo",
            "two-dice,players=2,figures_each=2",
            {"rules", "figures", "mover", "roll", "streak"},
        ),
        ("rummikub", "standard", {"rules", "rack", "table", "opened", "others", "passes", "pool"}),
    ],
)
def test_an_engine_is_told_what_its_seat_may_know(kibitz, engine, tmp_path, game, rules, keys):
    bots = f"random, {engine(FIRST, tmp_path / 'heard')}"
    report = kibitz("arena", game, "--rules", rules, "--bots", bots, "--games", 2, "--json").json
    assert (report["games"], report["forfeits"]) == (2, [])
    greeting, *turns = map(json.loads, (tmp_path / "heard").read_text().splitlines())
    assert greeting == {"protocol": 1, "game": game, "rules": report["rules"], "players": 2}
    assert {frozenset(turn) for turn in turns} == {
        frozenset(["new_game", "seed", "seat", "view", "moves"])
    }
    assert all(set(turn["view"]) >= keys for turn in turns)
    assert [turn["seat"] for turn in turns if turn["new_game"]] == [1, 0]


def test_an_engine_plays_as_the_same_bot_in_python_does(engine, bots):
    game = load_game(*SHED)
    one, two = (arena.run(game, [bot, "random"], 10) for bot in (engine(FIRST), f"{bots}:Lowest"))
    assert one.bots[1] == two.bots[1]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("sys.exit(4)", "its process ended with status 4"),
        ("time.sleep(600)", "it gave no answer within 0.3 s"),
        ("'thinking'", "its answer is not valid JSON"),
        ("'{}'", 'its answer has no "move"'),
        ("json.dumps({'move': 99})", "illegal move"),
        ("'x' * 10**7", "its answer is over"),
    ],
)
def test_a_faulty_engine_forfeits_and_the_tournament_goes_on(engine, answer, reason):
    seconds = 0.3 if "sleep" in answer else 60
    report = arena.run(load_game(*SHED), [engine(answer), "random"], 2, move_time=seconds)
    assert [forfeit.reason[: len(reason)] for forfeit in report.forfeits] == [reason] * 2


@pytest.mark.skipif(not shutil.which("node"), reason="it needs Node.js")
def test_the_example_engine_plays(kibitz):
    bots = f"exec:node '{Path(__file__).parents[2] / 'examples' / 'engine.mjs'}',random"
    options = "--rules", "madn,figures_each=2", "--games", 2, "--json"
    report = kibitz("arena", "ludo", "--bots", bots, *options).json
    assert (report["games"], report["forfeits"]) == (2, [])


def test_a_saved_game_never_runs_its_players(kibitz, tmp_path):
    trace, saved = tmp_path / "trace", tmp_path / "game.json"
    command = "exec:" + shlex.join([sys.executable, "-c", f"open({str(trace)!r}, 'w')"])
    Match(load_game(*SHED), players=[command, "you"]).record().save(saved)
    assert kibitz("review", saved).status == 0
    kibitz("play", "shed", "--resume", saved)
    assert kibitz("play", "shed", "--players", f"{command.replace(',', '')},you").status == 2
    assert not trace.exists()
