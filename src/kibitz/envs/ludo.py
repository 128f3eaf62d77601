"""Ludo for agents. The layout is written once, for Python and for the compiled batch.

action       with one die, which of one's figures moves, counting from the hindmost; with two,
             4 * (the figure for the first die) + (the figure for the second)
observation  for each player, oneself first, the share of their figures on each place; then
             one's own four places, the dice, the streak, one's seat, and whose roll it is

A roll that cannot be played is passed without asking.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from kibitz.core.errors import KibitzError
from kibitz.core.native.jit import portable
from kibitz.envs.encoder import Encoder, Features
from kibitz.ludo.rules import engine
from kibitz.ludo.rules.board import Board, Row
from kibitz.ludo.rules.notation import Move, both_dice, write_roll
from kibitz.ludo.rules.position import board_of, packed
from kibitz.ludo.rules.state import View
from kibitz.ludo.rules.variant import Variant


@portable
def action_count(variant: Variant) -> int:
    return 4 if variant.dice == 1 else 16


@portable
def feature_count(variant: Variant) -> int:
    return variant.players * (variant.last + 2) + 4 + 6 * variant.dice + 1 + 2 * variant.players


@portable
def _figure_on(row: Row, place: int) -> int:
    figure = 0
    while row[figure] != place:
        figure += 1
    return figure


@portable
def action_of(variant: Variant, row: Row, first: int, move: int) -> int:
    """The action for one of the engine's moves."""
    one = _figure_on(row, engine.origin_of(move))
    if variant.dice == 1:
        return one
    if not engine.rest_of(move):
        return 5 * one
    two = _figure_on(row, engine.origin_of(engine.rest_of(move)))
    took_first = engine.target_of(move) - engine.origin_of(move) == first
    return 4 * one + two if took_first else 4 * two + one


@portable
def write_features(
    variant: Variant,
    board: Board,
    seat: int,
    mover: int,
    streak: int,
    first: int,
    second: int,
    out: Any,
) -> None:
    """Fill an array of zeros. In a finished game `mover` is OVER and there are no dice."""
    at = 0
    for offset in range(variant.players):
        for figure in range(variant.figures):
            out[at + board[(seat + offset) % variant.players][figure] + 1] += 1 / variant.figures
        at += variant.last + 2
    for figure in range(variant.figures):
        out[at + figure] = (board[seat][figure] + 1) / (variant.last + 1)
    at += 4
    if first:
        out[at + first - 1] = 1
    if second:
        out[at + 6 + second - 1] = 1
    at += 6 * variant.dice
    out[at] = streak / 2
    out[at + 1 + seat] = 1
    if mover != engine.OVER:
        out[at + 1 + variant.players + (mover - seat) % variant.players] = 1


def observe(view: View, seat: int) -> Features:
    variant = view.rules.variant
    features = np.zeros(feature_count(variant), np.float32)
    mover = engine.OVER if view.mover is None else view.mover
    dice = both_dice(view.roll) if view.roll else (0, 0)
    write_features(variant, board_of(view.position), seat, mover, view.streak, *dice, features)
    return features


def moves_by_action(view: View) -> dict[int, Move]:
    """The legal moves; none if the roll must be passed. Moves that share an action all win."""
    if view.mover is None or view.roll is None:
        return {}
    position, mover = view.position, view.mover
    variant, row = view.rules.variant, position.figures[mover]
    return {
        action_of(variant, row, view.roll[0], packed(position, mover, move, view.streak)): move
        for move in position.moves(mover, view.roll, view.streak)
    }


def render(view: View) -> str:
    rows = enumerate(view.position.figures)
    lines = [f"player_{player}: {' '.join(f'{place:2}' for place in row)}" for player, row in rows]
    if view.mover is not None and view.roll:
        lines[view.mover] += f"  rolled {write_roll(view.roll)}"
    return "\n".join(lines)


class LudoEncoder(Encoder[View, Move]):
    def __init__(self, view: View, seat: int, mover: int | None) -> None:
        if mover is not None and view.roll is None:
            raise KibitzError("an agent needs the roll: an environment rolls its own dice")
        super().__init__(view, seat, mover)
        self.actions = action_count(view.rules.variant)
        self._moves = moves_by_action(view) if seat == mover else {}

    @staticmethod
    def mover_of(view: View) -> int | None:
        return view.mover

    @staticmethod
    def view_before(view: View, move: Move) -> View:
        return view if view.roll else replace(view, roll=move.roll)

    def observation(self) -> Features:
        return observe(self.view, self.seat)

    def legal(self) -> list[int]:
        return sorted(self._moves)

    def forced(self) -> Move | None:
        return Move(self.view.roll) if self.view.roll and not self._moves else None

    def decode(self, action: int) -> Move:
        return self._moves[action]

    def encode(self, move: Move) -> Iterator[int]:
        view = self.view
        if self._moves:
            row, code = (
                view.position.figures[self.seat],
                packed(view.position, self.seat, move, view.streak),
            )
            yield action_of(view.rules.variant, row, (view.roll or move.roll)[0], code)

    def render(self) -> str:
        return render(self.view)


ENCODER = LudoEncoder
