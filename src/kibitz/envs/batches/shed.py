"""Shed's batch."""

import numpy as np
from numpy.typing import NDArray

from kibitz.core.errors import KibitzError, TooLargeError
from kibitz.core.game import AnyBot
from kibitz.core.text import tidy
from kibitz.envs import shed
from kibitz.envs.batches import shed_kernels
from kibitz.envs.batches.base import Actions, Batch
from kibitz.envs.batches.plan import Step
from kibitz.envs.batches.shed_kernels import Games
from kibitz.envs.batches.shed_opponents import Searcher
from kibitz.envs.encoder import Features
from kibitz.shed.bots.players import BOTS, NoisySearch, Random
from kibitz.shed.game import Shed
from kibitz.shed.learned.network import network_from
from kibitz.shed.learned.search import new_tree
from kibitz.shed.rules import compiled
from kibitz.shed.rules.position import DeckLike, Position
from kibitz.shed.rules.setups import DEAL, read_setup
from kibitz.shed.rules.state import MOST_MOVES

MOST_CARDS = 62


class ShedBatch(Batch):
    """`size` games of Shed. The seed decides the deals, and the opponent's chance.

    >>> games = ShedBatch("4", size=2)
    >>> games.reset().masks.tolist()[0]
    [True, True, True, True, False]
    >>> games.action_values().tolist()[0]
    [-1.0, 1.0, -1.0, -1.0, nan]
    """

    _bytes_a_game = 32 * MOST_MOVES

    def __init__(
        self,
        deck: DeckLike,
        size: int,
        seed: int = 0,
        *,
        opponent: str | AnyBot | None = None,
        seat: int | None = None,
        skip_forced: bool = False,
    ) -> None:
        self.deck = (game := Shed(deck)).deck
        if self.deck.size > MOST_CARDS:
            raise TooLargeError(f"a batch takes up to {MOST_CARDS} cards, not {self.deck.size}")
        super().__init__(game, size, seed, opponent, seat, skip_forced)

    def action_values(self) -> Features:
        """By game and action: 1, 0 or -1 if it wins, draws or loses; NaN if it is illegal."""
        if not self._masks.any():
            raise KibitzError("call reset first")
        if self._matches:
            return np.array([row.action_values() for row in self._matches.rows])
        places, rows = np.unique(self._games.rows[:, :4], axis=0, return_inverse=True)
        values = [shed.action_values(Position(self.deck, *row)) for row in places.tolist()]
        return np.array(values, np.float32)[rows]

    def _seat_in_kernel(self, opponent: AnyBot | None) -> bool:
        self._searcher = None
        if isinstance(opponent, NoisySearch) and type(opponent) in BOTS.values():
            tree = new_tree(self.deck, opponent.nodes, network_from(opponent.weights), plies_left=0)
            self._searcher = Searcher(opponent.nodes, float(opponent.noise), tree)
        return opponent is None or type(opponent) is Random or self._searcher is not None

    def _make_room(self) -> None:
        self._games = Games(
            np.array([self.deck.allowed(1 << card) for card in range(self.deck.size)], np.int64),
            self.deck.normal_play,
            np.zeros((self.size, compiled.FIELDS), np.int64),
            np.zeros((self.size, 2, 2, MOST_MOVES + 1), np.int64),
            np.zeros(self.size, np.int64),
        )

    def _read(self, setup: Position | str) -> str:
        position = read_setup(self.deck, setup) if isinstance(setup, str) else setup
        if not isinstance(position, Position) or position.deck != self.deck or position.is_over:
            raise KibitzError(f"{setup!r} is not an unfinished position with this deck")
        return DEAL if tidy(str(setup)).lower() == DEAL else str(setup)

    def _start_from(self, setups: list[str], by_game: NDArray[np.int64]) -> None:
        rows = np.array([compiled.row_of(read_setup(self.deck, setup)) for setup in setups])
        self._starts = rows[by_game], np.array([setup == DEAL for setup in setups])[by_game]

    def _run(self, first: int, stop: int, actions: Actions, step: Step) -> int:
        setting = self._plan, self._searcher, *self._starts, self._games
        return shed_kernels.advance(*setting, first, stop, actions, step)
