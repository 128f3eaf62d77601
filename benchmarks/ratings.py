"""The ratings of docs/arena.md. They do not depend on the machine.

python benchmarks/ratings.py anchors GAME     fit a new suite's opponents, by a round robin
python benchmarks/ratings.py bots GAME [BOT…]  rate the built-in bots, or these
"""

import sys
from math import comb

from kibitz import arena, load_game
from kibitz.arena.rating import suite_of

GAMES = {"shed": 400, "rummikub": 200, "ludo": 20_000}  # for each pair of a round robin
SLOW = {("shed", "best"): 30}  # games
SEED = 1  # not the suites' own


def anchors(name):
    suite = suite_of(name)
    bots, games = list(suite.opponents), GAMES[name] * comb(len(suite.opponents), 2)
    report = arena.run(load_game(name, suite.rules), bots, games, SEED, round_robin=True)
    elos = {bot.bot: bot.elo for bot in report.bots}
    print({bot: int(round(elo - elos["random"], -1)) for bot, elo in elos.items()})


def bots(name, *specs):
    for spec in specs or [bot for bot in load_game(name).bots if bot != "perfect"]:
        rating = arena.rate(name, spec, 4000 if name == "ludo" else SLOW.get((name, spec)))
        cells = [f"`{spec}`", "{:z,.0f} ({:z,.0f} to {:z,.0f})".format(*rating.elo)]
        cells.append(f"{rating.report.gauntlet[-1].rate:.1%}")
        if rating.loss:
            mean, _, high = (100 * each for each in rating.loss.mean)
            cells.append(f"{mean:.2f} ± {high - mean:.2f}")
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    {"anchors": anchors, "bots": bots}[sys.argv[1]](*sys.argv[2:])
