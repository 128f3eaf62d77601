"""Solving a game: its pairs of stages in turn, with checkpoints.

Figures that have left the track never come back, so a pair of stages depends only on itself and on
later pairs. Each player's side of it is swept until its lower bound has all but stopped rising, and
is then stored. One more sweep measures the gap to the other side's, which proves the error.
"""

import time
from math import log
from typing import Any

from kibitz.core.errors import TooLargeError
from kibitz.core.files.tables import Draft
from kibitz.core.runtime import progress
from kibitz.core.runtime.machine import require_disk, require_memory
from kibitz.ludo.exact.costs import Pair, cost, pairs
from kibitz.ludo.exact.first_checkpoints import carry_first_bounds
from kibitz.ludo.exact.lanes import ONE
from kibitz.ludo.exact.plan import make_plan
from kibitz.ludo.exact.rows import stage_sizes
from kibitz.ludo.exact.side import Side, Solved, carried_lines
from kibitz.ludo.exact.squares import Square, tiled
from kibitz.ludo.exact.sweep import Carried
from kibitz.ludo.exact.table import (
    LAYOUT,
    TABLES,
    Table,
    key_of,
    open_table,
    square_name,
    two_player_rules,
)
from kibitz.ludo.rules.presets import Rules
from kibitz.ludo.rules.variant import Variant

Stages = tuple[int, int]

CHECKPOINT_SECONDS = 180.0
LONG_PAIR = 10**8  # entries; such a pair is saved as soon as it is done


def solve(rules: str | Rules) -> Table:
    """Every position's winning chance in a two-player game, to within a millionth.

    In a game of billions of positions, it is to within 0.0001. The table is stored, and later calls
    open it. An interrupted solve goes on from its last checkpoint.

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
    stored = sum(entry.size for entry in TABLES.entries() if entry.key == key_of(rules))
    require_disk(needs.disk - stored, TABLES.folder, work)
    with TABLES.building(key_of(rules)) as draft:
        if not draft.finished:
            progress.note(f"Solving {rules} takes {needs}.")
            _Solver(rules.variant, draft).run()
        return Table(rules, draft)


class _Solver:
    def __init__(self, variant: Variant, draft: Draft) -> None:
        self.variant, self.draft, self.sizes = variant, draft, stage_sizes(variant)
        self.rows, self.plan = make_plan(variant)
        self.facts: dict[str, Any] = {"gaps": {}, "rises": {}, "positions": 0, "sweeps": 0}
        if draft.facts:
            progress.note("Going on from the last checkpoint.")
            self.facts |= draft.facts
        self.carried: dict[Stages, Carried] = {}
        self.due = time.monotonic() + CHECKPOINT_SECONDS

    def run(self) -> None:
        every = pairs(self.variant)
        with progress.task("Solving", sum(pair.entries for pair in every)) as advance:
            for pair in every:
                bar = _Bar(advance, pair)
                if square_name(*pair.sides[0]) not in self.facts["gaps"]:
                    self._solve_pair(pair, bar)
                bar.fill()
        self.draft.write("rows", self.rows)
        self.draft.drop("bounds")
        facts = {key: self.facts[key] for key in ("gaps", "positions", "sweeps")}
        tolerance = max(facts["gaps"].values()) / 2 / ONE
        self.draft.finish(facts | {"stages": self.sizes, "tolerance": tolerance}, LAYOUT)

    def _solve_pair(self, pair: Pair, bar: "_Bar") -> None:
        self.carried = {side: self._carried(side, pair) for side in pair.sides}
        goal, rises = int(2 * pair.error * ONE), self.facts["rises"]
        inherited = max(
            self.facts["gaps"].get(square_name(ours + i, theirs + j), 0)
            for ours, theirs in pair.sides
            for i, j in ((1, 0), (0, 1))
        )
        # What a bound has yet to rise is about what it rose last. If it is more, the gap will show.
        enough = max(goal - inherited, 0) // 2
        while True:
            for stages in pair.sides:
                self._store(stages, pair, enough, bar)
            gaps, counts = zip(*(self._gap(stages, bar) for stages in pair.sides), strict=True)
            if max(gaps) <= goal or not any(rises.values()):
                break
            enough //= 4
            self._drop(pair.sides, "")
            self._checkpoint(if_due=pair.entries < LONG_PAIR)  # which frees their room on the disk
        self._drop(pair.sides, "carried-")
        names = (square_name(theirs, ours) for ours, theirs in pair.sides)
        self.facts["gaps"] |= dict(zip(names, gaps, strict=True))
        self.facts |= {"rises": {}, "positions": self.facts["positions"] + sum(counts)}
        self.carried = {}
        self._checkpoint(if_due=pair.entries < LONG_PAIR)

    def _carried(self, stages: Stages, pair: Pair) -> Carried:
        carried = carried_lines(self.plan, stages, pair.carried_type)
        if part := self.draft.parts.get(f"carried-{square_name(*stages)}"):
            part.read_into(carried.values.reshape(-1))
        elif part := self.draft.parts.get("bounds"):
            carry_first_bounds(part, self.variant, self.rows, self.plan, stages, carried)
        return carried

    def _side(self, stages: Stages, bar: "_Bar") -> Side:
        return Side(self.plan, stages, self.carried[stages], self._solved, bar.advance)

    def _square(self, ours: int, theirs: int) -> Square:
        shape = self.plan.streaks, self.sizes[ours], self.sizes[theirs]
        return Square(self.draft.parts[square_name(ours, theirs)], shape)

    def _solved(self, ours: int, theirs: int) -> Solved:
        return Solved(self._square(ours, theirs), self.facts["gaps"][square_name(ours, theirs)])

    def _store(self, stages: Stages, pair: Pair, enough: int, bar: "_Bar") -> None:
        name, side = square_name(*stages), self._side(stages, bar)
        while self.facts["rises"].get(name, ONE) > enough:
            side.sweep()
            self._count(stages, side)
            self._checkpoint(if_due=True)
        tiles = tiled(side.lower_bounds(pair.stored_type), side.shape, pair.stored_type)
        self.draft.write(name, tiles, compress=False)
        self._count(stages, side)

    def _gap(self, stages: Stages, bar: "_Bar") -> tuple[int, int]:
        side = self._side(stages, bar)
        found = side.gap_to(self._square(*stages[::-1]))
        self._count(stages, side)
        return found

    def _count(self, stages: Stages, side: Side) -> None:
        self.facts["sweeps"] += 1
        self.facts["rises"][square_name(*stages)] = side.rise

    def _drop(self, sides: tuple[Stages, ...], prefix: str) -> None:
        for stages in sides:
            self.draft.drop(prefix + square_name(*stages))

    def _checkpoint(self, if_due: bool) -> None:
        if not if_due or time.monotonic() > self.due:
            for stages, carried in self.carried.items():
                self.draft.write(f"carried-{square_name(*stages)}", carried.values, compress=False)
            self.draft.checkpoint(self.facts, LAYOUT)
            self.due = time.monotonic() + CHECKPOINT_SECONDS


class _Bar:
    """A pair's share of the progress bar. How many sweeps it needs is only a guess."""

    def __init__(self, advance: progress.Advance, pair: Pair) -> None:
        self._advance, self._left = advance, float(pair.entries)
        self._a_sweep = pair.entries / len(pair.sides) / (4 - 1.2 * log(pair.error))

    def advance(self, sweeps: float) -> None:
        done = min(sweeps * self._a_sweep, self._left * min(sweeps, 0.5))
        self._left -= done
        self._advance(done)

    def fill(self) -> None:
        self._advance(self._left)
