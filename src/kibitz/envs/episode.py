"""An episode: a match seen as numbered actions and a vector of features. Adapters wrap this."""

from abc import ABC, abstractmethod
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from kibitz.core.errors import IllegalMoveError, KibitzError, quote
from kibitz.core.game import Game, Move, State, View
from kibitz.core.match import Match

Features = NDArray[np.float32]
Mask = NDArray[np.int8]


class Episode(ABC, Generic[State, Move, View]):
    actions: int
    worst_score = -1.0  # no finished game scores less

    def __init__(self, game: Game[State, Move, View], seed: int, setup: str = "") -> None:
        self.match = Match(game, seed, setup=setup)
        self._begin_turn()

    @abstractmethod
    def observe(self, seat: int) -> Features:
        """What a seat may know, as numbers from 0 to 1."""

    @abstractmethod
    def legal(self) -> list[int]:
        """The mover's actions, in a game that is not over."""

    @abstractmethod
    def render(self) -> str:
        """The game as the mover sees it."""

    @abstractmethod
    def _act(self, action: int) -> None:
        """Carry out a legal action."""

    def _begin_turn(self) -> None:
        """Called at the start, and after each move."""

    def action_values(self) -> Features:
        raise KibitzError(f"{self.match.game.facts.title} has no exact action values; Shed does")

    def mask(self, seat: int) -> Mask:
        mask = np.zeros(self.actions, np.int8)
        if seat == self.match.mover:
            mask[self.legal()] = 1
        return mask

    def act(self, action: Any) -> None:
        if self.match.mover is None:
            raise IllegalMoveError("the game is over; reset the environment")
        given = np.asarray(action, object)  # agents often answer with an array of one
        number = given.item() if given.size == 1 else None
        if not isinstance(number, int | np.integer) or number not in self.legal():
            raise IllegalMoveError(f"action {quote(action)} is illegal; legal are {self.legal()}")
        self._act(int(number))

    def play(self, move: Move) -> None:
        self.match.play(move)
        self._begin_turn()

    def scores(self) -> tuple[float, ...]:
        """Each seat's reward: nothing until the game ends, and then its score."""
        game = self.match.game
        return game.scores(self.match.state) if self.match.mover is None else (0.0,) * game.players


AnyEpisode = Episode[Any, Any, Any]
