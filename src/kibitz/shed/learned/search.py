"""Estimates for positions too large to solve: a search over the learned evaluation."""

from math import tanh

import numpy as np

from kibitz.core.native.jit import small_work
from kibitz.shed.learned.alphabeta import DEEPEST, Tree, deepen, note_visit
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
    if not state.position.moves():
        return {}
    size = state.position.deck.size
    with small_work((nodes + size) * size * SECONDS_A_CARD):
        tree = new_tree(state.position.deck, nodes, network or network_from(), state.plies_left)
        tree.boards[0] = board_of(state.position)
        # Every cycle passes through an empty pile, so a first return is looked for only there.
        line = enumerate([state.position, *reversed(state.earlier)])
        returns = [(past, plies_ago % 2 == 0) for plies_ago, past in line if not past.pile]
        for past, same_mover in [*returns, *state.dead_ends()]:
            note_visit(tree.seen, board_of(past), 0 if same_mover else 1)
        return dict(tree.ranked[0, : deepen(tree, only_best)].tolist())


def new_tree(deck: Deck, nodes: int, network: Network, plies_left: int) -> Tree:
    return Tree(
        order=order_of(deck),
        evaluator=network.evaluator(deck),
        boards=np.empty((DEEPEST + 1, 5, 2), np.int64),
        moves=np.empty((DEEPEST, deck.size + 1), np.int64),
        ranked=np.empty((2, deck.size + 1, 2), np.int64),
        transpositions=np.zeros((min(1 << (nodes // 2).bit_length(), MOST_ENTRIES), 4), np.int64),
        seen=np.zeros(SEEN_SLOTS, np.int64),
        budget=np.array([nodes], np.int64),
        normal_play=deck.normal_play,
        plies_left=plies_left,
    )
