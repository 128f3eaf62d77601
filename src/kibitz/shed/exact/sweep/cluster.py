"""A sweep on a Dask cluster: a task for each block, joined by their parcels.

Dask places the tasks, moves and spills the parcels, and recomputes any that a worker takes with it.
The caller only submits blocks a little ahead, and collects their scores in order.
"""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import partial
from itertools import groupby, islice
from typing import Any

from numpy.typing import NDArray

from kibitz.core.files.block_file import Part
from kibitz.core.runtime.cluster import Cluster
from kibitz.core.runtime.progress import Advance
from kibitz.shed.exact.sweep.blocks import outer_bits, solve_block
from kibitz.shed.exact.sweep.parcels import parcel_of, saved_pieces
from kibitz.shed.exact.sweep.plan import Block, Plan
from kibitz.shed.exact.sweep.solver import Sweep

AHEAD_PER_THREAD = 24  # blocks; more keep idle threads busy, and leave more parcels waiting


class ClusterSweep(Sweep):
    def __init__(self, plan: Plan, cluster: Cluster) -> None:
        super().__init__(plan.scope)
        self._plan, self._cluster = plan, cluster

    def estimate(self) -> tuple[float, float]:
        return self._plan.cost().seconds, self._plan.waiting()

    def stages(self, done: int, carried: Part | None, advance: Advance) -> Iterator[NDArray[Any]]:
        self._done = done = done // self._low_talons
        blocks = list(self._plan.blocks(done))
        self._starts = [block.start for block in blocks]
        # The parcels' futures, by the block that reads them, each with the block that wrote it.
        # They are held until the reader's scores are in, since a checkpoint may need them.
        self._parcels = defaultdict[int, list[tuple[int, Any]]](list)
        if carried is not None:
            pieces = saved_pieces(carried, self._slabs, done)
            for reader, group in groupby(pieces, lambda piece: self._block_of(piece.place.reader)):
                self._parcels[reader].append((-1, self._cluster.scatter(parcel_of(group))))
        advance(max(0.0, 1 - sum(map(self._plan.share, blocks))))

        unsent, tables = iter(blocks), deque[Any]()
        for block in blocks:
            ahead = AHEAD_PER_THREAD * max(2, self._cluster.threads())
            tables.extend(map(self._submit, islice(unsent, max(0, ahead - len(tables)))))
            table = self._cluster.value(tables.popleft(), lambda: advance(0))
            self._parcels.pop(block.start, None)
            self._done = block.stop
            advance(self._plan.share(block))
            yield table

    def carry(self) -> Iterator[NDArray[Any]]:
        for _, parcels in sorted(self._parcels.items()):
            yield from (self._cluster.value(each) for by, each in parcels if by < self._done)

    def _submit(self, block: Block) -> Any:
        """Submit a block, and return the future of its scores."""
        bits = outer_bits(block, self._plan.high)
        table, *parcels = self._cluster.submit_step(
            partial(solve_block, self.scope, block, self._plan.room),
            [parcel for _, parcel in self._parcels[block.start]],
            outputs=1 + len(bits),
            priority=-block.start,  # in this order the fewest parcels wait
        )
        for bit, parcel in zip(bits, parcels, strict=True):
            self._parcels[self._block_of(block.start | 1 << bit)].append((block.start, parcel))
        return table

    def _block_of(self, number: int) -> int:
        """The start of the block that holds a slab. All of a parcel's readers are in one block."""
        return self._starts[bisect_right(self._starts, number) - 1]
