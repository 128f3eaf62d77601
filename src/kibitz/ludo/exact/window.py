"""Which of our lines are in memory at each step of a sweep, and where.

A move advances a row by a roll at most, so a line is needed only until the sweep has gone that much
further. Its slot is then used again.
"""

from typing import NamedTuple

import numpy as np

from kibitz.ludo.exact.lanes import LANES
from kibitz.ludo.exact.plan import Plan
from kibitz.ludo.exact.rows import Integers

BAND = 2 * LANES  # rows at most
WON, UNREAD = 0, 1  # the slots of the line of certain wins, and of those that no move leads to


class Band(NamedTuple):
    group: int
    first: int
    rows: int


class Step(NamedTuple):
    """Bands that are swept at once, and what they need of our next stage, counted within it."""

    bands: list[Band]
    rolling: range  # the rows whose lines with us to roll must now be loaded
    waiting: range  # and those with them to roll


class Window(NamedTuple):
    steps: list[Step]
    slot: Integers  # by line
    slots: int


def stage_rows(plan: Plan, stage: int) -> range:
    """The stage after the last is empty."""
    first, stop = plan.groups[plan.stages.take([stage, stage + 1], mode="clip")]
    return range(first, stop)


def plan_window(plan: Plan, stage: int, threads: int) -> Window:
    bands = [
        cut[at : at + threads]
        for cut in (_bands(plan, group) for group in range(*plan.stages[stage : stage + 2]))
        for at in range(0, len(cut), threads)
    ]
    own, later, layers = stage_rows(plan, stage), stage_rows(plan, stage + 1), 2 * plan.streaks
    first = np.full((plan.groups[-1] + 1, layers), len(bands))
    last = np.full_like(first, -1)
    for number, step in enumerate(bands):
        start, stop = step[0].first, step[-1].first + step[-1].rows
        rolls = plan.rolls.first_roll[[plan.streaks * start, plan.streaks * stop]]
        read = plan.rolls.leads_to[slice(*plan.rolls.first_move[rolls])]
        for lines in read, np.arange(layers * start, layers * stop):
            first.flat[lines], last.flat[lines] = np.minimum(first.flat[lines], number), number
    if plan.bounces:
        first[own.start : own.stop], last[own.start : own.stop] = 0, len(bands) - 1

    # The next stage is read in the order of its rows, so some of its lines come early.
    loads = []
    for chosen in slice(plan.streaks), slice(plan.streaks, None):
        needed = first[later.start : later.stop, chosen]
        needed[:] = np.minimum.accumulate(needed.min(axis=1)[::-1])[::-1, None]
        loaded = np.searchsorted(needed[:, 0], np.arange(len(bands) + 1)).tolist()
        loads.append(map(range, loaded, loaded[1:]))
    last[-1] = -1
    slot, slots = _share_slots(first.ravel(), last.ravel(), len(bands))
    slot[-layers:] = WON
    return Window([Step(*each) for each in zip(bands, *loads, strict=True)], slot, slots)


def _bands(plan: Plan, group: int) -> list[Band]:
    """An even number of bands, of whole vectors and nearly the same size."""
    start, stop = plan.groups[group : group + 2].tolist()
    count = 2 * -(-(stop - start) // (2 * BAND))
    size = LANES * -(-(stop - start) // (count * LANES))
    return [Band(group, first, min(size, stop - first)) for first in range(start, stop, size)]


def _share_slots(first: Integers, last: Integers, steps: int) -> tuple[Integers, int]:
    def by_step(step_of: Integers) -> list[Integers]:
        lines = np.flatnonzero(last >= 0)
        lines = lines[np.argsort(step_of[lines], kind="stable")]
        return np.split(lines, np.searchsorted(step_of[lines], np.arange(1, steps)))

    slot, slots = np.full(len(first), UNREAD), UNREAD + 1
    free: list[int] = []
    for arriving, leaving in zip(by_step(first), by_step(last), strict=True):
        lacking = max(len(arriving) - len(free), 0)
        free += range(slots, slots + lacking)
        slots += lacking
        slot[arriving] = [free.pop() for _ in arriving]
        free += slot[leaving].tolist()
    return slot, slots
