"""Slices on their way to another task, or into a cluster's checkpoint.

A slice is cut into **pieces** of whole pages. The larger a slice, the more its vectors repeat, so
a piece holds each vector only once, after an index. That takes a fifth of the time that Zstandard
does, which is kept for where memory is short. A **parcel** is some pieces end to end, each after a
header, so parcels end to end are a parcel too.
"""

import struct
import threading
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from kibitz.core.files.block_file import Part
from kibitz.core.native.bits import highest
from kibitz.core.native.jit import kernel
from kibitz.shed.exact.solver import Masks
from kibitz.shed.exact.sweep.kernels import PAGE_BITS, paged
from kibitz.shed.exact.sweep.pages import Pool
from kibitz.shed.exact.sweep.slabs import Slabs
from kibitz.shed.exact.sweep.vectors import Vectors, load, same, store

Bytes = NDArray[np.uint8]

HEADER = struct.Struct("<6Q")  # a piece's place, whether it is compressed, and its size
PAGES_PER_PIECE = 1024  # as many vectors as an index of 16 bits can tell apart
GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


class Place(NamedTuple):
    reader: int  # the slab's number
    bit: int
    start: int  # pages, counted within the slice
    stop: int


class Piece(NamedTuple):
    place: Place
    is_compressed: bool
    data: Bytes

    def unpack(self, pool: Pool, pages: Masks) -> None:
        """Write its vectors to their place among the pages of its slice."""
        pages, data = pages[self.place.start : self.place.stop], self.data.data.toreadonly()
        content = zstandard.decompress(data) if self.is_compressed else data
        index = np.frombuffer(content, np.uint16, len(pages) << PAGE_BITS)
        distinct = np.frombuffer(content, pool.vectors.dtype, offset=index.nbytes)
        _spread(distinct.reshape(-1, pool.vectors.shape[1]), index, pool.vectors, pages)


class Packer:
    """Fills a parcel, from any number of threads. Room left unfilled takes no real memory."""

    def __init__(self, pool: Pool, pages: int, compress: bool) -> None:
        self._pool, self._compress = pool, compress
        self._room = np.empty(pages * (pool.pages[0].nbytes + (4 << PAGE_BITS)), np.uint8)
        self._used, self._lock = 0, threading.Lock()

    def add(self, place: Place, pages: Masks) -> None:
        """Add one piece of the slice that is in these pages. Its pages are overwritten."""
        pool, pages = self._pool, pages[place.start : place.stop]
        index = np.empty(len(pages) << PAGE_BITS, np.uint16)
        by_hash = np.zeros(1 << highest(len(index)), np.uint16)
        count = _gather(pool.vectors, pool.vectors.view(np.uint64), pages, index, by_hash)
        pages = pages[: -(-count >> PAGE_BITS)]
        size = index.nbytes + len(pages) * pool.pages[0].nbytes
        data = np.empty(size, np.uint8) if self._compress else self._reserve(place, size)
        data[: index.nbytes] = index.view(np.uint8)
        distinct = data[index.nbytes :].reshape(len(pages), -1)
        pool.pages.view(np.uint8).take(pages, 0, distinct, "clip")  # other modes copy twice
        if self._compress:
            data = np.frombuffer(zstandard.compress(data.data, 1), np.uint8)
            self._reserve(place, len(data))[:] = data

    def parcel(self) -> Bytes:
        return self._room[: self._used]

    def _reserve(self, place: Place, size: int) -> Bytes:
        with self._lock:
            HEADER.pack_into(self._room.data, self._used, *place, self._compress, size)
            self._used += HEADER.size + size
            return self._room[self._used - size : self._used]


def places(reader: int, bit: int, pages: int) -> list[Place]:
    """The places of the pieces of a slice that has so many pages."""
    starts = range(0, pages, PAGES_PER_PIECE)
    return [Place(reader, bit, start, min(start + PAGES_PER_PIECE, pages)) for start in starts]


def parcel_of(pieces: Iterable[Piece]) -> Bytes:
    parts = []
    for place, is_compressed, data in pieces:
        parts += [np.frombuffer(HEADER.pack(*place, is_compressed, len(data)), np.uint8), data]
    return np.concatenate(parts)


def pieces_in(parcel: Bytes | Part) -> Iterator[Piece]:
    read = parcel.read if isinstance(parcel, Part) else lambda start, stop: parcel[start:stop]
    end = 0
    while end < len(parcel):
        start = end + HEADER.size
        *place, is_compressed, size = HEADER.unpack(read(end, start).data)
        yield Piece(Place(*place), bool(is_compressed), read(start, end := start + size))


def saved_pieces(carried: Part, slabs: Slabs, done: int) -> Iterator[Piece]:
    """The slices in a checkpoint that was made after so many slabs.

    A cluster's is a parcel. One machine's is plain pages, which are quicker for it to write.
    """
    if carried.dtype == np.uint8:
        yield from pieces_in(carried)
        return
    per_page, end = slabs.page_bytes // slabs.kind.itemsize, 0
    for reader, sizes in enumerate(slabs.slice_sizes(done, len(slabs.talons)), done):
        for bit, size in enumerate(sizes.tolist()):
            for place in places(reader, bit, size) if reader ^ 1 << bit < done else ():
                index = np.arange(place.stop - place.start << PAGE_BITS, dtype=np.uint16)
                pages = carried.read(end, end := end + (place.stop - place.start) * per_page)
                data = np.concatenate([index.view(np.uint8), pages.view(np.uint8)])
                yield Piece(place, False, data)


@kernel
def _gather(
    vectors: Vectors,
    words: NDArray[np.uint64],
    pages: Masks,
    index: NDArray[np.uint16],
    by_hash: NDArray[np.uint16],
) -> int:
    """Move the distinct vectors of some pages to the front of those pages, and count them.

    A vector is kept twice if another with the same hash comes between its two copies.
    """
    bits, count = highest(len(by_hash)), 0
    for at in range(len(index)):
        row, mixed = paged(pages, 0, at), np.uint64(0)
        for word in range(0, words.shape[1], 1 + words.shape[1] // 16):  # long vectors are sampled
            mixed = (mixed >> np.uint64(29) ^ mixed ^ words[row, word]) * GOLDEN_RATIO
        key = (mixed >> np.uint64(32) ^ mixed) * GOLDEN_RATIO >> np.uint64(64 - bits)
        vector = load(vectors, row)
        if not count or not same(vector, load(vectors, paged(pages, 0, int(by_hash[key])))):
            store(vectors, paged(pages, 0, count), vector)
            by_hash[key] = count
            count += 1
        index[at] = by_hash[key]
    return count


@kernel
def _spread(distinct: Vectors, index: NDArray[np.uint16], vectors: Vectors, pages: Masks) -> None:
    for at in range(len(index)):
        store(vectors, paged(pages, 0, at), load(distinct, index[at]))
