"""Solving a game: stages, threads, checkpoints, and what it all costs.

Figures that have left the track never come back, so a pair of stages depends only on itself and
on later pairs. Each is swept until its bounds have met.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement, groupby, pairwise, product
from math import log

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

from kibitz.core.errors import TooLargeError
from kibitz.core.files.tables import Draft
from kibitz.core.runtime import progress
from kibitz.core.runtime.machine import (
    cores,
    in_threads,
    require_disk,
    require_memory,
    size_text,
    time_text,
)
from kibitz.ludo.exact.plan import (
    WIDEST_READ,
    Plan,
    Row,
    count_positions,
    count_rows,
    make_plan,
    stage_of,
    streaks,
)
from kibitz.ludo.exact.sweep import HIGH, LOW, ONE, sweep
from kibitz.ludo.exact.table import TABLES, Table, key_of, open_table, two_player_rules
from kibitz.ludo.rules.engine import Variant
from kibitz.ludo.rules.presets import Rules

ERROR = 1e-6
STORING_ERROR = 2.0**-25  # of a chance kept as a float32
CHECKPOINT_SECONDS = 180.0
BAND = 512  # rows; a pair of bands is one thread's task
SECONDS_PER_ENTRY = {1: 1e-6, 2: 2.5e-6}  # by the number of dice; on one core, all sweeps

Bounds = NDArray[np.int32]
Band = tuple[int, int]  # a range of groups


class CostJson(TypedDict):
    entries: int
    memory: int
    disk: int
    seconds: float


@dataclass(frozen=True)
class Cost:
    """What a solve will take, roughly."""

    entries: int
    memory: int
    disk: int
    seconds: float

    def __str__(self) -> str:
        return (
            f"about {time_text(self.seconds)}, {size_text(self.memory)} of memory "
            f"and {size_text(self.disk)} of disk"
        )

    def to_json(self) -> CostJson:
        """The estimate, in bytes and seconds."""
        return CostJson(
            entries=self.entries, memory=self.memory, disk=self.disk, seconds=self.seconds
        )


def cost(rules: str | Rules) -> Cost:
    """What `solve` needs if the table is not stored yet.

    >>> cost("madn,figures_each=3").entries
    202635225
    """
    variant = two_player_rules(rules).variant
    square = count_rows(variant) ** 2
    entries = streaks(variant) * square
    seconds = 1 + entries * SECONDS_PER_ENTRY[variant.dice] / cores()
    return Cost(entries, 8 * (entries + square), 4 * entries, seconds)


def solve(rules: str | Rules) -> Table:
    """Every position's winning chance in a two-player game, to within a millionth.

    The table is stored, and later calls open it. An interrupted solve goes on from its last
    checkpoint.

    >>> table = solve("madn,figures_each=1")
    >>> round(table.first_player, 4), table.tolerance < 1e-6
    (0.5517, True)
    """
    rules = two_player_rules(rules)
    if table := open_table(rules):
        return table
    needs, work = cost(rules), f"solving {rules}"
    try:
        require_memory(needs.memory, work)
    except TooLargeError as error:
        raise TooLargeError(f"{error}; try fewer figures, such as two each") from None
    checkpoints = 2 * needs.memory if needs.seconds > CHECKPOINT_SECONDS / 4 else 0
    require_disk(needs.disk + checkpoints, TABLES.folder, work)
    with TABLES.building(key_of(rules)) as draft:
        if not draft.finished:
            progress.note(f"Solving {rules} takes {needs}.")
            _build(rules.variant, draft)
        return Table(rules, draft)


def _build(variant: Variant, draft: Draft) -> None:
    rows, plan = make_plan(variant)
    bands = _bands(variant, rows, plan)
    pairs = list(combinations_with_replacement(bands, 2))[::-1]
    sizes = [len(_tasks(bands[one], bands[two])) for one, two in pairs]
    facts = {"stages_done": 0, "sweeps": 0, "gap": 0, **draft.facts}
    bounds = _first_bounds(variant, rows, plan, draft)
    due = time.monotonic() + CHECKPOINT_SECONDS
    with progress.task("Solving", sum(sizes)) as advance:
        advance(sum(sizes[: facts["stages_done"]]))
        for number in range(facts["stages_done"], len(pairs)):
            one, two = pairs[number]
            # A stage inherits the gaps of later ones, so those must be narrower.
            goal = 2 * (ERROR - STORING_ERROR) * ONE / (1 + one + two)
            share = 0.0
            for gap in _sweeps(plan, bounds, _tasks(bands[one], bands[two]), goal):
                facts["sweeps"] += 1
                before, share = share, log(max(gap, goal) / ONE) / log(goal / ONE)
                advance(sizes[number] * (share - before))
                if time.monotonic() > due:
                    draft.write("bounds", bounds, compress=False)
                    draft.checkpoint(facts)
                    due = time.monotonic() + CHECKPOINT_SECONDS
            facts |= {"stages_done": number + 1, "gap": max(facts["gap"], gap)}
    draft.write("rows", np.array(rows, np.int8))
    draft.write("chances", _midpoints(plan, bounds), compress=False)
    draft.drop("bounds")
    error = facts["gap"] / 2 / ONE + STORING_ERROR
    draft.finish(
        {"positions": count_positions(variant, rows), "tolerance": error, "sweeps": facts["sweeps"]}
    )


def _first_bounds(variant: Variant, rows: list[Row], plan: Plan, draft: Draft) -> Bounds:
    """The last checkpoint, or else all that is known without looking: who has finished."""
    shape = 2, streaks(variant) + 1, len(rows) ** 2 + WIDEST_READ
    if "bounds" in draft.parts:
        progress.note("Going on from the last checkpoint.")
        return draft.parts["bounds"].read().reshape(shape)
    playing = sum(row[0] < variant.goal for row in rows)
    bounds = np.zeros(shape, np.int32)
    for start, stop in pairwise(plan.groups[plan.groups <= playing].tolist()):
        bounds[HIGH, :, start * len(rows) : stop * len(rows)] = ONE
        bounds[LOW, :, start * len(rows) + playing * (stop - start) : stop * len(rows)] = ONE
    return bounds


def _bands(variant: Variant, rows: list[Row], plan: Plan) -> dict[int, list[Band]]:
    """The groups of each unfinished stage, cut into bands."""
    starts = plan.groups[:-1].tolist()
    bands = {}
    for stage, members in groupby(
        enumerate(starts), lambda group: stage_of(variant, rows[group[1]])
    ):
        groups = list(members)
        cuts = [next(band)[0] for _, band in groupby(groups, lambda group: group[1] // BAND)]
        bands[stage] = list(pairwise([*cuts, groups[-1][0] + 1]))
    del bands[variant.figures + 1]
    return bands


def _tasks(ours: list[Band], theirs: list[Band]) -> list[tuple[int, Band, Band]]:
    """Each pair of bands with its wave, latest first. Those of one wave can run at once."""
    pairs = product(enumerate(ours), enumerate(theirs))
    return sorted(((i + j, one, two) for (i, one), (j, two) in pairs if one <= two), reverse=True)


def _sweeps(
    plan: Plan, bounds: Bounds, tasks: list[tuple[int, Band, Band]], goal: float
) -> Iterator[int]:
    """The widest gap after each sweep, until it is within the goal or rounding holds it still."""

    def work(task: tuple[int, Band, Band]) -> tuple[int, int]:
        return sweep(plan, bounds, *task[1], *task[2])

    before = None
    while True:
        waves = groupby(tasks, lambda task: task[0])
        results = [result for _, wave in waves for result in in_threads(work, wave)]
        widest, gaps = max(gap for gap, _ in results), sum(gaps for _, gaps in results)
        yield widest
        if widest <= goal or gaps == before:
            return
        before = gaps


def _midpoints(plan: Plan, bounds: Bounds) -> Iterator[NDArray[np.float32]]:
    """The square of chances for each streak, a line at a time."""
    lines = list(product(range(bounds.shape[1] - 1), range(len(plan.origin))))
    with progress.task("Saving", len(lines)) as advance:
        for streak, row in lines:
            entries = plan.origin + row * plan.stride
            both = bounds[LOW, streak][entries] + bounds[HIGH, streak][entries]
            yield (both / (2 * ONE)).astype(np.float32)
            advance(1)
