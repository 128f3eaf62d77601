"""A solver's scores: held in memory, or stored under `KIBITZ_HOME` with checkpoints.

A stored table's parts are `starts`, its scores in chunks named `scores-0`, `scores-1` and so on,
and until it is finished `carried`, which is what the solver needs to go on.
"""

import time
from bisect import bisect_right
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.files.block_file import Part
from kibitz.core.files.tables import Draft, StoredTable, TableStore
from kibitz.core.runtime import progress
from kibitz.shed.exact.checkpoints import carried_for
from kibitz.shed.exact.solver import PER_BYTE, Masks, Scope, Solver
from kibitz.shed.rules.position import Deck

TABLES = TableStore("shed", layout=1, newest_layout=2)
OUTCOME_ONLY = " outcome-only"
CHUNK = 2**26  # bytes of scores that wait in memory to be written
CHECKPOINT_INTERVAL = 10.0  # seconds, at the least
CHECKPOINT_RATE = 1.5e8  # bytes a second, at the most: a small part of what a fast disk can take
WORK_PER_CHECKPOINT = 10  # times as long as the last one took, at the least, for slow disks


class ChunkedArray:
    """Stored parts, read as one array."""

    def __init__(self, parts: list[Part]) -> None:
        self._parts = parts
        self._starts = list(accumulate(map(len, parts), initial=0))
        self.nbytes = self._starts[-1] * parts[0].dtype.itemsize

    def __getitem__(self, index: int) -> Any:
        number = bisect_right(self._starts, index) - 1
        return self._parts[number][index - self._starts[number]]

    def take(self, indices: Masks) -> NDArray[Any]:
        items = np.empty(indices.shape, self._parts[0].dtype)
        numbers = np.searchsorted(self._starts, indices, side="right") - 1
        for number in np.unique(numbers):
            here = numbers == number
            items[here] = self._parts[number].take(indices[here] - self._starts[number])
        return items

    def read(self, start: int, stop: int) -> NDArray[Any]:
        """A range of items, which must lie within one part, as every layer does."""
        number = bisect_right(self._starts, start) - 1
        return self._parts[number].read(start - self._starts[number], stop - self._starts[number])

    def blocks(self) -> Iterator[NDArray[Any]]:
        return (block for part in self._parts for block in part.blocks())

    def whole(self) -> NDArray[Any]:
        items, at = np.empty(self._starts[-1], self._parts[0].dtype), 0
        with progress.task("Reading the table", len(items)) as advance:
            for block in self.blocks():
                items[at : (at := at + len(block))] = block
                advance(len(block))
        return items


def key_of(scope: Scope) -> str:
    return scope.deck.spec + OUTCOME_ONLY * scope.outcome_only


def scope_of(key: str) -> Scope:
    deck = Deck.parse(key.removesuffix(OUTCOME_ONLY))
    return Scope(deck, deck.cards, key.endswith(OUTCOME_ONLY))


def checkpoint_interval(memory: float) -> float:
    return max(CHECKPOINT_INTERVAL, memory / CHECKPOINT_RATE)


def in_memory(solver: Solver) -> NDArray[Any]:
    outcome_only, at = solver.scope.outcome_only, 0
    length = solver.offsets[-1] // (PER_BYTE if outcome_only else 1)
    scores = np.empty(length, np.uint8 if outcome_only else np.int16)
    for stage in _stages(solver, 0, None):
        if len(stage) == length:  # a copy would double the memory of a census
            return stage
        scores[at : at + len(stage)] = stage
        at += len(stage)
    return scores


def build(solver: Solver) -> StoredTable:
    """Solve into the store, from the last checkpoint if there is one."""
    with TABLES.building(key_of(solver.scope)) as draft:
        if not draft.finished:
            _fill(draft, solver)
    return draft


def score_parts(table: StoredTable) -> list[Part]:
    return [table.parts[f"scores-{number}"] for number in range(table.facts["pieces"])]


def _fill(draft: Draft, solver: Solver) -> None:
    facts: dict[str, Any] = {"solver": solver.name, "stages": 0, "pieces": 0, "seconds": 0.0}
    facts |= draft.facts
    if facts["stages"]:
        progress.note("Going on from the last checkpoint.")
    waiting: list[NDArray[Any]] = []
    interval = checkpoint_interval(solver.estimate()[1])
    began, due = time.monotonic() - facts["seconds"], time.monotonic() + interval

    def write_chunk() -> None:
        if waiting:
            draft.write(f"scores-{facts['pieces']}", waiting)
            facts["pieces"] += 1
            waiting.clear()

    def with_time() -> dict[str, Any]:
        return facts | {"seconds": round(time.monotonic() - began, 2)}

    with closing(_stages(solver, _layers_in(draft, solver), carried_for(solver, draft))) as stages:
        for stage in stages:
            facts["stages"] += 1
            waiting.append(stage)
            if sum(scores.nbytes for scores in waiting) > CHUNK:
                write_chunk()
            if (paused := time.monotonic()) >= due:
                write_chunk()
                draft.write("carried", solver.carry(), compress=False)
                draft.checkpoint(with_time(), solver.checkpoint_layout)
                now = time.monotonic()
                due = now + max(interval, WORK_PER_CHECKPOINT * (now - paused))
    write_chunk()
    draft.drop("carried")
    draft.write("starts", solver.starts())
    draft.finish(with_time())


def _layers_in(draft: Draft, solver: Solver) -> int:
    """How many layers are done. The stages cannot tell, since a cluster cuts them differently."""
    length = sum(map(len, score_parts(draft))) if draft.facts else 0
    return int(
        np.searchsorted(solver.offsets, length * (PER_BYTE if solver.scope.outcome_only else 1))
    )


def _stages(solver: Solver, done: int, carried: Part | None) -> Generator[NDArray[Any], None, None]:
    with progress.task(f"Solving {solver.scope}", total=1) as advance:
        yield from solver.stages(done, carried, advance)
