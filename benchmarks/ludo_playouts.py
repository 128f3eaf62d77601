"""Ludo's games a second on one core, beside OpenSpiel's C++ rollouts.

The two take turns in short rounds, so that any other load falls on both alike.
"""

import time
from statistics import median

import pyspiel

from kibitz.ludo import Ludo

ROUNDS = 15
GAMES = {"random": 4000, "simple": 2000, "heuristic": 1000, "best": 20}  # in a round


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


def beside_openspiel(quick):
    yield "Players", "Kibitz's bots", "Kibitz", "OpenSpiel, random", "Gain"
    for players, bot in (2, "random"), (3, "random"), *((4, bot) for bot in GAMES):
        ours, theirs = kibitz("madn,start_out=false", players, bot), openspiel(players)
        seeds = range(1 if quick else ROUNDS)
        rounds = [(rate(ours, GAMES[bot], seed), rate(theirs, 200, seed)) for seed in seeds]
        fast, slow = map(median, zip(*rounds, strict=True))
        gain = median(a / b for a, b in rounds)
        yield players, f"`{bot}`", f"{fast:,.0f}", f"{slow:,.0f}", f"{gain:#.3g}×"


def bots(quick):
    yield "Rules", *(f"`{bot}`" for bot in GAMES)
    for rules in "two-dice", "madn", "english", "madn,three_tries,must_capture":
        rates = (
            median(rate(kibitz(rules, 4, bot), 2 if quick else count, seed) for seed in range(5))
            for bot, count in GAMES.items()
        )
        yield f"`{rules}`", *(f"{each:,.0f}" for each in rates)
