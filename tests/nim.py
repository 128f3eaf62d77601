"""Nim with one heap: the least that a `Game` can be."""

from dataclasses import dataclass
from types import MappingProxyType

from kibitz.core.errors import IllegalMoveError
from kibitz.core.game import Facts, Game
from kibitz.core.text import whole_number


@dataclass(frozen=True)
class Random:
    """Takes any number."""

    def choose(self, stones, rng):
        return 1 + rng.below(min(stones, 3))


@dataclass(frozen=True)
class Best:
    """Leaves a multiple of four."""

    def choose(self, stones, rng):
        return stones % 4 or 1


@dataclass(frozen=True)
class Review:
    mistakes: list

    def to_json(self):
        return {"mistakes": self.mistakes}


class Nim(Game):
    """A state is the stones left and the seat to move."""

    name = "nim"
    facts = Facts(
        "Nim", "Take the last stone.", "perfect", None, True, range(2, 3), {"21": "Usual"}
    )
    bots = MappingProxyType({"random": Random, "best": Best})

    def __init__(self, rules=None, players=None):
        self.spec, self.players = rules or "21", 2

    def start(self, seed=0, setup=""):
        return whole_number(self.spec, "the number of stones"), 0

    def mover(self, state):
        return state[1] if state[0] else None

    def play(self, state, move):
        if move not in range(1, min(state[0], 3) + 1):
            raise IllegalMoveError("take one, two or three of the stones that are left")
        return state[0] - move, 1 - state[1]

    def view(self, state, player):
        return state[0]

    def scores(self, state):
        return (1, -1) if state[1] else (-1, 1)

    def write_move(self, state, move):
        return str(move)

    def read_move(self, state, text):
        return whole_number(text, "a move")

    def review(self, states, moves):
        return Review(
            [ply for ply, move in enumerate(moves) if states[ply][0] % 4 not in (0, move)]
        )
