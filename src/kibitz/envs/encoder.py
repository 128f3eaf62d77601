"""A turn as an agent meets it: a vector of features, and numbered actions that make up a move."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cache
from typing import Any, Generic, get_args

import numpy as np
from numpy.typing import NDArray

from kibitz.catalog import adapter
from kibitz.core.errors import IllegalMoveError, KibitzError, quote
from kibitz.core.game import Move, View

Features = NDArray[np.float32]
Mask = NDArray[np.int8]


class Encoder(ABC, Generic[View, Move]):
    """One seat's view of one turn. Each game's module names its own as `ENCODER`."""

    actions: int
    version = 0  # in the environment's name; it rises if actions, observations or rewards change
    worst_score = -1.0  # no finished game scores less

    def __init__(self, view: View, seat: int, mover: int | None) -> None:
        self.view, self.seat, self.mover = view, seat, mover

    @classmethod
    def takes(cls, view: object) -> bool:
        """Whether it is of the class named in `Encoder[View, Move]`."""
        return isinstance(view, get_args(vars(cls)["__orig_bases__"][0])[0])

    @staticmethod
    @abstractmethod
    def mover_of(view: View) -> int | None:
        """The seat of the bot that was given this view to choose from."""

    @abstractmethod
    def observation(self) -> Features:
        """What the seat may know, as numbers from 0 to 1."""

    @abstractmethod
    def legal(self) -> list[int]:
        """The actions of a seat that is to move."""

    @abstractmethod
    def decode(self, action: int) -> Move | None:
        """The move that a legal action completes; None if the turn takes more actions."""

    @abstractmethod
    def encode(self, move: Move) -> Iterator[int]:
        """The actions that make up a legal move. Each is taken before the next is asked for."""

    @abstractmethod
    def render(self) -> str:
        """The game as the seat sees it."""

    @staticmethod
    def view_before(view: View, move: Move) -> View:
        """The view that a saved move was chosen from, with any chance that it brought along."""
        return view

    def forced(self) -> Move | None:
        """The move to make without asking, in a turn that has no action."""
        return None

    def action_values(self) -> Features:
        raise KibitzError("this game has no exact action values; Shed does")

    def mask(self) -> Mask:
        mask = np.zeros(self.actions, np.int8)
        if self.seat == self.mover:
            mask[self.legal()] = 1
        return mask

    def act(self, action: Any) -> Move | None:
        """`decode`, for whatever an agent answered."""
        if self.mover is None:
            raise IllegalMoveError("the game is over; reset the environment")
        given = np.asarray(action, object)  # agents often answer with an array of one
        number = given.item() if given.size == 1 else None
        if not isinstance(number, int | np.integer) or number not in self.legal():
            raise IllegalMoveError(f"action {quote(action)} is illegal; legal are {self.legal()}")
        return self.decode(int(number))


AnyEncoder = Encoder[Any, Any]


@cache
def encoder_type(game: str) -> type[AnyEncoder]:
    found: type[AnyEncoder] = adapter("kibitz.envs", game, "as an environment").ENCODER
    return found
