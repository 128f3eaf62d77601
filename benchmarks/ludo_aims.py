"""Whether `best` really plays for a partner or a place: against `best:aim=first`, which does not.

    python benchmarks/ludo_aims.py [GAMES]

Each sits in two opposite seats, and they take turns to start. A place is worth so little beside
the dice that each game's score is also given less the luck of its rolls, by the value function.
That luck is zero on average, however poor the function, so taking it off only removes noise.
"""

import sys
from importlib import import_module

import numpy as np

from kibitz.core.chance import bot_seed, derive
from kibitz.core.native.jit import kernel
from kibitz.core.stats import mean
from kibitz.ludo import Ludo, Position
from kibitz.ludo.bots.players import seat
from kibitz.ludo.bots.playout import begin, choose, watch
from kibitz.ludo.learned.expectimax import Search, evaluate_moves, look_ahead, play_into
from kibitz.ludo.learned.network import new_network
from kibitz.ludo.learned.values import SCORE
from kibitz.ludo.learned.weights import load_weights
from kibitz.ludo.rules.board import score
from kibitz.ludo.rules.engine import OVER
from kibitz.ludo.rules.position import array_of
from kibitz.ludo.rules.variant import roll_at

SEED = 2026


@kernel
def play(variant, start, seats, seed, network, search, board, scores, luck):
    begin(start, board, seats)
    mover, streak, ply, before = 0, 0, 0, search.spare
    while mover != OVER:
        look_ahead(variant, network, board, mover, streak, 1, search, before)
        first, second = roll_at(variant, seed, ply)
        turn = mover, streak, first, second
        count, index = evaluate_moves(variant, network, board, turn, search)
        for player in range(variant.players):
            luck[player] += search.values[index, SCORE, player] - before[SCORE, player]
        if count > 1:
            moves, bits = search.moves[:count], bot_seed(seed, ply)
            index = choose(variant, seats[mover], board, turn, moves, bits)
            watch(variant, seats, board, turn, index)
        mover, streak = play_into(variant, board, turn, search.moves[index], board)
        ply += 1
    for player in range(variant.players):
        scores[player] = score(variant, board, player)


def match(rules, lineups, games, seed=SEED):
    """The mean score of the side that starts in the first lineup: as it fell, and less the luck."""
    start, network = array_of(Position.start(rules)), new_network(load_weights(rules))
    room, found = (network, Search.new(), start.copy()), []
    for game in range(games):
        side, (scores, luck) = game % 2, np.zeros((2, 4))
        play(rules.variant, start, lineups[side], derive(seed, game), *room, scores, luck)
        found.append([scores[side::2].mean(), (scores - luck)[side::2].mean()])
    return [mean(column) for column in np.transpose(found).tolist()]


def main(games=500):
    print(f"Mean score of best in {games:,} games, and less the luck; 95% intervals, par is 0.5")
    for preset in "madn", "english", "two-dice":
        for ending in "teams", "scoring=places":
            game = Ludo(f"{preset},{ending}")
            bots = [game.bot("best"), game.bot("best:aim=first")] * 2
            found = match(game.rules, [seat(game.rules, bots), seat(game.rules, bots[::-1])], games)
            print(f"{game.spec:25}", *("{:.3f} ({:.3f} to {:.3f})".format(*each) for each in found))


if __name__ == "__main__":
    # The compiler imports a kernel by its module's name, which a script does not have.
    import_module("ludo_aims").main(*map(int, sys.argv[1:]))
