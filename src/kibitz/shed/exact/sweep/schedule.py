"""Which layer of a sweep to solve next, and where its slices wait.

Talons are counted through with the highest card as the lowest bit, and a layer's **number** is
its place in that count. The highest card's slices are the largest, and so they wait least: all
that wait at once come to about a third more than the first layer leaves.
"""

import threading
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.core.files.block_file import Part
from kibitz.core.native.bits import members
from kibitz.shed.exact.solver import Masks, subsets
from kibitz.shed.exact.sweep.kernels import PAGE_BITS
from kibitz.shed.exact.sweep.vectors import new_vectors

HEADROOM = 1.25  # lets some layers run ahead of their turn even at the peak
PAGES_PER_COPY = 1024


class Schedule:
    """Hands out layers to threads. Slices live in one block of memory that is lent in pages,
    since fresh memory for each would cost as much as the solve.
    """

    def __init__(self, cards: int, talon: int, outcome_only: bool) -> None:
        self.cards = sorted(members(talon), reverse=True)  # one for each bit of a number
        self._sizes = _slice_sizes(cards, talon, self.cards)
        self._made = self._sizes.sum(1)
        self._needs = _needs(self._sizes)  # grows as later layers go ahead of their turn
        pages = int(HEADROOM * self._needs.max())
        self.vectors = new_vectors(pages << PAGE_BITS, outcome_only)
        self._paged = self.vectors.reshape(pages, self.vectors.shape[1] << PAGE_BITS)
        self._stack, self._lent = np.arange(pages), 0  # pages past the lent ones are free
        self._waiting: dict[tuple[int, int], Masks] = {}  # by the layer that will read it, and bit
        self._missing = [number.bit_count() for number in range(len(self._sizes))]
        self._ready = [0]  # a heap of the layers that miss no slice
        self._started = bytearray(len(self._sizes) + 1)
        self._turn = 0  # the first layer not yet started
        self._change = threading.Condition()
        self.stopped = False

    def take(self, stop: int) -> tuple[int, list[Masks]] | None:
        """Wait for a layer below `stop`: its number, and for each bit the pages of a slice.

        The layer reads the slices of its own bits, and writes the others.
        """
        with self._change:
            while not self.stopped and self._turn < stop:
                if self._ready and self._ready[0] < stop and self._has_room(self._ready[0]):
                    return self._start(heappop(self._ready))
                self._change.wait()
        return None

    def finish(self, number: int) -> None:
        with self._change:
            for bit in range(len(self.cards)):
                if (reader := number | 1 << bit) == number:
                    self._give_back(self._waiting.pop((number, bit)))
                else:
                    self._missing[reader] -= 1
                    if not self._missing[reader]:
                        heappush(self._ready, reader)
            self._change.notify_all()

    def stop(self) -> None:
        with self._change:
            self.stopped = True
            self._change.notify_all()

    def saved(self) -> Iterator[NDArray[Any]]:
        """The slices that wait, when no layer is under way."""
        return (self._paged[pages] for pages in self._waiting_pages())

    def restore(self, done: int, saved: Part) -> None:
        """Replay the first layers without solving them, and read back what they left."""
        while layer := self.take(done):
            self.finish(layer[0])
        start = 0
        for pages in self._waiting_pages():
            stop = start + len(pages) * self._paged.shape[1]
            self._paged[pages] = saved.read(start, stop).reshape(len(pages), -1)
            start = stop

    def _has_room(self, number: int) -> bool:
        """Room now, and room left for each earlier layer, which must never starve for this one."""
        most = self._needs[self._turn : number].max(initial=self._lent)
        return bool(most + self._made[number] <= len(self._stack))

    def _start(self, number: int) -> tuple[int, list[Masks]]:
        self._needs[self._turn : number] += self._made[number]
        self._started[number] = True
        self._turn = self._started.index(False, self._turn)
        for bit, size in enumerate(self._sizes[number].tolist()):
            if size:
                pages = self._stack[self._lent : self._lent + size].copy()
                self._waiting[number | 1 << bit, bit] = pages
                self._lent += size
        return number, [self._waiting[number | 1 << bit, bit] for bit in range(len(self.cards))]

    def _give_back(self, pages: Masks) -> None:
        self._stack[self._lent - len(pages) : self._lent] = pages
        self._lent -= len(pages)

    def _waiting_pages(self) -> Iterator[Masks]:
        for _, pages in sorted(self._waiting.items()):
            yield from np.split(pages, range(PAGES_PER_COPY, len(pages), PAGES_PER_COPY))


def _needs(sizes: Masks) -> Masks:
    """The pages in use during each layer, if they are solved one by one."""
    numbers = np.arange(len(sizes))
    read = np.zeros_like(numbers)
    for bit in range(sizes.shape[1]):
        read += sizes[numbers ^ 1 << bit, bit]
    needs: Masks = np.cumsum(sizes.sum(1) - read) + read
    return needs


def _slice_sizes(cards: int, talon: int, by_bit: list[int]) -> Masks:
    """By layer and bit, the pages of the slice that it writes; 0 for those that it reads."""
    free = cards & ~subsets(talon, from_the_top=True)
    sizes = np.empty((len(free), len(by_bit)), np.int64)
    for bit, card in enumerate(by_bit):
        below = np.bitwise_count(free & (1 << card) - 1).astype(np.int64)
        vectors = 3**below << np.bitwise_count(free >> card + 1)
        sizes[:, bit] = -(-vectors >> PAGE_BITS) * (free >> card & 1)
    return sizes
