"""Rummikub's batch."""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import Rng, bot_seed
from kibitz.core.game import AnyBot
from kibitz.core.native.jit import bulk_work
from kibitz.core.runtime.machine import cores, in_threads, shared_parts
from kibitz.envs.batches import rummikub_kernels
from kibitz.envs.batches.base import Actions, Batch
from kibitz.envs.batches.plan import Step, is_agent, seed_of
from kibitz.envs.batches.rummikub_kernels import Game, Undealt
from kibitz.envs.batches.rummikub_offer import UNSETTLED, Sweeper
from kibitz.envs.batches.rummikub_opponents import Policy
from kibitz.rummikub.bots.board import Board
from kibitz.rummikub.bots.heuristic import Heuristic, shape_masks
from kibitz.rummikub.bots.people import Person
from kibitz.rummikub.bots.simple import Greedy, Random
from kibitz.rummikub.bots.simulation import new_board
from kibitz.rummikub.bots.strong import HOARDING, Best, Hoarder
from kibitz.rummikub.exact import layout, shaping, sweep
from kibitz.rummikub.exact.play import best_play
from kibitz.rummikub.game import Rummikub
from kibitz.rummikub.rules.bags import bag_of, load, tiles_in
from kibitz.rummikub.rules.melds import tiles_on
from kibitz.rummikub.rules.position import unchecked, with_rack
from kibitz.rummikub.rules.state import View
from kibitz.rummikub.rules.tiles import without

# Under these rules most turns need the integer programme, or the melds as they lie and the judge.
NOT_COMPILED = "wrap", "locked_jokers", "one_new_meld"
ROWS_A_THREAD = 128  # fewer would not pay for starting it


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
        self._bot, shapes, policy, habit = opponent, None, None, None
        if type(opponent) is Random:
            shapes = np.array(shape_masks(wrap=False))
        elif isinstance(opponent, Person):
            policy = Policy(opponent.strategy)
        elif type(opponent) is Heuristic:
            habit = opponent.habit(self.rules)._replace(shapes=np.array(shape_masks(wrap=False)))
        elif type(opponent) in (Hoarder, Best):
            if not cast(Hoarder | Best, opponent).hoards_plainly(self.players):
                return False
            policy = Policy(HOARDING, opens_at_once=type(opponent) is Hoarder)
        elif opponent is not None and type(opponent) is not Greedy:
            return False
        self._opponent = shapes, policy, habit
        return not any(getattr(self.rules, rule) for rule in NOT_COMPILED)

    def _make_room(self) -> None:
        self._games = Game.several(self.size)
        threads = min(cores(), self.size // ROWS_A_THREAD)
        self._rooms = [self._room_for_a_thread() for _ in range(max(threads, 1))]

    def _room_for_a_thread(self) -> tuple[Board, Sweeper]:
        weights = np.array([layout.weights("tiles"), layout.weights("points")])
        room = sweep.Workspace.new(), np.zeros(shaping.LAYOUT, np.int64)
        sweeper = Sweeper(self.rules.take_back, weights, layout.MOST_NODES, *room)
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
        """A step is slow enough here to share among threads. Each takes a few rows at a time."""

        def run(room: tuple[Board, Sweeper]) -> int:
            setting = self._plan, *room, *self._opponent, *self._starts, self._games
            for part in parts:
                row, end = part.start, part.stop
                while (row := rummikub_kernels.advance(*setting, row, end, actions, step)) < end:
                    if load(self._games[row].left) != UNSETTLED:
                        return row
                    with bulk_work():
                        self._settle(row)
            return stop

        threads = max(min(len(self._rooms), (stop - first) // ROWS_A_THREAD), 1)
        parts = shared_parts(first, stop, threads)
        return min(in_threads(run, self._rooms[:threads], threads))

    def _settle(self, row: int) -> None:
        """Find a rare offer that takes the integer programme, or ask the opponent's own bot."""
        game: Game = self._games[row]
        view, held, started = self._view(game), tiles_in(load(game.held)), int(game.started)
        position = with_rack(view.position, without(view.position.rack, held))
        if self._bot is None or is_agent(self._plan, row, started, view.seat):
            left = best_play(position, least_change=False).rack
        else:
            rng = Rng(bot_seed(seed_of(self._plan, row, started), view.turns))
            table = self._bot.choose(view, rng).table
            left = position.rack if table is None else position.rack_after(table)
        game.left[:], game.is_settled = bag_of((*left, *held)), True

    def _view(self, game: Game) -> View:
        """The mover's, with no history, and with the table in some arrangement."""
        known, seat = game.known, int(game.turns) % self.players
        racks = [tiles_in(load(rack)) for rack in known.racks[: self.players].tolist()]
        opened = tuple(map(bool, known.opened[: self.players]))
        table = best_play(unchecked(tiles_in(load(game.table)), (), self.rules), least_change=False)
        position = unchecked(racks[seat], table.table, self.rules, opened[seat])
        course = int(known.pool_size), int(game.turns), int(known.passes)
        return View(seat, position, tuple(map(len, racks)), opened, *course)
