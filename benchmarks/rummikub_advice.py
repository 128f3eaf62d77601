"""The advice: how quick it is, how following it fares, and whether its chances come true.

    python benchmarks/rummikub_advice.py [speed] [follow] [calibration] [--results FOLDER]

`calibration` writes docs/img/rummikub-calibration.png and docs/data/rummikub-calibration.csv.
With --results, a run that was stopped goes on from there. Times are CPU times, on one thread.
"""

import argparse
import json
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

import numpy as np

from kibitz import Match, arena
from kibitz.core import plots
from kibitz.core.chance import Rng, derive
from kibitz.core.files.storage import write_text
from kibitz.core.game import winners
from kibitz.core.stats import proportion
from kibitz.rummikub import Rummikub, advise
from kibitz.rummikub.bots.simple import move_laying
from kibitz.rummikub.bots.simulation import Simulator, Strategy

DOCS = Path(__file__).parents[1] / "docs"
SEED = 1313  # used for no tuning
OPPONENTS = {"casual": "casual", "greedy": "greedy", "expert": "club"}  # the bot for each model
POSITIONS = 300  # for each of them
BANDS = [0.1, 0.3, 0.5, 0.7, 0.9]


@dataclass(frozen=True)
class Follower:
    """Makes the first move of the quickest advice."""

    def choose(self, view, rng):
        return advise(view, against="greedy", effort=1, seed=rng.bits(), steps=False).moves[0].move


@dataclass(frozen=True)
class Holder:
    """Plays as the advice expects its user to go on."""

    def choose(self, view, rng):
        players = [Strategy("expert")] * len(view.rack_sizes)
        return move_laying(view.position, Simulator(view, players).usual())


def reach(against, number):
    """A game of 2 to 4 at a random turn of seat 0, who has played now well and now badly."""
    rng = Rng(derive(SEED, number))
    game = Rummikub(players=2 + number % 3)
    match = Match(game, rng.bits())
    own = rng.choice([Holder(), game.bot("greedy"), game.bot("beginner")])
    bots = [own, *[game.bot(OPPONENTS[against])] * (game.players - 1)]
    match.finish(bots)
    return match.until(rng.choice(range(0, len(match.moves), game.players))), bots


def speed(_):
    print("against  effort   median  slowest  largest error")
    for against in OPPONENTS:
        matches = [reach(against, number)[0] for number in range(15)]
        for effort in (1, 5):
            times, errors = [], []
            for match in matches:
                start = time.process_time()
                advice = advise(match.game.view(match.state, 0), against=against, effort=effort)
                times.append(time.process_time() - start)
                errors += [move.standard_error for move in advice.moves]
            figures = np.median(times), max(times), max(errors)
            print(f"{against:8} {effort:6}", *(f"{figure:8.3f}" for figure in figures))


def follow(folder):
    results = folder / "follow.jsonl"
    first = arena.run(Rummikub(), [Follower(), "greedy"], 400, SEED, results=results).bots[0]
    print(f"Following it wins {first.rate:.1%} ({first.low:.1%} to {first.high:.1%}) of 400 games")


def trial(against, number):
    """The chance given for the advised move, and the share of the win that then came of it."""
    match, bots = reach(against, number)
    view = match.game.view(match.state, 0)
    first = advise(view, against=against, effort=2, seed=number, steps=False).moves[0]
    match.play(first.move)
    won = winners(match.finish([Holder(), *bots[1:]]))
    return first.chance, (0 in won) / len(won)


def calibration(folder):
    path = folder / "calibration.jsonl"
    rows = [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []
    with path.open("a", buffering=1) as file:
        while len(rows) < POSITIONS * len(OPPONENTS):
            number, kind = divmod(len(rows), len(OPPONENTS))
            rows.append(trial(list(OPPONENTS)[kind], number))
            print(json.dumps(rows[-1]), file=file)

    lines = ["against,positions,said,won,low,high"]
    with plots.figure(DOCS / "img" / "rummikub-calibration.png", 9, 3.4) as figure:
        for kind, (axes, against) in enumerate(zip(figure.subplots(1, 3), OPPONENTS, strict=True)):
            said, won = np.array(rows[kind :: len(OPPONENTS)]).T
            axes.plot([0, 100], [0, 100], color="#999999", linewidth=1)
            axes.set(
                title=against, xlabel="chance given (%)", ylabel="games won (%)", aspect="equal"
            )
            bands = np.digitize(said, BANDS)
            for band in (bands == band for band in np.unique(bands)):
                given, (rate, low, high) = (
                    said[band].mean(),
                    proportion(won[band].sum(), band.sum()),
                )
                errors = [[100 * (rate - low)], [100 * (high - rate)]]
                axes.errorbar(100 * given, 100 * rate, errors, fmt="o", color=plots.COLOURS[0])
                lines.append(f"{against},{band.sum()},{given:.3f},{rate:.3f},{low:.3f},{high:.3f}")
            print(f"{against}: said {said.mean():.1%}, won {won.mean():.1%}")
    print(*lines, sep="\n")
    write_text(DOCS / "data" / "rummikub-calibration.csv", "\n".join(lines) + "\n")


def main():
    parts = {part.__name__: part for part in (speed, follow, calibration)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--results", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    match, _ = reach("expert", 0)
    advise(match.game.view(match.state, 0), effort=2)  # compile, or load
    for name in options.parts or parts:
        parts[name](options.results or Path(mkdtemp()))


if __name__ == "__main__":
    main()
