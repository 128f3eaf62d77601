"""Estimates for positions too large to solve: a search over the learned evaluation."""

from math import tanh

import numpy as np

from kibitz.core.native.jit import small_work
from kibitz.shed.learned.alphabeta import DECIDED, DEEPEST, PLY, WIN, Tree, key_of, search, visit
from kibitz.shed.learned.evaluation import ODDS, UNIT, board_of, order_of
from kibitz.shed.learned.network import ALL_NETWORK, Network, network_from, network_share
from kibitz.shed.rules.position import Deck, Position
from kibitz.shed.rules.state import State, as_state

USUAL_EFFORT, MOST_EFFORT = 10, 100
SEEN_SLOTS = 2**13
MOST_ENTRIES = 2**20
SECONDS_A_CARD = 2e-4  # in one node, interpreted

Scores = dict[int, int]  # by move


def nodes_for(deck: Deck, effort: int = USUAL_EFFORT) -> int:
    """A node costs more in a larger deck. The largest need no network, but their games are long."""
    expense = max(12, deck.size, deck.size**2 // 14) if network_share(deck.size) else 30
    return effort * 1_500_000 // expense


def advantage(score: int, deck: Deck) -> float:
    """A score on a scale from -1 to 1. A large deck's scores run higher, and are toned down."""
    return tanh(ODDS / 2 * score / UNIT * min(1, ALL_NETWORK / deck.size))


def best_move(where: Position | State, nodes: int, network: Network | None = None) -> int:
    """The move that a search of so many nodes likes best.

    In a game, a return to an earlier position counts as a draw, and so does the move limit.
    """
    state = as_state(where)
    if len(moves := state.position.moves()) == 1:
        return moves[0]
    return next(iter(_search(state, nodes, network, only_best=True)))


def score_moves(where: Position | State, nodes: int, network: Network | None = None) -> Scores:
    """Every move's score for the mover, best first. That leaves less depth than `best_move` has.

    With no nodes, each is the evaluation of where the move leads.
    """
    return _search(as_state(where), nodes, network, only_best=False)


def _search(state: State, nodes: int, network: Network | None, only_best: bool) -> Scores:
    size = state.position.deck.size
    with small_work((nodes + size) * size * SECONDS_A_CARD):
        tree = _new_tree(state, nodes, network or network_from())
        return _deepen(tree, state.position, only_best)


def _deepen(tree: Tree, position: Position, only_best: bool) -> Scores:
    """Search deeper while the budget lasts. With `only_best`, other moves get upper bounds."""
    boards = {move: board_of(position.play(move)) for move in position.moves()}
    scores = dict.fromkeys(boards, 0)
    for depth in range(0, DEEPEST * PLY, PLY):
        deeper: Scores = {}
        floor = -WIN
        for rank, move in enumerate(scores):
            tree.boards[1] = boards[move]
            score = floor + 1
            if rank and only_best:
                reduced = depth - PLY * (rank.bit_length() - 1)
                score = -search(tree, 1, reduced, -floor - 1, -floor)
            if score > floor:
                score = -search(tree, 1, depth, -WIN, -floor)
            if depth and tree.budget[0] < 0:
                # The old best was searched first, so a move that has passed it is better.
                return _best_first(deeper) if only_best and deeper else scores
            deeper[move] = score
            floor = max(floor, score) if only_best else floor
        scores = _best_first(deeper)
        if tree.budget[0] < 0 or floor > DECIDED or all(abs(s) > DECIDED for s in scores.values()):
            break
    return scores


def _best_first(scores: Scores) -> Scores:
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


def _new_tree(state: State, nodes: int, network: Network) -> Tree:
    deck, seen = state.position.deck, np.zeros(SEEN_SLOTS, np.int64)
    # Every cycle passes through an empty pile, so a first return is looked for only there.
    line = enumerate([state.position, *reversed(state.earlier)])
    returns = [(past, plies_ago % 2 == 0) for plies_ago, past in line if not past.pile]
    for past, same_mover in [*returns, *state.dead_ends()]:
        key = visit(key_of(board_of(past)), 0 if same_mover else 1)
        seen[key % SEEN_SLOTS] = key
    return Tree(
        order=order_of(deck),
        evaluator=network.evaluator(deck),
        boards=np.empty((DEEPEST + 1, 5, 2), np.int64),
        moves=np.empty((DEEPEST, deck.size + 1), np.int64),
        transpositions=np.zeros((min(1 << (nodes // 2).bit_length(), MOST_ENTRIES), 4), np.int64),
        seen=seen,
        budget=np.array([nodes], np.int64),
        normal_play=deck.normal_play,
        plies_left=state.plies_left,
    )
