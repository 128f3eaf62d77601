"""The parts of a search, for a bot of your own.

Ludo      chance_outcomes, evaluate
Rummikub  candidate_moves, sample_state, playouts
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import check_seed
from kibitz.core.errors import IllegalMoveError, KibitzError, check_range
from kibitz.core.native.jit import kernel
from kibitz.ludo.learned.network import evaluate as evaluate_board
from kibitz.ludo.learned.network import new_network
from kibitz.ludo.learned.values import SCORE, VALUES
from kibitz.ludo.learned.weights import load_weights
from kibitz.ludo.rules.engine import OVER
from kibitz.ludo.rules.position import board_of
from kibitz.ludo.rules.presets import check_turn
from kibitz.ludo.rules.state import View as LudoView
from kibitz.ludo.rules.variant import distinct_rolls, nth_roll
from kibitz.rummikub.bots.candidates import Candidates
from kibitz.rummikub.bots.inference import UNKNOWN, Beliefs
from kibitz.rummikub.bots.seating import Plan, seating
from kibitz.rummikub.bots.simulation import Seating, Simulator
from kibitz.rummikub.bots.strong import HOARDING
from kibitz.rummikub.explain.opponents import read_kinds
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
    values = np.zeros((len(views), *VALUES), np.float32)
    _evaluate_boards(rules.variant, new_network(load_weights(rules)), boards, turns, values)
    return values[:, SCORE, : rules.players].copy()


@kernel
def _evaluate_boards(variant: Any, network: Any, boards: Any, turns: Any, values: Any) -> None:
    for row in range(len(boards)):
        evaluate_board(variant, network, boards[row], turns[row, 0], turns[row, 1], values[row])


def candidate_moves(view: View) -> list[Move]:
    """The handful of really different Rummikub moves that `advise` weighs, the draw included."""
    _check_view(view, View, "Rummikub")
    moves = Candidates(Simulator(view), HOARDING, may_draw=True)
    return [DRAW if move.rack == view.position.rack else Move(move.table) for move in moves]


def sample_state(view: View, seed: int) -> State:
    """A whole Rummikub state that gives this view, with the unseen tiles dealt at random."""
    check_seed(seed)
    strategies = _seating(view, UNKNOWN)(seed)
    return Simulator(view).sample(strategies, seed)


class Playouts(NamedTuple):
    """How Rummikub games ended for the viewer, by move and deal."""

    wins: NDArray[np.float64]  # equals share a win
    scores: NDArray[np.float64]


def playouts(
    view: View,
    moves: Sequence[Move],
    deals: int,
    seed: int = 0,
    *,
    against: str | Sequence[str] = UNKNOWN,
) -> Playouts:
    """Play each of the viewer's Rummikub moves to the end in the same deals, as `advise` does.

    `against` is as in `advise`, and the viewer plays on as with `me="aided"`.
    """
    check_range("deals", deals, 1, MOST_DEALS)
    check_range("the number of moves", len(moves), 1, 1000)
    check_seed(seed)
    seats = _seating(view, against)
    simulator, position, tables = Simulator(view), view.position, []
    for move in moves:
        if move.table is not None and (fault := why_illegal(position, move.table)):
            raise IllegalMoveError(fault)
        tables.append(position.table if move.table is None else move.table)
    parts = [
        simulator.play_out(tables, seats, seed, range(first, min(first + DEALS_AT_ONCE, deals)))
        for first in range(0, deals, DEALS_AT_ONCE)
    ]
    wins = np.concatenate([part.wins[..., view.seat] for part in parts], axis=1)
    return Playouts(wins, np.concatenate([part.scores[..., view.seat] for part in parts], axis=1))


def _seating(view: View, against: str | Sequence[str]) -> Seating:
    _check_view(view, View, "Rummikub")
    beliefs = Beliefs(view, read_kinds(against, len(view.others)))
    return seating(view, beliefs, Plan("aided").later)


def _check_view(view: object, kind: type, game: str) -> None:
    if not isinstance(view, kind):
        raise KibitzError(f"give a player's view of {game}, not {type(view).__qualname__}")
