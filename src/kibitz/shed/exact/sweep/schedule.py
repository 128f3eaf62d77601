"""Which slab of a sweep to solve next, and where its slices wait.

The highest card's slices are the largest, and they wait least if slabs are solved in the order of
their numbers. The slices that wait at one time then take about a third more than the first slab's.
"""

import threading
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.files.block_file import Part
from kibitz.shed.exact.solver import Masks
from kibitz.shed.exact.sweep.pages import Pool, is_read, needs
from kibitz.shed.exact.sweep.parcels import saved_pieces
from kibitz.shed.exact.sweep.slabs import NO_PAGES, Slabs

# Room for slabs to run ahead of their turn even at the peak: a share of the need, and some bytes.
HEADROOM, SPARE_BYTES = 1.25, 2**25
PAGES_PER_COPY = 1024


class Schedule:
    """Hands out slabs to threads, each with the pages of its slices."""

    def __init__(self, slabs: Slabs) -> None:
        self._slabs, self._bits = slabs, range(len(slabs.cards))
        self._sizes = slabs.slice_sizes(0, len(slabs.talons))
        self._needs = needs(self._sizes)  # grows as later slabs go ahead of their turn
        self._sizes *= 1 - is_read(*self._sizes.shape)
        self._made: list[int] = self._sizes.sum(1).tolist()
        pages = int(HEADROOM * self._needs.max()) + SPARE_BYTES // slabs.page_bytes
        self.pool = Pool(pages, slabs.kind)
        self._waiting: dict[tuple[int, int], Masks] = {}  # by the slab that will read it, and bit
        self._missing = [number.bit_count() for number in range(len(self._sizes))]
        self._ready = [0]  # a heap of the slabs that miss no slice
        self._started = bytearray(len(self._sizes) + 1)
        self._turn = 0  # the first slab not yet started
        self._change = threading.Condition()
        self.stopped = False

    def take(self, stop: int) -> tuple[int, list[Masks]] | None:
        """Wait for a slab below `stop`: its number, and for each bit the pages of a slice.

        The slab reads the slices of its own bits, and writes the others.
        """
        with self._change:
            while not self.stopped and self._turn < stop:
                if self._ready and self._ready[0] < stop and self._has_room(self._ready[0]):
                    return self._start(heappop(self._ready))
                self._change.wait()
        return None

    def finish(self, number: int) -> None:
        with self._change:
            read = [self._waiting.pop((number, bit)) for bit in self._bits if number >> bit & 1]
            self.pool.give_back(np.concatenate([NO_PAGES, *read]))
            for reader in (number | 1 << bit for bit in self._bits if not number >> bit & 1):
                self._missing[reader] -= 1
                if not self._missing[reader]:
                    heappush(self._ready, reader)
            self._change.notify_all()

    def stop(self) -> None:
        with self._change:
            self.stopped = True
            self._change.notify_all()

    def saved(self) -> Iterator[NDArray[Any]]:
        """The slices that wait, when no slab is under way."""
        return (self.pool.pages[pages] for pages in self._waiting_pages())

    def restore(self, done: int, saved: Part) -> None:
        """Replay the first slabs without solving them, and read back what they left."""
        while slab := self.take(done):
            self.finish(slab[0])
        for piece in saved_pieces(saved, self._slabs, done):
            piece.unpack(self.pool, self._waiting[piece.place.reader, piece.place.bit])

    def _has_room(self, number: int) -> bool:
        """Whether this slab fits now, and still leaves room for every slab before it."""
        ahead = self._needs[self._turn : number]
        most = max(self.pool.lent, ahead.max()) if len(ahead) else self.pool.lent
        return bool(most + self._made[number] <= len(self.pool.pages))

    def _start(self, number: int) -> tuple[int, list[Masks]]:
        if number > self._turn:
            self._needs[self._turn : number] += self._made[number]
        self._started[number] = True
        self._turn = self._started.index(False, self._turn)
        pages, end = self.pool.lend(self._made[number]), 0
        for bit, size in enumerate(self._sizes[number].tolist()):
            if size:
                self._waiting[number | 1 << bit, bit] = pages[end : (end := end + size)]
        return number, [self._waiting[number | 1 << bit, bit] for bit in self._bits]

    def _waiting_pages(self) -> Iterator[Masks]:
        for _, pages in sorted(self._waiting.items()):
            yield from np.split(pages, range(PAGES_PER_COPY, len(pages), PAGES_PER_COPY))
