"""The parts of a search, for a bot of your own.

Ludo      chance_outcomes, evaluate
Rummikub  candidate_moves, sample_state, playouts
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import check_seed
from kibitz.core.errors import IllegalMoveError, KibitzError, check_range, pick
from kibitz.core.native.jit import kernel
from kibitz.ludo.learned.network import SCORE, new_network
from kibitz.ludo.learned.network import evaluate as evaluate_board
from kibitz.ludo.learned.weights import load_weights
from kibitz.ludo.rules.engine import OVER, distinct_rolls, nth_roll
from kibitz.ludo.rules.position import board_of
from kibitz.ludo.rules.presets import check_turn
from kibitz.ludo.rules.state import View as LudoView
from kibitz.rummikub.bots.candidates import candidates
from kibitz.rummikub.bots.simulation import (
    DEFAULT_HOLD,
    NO_HOLD,
    STYLES,
    Simulator,
    Strategy,
    Style,
)
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.state import DRAW, Move, State, View

__all__ = ["Playouts", "candidate_moves", "chance_outcomes", "evaluate", "playouts", "sample_state"]

MOST_DEALS = 1_000_000
DEALS_AT_ONCE = 32  # short calls, so that Ctrl-C gets through


def chance_outcomes(view: LudoView) -> list[tuple[LudoView, float]]:
    """Each distinct roll of Ludo's mover, as the view once it has fallen, with its chance."""
    _check_view(view, LudoView, "Ludo")
    variant = view.rules.variant
    rolls = (nth_roll(variant, n) for n in range(distinct_rolls(variant)) if view.mover is not None)
    return [(replace(view, roll=roll[: variant.dice]), roll[2] / 6**variant.dice) for roll in rolls]


def evaluate(views: Sequence[LudoView]) -> NDArray[np.float32]:
    """By Ludo view and player, the value network's expected score just before the mover rolls.

    `view.after(move)` gives such views. All must be under the same rules.
    """
    for view in views:
        _check_view(view, LudoView, "Ludo")
        if view.mover is not None:
            check_turn(view.rules, view.mover, view.streak)
    if len(all_rules := {view.rules for view in views}) != 1:
        raise KibitzError("give one view or more, all under the same rules")
    (rules,) = all_rules
    boards = np.array([board_of(view.position) for view in views], np.int8)
    turns = np.array([(OVER if view.mover is None else view.mover, view.streak) for view in views])
    values = np.zeros((len(views), 3, 4), np.float32)
    _evaluate_boards(rules.variant, new_network(load_weights(rules)), boards, turns, values)
    return values[:, SCORE, : rules.players].copy()


@kernel
def _evaluate_boards(variant: Any, network: Any, boards: Any, turns: Any, values: Any) -> None:
    for row in range(len(boards)):
        evaluate_board(variant, network, boards[row], turns[row, 0], turns[row, 1], values[row])


def candidate_moves(view: View) -> list[Move]:
    """The handful of really different Rummikub moves that `advise` weighs, the draw included."""
    simulator, position = _simulator(view, hold=NO_HOLD), view.position
    return [
        DRAW if move.rack == position.rack else Move(move.table(position))
        for move in candidates(simulator)
    ]


def sample_state(view: View, seed: int) -> State:
    """A whole Rummikub state that gives this view, with the unseen tiles dealt at random."""
    check_seed(seed)
    return _simulator(view).sample(seed)


class Playouts(NamedTuple):
    """How Rummikub games ended for the viewer, by move and deal."""

    wins: NDArray[np.float64]  # equals share a win
    scores: NDArray[np.float64]


def playouts(
    view: View, moves: Sequence[Move], deals: int, seed: int = 0, *, against: str = "casual"
) -> Playouts:
    """Play each of the viewer's Rummikub moves to the end in the same deals, as `advise` does.

    The others play as `against` says (`casual`, `greedy` or `expert`), and the viewer as an expert.
    """
    check_range("deals", deals, 1, MOST_DEALS)
    check_range("the number of moves", len(moves), 1, 1000)
    check_seed(seed)
    simulator = _simulator(view, cast(Style, pick("kind of opponent", against, STYLES)))
    position, racks = view.position, []
    for move in moves:
        if move.table is not None and (fault := why_illegal(position, move.table)):
            raise IllegalMoveError(fault)
        racks.append(position.rack if move.table is None else position.rack_after(move.table))
    parts = [
        simulator.play_out(racks, seed, range(first, min(first + DEALS_AT_ONCE, deals)))
        for first in range(0, deals, DEALS_AT_ONCE)
    ]
    wins = np.concatenate([part.wins[..., view.seat] for part in parts], axis=1)
    return Playouts(wins, np.concatenate([part.scores[..., view.seat] for part in parts], axis=1))


def _simulator(view: View, against: Style = "casual", hold: int = DEFAULT_HOLD) -> Simulator:
    _check_view(view, View, "Rummikub")
    players = [Strategy(against)] * len(view.rack_sizes)
    players[view.seat] = Strategy("expert", hold)
    return Simulator(view, players)


def _check_view(view: object, kind: type, game: str) -> None:
    if not isinstance(view, kind):
        raise KibitzError(f"give a player's view of {game}, not {type(view).__qualname__}")
