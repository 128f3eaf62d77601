"""How a sweep is cut into tasks for a cluster, and what it will then cost.

A **block** is the slabs that agree on the talon's lower cards, and differ in the higher, its
**inner** cards. Only the slices of the other cards leave it, and the lower a card, the smaller
they are: each inner card cuts the traffic by a quarter. So blocks are as large as the workers'
memory allows, while leaving enough of them to keep every thread busy.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from kibitz.core.runtime.cluster import Workers
from kibitz.core.runtime.machine import size_text, time_text
from kibitz.shed.exact.solver import Cost, Scope, positions
from kibitz.shed.exact.sweep.simd import LOW_CARDS
from kibitz.shed.exact.sweep.slabs import Slabs

BLOCKS_PER_THREAD = 16  # at the least
SHORTEST_TASK = 0.02  # seconds; Dask spends some milliseconds on each
ROOM = 0.25  # of a worker's memory, for its tasks: Dask lets results fill 0.7, and kills at 0.95
IDLE_WORKER = 2.2e8  # bytes
NETWORK = 1e9  # bytes a second, in and out of each machine


class Rates(NamedTuple):
    """Measured by `benchmarks/shed_cluster.py`. Times are seconds on one core."""

    solving: float  # one vector
    endgames: float  # a vector with no talon, which needs many more passes
    packing: float  # compressing, moving and unpacking one vector
    compression: float  # the share of its size that is left after packing
    slab: float  # Python's overhead for each slab


RATES = {False: Rates(6e-7, 1e-6, 7e-7, 0.8, 2e-4), True: Rates(4.5e-8, 1e-7, 4e-8, 0.15, 2e-4)}


class Block(NamedTuple):
    start: int  # its first slab's number
    inner: int  # how many cards

    @property
    def stop(self) -> int:
        return self.start + (1 << self.inner)


@dataclass(frozen=True)
class ClusterCost(Cost):
    """A forecast for a cluster. `memory` is each worker's, and `disk` is the caller's."""

    traffic: float  # bytes that pass from task to task
    spill: float  # bytes that wait on each worker, in memory or else on its disk
    tasks: int

    def __str__(self) -> str:
        return (
            f"about {time_text(self.seconds)} in {self.tasks:,} tasks, with "
            f"{size_text(self.traffic)} of traffic; each worker needs {size_text(self.memory)} of "
            f"memory and up to {size_text(self.spill)} to spill to, and the table up to "
            f"{size_text(self.disk)} of disk here"
        )


class Plan:
    """A block's size depends on `inner`, and on `free`: its lower cards outside the talon."""

    def __init__(self, scope: Scope, workers: Workers) -> None:
        self.scope, self.workers = scope, workers
        self.high = max(0, scope.deck.size - LOW_CARDS)
        self._rates, self._vector = RATES[scope.outcome_only], Slabs(scope).vector_bytes
        self.room = ROOM * workers.memory * workers.machines / workers.threads  # each task's bytes
        # Plan for two threads at least, since workers are often started one after another.
        blocks = BLOCKS_PER_THREAD * max(2, workers.threads)
        self._longest = max(SHORTEST_TASK, self._seconds(0, self.high) / blocks)

    def blocks(self, done: int, within: Block | None = None) -> Iterator[Block]:
        """The blocks that are left after the first `done` slabs, in order."""
        block = within or Block(0, self.high)
        if block.stop <= done:
            return
        if block.start >= done and self._fits(self._free(block), block.inner):
            yield block
            return
        first = Block(block.start, block.inner - 1)
        yield from self.blocks(done, first)
        yield from self.blocks(done, Block(first.stop, first.inner))

    def share(self, block: Block) -> float:
        """The block's share of all the work."""
        return self._seconds(self._free(block), block.inner) / self._seconds(0, self.high)

    def least_memory(self) -> float:
        """A worker's need for the slab that reads the largest slice and writes a third of it."""
        return IDLE_WORKER + self._vector * (4 / 9 * 3.0**self.high + 4 * 2.0**self.high)

    def waiting(self) -> float:
        """The bytes of a checkpoint, at the most."""
        return 1.4 * 3.0**self.high * self._vector * self._rates.compression

    def cost(self) -> ClusterCost:
        rates, workers, kinds = self._rates, self.workers, self._kinds()
        vectors = sum(count * _sent(*kind) for kind, count in kinds.items())
        traffic = vectors * self._vector * rates.compression + self.scope.table_bytes
        work = self._seconds(0, self.high) + vectors * rates.packing
        # All wait for the endgames, and then for slabs that each take a third as long as the last.
        first = 3.0**self.high * (rates.endgames + rates.solving + 1.5 * rates.packing)
        seconds = (
            first * workers.machines / workers.threads
            + work / workers.threads
            + traffic / workers.machines / NETWORK
        )
        memory = self.least_memory() + 3.0**self.high * self._vector * rates.compression
        spill = (self.waiting() + traffic / 4) / workers.machines
        disk = self.scope.table_bytes + 2 * self.waiting()
        count = positions(self.scope.deck, self.scope.talon)
        return ClusterCost(seconds, memory, disk, count, traffic, spill, sum(kinds.values()))

    def _kinds(self) -> Counter[tuple[int, int]]:
        """How many blocks there are of each size, without listing them."""
        kinds, too_large = Counter[tuple[int, int]](), Counter({0: 1})
        for inner in reversed(range(self.high + 1)):
            halves = Counter[int]()
            for free, count in too_large.items():
                if self._fits(free, inner):
                    kinds[free, inner] = count
                else:
                    halves.update({free: count, free + 1: count})
            too_large = halves
        return kinds

    def _free(self, block: Block) -> int:
        return self.high - block.inner - block.start.bit_count()

    def _fits(self, free: int, inner: int) -> bool:
        memory = (1.55 + self._rates.compression) * 3.0 ** (free + inner) * self._vector
        return not inner or (memory <= self.room and self._seconds(free, inner) <= self._longest)

    def _seconds(self, free: int, inner: int) -> float:
        return 3.0**free * 4.0**inner * self._rates.solving + 2.0**inner * self._rates.slab


def _sent(free: int, inner: int) -> float:
    """The vectors in all the slices that leave a block."""
    return (3.0**free - 2.0**free) * 3.0**inner
