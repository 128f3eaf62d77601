"""Many games stepped at once in compiled code, for self-play. A game that ends starts again."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kibitz.core.chance import check_seed
from kibitz.core.errors import IllegalMoveError, KibitzError, TooLargeError, check_range
from kibitz.core.runtime.machine import require_memory
from kibitz.envs import ludo, ludo_kernels, shed, shed_kernels
from kibitz.envs.encoder import Features
from kibitz.ludo.game import Ludo
from kibitz.ludo.rules import engine
from kibitz.ludo.rules.position import Position as LudoPosition
from kibitz.ludo.rules.position import array_of
from kibitz.ludo.rules.state import Setup
from kibitz.shed.rules import compiled
from kibitz.shed.rules.position import Deck, DeckLike
from kibitz.shed.rules.position import Position as ShedPosition
from kibitz.shed.rules.setups import read_setup
from kibitz.shed.rules.state import MOST_MOVES

T = TypeVar("T")

LARGEST_BATCH = 1_000_000
MOST_CARDS = 62


class Step(NamedTuple):
    """A row for each game. Where `done`, all but `rewards` already belong to the next game."""

    observations: Features  # as the mover sees it
    masks: NDArray[np.bool_]
    movers: NDArray[np.int64]
    rewards: Features  # by seat: the scores of a game that has just ended, or zeros
    done: NDArray[np.bool_]


class Batch(ABC):
    def __init__(self, size: int, features: int, actions: int, players: int, extra: int) -> None:
        check_range("size", size, 1, LARGEST_BATCH)
        require_memory(size * (8 * features + extra), f"a batch of {size:,} games")
        self.size, self.features, self.actions, self.players = size, features, actions, players
        self._masks = np.zeros((size, actions), bool)

    def reset(self) -> Step:
        """Start every game afresh."""
        return self._advance(np.full(self.size, -1))

    def step(self, actions: ArrayLike) -> Step:
        """Make one move in each game. If any is illegal, none is made."""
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

    def _by_game(self, setups: Any, read: Callable[[Any], T]) -> list[T]:
        """One setup for all games, or one for each, as `read` makes them."""
        if isinstance(setups, str) or not isinstance(setups, Sequence):
            return [read(setups)] * self.size
        if len(setups) != self.size:
            raise KibitzError(f"give one setup, or {self.size:,}, not {len(setups):,}")
        return list(map(cache(read), setups))

    def _advance(self, actions: NDArray[np.int64]) -> Step:
        step = Step(
            np.zeros((self.size, self.features), np.float32),
            np.zeros((self.size, self.actions), bool),
            np.zeros(self.size, np.int64),
            np.zeros((self.size, self.players), np.float32),
            np.zeros(self.size, bool),
        )
        self._run(actions, *step)
        self._masks = step.masks.copy()  # the caller may write to theirs
        return step

    @abstractmethod
    def _run(self, actions: NDArray[np.int64], *step: NDArray[Any]) -> None:
        """Play the actions, where -1 starts a new game, and fill in the step."""


class ShedBatch(Batch):
    """`size` games of Shed.

    >>> games = ShedBatch("4", size=2)
    >>> games.reset().masks.tolist()[0]
    [True, True, True, True, False]
    >>> games.action_values().tolist()[0]
    [-1.0, 1.0, -1.0, -1.0, nan]
    """

    def __init__(self, deck: DeckLike, size: int) -> None:
        self.deck = deck = Deck.parse(deck)
        if deck.size > MOST_CARDS:
            raise TooLargeError(f"a batch takes up to {MOST_CARDS} cards, not {deck.size}")
        super().__init__(size, 4 * deck.size + 1, deck.size + 1, 2, extra=32 * MOST_MOVES)
        self._allows = np.array([deck.allowed(1 << card) for card in range(deck.size)], np.int64)
        self._games = np.zeros((size, compiled.FIELDS), np.int64)
        self._history = np.zeros((size, 2, 2, MOST_MOVES + 1), np.int64)

    def reset(self, setups: ShedPosition | str | Sequence[ShedPosition | str] = "") -> Step:
        """Start every game afresh: from one position or setup, or from one each.

        A game that ends starts again from the same.
        """
        self._starts = np.array(self._by_game(setups, self._read), np.int64)
        return super().reset()

    def action_values(self) -> Features:
        """By game and action: 1, 0 or -1 if it wins, draws or loses; NaN if it is illegal."""
        if not self._masks.any():
            raise KibitzError("call reset first")
        places, rows = np.unique(self._games[:, :4], axis=0, return_inverse=True)
        values = [shed.action_values(ShedPosition(self.deck, *row)) for row in places.tolist()]
        return np.array(values, np.float32)[rows]

    def _run(self, actions: NDArray[np.int64], *step: NDArray[Any]) -> None:
        state = self._starts, self._games, self._history
        shed_kernels.advance(self._allows, self.deck.normal_play, *state, actions, *step)

    def _read(self, setup: ShedPosition | str) -> list[int]:
        position = read_setup(self.deck, setup) if isinstance(setup, str) else setup
        if not isinstance(position, ShedPosition) or position.deck != self.deck or position.is_over:
            raise KibitzError(f"{setup!r} is not an unfinished position with this deck")
        return compiled.row_of(position)


class LudoBatch(Batch):
    """`size` games of Ludo. The seed decides all dice.

    >>> games = LudoBatch("madn,players=2", size=100, seed=1)
    >>> step = games.reset()
    >>> games.step(step.masks.argmax(axis=1)).observations.shape
    (100, 105)
    """

    def __init__(self, rules: str | None, size: int, seed: int = 0) -> None:
        check_seed(seed)
        start = LudoPosition.start(rules)
        self.rules, self._seed = start.rules, seed
        variant = self.rules.variant
        super().__init__(
            size, ludo.feature_count(variant), ludo.action_count(variant), variant.players, 256
        )
        self._boards = np.zeros((size, *array_of(start).shape), np.int8)
        self._games = np.zeros((size, ludo_kernels.FIELDS), np.int64)
        self._moves = np.zeros((size, self.actions), np.int64)

    def reset(self, setups: LudoPosition | str | Sequence[LudoPosition | str] = "") -> Step:
        """Start every game afresh: from one position or setup, or from one each.

        A game that ends starts again from the same, with new dice.
        """
        boards, movers = zip(*self._by_game(setups, self._read), strict=True)
        self._starts = np.array(boards), np.array(movers, np.int64)
        return super().reset()

    def _run(self, actions: NDArray[np.int64], *step: NDArray[Any]) -> None:
        state = (
            *self._starts,
            self._boards,
            self._games,
            self._moves,
            np.empty(engine.MOST_MOVES, int),
        )
        ludo_kernels.advance(self.rules.variant, self._seed, *state, actions, *step)

    def _read(self, setup: LudoPosition | str) -> tuple[NDArray[np.int8], int]:
        text = str(Setup(setup)) if isinstance(setup, LudoPosition) else str(setup)
        state = Ludo(self.rules).start(setup=text)
        if (
            state.mover is None
            or state.real_dice
            or getattr(setup, "rules", self.rules) != self.rules
        ):
            raise KibitzError(f"{setup!r} is not an unfinished game of {self.rules} with our dice")
        return array_of(state.position), state.mover
