"""The bots' matches: the ladder, the engine, and what holding tiles back late is worth.

    python benchmarks/rummikub_bots.py [PART ...] [--games N]

Every deal is played from every seat.
"""

import argparse
from collections import Counter
from itertools import pairwise

import numpy as np

from kibitz import Match, arena
from kibitz.core import stats
from kibitz.core.chance import derive
from kibitz.core.game import winners
from kibitz.core.native.jit import bulk_work
from kibitz.rummikub import DRAW, Rummikub, solve
from kibitz.rummikub.bots import LADDER
from kibitz.rummikub.bots.kinds import KINDS, engine
from kibitz.rummikub.bots.reach import count_steps
from kibitz.rummikub.bots.simulation import Simulator

SEED = 2626  # used for no tuning
LADDER_GAMES = 60, 100, 400, 1200  # the higher pairs are the closer
WATCHED = 60  # games of each pair in which every turn is looked at
NEARLY_OUT = 3  # tiles, as in Lübben's heuristic


def ladder(games):
    """Each level against the one below, and how much each takes part."""
    game, turns, steps = Rummikub(), Counter(), Counter()
    for (lower, higher), usual in zip(
        pairwise(level.bot for level in LADDER), LADDER_GAMES, strict=True
    ):
        wins = 0
        for number in range(total := games or usual):
            names = [higher, lower] if number % 2 else [lower, higher]
            match = Match(game, derive(SEED, number // 2))
            won = winners(match.finish(list(map(game.bot, names))))
            wins += (names.index(higher) in won) / len(won)
            for state, move in zip(
                match.states, match.moves[: 999 * (number < WATCHED)], strict=False
            ):
                seat = game.mover(state)
                name, position = names[seat], game.view(state, seat).position
                if move != DRAW:
                    turns[name, "laid"] += 1
                    steps[name] = max(steps[name], count_steps(position, move.table))
                elif not solve(position, least_change=False).draws:
                    turns[name, "declined"] += 1
        rate, low, high = stats.proportion(wins, total)
        print(f"{higher} against {lower}: {total} games, {rate:.1%} ({low:.1%} to {high:.1%})")
    for name, *_ in LADDER:
        could = turns[name, "laid"] + turns[name, "declined"]
        print(
            f"{name} lays on {turns[name, 'laid'] / could:.0%} of the {could} turns on which the "
            f"exact solver has a play, in at most {steps[name]} steps"
        )


def best(games):
    for other, count, usual in (
        ("greedy", 1, 400),
        ("expert", 1, 100),
        ("hoarder", 1, 60),
        ("greedy", 3, 200),
    ):
        bots = ["best", *[other] * count]
        first = arena.run(Rummikub(players=len(bots)), bots, games or usual, SEED).bots[0]
        print(
            f"{','.join(bots)}: {games or usual} games, {first.rate:.1%} ({first.low:.1%} to "
            f"{first.high:.1%}), score {first.score:+.1f}",
            flush=True,
        )


def holding(games):
    """Lübben's warning. Each player meets others of the same reach, who lay all that they find.

    These games are played in the compiled playouts, the same deals for each of the three habits.
    """
    holders = {
        "sharp": KINDS["sharp"].strategy._replace(hold=KINDS["club"].strategy.hold),
        "expert": KINDS["expert"].strategy,
        "engine": engine(18),
    }
    for name, holder in holders.items():
        for players in 2, 4:
            plain, warned = holder._replace(hold=0), holder._replace(alarm=NEARLY_OUT)
            ends = [compiled(own, plain, players, games or 1600) for own in (plain, holder, warned)]
            cells = [f"{wins.mean():.1%} {scores.mean():+.1f}" for wins, scores in ends]
            (wins, *win_range), (score, *score_range) = map(
                stats.mean, (ends[2] - ends[1]).tolist()
            )
            print(
                f"{name}, {players} players: never holds {cells[0]}, always {cells[1]}, until late "
                f"{cells[2]}; heeding the warning gives {100 * wins:+.1f} "
                f"± {50 * np.ptp(win_range):.1f} points, and {score:+.1f} "
                f"± {np.ptp(score_range) / 2:.1f} in score",
                flush=True,
            )


def compiled(own, others, players, games):
    """The mean win and score of one strategy in each deal. Whoever starts begins with a draw."""
    game, ends = Rummikub(players=players), []
    for deal in range(games // players):
        state = game.start(derive(SEED, deal))
        simulator, results = Simulator(game.view(state, 0), state.racks), []
        for seat in range(players):
            seats = [own if each == seat else others for each in range(players)]
            wins, scores, _ = simulator.play_out([()], lambda _, s=seats: s, deal, range(1))
            results.append((wins[0, 0, seat], scores[0, 0, seat]))
        ends.append(np.mean(results, axis=0))
    return np.array(ends).T


def main():
    parts = {part.__name__: part for part in (ladder, best, holding)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--games", type=int, metavar="N", help="for every match")
    options = parser.parse_args()
    with bulk_work():
        for name in options.parts or parts:
            parts[name](options.games)


if __name__ == "__main__":
    main()
