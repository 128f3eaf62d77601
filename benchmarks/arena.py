"""The arena's statistics, scaling and memory: python -m benchmarks.arena [PART…]"""

import subprocess
import sys
import tempfile
import time

import psutil

from kibitz.arena import Sprt
from tests.arena.simulation import coverage, wrong_verdicts

ARENA = sys.executable, "-m", "kibitz", "arena"


def statistics(runs=2000):
    print(f"Coverage of 95% intervals, {runs:,} simulated runs each")
    for elos, seats, luck, deals in [
        ((0, 0), 2, 0.0, 500),
        ((200, 0), 2, 0.6, 500),
        ((200, 0), 2, 0.6, 25),
        ((400, 0), 2, 0.0, 50),
        ((100, 0, 0, 0), 4, 0.4, 250),
        ((150, 0, -50), 2, 0.3, 200),
        ((100, 0, 0, 0, 0, 0), 4, 0.3, 5),
    ]:
        shares = coverage(elos, seats, luck, deals, runs)
        found = "  ".join(f"{name} {share:.1%}" for name, share in shares.items())
        print(f"  Elo {elos}, {seats} seats, luck {luck}, {deals} deals: {found}", flush=True)
    print(f"Sequential test of 0 against 20 Elo at 5%, {runs:,} simulated runs each")
    for seats in 2, 4:
        for elo in 0, 20:
            wrong, games = wrong_verdicts(Sprt(0, 20), elo, seats, 0.3, runs)
            print(f"  {seats} seats, truly {elo}: {wrong:.1%} wrong, {games:,.0f} games on average")


def scaling():
    def timed(*options):
        started = time.perf_counter()
        command = [*ARENA, "rummikub", "--bots", "greedy,heuristic", "--json", *map(str, options)]
        return subprocess.check_output(command), time.perf_counter() - started

    timed("--games", 2)  # compiles
    one, two = (timed("--games", 4000, "--workers", workers) for workers in (1, 2))
    assert one[0] == two[0]
    print(
        f"4,000 games: one worker {one[1]:.1f} s, two {two[1]:.1f} s: {one[1] / two[1]:.2f} times"
    )


def memory():
    for games in 100_000, 1_000_000:
        with tempfile.TemporaryDirectory() as folder:
            options = "--games", str(games), "--workers", "1", "--results", f"{folder}/run.jsonl"
            command = [*ARENA, "ludo", "--rules", "madn", "--bots", "random,random", *options]
            run, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
            while run.poll() is None:
                peak = max(peak, run.memory_info().rss)
                time.sleep(0.02)
            assert run.returncode == 0
        print(f"{games:,} games with a results file: peak {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["statistics", "scaling", "memory"]:
        {"statistics": statistics, "scaling": scaling, "memory": memory}[part]()
