"""Slices on their way to another task, or into a cluster's checkpoint.

A slice is cut into **pieces** of whole pages, each compressed. A **parcel** is some pieces end to
end, each after a header, so parcels end to end are a parcel too.
"""

import struct
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from kibitz.core.files.block_file import Part
from kibitz.shed.exact.solver import Masks
from kibitz.shed.exact.sweep.kernels import PAGE_BITS
from kibitz.shed.exact.sweep.layers import Layers
from kibitz.shed.exact.sweep.pages import Pool
from kibitz.shed.exact.sweep.vectors import vector_bytes

Parcel = NDArray[np.uint8]

HEADER = struct.Struct("<4Q")  # a piece's first three fields, and its size
PIECE_BYTES = 2**20  # before compression


class Piece(NamedTuple):
    reader: int  # the layer's number
    bit: int
    page: int  # its first, counted within the slice
    data: Any  # bytes, or a view of them

    def unpack(self, pool: Pool, pages: Masks) -> None:
        """Put it in its place among the pages of its slice."""
        content = np.frombuffer(zstandard.decompress(self.data), pool.pages.dtype)
        content = content.reshape(-1, pool.pages.shape[1])
        pool.pages[pages[self.page : self.page + len(content)]] = content


def cuts(pages: int, outcome_only: bool) -> list[range]:
    """A slice's pages, piece by piece."""
    step = max(1, PIECE_BYTES // (vector_bytes(outcome_only) << PAGE_BITS))
    return [range(start, min(start + step, pages)) for start in range(0, pages, step)]


def compressed(pages: NDArray[Any]) -> bytes:
    return zstandard.compress(pages.data, 1)


def parcel_of(pieces: Iterable[Piece]) -> Parcel:
    parts = (part for p in pieces for part in (HEADER.pack(*p[:3], len(p.data)), p.data))
    return np.frombuffer(b"".join(parts), np.uint8)


def pieces_in(parcel: Parcel | Part) -> Iterator[Piece]:
    read = parcel.read if isinstance(parcel, Part) else lambda start, stop: parcel[start:stop]
    end = 0
    while end < len(parcel):
        start = end + HEADER.size
        reader, bit, page, size = HEADER.unpack(read(end, start).data)
        yield Piece(reader, bit, page, read(start, end := start + size).data)


def is_parcel(carried: Part) -> bool:
    """One machine's checkpoint holds plain pages instead, which are quicker for it to write."""
    return carried.dtype == np.uint8


def waiting_in(carried: Part, layers: Layers, done: int) -> Iterator[Piece]:
    """The slices in a checkpoint of either kind, made after so many layers."""
    if is_parcel(carried):
        yield from pieces_in(carried)
        return
    outcome_only, at = layers.scope.outcome_only, 0
    per_page = (vector_bytes(outcome_only) << PAGE_BITS) // carried.dtype.itemsize
    for reader, sizes in enumerate(layers.slice_sizes(done, len(layers.talons)), done):
        for bit, size in enumerate(sizes.tolist()):
            if reader ^ 1 << bit < done:
                for cut in cuts(size, outcome_only):
                    start, at = at, at + len(cut) * per_page
                    yield Piece(reader, bit, cut.start, compressed(carried.read(start, at)))
