"""Estimates for positions too large to solve: a search over the learned evaluation."""

from collections.abc import Sequence
from math import tanh

import numpy as np

from kibitz.shed.alphabeta import DECIDED, DEEPEST, WIN, Tree, key_of, search
from kibitz.shed.boards import board_of, order_of
from kibitz.shed.deck import Deck
from kibitz.shed.evaluation import UNIT
from kibitz.shed.network import ODDS, Network
from kibitz.shed.position import Position

USUAL_EFFORT, MOST_EFFORT = 10, 100
SEEN_SLOTS = 2**13
MOST_ENTRIES = 2**20


def nodes_for(deck: Deck, effort: int = USUAL_EFFORT) -> int:
    """A budget that takes about as long in any deck: a node costs more with more cards."""
    return effort * 1_500_000 // (deck.size + 15)


def advantage(score: int) -> float:
    """A score as the chance of winning less the chance of losing, as the network sees them."""
    return tanh(ODDS * score / UNIT / 2)


def best_move(
    position: Position, nodes: int, earlier: Sequence[Position] = (), network: Network | None = None
) -> int:
    """The move that a search of so many nodes likes best."""
    if len(moves := position.moves()) == 1:
        return moves[0]
    return next(iter(score_moves(position, nodes, earlier, network, only_best=True)))


def score_moves(
    position: Position,
    nodes: int,
    earlier: Sequence[Position] = (),
    network: Network | None = None,
    *,
    only_best: bool = False,
) -> dict[int, int]:
    """Each move's score for the mover, best first, from the deepest search that `nodes` pay for.

    With no nodes, each is the evaluation of where the move leads. With `only_best` the others
    get only upper bounds, which is much cheaper. To return to one of the game's
    `earlier` positions counts as a draw.
    """
    tree = _plant(position, nodes, earlier, network or Network.shipped())
    boards = {move: board_of(position.play(move)) for move in position.moves()}
    scores = dict.fromkeys(boards, 0)
    for depth in range(DEEPEST if boards else 0):
        deeper: dict[int, int] = {}
        best = -WIN
        for rank, move in enumerate(scores):
            tree.boards[1] = boards[move]
            floor = best if only_best else -WIN
            score = floor + 1
            if rank and only_best:
                score = -search(tree, 1, depth - rank.bit_length() + 1, -floor - 1, -floor)
            if score > floor:
                score = -search(tree, 1, depth, -WIN, -floor)
            if depth and tree.budget[0] < 0:
                # Scores of two depths do not compare, but a move that has just won out stays first.
                return _best_first(deeper) | _capped(scores, deeper)
            deeper[move], best = score, max(best, score)
        scores = _best_first(deeper)
        if (only_best and best > DECIDED) or all(abs(s) > DECIDED for s in scores.values()):
            break
    return scores


def _best_first(scores: dict[int, int]) -> dict[int, int]:
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


def _capped(scores: dict[int, int], deeper: dict[int, int]) -> dict[int, int]:
    cap = max(deeper.values(), default=WIN)
    return {move: min(score, cap) for move, score in scores.items() if move not in deeper}


def _plant(position: Position, nodes: int, earlier: Sequence[Position], network: Network) -> Tree:
    deck = position.deck
    seen = np.zeros(SEEN_SLOTS, np.int64)
    for plies_ago, past in enumerate([position, *reversed(earlier)]):
        if not past.pile:  # every cycle passes through an empty pile
            key = key_of(board_of(past), plies_ago)
            seen[key % SEEN_SLOTS] = key
    return Tree(
        order=order_of(deck),
        net=network.tables(deck.size),
        boards=np.empty((DEEPEST + 1, 5, 2), np.int64),
        moves=np.empty((DEEPEST, deck.size + 1), np.int64),
        memory=np.zeros((min(1 << (nodes // 2).bit_length(), MOST_ENTRIES), 4), np.int64),
        seen=seen,
        budget=np.array([nodes], np.int64),
    )
