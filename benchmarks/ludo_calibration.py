"""Whether the advice's 60% means 60%: its chances beside how four-player games then ended.

    python benchmarks/ludo_calibration.py

The games are between four of `best:effort=0`. It writes docs/img/ludo-calibration.png and
docs/data/ludo-calibration.csv.
"""

from pathlib import Path

import numpy as np

from kibitz import Rng
from kibitz.core import plots
from kibitz.core.stats import Z95
from kibitz.core.storage import write_text
from kibitz.ludo import Position, chances
from kibitz.ludo.network import WIN, new_desk
from kibitz.ludo.rules import PRESETS
from kibitz.ludo.selfplay import LONGEST_GAME, play_out
from kibitz.ludo.weights import load_weights

DOCS = Path(__file__).parent.parent / "docs"
GAMES, STRIDE, SEED = 4000, 59, 7_000_001


def tally(rules):
    """For each game and each tenth: how many chances were given, their sum, and the wins."""
    start, rng, desk = Position.start(rules), Rng(SEED), new_desk()
    boards, turns = np.zeros((LONGEST_GAME, 4, 4), np.int8), np.zeros((LONGEST_GAME, 3), np.int64)
    outlooks, whims = np.zeros((LONGEST_GAME, 2, 4), np.float32), np.zeros(4, np.float32)
    boards[0] = start.board()
    sums = np.zeros((GAMES, 11, 3))
    for game in sums:
        arguments = rules.law, load_weights(rules), rng.bits(), whims, desk
        end = play_out(*arguments, boards, turns, outlooks)
        # Every roll is as likely to be taken. A fixed number from each game would favour short
        # games, which are those in which the leader went on to win.
        for ply in range(rng.below(STRIDE), end, STRIDE):
            position, (mover, streak) = start.with_board(boards[ply].tolist()), turns[ply, :2]
            said = chances(position, int(mover), int(streak))
            for chance, won in zip(said, outlooks[end, WIN], strict=True):
                game[round(10 * chance)] += 1, chance, won
    return sums


def curve(sums):
    """Chances given, said, won, and a 95% margin that allows for those of one game being alike."""
    sums = sums[:, sums[..., 0].any(axis=0)]
    given, said, won = sums.sum(axis=0).T
    misses = sums[..., 2] - sums[..., 0] * won / given
    return given, said / given, won / given, Z95 * np.sqrt((misses**2).sum(axis=0)) / given


def main():
    lines = ["rules,chances,said,won,margin"]
    with plots.figure(DOCS / "img" / "ludo-calibration.png", 9, 3.4) as figure:
        for axes, (name, rules) in zip(figure.subplots(1, 3), PRESETS.items(), strict=True):
            given, said, won, margin = columns = curve(tally(rules))
            lines += [
                f"{name},{n:.0f},{s:.4f},{w:.4f},{m:.4f}" for n, s, w, m in np.array(columns).T
            ]
            axes.plot([0, 100], [0, 100], color="#999999", linewidth=1)
            axes.errorbar(100 * said, 100 * won, 100 * margin, fmt="o", markersize=4)
            axes.set(title=name, xlabel="chance given (%)", ylabel="games won (%)", aspect="equal")
            gap = np.average(abs(said - won), weights=given)
            at = abs(said - 0.6).argmin()
            print(
                f"{name}: mean gap {gap:.2%}; {said[at]:.1%} won {won[at]:.1%} ± {margin[at]:.1%}"
            )
    write_text(DOCS / "data" / "ludo-calibration.csv", "\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
