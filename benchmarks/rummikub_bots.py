"""The bots' matches: targets, the ladder's round robin, counter-strategies, and what effort buys.

    python benchmarks/rummikub_bots.py [PART ...] [--games N] [--results FOLDER]

Every deal is played from every seat. With --results, a run that was stopped goes on from there.
The time is CPU time for a whole game, with the opponents' moves, among the games of this run.
"""

import argparse
import time
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from kibitz import arena
from kibitz.rummikub import DRAW, Position, Rummikub
from kibitz.rummikub.bots import LADDER
from kibitz.rummikub.bots.strong import Best
from kibitz.rummikub.exact.play import can_go_out

SEED = 1313  # used for no tuning


@dataclass(frozen=True)
class Patient:
    """Built against `club` and `best`, which both open early, at the price of a draw and a meld.

    It lays nothing until its rack and the table all fit, or the pool is empty. Then it is `best`.
    """

    def choose(self, view, rng):
        position = view.position
        if position.opened or not view.pool_size:
            return Best().choose(view, rng)
        if not can_go_out(Position(position.rack, position.table, view.rules, opened=True)):
            return DRAW
        return Best().choose(view, rng)


def against(bot, other, count, games):
    return [bot, *[other] * count], games


PARTS = {
    "targets": [
        against("club", "greedy", 1, 2000),
        against("best", "greedy", 1, 2000),
        against("best", "hoarder", 1, 400),
        against("best", "hoarder", 3, 400),
        against("best", "greedy", 3, 2000),
        against("club", "greedy", 3, 2000),
    ],
    "ladder": [
        against(higher.bot, lower.bot, 1, 100)
        for lower, higher in combinations(LADDER, 2)
        if (lower.bot, higher.bot) not in {("greedy", "club"), ("greedy", "best")}  # targets
    ],
    "counters": [
        against(Patient(), "club", 1, 100),
        against("hoarder", "club", 1, 60),
        against(Patient(), "best", 1, 40),
    ],
    "effort": [against("best:effort=10", "best", 1, 200)],
    "score": [against("club:aim=score", "greedy", 3, 100)],
}


def play(bots, games, folder):
    names = [bot if isinstance(bot, str) else type(bot).__name__.lower() for bot in bots]
    label = ",".join(names)
    results = folder and folder / f"{label.replace(':', '-')}.jsonl"
    resumed = results and results.exists()
    start = time.process_time()
    first = arena.run(Rummikub(players=len(bots)), bots, games, SEED, results=results).bots[0]
    each = "resumed" if resumed else f"{(time.process_time() - start) / games:.2f} s a game"
    print(
        f"{label}: {games} games, {first.rate:.1%} ({first.low:.1%} to {first.high:.1%}), "
        f"score {first.score:+.1f} ({first.score_low:+.1f} to {first.score_high:+.1f}), "
        f"{first.forfeits} forfeits, {each}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--results", type=Path, metavar="FOLDER")
    parser.add_argument("--games", type=int, metavar="N", help="for every match")
    options = parser.parse_args()
    arena.run(Rummikub(players=3), ["best", "club", "casual"], 3)  # compile, or load
    for part in options.parts or PARTS:
        for bots, games in PARTS[part]:
            play(bots, options.games or games, options.results)


if __name__ == "__main__":
    main()
