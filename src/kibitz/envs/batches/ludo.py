"""Ludo's batch."""

import numpy as np
from numpy.typing import NDArray

from kibitz.core.errors import KibitzError
from kibitz.core.game import AnyBot
from kibitz.envs.batches import ludo_kernels
from kibitz.envs.batches.base import Actions, Batch
from kibitz.envs.batches.ludo_kernels import Games
from kibitz.envs.batches.plan import Step
from kibitz.ludo.bots import players
from kibitz.ludo.game import Ludo
from kibitz.ludo.rules import engine
from kibitz.ludo.rules.board import BOARD, SEATS
from kibitz.ludo.rules.position import Position, array_of
from kibitz.ludo.rules.state import Setup


class LudoBatch(Batch):
    """`size` games of Ludo. The seed decides all dice.

    >>> games = LudoBatch("madn,players=2", size=100, seed=1, opponent="simple", skip_forced=True)
    >>> step = games.reset()
    >>> games.step(step.masks.argmax(axis=1)).observations.shape
    (100, 105)
    """

    _bytes_a_game = 600

    def __init__(
        self,
        rules: str | None,
        size: int,
        seed: int = 0,
        *,
        opponent: str | AnyBot | None = None,
        seat: int | None = None,
        skip_forced: bool = False,
    ) -> None:
        self.rules = (game := Ludo(rules)).rules
        super().__init__(game, size, seed, opponent, seat, skip_forced)

    def _seat_in_kernel(self, opponent: AnyBot | None) -> bool:
        self._seats = players.seat(self.rules, [opponent] * self.players) if opponent else None
        return opponent is None or self._seats is not None

    def _make_room(self) -> None:
        self._games = Games(
            np.zeros((self.size, *BOARD), np.int8),
            np.zeros((self.size, ludo_kernels.FIELDS), np.int64),
            np.zeros((self.size, self.actions), np.int64),
            np.zeros((self.size, self.players, 2, SEATS), np.float32),
            np.zeros(engine.MOST_MOVES, np.int64),
        )

    def _read(self, setup: Position | str) -> str:
        text = str(Setup(setup)) if isinstance(setup, Position) else str(setup)
        state = self._game.start(setup=text)
        if (
            state.mover is None
            or state.real_dice
            or getattr(setup, "rules", self.rules) != self.rules
        ):
            raise KibitzError(f"{setup!r} is not an unfinished game of {self.rules} with our dice")
        return text

    def _start_from(self, setups: list[str], by_game: NDArray[np.int64]) -> None:
        states = [self._game.start(setup=setup) for setup in setups]
        boards = np.array([array_of(state.position) for state in states])
        self._starts = boards[by_game], np.array([state.mover for state in states])[by_game]

    def _run(self, first: int, stop: int, actions: Actions, step: Step) -> int:
        setting = self.rules.variant, self._plan, self._seats, *self._starts
        return ludo_kernels.advance(*setting, self._games, first, stop, actions, step)
