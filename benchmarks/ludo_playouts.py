"""Random games of Mensch ärgere Dich nicht, beside OpenSpiel's C++ rollouts, on one core each.

    python benchmarks/ludo_playouts.py

The two take turns in short rounds, so that any other load falls on both alike.
"""

import time
from statistics import median

import pyspiel

from kibitz.ludo import Ludo

ROUNDS = 15


def rate(play, games, seed):
    start = time.process_time()
    play(games, seed)
    return games / (time.process_time() - start)


def kibitz(rules, players, bot="random"):
    game = Ludo(rules, players)
    bots = [game.bot(bot)] * players
    game.playouts(bots, [0])  # compile, or load
    return lambda games, seed: game.playouts(bots, range(seed * games, (seed + 1) * games))


def openspiel(players):
    """One simulation of its tree search is one call of its rollout evaluator, all in C++."""
    game = pyspiel.load_game("maedn", {"players": players})
    state = game.new_initial_state()
    state.apply_action(5)  # the search cannot start on a roll of the die

    def play(games, seed):
        evaluator = pyspiel.RandomRolloutEvaluator(games, seed)
        bot = pyspiel.MCTSBot(game, evaluator, 2, 1, 100, False, seed, False)
        assert bot.mcts_search(state).explore_count == 1

    return play


def main():
    print("Games a second, random play, madn,start_out=false")
    print("players     Kibitz  OpenSpiel  ratio")
    for players in 2, 3, 4:
        ours, theirs = kibitz("madn,start_out=false", players), openspiel(players)
        rounds = [(rate(ours, 4000, seed), rate(theirs, 200, seed)) for seed in range(ROUNDS)]
        fast, slow = map(median, zip(*rounds, strict=True))
        print(f"{players:7} {fast:10,.0f} {slow:10,.0f} {median(a / b for a, b in rounds):6.1f}")

    print("\nGames a second, four of the same bot")
    games = {"random": 2000, "simple": 2000, "heuristic": 1000, "best": 40}
    print(f"{'':9}", *(f"{bot:>10}" for bot in games))
    for rules in "two-dice", "madn", "english":
        rates = (
            median(rate(kibitz(rules, 4, bot), count, seed) for seed in range(3))
            for bot, count in games.items()
        )
        print(f"{rules:9}", *(f"{each:10,.0f}" for each in rates))


if __name__ == "__main__":
    main()
