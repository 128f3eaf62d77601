"""Shed for agents.

action       a card's number, lowest first; the last action picks up
observation  a bit a card for own hand, other hand, pile and talon; then 1 if it is one's turn
"""

from collections.abc import Iterator

import numpy as np

from kibitz.core.errors import KibitzError
from kibitz.core.native.bits import members
from kibitz.envs.encoder import Encoder, Features
from kibitz.shed.exact.solving import table_for
from kibitz.shed.rules.notation import PICK_UP
from kibitz.shed.rules.position import Position
from kibitz.shed.rules.state import State


def action_of(move: int, cards: int) -> int:
    return cards if move == PICK_UP else move


def move_of(action: int, cards: int) -> int:
    return PICK_UP if action == cards else action


def legal_actions(position: Position) -> list[int]:
    return [action_of(move, position.deck.size) for move in position.moves()]


def observe(state: State, seat: int) -> Features:
    position, cards = state.position, state.position.deck.size
    features = np.zeros(4 * cards + 1, np.float32)
    hands = position.hand, position.opponent
    places = *(hands if seat == state.seat else hands[::-1]), position.pile, position.talon
    for plane, place in enumerate(places):
        features[[plane * cards + card for card in members(place)]] = 1
    features[-1] = seat == state.seat
    return features


def action_values(position: Position) -> Features:
    """The exact result of each action for the mover; NaN where it is illegal."""
    values = np.full(position.deck.size + 1, np.nan, np.float32)
    for move, value in table_for(position).moves(position):
        values[action_of(move, position.deck.size)] = value.sign
    return values


class ShedEncoder(Encoder[State, int]):
    def __init__(self, view: State, seat: int, mover: int | None) -> None:
        if view.phase:
            raise KibitzError("split and choose has no actions; start from 'deal' or a position")
        super().__init__(view, seat, mover)
        self.actions = view.position.deck.size + 1

    @staticmethod
    def mover_of(view: State) -> int | None:
        return None if view.is_over else view.seat

    def observation(self) -> Features:
        return observe(self.view, self.seat)

    def legal(self) -> list[int]:
        return legal_actions(self.view.position)

    def decode(self, action: int) -> int:
        return move_of(action, self.actions - 1)

    def encode(self, move: int) -> Iterator[int]:
        yield action_of(move, self.actions - 1)

    def render(self) -> str:
        return f"player_{self.view.seat}: {self.view}"

    def action_values(self) -> Features:
        return action_values(self.view.position)


ENCODER = ShedEncoder
