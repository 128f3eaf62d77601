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
from kibitz.shed.exact.sweep.layers import Layers
from kibitz.shed.exact.sweep.vectors import as_bytes

Parcel = NDArray[np.uint8]

HEADER = struct.Struct("<4Q")  # a piece's first three fields, and its size
PIECE_BYTES = 2**20  # before compression


class Piece(NamedTuple):
    reader: int  # the layer's number
    bit: int
    page: int  # its first, counted within the slice
    data: Any  # bytes, or a view of them

    def pages(self, layers: Layers) -> NDArray[Any]:
        return np.frombuffer(zstandard.decompress(self.data), layers.kind)


def cuts(pages: int, layers: Layers) -> list[range]:
    """A slice's pages, piece by piece."""
    step = max(1, PIECE_BYTES // layers.page_bytes)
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


def pages_in(
    carried: Part, layers: Layers, done: int
) -> Iterator[tuple[int, int, int, NDArray[Any]]]:
    """A checkpoint made after so many layers, as pieces that are not compressed.

    A cluster's is a parcel. One machine's is plain pages, which are quicker for it to write.
    """
    if carried.dtype == np.uint8:
        yield from ((*piece[:3], piece.pages(layers)) for piece in pieces_in(carried))
        return
    per_page, end = layers.page_bytes // layers.kind.itemsize, 0
    for reader, sizes in enumerate(layers.slice_sizes(done, len(layers.talons)), done):
        for bit, size in enumerate(sizes.tolist()):
            for cut in cuts(size, layers) if reader ^ 1 << bit < done else ():
                pages = carried.read(end, end := end + len(cut) * per_page)
                # Layout 1 has 16-bit scores for the small decks too.
                yield (
                    reader,
                    bit,
                    cut.start,
                    pages if pages.dtype == layers.kind else as_bytes(pages),
                )


def waiting_in(carried: Part, layers: Layers, done: int) -> Iterator[Piece]:
    """The same, compressed."""
    if carried.dtype == np.uint8:
        return pieces_in(carried)
    return (Piece(*each[:3], compressed(each[3])) for each in pages_in(carried, layers, done))
