"""The exact solver on positions from real play: beside `rummikub-solver`, and by house rule.

The peer runs in the Python that RUMMIKUB_PEER names. Without that, it and its free back ends are
installed in a temporary environment.
"""

import compileall
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import venv
from contextlib import contextmanager
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from unittest.mock import patch

import numpy as np

import kibitz
from benchmarks.first_answer import seconds as command_seconds
from kibitz import KibitzError, Match
from kibitz.rummikub import Position, Rummikub, solve, why_illegal, write_tiles
from kibitz.rummikub.exact import programme
from kibitz.rummikub.exact.play import quick_play
from kibitz.rummikub.rules.melds import tiles_on, write_table

PEER = "rummikub-solver[cbc,glpk-mi,highs,scip]"
# One position, as a plain install answers it: importing the optional back ends would slow it down.
PEER_ONCE = """
import json, sys
sys.modules.update(dict.fromkeys(["cylp", "cvxopt", "highspy", "pyscipopt"]))
from rummikub_solver import RuleSet
rules, position = RuleSet(), json.loads(sys.argv[1])
state = rules.new_game()
state.initial = False
state.add_rack(*(rules.tiles[tile] for tile in position["rack"]))
state.add_table(*(rules.tiles[tile] for tile in position["table"]))
print(rules.solve(state))
"""
FIGURES = "Mean", "Median", "99%", "Worst"
HOUSE_RULES = (
    "standard",
    "standard,jokers=6",
    "mini-rummy",
    "cards",
    "six-player,players=6",
    "standard,locked_jokers",
    "standard,one_new_meld",
    "standard,wrap",
    "standard,single_meld_opening,play_after_opening",
    "cards,copies=3,single_meld_opening,play_after_opening,one_new_meld,locked_jokers",
)


def from_play(rules):
    """Every turn of games between greedy bots, for two, three and four players in turn."""
    for seed in count():
        game = Rummikub(rules, None if "players" in rules else 2 + seed % 3)
        match, bot = Match(game, seed), game.bot("greedy")
        while match.mover is not None:
            yield game.view(match.state, match.mover).position
            match.play(match.ask(bot))


def after_opening(number):
    """The peer's opening turn goes on to use the table, so only later turns can be compared."""
    return list(islice((position for position in from_play("standard") if position.opened), number))


def full_tables(rules):
    """The hard case: one player takes the pool a few tiles at a time, with 80 or more laid."""
    rules = Rummikub(rules).rules
    for seed in count():
        rng, position = random.Random(seed), Position((), rules=rules, opened=True)
        pool = list(rules.tiles)
        rng.shuffle(pool)
        while pool:
            drawn = [pool.pop() for _ in range(min(len(pool), rng.randint(1, 10)))]
            position = replace(position, rack=tuple(sorted((*position.rack, *drawn))))
            if len(tiles_on(position.table)) >= 80:
                yield position
            rack, table, _ = quick_play(position)
            position = replace(position, rack=rack, table=table)


def through_api(positions, least_change):
    """The solutions, each shown to the judge, and the seconds that each took."""
    for position in positions[-20:]:  # compile, or load
        solve(position, least_change=least_change)
    solutions, seconds = [], []
    for position in positions:
        start = time.perf_counter()
        solutions.append(solution := solve(position, least_change=least_change))
        seconds.append(time.perf_counter() - start)
        assert solution.proven
        assert solution.rack == position.rack or why_illegal(position, solution.table) is None
    return solutions, seconds


def through_batch(positions, runs):
    """The command's replies, and its seconds for each position: a whole run less a run of one."""
    lines = [
        json.dumps(
            {
                "rack": write_tiles(position.rack).split(),
                "table": [meld.names for meld in position.table],
                "least_change": False,
            }
        )
        + "\n"
        for position in positions
    ]
    command = sys.executable, "-m", "kibitz", "rummikub", "solve", "--batch", "-"
    usual = {name: value for name, value in os.environ.items() if name != "KIBITZ_COMPILE"}

    def run(lines):
        with tempfile.TemporaryFile("w+") as questions, tempfile.TemporaryFile("w+") as replies:
            questions.writelines(lines)
            questions.seek(0)
            start = time.perf_counter()
            subprocess.run(command, stdin=questions, stdout=replies, env=usual, check=True)
            seconds = time.perf_counter() - start
            replies.seek(0)
            return [json.loads(reply) for reply in replies], seconds

    replies, _ = run(lines)  # which also compiles
    every, one = np.median([(run(lines)[1], run(lines[:1])[1]) for _ in range(runs)], axis=0)
    return replies, (every - one) / len(lines)


@contextmanager
def peers_python():
    if named := os.environ.get("RUMMIKUB_PEER"):
        yield named
        return
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python = Path(folder, "Scripts" if sys.platform == "win32" else "bin", "python")
        subprocess.run([python, "-m", "pip", "install", "--quiet", PEER], check=True)
        yield python


def for_peer(position):
    return json.dumps({"rack": position.rack, "table": tiles_on(position.table)}) + "\n"


def through_peer(positions):
    with peers_python() as python, tempfile.TemporaryDirectory() as folder:
        report, lines = Path(folder, "report.json"), "".join(map(for_peer, positions))
        command = python, Path(__file__).with_name("rummikub_peer.py"), report
        subprocess.run(command, input=lines, text=True, check=True, stdout=subprocess.DEVNULL)
        return json.loads(report.read_text())


def verdict(position, answer, most):
    """What the peer's answer is worth beside ours, which plays `most` tiles."""
    if answer["played"]:
        try:
            table = Position("", [write_tiles(m).split() for m in answer["melds"]]).table
        except KibitzError:
            return "illegal"
        if why_illegal(position, table):
            return "illegal"
    played = len(answer["played"])
    return "as many tiles" if played == most else "fewer tiles" if played < most else "MORE TILES"


def figures(seconds):
    times = 1000 * np.array(seconds)
    four = times.mean(), np.median(times), np.percentile(times, 99), times.max()
    return [f"{figure:.3f}" if figure < 1 else f"{figure:.1f}" for figure in four]


def first_answer(quick):
    compileall.compile_dir(Path(kibitz.__file__).parent, quiet=1)  # as installing does
    positions = random.Random(0).sample(after_opening(50 if quick else 2000), 1 if quick else 12)
    times = []
    with peers_python() as python, tempfile.TemporaryDirectory() as cache:
        if not quick:
            both_kernels = "--rack", "k9 o9", "--table", "b1-4, j b5 b6 b7"
            command_seconds(["rummikub", "solve", *both_kernels], cache, KIBITZ_COMPILE="1")
        for position in positions:
            began = time.perf_counter()
            once = python, "-c", PEER_ONCE, for_peer(position)
            subprocess.run(once, capture_output=True, check=True)
            times.append([time.perf_counter() - began])
            tiles = "--rack", write_tiles(position.rack), "--table", write_table(position.table)
            for command, kept in ("solve", None), ("solve", cache), ("hint", None):
                times[-1].append(command_seconds(["rummikub", command, *tiles], kept))
    theirs, *ours = np.transpose(times)
    yield "Whole command", "Median", "Slowest", "Quicker than the peer"
    names = "`solve`, nothing compiled", "`solve`, all compiled", "`hint`, nothing compiled"
    for name, seconds in zip(names, ours, strict=True):
        won = f"{sum(seconds < theirs)} of {len(theirs)}"
        yield name, f"{np.median(seconds):.2f} s", f"{max(seconds):.2f} s", won
    yield "`rummikub-solver`", f"{np.median(theirs):.2f} s", f"{max(theirs):.2f} s", ""


def beside_the_peer(quick):
    positions = after_opening(30 if quick else 2000)
    solutions, seconds = through_api(positions, least_change=False)
    replies, batch = through_batch(positions, runs=1 if quick else 5)
    assert [reply["tiles"] for reply in replies] == [solution.tiles for solution in solutions]
    peer = through_peer(positions)
    theirs = [answer["seconds"] for answer in peer["answers"]]
    verdicts = list(map(verdict, positions, peer["answers"], (s.tiles for s in solutions)))
    assert "MORE TILES" not in verdicts

    yield "Milliseconds", *FIGURES
    yield "Kibitz, `solve()`", *figures(seconds)
    yield "Kibitz, `--batch`, less a run of one", figures([batch])[0], "", "", ""
    yield f"`rummikub-solver` {peer['version']} with {peer['backend']}", *figures(theirs)
    yield (
        f"On average `--batch` is {np.mean(theirs) / batch:.0f} times as fast as the peer, "
        f"and `solve()` {np.mean(theirs) / np.mean(seconds):.0f} times. The peer's answer was "
        f"legal and played as many tiles in {verdicts.count('as many tiles'):,} of "
        f"{len(positions):,} positions."
    )


def by_house_rule(quick):
    yield "Milliseconds", *FIGURES
    for rules in HOUSE_RULES:
        positions = list(islice(from_play(rules), 10 if quick else 500))
        name = f"`{rules}`" if len(rules) < 50 else "Every option at once, with three copies"
        yield name, *figures(through_api(positions, True)[1])
    for rules in "standard", "standard,jokers=6", "cards":
        positions = list(islice(full_tables(rules), 2 if quick else 100))
        size = np.mean([len(tiles_on(position.table)) for position in positions])
        yield f"`{rules}`, {size:.0f} tiles on the table", *figures(through_api(positions, True)[1])
        yield "The same, without least change", *figures(through_api(positions, False)[1])


def beside_highs(quick):
    yield "Mean milliseconds", "Branch and bound", "HiGHS alone", "Ratio"
    for name, positions, number in (
        ("`standard`", from_play("standard"), 200),
        ("`cards`", from_play("cards"), 100),
        ("`standard`, full tables", full_tables("standard"), 20),
    ):
        positions = list(islice(positions, 3 if quick else number))
        ours, seconds = through_api(positions, True)
        with patch.object(programme, "MOST_PIVOTS", 0):
            theirs, alone = through_api(positions, True)
        for one, other in zip(ours, theirs, strict=True):
            assert (one.tiles, one.points, one.kept) == (other.tiles, other.points, other.kept)
        means = figures(seconds)[0], figures(alone)[0]
        yield f"{name}, {len(positions)} positions", *means, f"{sum(alone) / sum(seconds):.1f}×"
