"""What all batches share: their options, the check of the actions, and the choice of an engine."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kibitz.arena.entrants import LONGEST_MOVE_TIME, Entrant
from kibitz.core.chance import check_seed
from kibitz.core.errors import IllegalMoveError, KibitzError, check_range
from kibitz.core.game import AnyBot, AnyGame
from kibitz.core.runtime.machine import require_memory
from kibitz.envs.batches.matches import BYTES_A_MATCH, Matches
from kibitz.envs.batches.plan import EVERY_SEAT, IN_TURN, MOST_DEALS, RESET, Plan, Step
from kibitz.envs.encoder import encoder_type

LARGEST_BATCH = 1_000_000
SECONDS_A_CALL = 0.1  # of a kernel, or about so, to let Ctrl-C through

Actions = NDArray[np.int64]


class Batch(ABC):
    """With an `opponent`, the agent has one `seat`: by default the next one with each game.

    With `skip_forced`, it is not asked where it has only one legal action.
    """

    def __init__(
        self,
        game: AnyGame,
        size: int,
        seed: int,
        opponent: str | AnyBot | None,
        seat: int | None,
        skip_forced: bool,
    ) -> None:
        check_range("size", size, 1, LARGEST_BATCH)
        check_seed(seed)
        if seat is not None:
            check_range("seat", seat, 0, game.players - 1)
            if opponent is None:
                raise KibitzError(f"with the agent in seat {seat}, name an opponent for the others")
        seat = EVERY_SEAT if opponent is None else IN_TURN if seat is None else seat
        self._game, self._plan = game, Plan(int(seed), game.players, int(seat), bool(skip_forced))
        first = encoder_type(game.name)(game.view(game.start(), 0), 0, None)
        self.size, self.players = size, game.players
        self.features, self.actions = len(first.observation()), first.actions
        self._masks = np.zeros((size, self.actions), bool)
        self._rows_a_call = 1  # until it is known how long the opponent thinks

        rival = _entrant(game, opponent)
        self.compiled = self._seat_in_kernel(rival.bot if rival else None)  # or else in Python
        each = self._bytes_a_game if self.compiled else BYTES_A_MATCH
        require_memory(size * (8 * self.features + each), f"a batch of {size:,} games")
        self._matches = None if self.compiled else Matches(game, self._plan, size, rival)
        if self.compiled:
            self._make_room()

    def reset(self, setups: Any = "") -> Step:
        """Start every game afresh: from one position or setup, or from one each.

        A game that ends starts again from the same, with new dice or a new deal.
        """
        if isinstance(setups, str) or not isinstance(setups, Sequence):
            setups = [setups] * self.size
        if len(setups) != self.size:
            raise KibitzError(f"give one setup, or {self.size:,}, not {len(setups):,}")
        texts = list(map(cache(self._read), setups))
        if self._matches:
            self._matches.setups = texts
        else:
            places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
            self._start_from(list(places), np.array([places[text] for text in texts], np.int64))
        return self._advance(np.full(self.size, RESET))

    def step(self, actions: ArrayLike) -> Step:
        """Take one action in each game, and play on to the agent's next. None if any is illegal."""
        chosen = np.asarray(actions)
        if chosen.shape != (self.size,) or chosen.dtype.kind not in "iu":
            raise KibitzError(f"give {self.size} whole numbers, not {chosen.dtype}{chosen.shape}")
        chosen = chosen.astype(np.int64)
        legal = (chosen >= 0) & (chosen < self.actions)
        legal &= self._masks[np.arange(self.size), chosen % self.actions]
        if not legal.all():
            game = int(legal.argmin())
            advice = "" if self._masks.any() else "; call reset first"
            raise IllegalMoveError(f"action {chosen[game]} is illegal in game {game}{advice}")
        return self._advance(chosen)

    def _advance(self, actions: Actions) -> Step:
        step = Step(
            np.zeros((self.size, self.features), np.float32),
            np.zeros((self.size, self.actions), bool),
            np.zeros(self.size, np.int64),
            np.zeros((self.size, self.players), np.float32),
            np.zeros(self.size, bool),
        )
        self._masks[:] = False  # a step that is cut short leaves games that only a reset mends
        run = self._matches.run if self._matches else self._run
        stop = 0
        while (first := stop) < self.size:
            stop, began = min(first + self._rows_a_call, self.size), time.perf_counter()
            if run(first, stop, actions, step) < stop:
                turn = "choice" if self._plan.skip_forced else "move"
                raise KibitzError(f"{MOST_DEALS:,} games in a row gave the agent no {turn}")
            rows = (stop - first) * SECONDS_A_CALL / max(time.perf_counter() - began, 1e-6)
            self._rows_a_call = max(int(min(rows, 4 * self._rows_a_call, self.size)), 1)
        self._masks[:] = step.masks  # the caller may write to theirs
        return step

    @property
    @abstractmethod
    def _bytes_a_game(self) -> int:
        """In the arrays of `_make_room`."""

    @abstractmethod
    def _seat_in_kernel(self, opponent: AnyBot | None) -> bool:
        """Keep what the kernel needs of the opponent. False if it cannot play these games."""

    @abstractmethod
    def _make_room(self) -> None:
        """Make the arrays in which the kernel keeps the games."""

    @abstractmethod
    def _read(self, setup: Any) -> str:
        """A position or a setup as a setup. One that a batch cannot play is refused."""

    @abstractmethod
    def _start_from(self, setups: list[str], by_game: NDArray[np.int64]) -> None:
        """Keep the different setups for the kernel. `by_game` indexes them."""

    @abstractmethod
    def _run(self, first: int, stop: int, actions: Actions, step: Step) -> int:
        """Play the actions of these rows, and fill in theirs of the step.

        Returns `stop`, or else a row in which the agent never got a turn.
        """


def _entrant(game: AnyGame, opponent: str | AnyBot | None) -> Entrant | None:
    """A bot in a process of its own follows one game at a time, so a name is a built-in bot's."""
    if isinstance(opponent, str):
        return Entrant(opponent, game.bot(opponent), built_in=True)
    return None if opponent is None else Entrant.read(game, opponent, LONGEST_MOVE_TIME)
