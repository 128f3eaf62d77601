"""Whether the advice's 60% means 60%: its chances beside how four-player games then ended.

    python benchmarks/ludo_calibration.py

Every move is the one that the value function likes best. It writes docs/img/ludo-calibration.png
and docs/data/ludo-calibration.csv.
"""

from pathlib import Path

import numpy as np

from kibitz import Rng
from kibitz.core import plots
from kibitz.core.files.storage import write_text
from kibitz.core.stats import Z95
from kibitz.ludo import Position, chances
from kibitz.ludo.learned.expectimax import Search
from kibitz.ludo.learned.network import new_network
from kibitz.ludo.learned.selfplay import Trajectory, play_out
from kibitz.ludo.learned.values import WIN
from kibitz.ludo.learned.weights import load_weights
from kibitz.ludo.rules.position import board_of, position_on
from kibitz.ludo.rules.presets import PRESETS

DOCS = Path(__file__).parent.parent / "docs"
GAMES, STRIDE, SEED = 4000, 59, 7_000_001
FEWEST = 30  # chances in a tenth, for it to be shown


def tally(rules, games=GAMES):
    """For each game and each tenth: how many chances were given, their sum, and the wins."""
    rng, network = Rng(SEED), new_network(load_weights(rules))
    search, trajectory = Search.new(), Trajectory.new()
    trajectory.boards[0] = board_of(Position.start(rules))
    sums = np.zeros((games, 11, 3))
    for game in sums:
        end = play_out(rules.variant, network, rng.bits(), 1.0, search, trajectory)
        # Every roll is as likely to be taken. A fixed number from each game would favour short
        # games, which are those in which the leader went on to win.
        for ply in range(rng.below(STRIDE), end, STRIDE):
            position = position_on(trajectory.boards[ply].tolist(), rules)
            said = chances(position, *trajectory.turns[ply].tolist())
            wins = trajectory.afterstates[end - 1, WIN, : rules.players]
            for chance, won in zip(said, wins, strict=True):
                game[round(10 * chance)] += 1, chance, won
    return sums


def curve(sums):
    """Chances given, said, won, and a 95% margin that allows for those of one game being alike."""
    sums = sums[:, sums[..., 0].sum(axis=0) >= FEWEST]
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
