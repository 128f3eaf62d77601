"""Rummikub's batch."""

from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from kibitz.core.game import AnyBot
from kibitz.core.runtime.machine import cores, in_threads
from kibitz.envs.batches import rummikub_kernels
from kibitz.envs.batches.base import ROWS_A_CALL, Actions, Batch
from kibitz.envs.batches.plan import Step
from kibitz.envs.batches.rummikub_kernels import Game, Undealt
from kibitz.envs.batches.rummikub_offer import UNSETTLED, Sweeper
from kibitz.rummikub.bots.board import Board
from kibitz.rummikub.bots.people import Person
from kibitz.rummikub.bots.simple import Greedy, Random
from kibitz.rummikub.bots.simulation import new_board
from kibitz.rummikub.exact import layout, shaping, sweep
from kibitz.rummikub.exact.play import best_play
from kibitz.rummikub.game import Rummikub
from kibitz.rummikub.rules.bags import bag_of, load, minus, tiles_in
from kibitz.rummikub.rules.melds import shapes, tiles_on
from kibitz.rummikub.rules.position import unchecked

# The sweep does not know these house rules, and the kernel has no judge to ask.
NOT_COMPILED = "wrap", "locked_jokers", "one_new_meld", "single_meld_opening", "play_after_opening"
ROWS_A_THREAD = 32  # fewer would not pay for starting it


class RummikubBatch(Batch):
    """`size` games of Rummikub. The seed decides the deals, and the opponent's chance.

    >>> games = RummikubBatch("standard", size=100, seed=1, opponent="greedy")
    >>> step = games.reset()
    >>> games.step(step.masks.argmax(axis=1)).observations.shape
    (100, 236)
    """

    _bytes_a_game = Game.several(1).itemsize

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
        self._game: Rummikub
        self.rules = (game := Rummikub(rules)).rules
        super().__init__(game, size, seed, opponent, seat, skip_forced)

    def _seat_in_kernel(self, opponent: AnyBot | None) -> bool:
        self._shapes, self._strategy = None, None
        if type(opponent) is Random:
            self._shapes = np.array([bag_of(faces)[0] for faces in shapes(wrap=False)])
        elif isinstance(opponent, Person):
            self._strategy = opponent.strategy
        elif opponent is not None and type(opponent) is not Greedy:
            return False
        return not any(getattr(self.rules, rule) for rule in NOT_COMPILED)

    def _make_room(self) -> None:
        self._games = Game.several(self.size)
        threads = min(cores(), min(self.size, ROWS_A_CALL) // ROWS_A_THREAD)
        self._rooms = [self._room_for_a_thread() for _ in range(max(threads, 1))]

    def _room_for_a_thread(self) -> tuple[Board, Sweeper]:
        room = sweep.Workspace.new(), np.zeros(shaping.LAYOUT, np.int64)
        sweeper = Sweeper(self.rules.take_back, layout.weights("tiles"), layout.MOST_NODES, *room)
        return new_board(self.rules, self.players), sweeper

    def _read(self, setup: str) -> str:
        self._game.start(setup=str(setup))
        return str(setup)

    def _start_from(self, setups: list[str], by_game: NDArray[np.int64]) -> None:
        starts = Undealt.several(len(setups))
        for start, state in zip(starts, map(self._game.undealt, setups), strict=True):
            start.racks[: self.players] = list(map(bag_of, state.racks))
            start.opened[: self.players] = state.opened
            start.table[:], start.deal = bag_of(tiles_on(state.table)), self.rules.deal
            start.pool[: len(state.pool)], start.pool_size = state.pool, len(state.pool)
        self._starts = starts, by_game

    def _run(self, first: int, stop: int, actions: Actions, step: Step) -> int:
        """A step is slow enough here to share among threads."""

        def run(thread: int) -> int:
            (row, end), games = parts[thread], self._games
            setting = self._plan, *self._rooms[thread], self._shapes, self._strategy, *self._starts
            while (row := rummikub_kernels.advance(*setting, games, row, end, actions, step)) < end:
                if load(games[row].left) != UNSETTLED:
                    return row
                self._settle(games[row])
            return stop

        parts = list(pairwise(np.linspace(first, stop, len(self._rooms) + 1, dtype=int).tolist()))
        return min(in_threads(run, range(len(parts)))) if len(parts) > 1 else run(0)

    def _settle(self, game: Game) -> None:
        """Find one of the rare offers that take the integer programme."""
        seat, held = game.turns % self.players, load(game.held)
        table = best_play(unchecked(tiles_in(load(game.table)), (), self.rules), least_change=False)
        rack = tiles_in(minus(load(game.known.racks[seat]), held))
        position = unchecked(rack, table.table, self.rules, bool(game.known.opened[seat]))
        left = best_play(position, least_change=False).rack
        game.left[:], game.is_settled = bag_of(chain(left, tiles_in(held))), True
