"""How long the bots take over a move, and `best` over 200 games against `greedy`.

python benchmarks/rummikub_bots.py
"""

import time

import numpy as np

from kibitz import Match
from kibitz.rummikub import Rummikub

GAMES = {"random": 10, "greedy": 10, "heuristic": 10, "human": 10, "best": 10, "best:effort=10": 2}


def seconds_a_move(game, name, games):
    bots = [game.bot(name), *[game.bot("greedy")] * (game.players - 1)]
    for seed in range(games):
        match = Match(game, seed)
        while (seat := match.mover) is not None:
            start = time.process_time()
            move = match.ask(bots[seat])
            if seat == 0:
                yield time.process_time() - start
            match.play(move)


def main():
    game = Rummikub()
    list(seconds_a_move(game, "best:effort=2", 1))  # compile, or load
    start = time.process_time()
    for seed in range(200):
        Match(game, seed).finish([game.bot("best"), game.bot("greedy")])
    print(f"200 games of best against greedy: {time.process_time() - start:.1f} s\n")

    print(f"{'Milliseconds a move':20} players     mean    worst")
    for name, games in GAMES.items():
        for players in (2, 4):
            times = 1000 * np.array(list(seconds_a_move(Rummikub(players=players), name, games)))
            print(f"{name:20} {players:7} {times.mean():8.2f} {times.max():8.1f}", flush=True)


if __name__ == "__main__":
    main()
