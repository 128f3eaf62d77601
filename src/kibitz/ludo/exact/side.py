"""One player's side of a pair of stages: sweeps that raise a lower bound on their chances.

Our rows are swept from the most advanced to the least. Our moves and captures then lead to what
this sweep has done, and so do their moves. Only their captures lead back, to rows with a figure in
the yard, so only those lines are carried to the next sweep. The rest pass through a window.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.vectors import aligned_zeros
from kibitz.core.runtime.machine import cores, in_threads
from kibitz.core.runtime.progress import Advance
from kibitz.ludo.exact.lanes import LANES, ONE, SHORT_SHIFT
from kibitz.ludo.exact.plan import Plan
from kibitz.ludo.exact.squares import Piece, Square
from kibitz.ludo.exact.sweep import (
    BLOCK,
    Carried,
    Lines,
    Room,
    load_stored,
    measure_gap,
    mirror_stored,
    restore,
    sweep_band,
)
from kibitz.ludo.exact.window import BAND, WON, Band, Step, plan_window, stage_rows

ROWS_AHEAD = 24


class Solved(NamedTuple):
    """A finished square of lower bounds. The truth is at most `gap` above each."""

    square: Square
    gap: int


def carried_lines(plan: Plan, stages: tuple[int, int], dtype: Any) -> Carried:
    """All that is known before the first sweep: no chance is below 0."""
    ours, theirs = (stage_rows(plan, stage) for stage in stages)
    kept = ours.start + np.flatnonzero(plan.carries[ours.start : ours.stop])
    slot = np.full(len(plan.carries), -1)
    slot[kept] = range(len(kept))
    return Carried(np.zeros((len(kept), 2 * plan.streaks, len(theirs)), dtype), slot)


class Side:
    """Holds the window, which is most of a solve's memory, for as long as it lives."""

    def __init__(
        self,
        plan: Plan,
        stages: tuple[int, int],
        carried: Carried,
        solved: Callable[[int, int], Solved],
        advance: Advance,
    ) -> None:
        self._plan, self._stages, self._carried = plan, stages, carried
        self._solved, self._advance = cache(solved), advance
        self._own, self._other = (stage_rows(plan, stage) for stage in stages)
        self._own_next, self._other_next = (stage_rows(plan, stage + 1) for stage in stages)
        self._layers = 2 * plan.streaks
        self.shape = plan.streaks, len(self._own), len(self._other)
        self.rise = ONE  # the most that a carried bound rose in the last sweep

        self._steps, slot, slots = plan_window(plan, stages[0], cores())
        self._ours = self._lines(slot, slots, len(self._other))
        reached = range(self._layers * self._other.start, self._layers * self._other_next.stop)
        slot = np.full_like(slot, WON)
        slot[reached] = range(1, len(reached) + 1)
        widest = max(band.rows for step in self._steps for band in step.bands)
        self._rooms = [
            Room(
                self._lines(slot, len(reached) + 1, widest),
                aligned_zeros((2 * BLOCK,), np.int32),
                np.zeros(LANES),
            )
            for _ in range(max(len(step.bands) for step in self._steps))
        ]

    def sweep(self) -> None:
        for _ in self._swept():
            pass

    def lower_bounds(self, dtype: Any) -> Iterator[NDArray[Any]]:
        """Sweep, and give each of our rows as it is done: our chances, by streak and their row."""
        values, at, layers, _ = self._ours
        for band, _ in self._swept():
            for row in range(band.first, band.first + band.rows):
                starts = at[layers * row : layers * row + self._plan.streaks]
                lines = np.array([values[start : start + len(self._other)] for start in starts])
                yield lines >> SHORT_SHIFT if dtype == np.uint16 else lines

    def gap_to(self, square: Square) -> tuple[int, int]:
        """Sweep, and hold the upper bounds on their chances against a square of lower ones.

        Returns the widest gap, and the number of positions.
        """
        captures, widest, positions = self._plan.captures, 0, 0
        masks = captures.targets[self._other.start :], captures.holds[self._own.start :]
        for band, room in self._swept():
            first = band.first - self._own.start
            for streak in range(self._plan.streaks):
                line = self._layers * self._other.start + streak
                for piece in square.columns(streak, first, first + band.rows):
                    gap, count = measure_gap(piece, *masks, room.theirs, line, -first)
                    widest, positions = max(widest, gap), positions + count * (streak == 0)
        return widest, positions

    def _lines(self, slot: NDArray[np.int64], slots: int, width: int) -> Lines:
        # Kernels touch a whole vector past a line's end. An odd number of cache lines from one line
        # to the next spreads them evenly over the cache.
        pitch = -(-width // LANES) * LANES + (LANES if width > BAND else 0) + LANES // 2
        values = aligned_zeros((slots * pitch + LANES,), np.int32)
        values[WON * pitch : (WON + 1) * pitch] = ONE
        # A long line is read from end to end, and short ones in the order of their rows.
        ahead = 3 * LANES if width > BAND else ROWS_AHEAD * self._layers * pitch
        return Lines(values, slot * pitch, self._layers, ahead)

    def _swept(self) -> Iterator[tuple[Band, Room]]:
        """Each band when it is done, with the room that still holds their lines against it."""
        if self._plan.bounces:
            restore(self._ours, self._carried, self._own.start, len(self._own))
        self.rise = 0
        for step in self._steps:
            self._load_our_next_stage(step)
            bands = list(zip(step.bands, self._rooms, strict=False))
            tasks = [(band, room, *self._their_next_stage(band)) for band, room in bands]
            self.rise = max(self.rise, *in_threads(self._sweep_band, tasks))
            self._advance(sum(band.rows for band in step.bands) / len(self._own))
            yield from bands

    def _load_our_next_stage(self, step: Step) -> None:
        (ours, theirs), streaks = self._stages, self._plan.streaks
        line = self._layers * self._own_next.start
        for streak in range(streaks if step.rolling else 0):
            square = self._solved(ours + 1, theirs).square
            for piece in square.rows(streak, step.rolling.start, step.rolling.stop):
                load_stored(piece, 0, self._ours, line + streak, 0)
        if step.waiting:
            square, gap = self._solved(theirs, ours + 1)
            for piece in square.columns(0, step.waiting.start, step.waiting.stop):
                mirror_stored(piece, gap, self._ours, line + streaks, 0, self._rooms[0].blocks)

    def _their_next_stage(self, band: Band) -> tuple[list[Piece], list[list[Piece]], int]:
        """What a band needs of it: with us to roll, with them by streak, and the latter's gap."""
        if not self._other_next:
            return [], [], 0
        (ours, theirs), first = self._stages, band.first - self._own.start
        waiting = self._solved(ours, theirs + 1).square.rows(0, first, first + band.rows)
        square, gap = self._solved(theirs + 1, ours)
        rolling = (square.columns(k, first, first + band.rows) for k in range(self._plan.streaks))
        return list(waiting), list(map(list, rolling)), gap

    def _sweep_band(self, task: tuple[Band, Room, list[Piece], list[list[Piece]], int]) -> int:
        band, room, waiting, rolling, gap = task
        line, lane = self._layers * self._other_next.start, self._own.start - band.first
        for piece in waiting:
            mirror_stored(piece, 0, room.theirs, line + self._plan.streaks, lane, room.blocks)
        for streak, pieces in enumerate(rolling):
            for piece in pieces:
                load_stored(piece, gap, room.theirs, line + streak, lane)
        return sweep_band(self._plan, self._ours, self._carried, room, (*band,), self._stages[1])
