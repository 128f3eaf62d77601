"""A worker's task: one block of slabs, from parcels to parcels.

A slice from outside is unpacked only for the slab that reads it, and one for outside is packed as
soon as it is written.
"""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from functools import lru_cache, partial
from typing import Any

from numpy.typing import NDArray

from kibitz.core.runtime.cluster import this_task
from kibitz.shed.exact.solver import Masks, Scope
from kibitz.shed.exact.sweep.pages import Pool, needs
from kibitz.shed.exact.sweep.parcels import Bytes, Packer, Piece, pieces_in, places
from kibitz.shed.exact.sweep.plan import Block
from kibitz.shed.exact.sweep.slabs import NO_PAGES, Slabs, Threads

_slabs_of = lru_cache(maxsize=1)(Slabs)
_one_at_a_time = threading.Lock()


def outer_bits(block: Block, bits: int) -> list[int]:
    """The bits of the cards whose slices leave a block. It makes a parcel for each."""
    return [bit for bit in range(block.inner, bits) if not block.start >> bit & 1]


def solve_block(scope: Scope, block: Block, room: float, *parcels: Bytes) -> list[NDArray[Any]]:
    """The block's part of the table, and then its parcels. `room` is in bytes."""
    threads = Threads(*this_task())
    solver = _BlockSolver(_slabs_of(scope), block, room)
    # A slab that is a block by itself is a large one, which many others wait for. It takes all
    # the worker's threads, and if it needs more than one thread's room, then the others' too.
    with _one_at_a_time if solver.is_cramped else nullcontext():
        return solver.solve(parcels, threads._replace(size=1) if block.inner else threads)


class _BlockSolver:
    def __init__(self, slabs: Slabs, block: Block, room: float) -> None:
        self.slabs, self.block = slabs, block
        room /= slabs.page_bytes
        self._sizes = slabs.slice_sizes(block.start, block.stop)
        self._leaving = outer_bits(block, len(slabs.cards))
        # The first slab has the largest slices, so what suits it suits all.
        sizes = self._sizes[0]
        arriving = sizes[block.inner :].sum() - sizes[self._leaving].sum()
        held = needs(self._sizes[:, : block.inner]).max() + arriving
        self._batches = list(_batches(self._leaving, sizes, room - held))
        self.pages = int(held + max(sizes[batch].sum() for batch in self._batches))
        self.is_cramped = not block.inner and int(sizes.sum()) > room

    def solve(self, parcels: tuple[Bytes, ...], threads: Threads) -> list[NDArray[Any]]:
        slabs, block = self.slabs, self.block
        self._pool = Pool(self.pages, slabs.kind)
        self._buffer = slabs.new_buffer(slabs.high - block.start.bit_count())
        self._waiting: dict[tuple[int, int], Masks] = {}  # by the slab that will read it, and bit
        self._arrived = defaultdict[int, list[Piece]](list)  # by reader
        pages = self._sizes.sum(0).tolist()
        self._packers = {b: Packer(self._pool, pages[b], self.is_cramped) for b in self._leaving}
        for parcel in parcels:
            for piece in pieces_in(parcel):
                self._arrived[piece.place.reader].append(piece)
        table, parts = slabs.new_table(block.start, block.stop)
        for number, part in enumerate(parts, block.start):
            self._slab(number, part, threads.for_slab(slabs.high - number.bit_count()))
        return [table, *(packer.parcel() for packer in self._packers.values())]

    def _slab(self, number: int, table: NDArray[Any], threads: Threads) -> None:
        slabs, pool = self.slabs, self._pool
        sizes = self._sizes[number - self.block.start].tolist()
        read = {
            bit: self._waiting.pop((number, bit)) if bit < self.block.inner else pool.lend(size)
            for bit, size in enumerate(sizes)
            if number >> bit & 1
        }
        arrived = self._arrived.pop(number, [])
        threads.map(lambda piece: piece.unpack(pool, read[piece.place.bit]), arrived)

        staying = [bit for bit in range(self.block.inner) if bit not in read]
        for batch in self._batches:
            is_first = batch is self._batches[0]
            written = {bit: pool.lend(sizes[bit]) for bit in batch + staying * is_first}
            pages = [(read | written).get(bit, NO_PAGES) for bit in range(len(sizes))]
            slab = slabs.slab(number, self._buffer, pool.vectors, pages)
            if is_first:
                slabs.solve(slab, table, threads)
            else:
                slabs.write_slices(slab, threads)
            for bit, slice_pages in written.items():
                if bit in batch:
                    self._send(number | 1 << bit, bit, slice_pages, threads)
                else:
                    self._waiting[number | 1 << bit, bit] = slice_pages
        for slice_pages in read.values():
            pool.give_back(slice_pages)

    def _send(self, reader: int, bit: int, pages: Masks, threads: Threads) -> None:
        add = partial(self._packers[bit].add, pages=pages)
        threads.map(add, places(reader, bit, len(pages)))
        self._pool.give_back(pages)


def _batches(bits: list[int], sizes: Masks, room: float) -> Iterator[list[int]]:
    """The slices to write in each pass over a slab: all in one, if there is room."""
    batch, room = list[int](), max(room, sizes[bits].max(initial=0))
    for bit in bits:
        if sizes[[*batch, bit]].sum() > room:
            yield batch
            batch = []
        batch.append(bit)
    yield batch
