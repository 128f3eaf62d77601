"""The exact solver on positions from real play: beside `rummikub-solver`, and by house rule.

    python benchmarks/rummikub_solve.py [--positions N] [--peer PYTHON]

Without --peer, the peer and its free back ends are installed in a temporary environment.
"""

import argparse
import json
import random
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import numpy as np

from kibitz import KibitzError, Match
from kibitz.rummikub import Position, Rummikub, solve, why_illegal, write_tiles
from kibitz.rummikub.exact.play import quick_play
from kibitz.rummikub.rules.melds import tiles_on
from kibitz.rummikub.rules.tiles import tiles_of

PEER = "rummikub-solver[cbc,glpk-mi,highs,scip]"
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


def full_tables(rules):
    """The hard case: one player takes the pool a few tiles at a time, with 80 or more laid."""
    rules = Rummikub(rules).rules
    for seed in count():
        rng, position = random.Random(seed), Position((), rules=rules)
        pool = list(tiles_of(rules.supply))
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


def through_batch(positions):
    """The replies of the installed command, and the mean seconds, start-up aside."""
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
    command = Path(sysconfig.get_path("scripts")) / "kibitz", "rummikub", "solve", "--batch", "-"
    with tempfile.TemporaryFile("w+") as questions:
        questions.writelines([lines[0], *lines])
        questions.seek(0)
        with subprocess.Popen(command, stdin=questions, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            start = time.perf_counter()
            replies = [process.stdout.readline() for _ in lines]
            seconds = time.perf_counter() - start
    return [json.loads(reply) for reply in replies], seconds / len(lines)


def through_peer(positions, python):
    lines = "".join(
        json.dumps({"rack": position.rack, "table": tiles_on(position.table)}) + "\n"
        for position in positions
    )
    with tempfile.TemporaryDirectory() as folder:
        if python is None:
            venv.create(folder, with_pip=True)
            python = Path(folder, "Scripts" if sys.platform == "win32" else "bin", "python")
            subprocess.run([python, "-m", "pip", "install", "--quiet", PEER], check=True)
        report = Path(folder, "report.json")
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


def row(name, seconds):
    times = 1000 * np.array(seconds)
    figures = times.mean(), np.median(times), np.percentile(times, 99), times.max()
    print(f"{name:48}", *(f"{figure:8.2f}" for figure in figures), flush=True)


def heading(title):
    print(f"\n{title}\n{'Milliseconds':48}     mean   median      99%    worst")


def beside_the_peer(number, python):
    # The peer's opening turn goes on to use the table, so only later turns can be compared.
    positions = list(islice((p for p in from_play("standard") if p.opened), number))
    solutions, seconds = through_api(positions, least_change=False)
    replies, batch = through_batch(positions)
    assert [reply["tiles"] for reply in replies] == [solution.tiles for solution in solutions]
    peer = through_peer(positions, python)
    theirs = [answer["seconds"] for answer in peer["answers"]]

    heading(f"{number} positions under the standard rules, without least change")
    row("Kibitz, API", seconds)
    print(f"{'Kibitz, --batch':48} {1000 * batch:8.2f}")
    row(f"rummikub-solver {peer['version']}, {peer['backend']}", theirs)
    print(f"--batch is {np.mean(theirs) / batch:.1f} times as fast on average.")
    print("Back ends:", ", ".join(f"{k} {1000 * v:.1f} ms" for k, v in peer["trials"].items()))
    verdicts = list(map(verdict, positions, peer["answers"], (s.tiles for s in solutions)))
    print("The peer's answers:", {word: verdicts.count(word) for word in sorted(set(verdicts))})
    assert "MORE TILES" not in verdicts


def by_house_rule(number):
    heading(f"{number} positions each, with least change and steps")
    for rules in HOUSE_RULES:
        positions = list(islice(from_play(rules), number))
        row(rules if len(rules) < 50 else "every option at once", through_api(positions, True)[1])
    for rules in ("standard", "standard,jokers=6", "cards"):
        positions = list(islice(full_tables(rules), number // 5))
        size = np.mean([len(tiles_on(position.table)) for position in positions])
        row(f"{rules}, {size:.0f} on the table", through_api(positions, True)[1])
        row("    without least change", through_api(positions, False)[1])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--positions", type=int, default=2000)
    parser.add_argument("--peer", help="a Python that has rummikub-solver installed")
    options = parser.parse_args()
    beside_the_peer(options.positions, options.peer)
    by_house_rule(options.positions // 4)
