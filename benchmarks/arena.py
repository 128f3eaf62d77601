"""The arena's scaling and memory, and its statistics on a made-up game with known odds."""

import tempfile

from benchmarks.processes import measure
from kibitz.arena import Sprt
from kibitz.core.runtime.machine import size_text
from tests.arena.simulation import coverage, wrong_verdicts

RUNS = 2000  # simulated tournaments


def scaling(quick):
    command, games = ["arena", "rummikub", "--bots", "greedy,heuristic"], 4 if quick else 1000
    measure(*command, "--games", 2)  # compiles
    one, two = (measure(*command, "--games", games, "--workers", count) for count in (1, 2))
    assert one[0] == two[0]
    yield "Games", "One worker", "Two workers", "Gain"
    yield f"{games:,}", f"{one[1]:.1f} s", f"{two[1]:.1f} s", f"{one[1] / two[1]:.1f}×"


def memory(quick):
    command = "arena", "ludo", "--rules", "madn", "--bots", "random,random", "--workers", 1
    measure(*command, "--games", 2)  # compiles
    yield "Games", "Peak memory"
    for games in (100,) if quick else (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder:
            peak = measure(*command, "--games", games, "--results", f"{folder}/run.jsonl")[2]
        yield f"{games:,}", size_text(peak)


def intervals(quick):
    yield "Bots' Elo", "Seats", "Luck", "Deals", "Rate", "Score", "Elo"
    for elos, *settings in [
        ((0, 0), 2, 0.0, 500),
        ((200, 0), 2, 0.6, 500),
        ((200, 0), 2, 0.6, 25),
        ((400, 0), 2, 0.0, 50),
        ((100, 0, 0, 0), 4, 0.4, 250),
        ((150, 0, -50), 2, 0.3, 200),
        ((100, 0, 0, 0, 0, 0), 4, 0.3, 5),
    ]:
        shares = coverage(elos, *settings, 20 if quick else RUNS)
        yield ", ".join(map(str, elos)), *settings, *(f"{each:.1%}" for each in shares.values())


def verdicts(quick):
    yield "Seats", "True Elo", "Wrong verdicts", "Games, on average"
    for seats in 2, 4:
        for elo in 0, 20:
            wrong, games = wrong_verdicts(Sprt(0, 20), elo, seats, 0.3, 20 if quick else RUNS)
            yield seats, elo, f"{wrong:.1%}", f"{games:,.0f}"
