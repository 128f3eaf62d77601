"""A part: one long array in a file, cut into blocks that are read and checked one at a time.

The file is the blocks, each compressed or not, and then an index with each block's end and
CRC-32. The table's manifest keeps the `Label`, whose checksum covers that index.
"""

import zlib
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from kibitz.core.errors import StorageError
from kibitz.core.files.storage import replacing, reporting
from kibitz.core.runtime.machine import in_threads

Block = bytes | memoryview

BLOCK = 2**16  # bytes before compression: small enough to unpack in a tenth of a millisecond
BLOCKS_PER_TASK, TASKS_AT_ONCE = 4, 128
INDEX = np.dtype([("end", "<u8"), ("crc", "<u4")])


class Label(NamedTuple):
    file: str
    dtype: str
    length: int  # items
    size: int  # bytes on disk
    compressed: bool
    checksum: int


def write_part(path: Path, chunks: Iterable[NDArray[Any]], compress: bool) -> Label:
    """Write arrays of one type end to end, as one part. To be compressed, they must not change."""
    dtype, length, end, index = np.dtype(np.uint8), 0, 0, []

    def blocks() -> Iterator[Block]:
        nonlocal dtype, length
        rest = b""
        for chunk in chunks:
            dtype, length = chunk.dtype, length + chunk.size
            content = np.ascontiguousarray(chunk).reshape(-1).view(np.uint8).data
            start = 0
            while len(rest) + len(content) - start >= BLOCK:
                stop = start + BLOCK - len(rest)
                yield rest + content[start:stop] if rest else content[start:stop]
                rest, start = b"", stop
            rest += content[start:]
        if rest:
            yield rest

    with replacing(path) as file:
        for stored in _compressed(blocks()) if compress else blocks():
            end += file.write(stored)
            index.append((end, zlib.crc32(stored)))
        tail = np.array(index, INDEX).tobytes()
        file.write(tail)
    return Label(path.name, dtype.str, length, end + len(tail), compress, zlib.crc32(tail))


def _compressed(blocks: Iterator[Block]) -> Iterator[bytes]:
    def compress(batch: list[Block]) -> list[bytes]:
        return list(map(zstandard.ZstdCompressor(level=1).compress, batch))

    batches = iter(lambda: list(islice(blocks, BLOCKS_PER_TASK)), [])
    while some := list(islice(batches, TASKS_AT_ONCE)):
        yield from chain.from_iterable(in_threads(compress, some))


class Part:
    """Reads like a flat array. No value is ever returned unchecked."""

    def __init__(self, folder: Path, label: Label) -> None:
        self.path = folder / label.file
        self.label = label
        self.dtype = np.dtype(label.dtype)
        self._per_block = BLOCK // self.dtype.itemsize
        self._blocks = -(-label.length // self._per_block)
        self._recent_block = lru_cache(maxsize=256)(self._block)

    def __len__(self) -> int:
        return self.label.length

    def __getitem__(self, index: int) -> Any:
        if not 0 <= index < len(self):
            raise IndexError(index)
        number, place = divmod(index, self._per_block)
        return self._recent_block(number)[place]

    def take(self, indices: NDArray[np.integer[Any]]) -> NDArray[Any]:
        """The items at many places, reading each block once."""
        numbers, places = np.divmod(indices.ravel(), self._per_block)
        items = np.empty(indices.size, self.dtype)
        order = np.argsort(numbers)
        for group in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1):
            if group.size:
                items[group] = self._recent_block(int(numbers[group[0]]))[places[group]]
        return items.reshape(indices.shape)

    def read(self, start: int = 0, stop: int | None = None) -> NDArray[Any]:
        """A new array of the items from `start` up to `stop`."""
        stop = len(self) if stop is None else min(stop, len(self))
        return self.read_into(np.empty(stop - start, self.dtype), start)

    def read_into(self, items: NDArray[Any], start: int = 0) -> NDArray[Any]:
        stop = start + len(items)
        block_at = self._recent_block if items.nbytes <= 4 * BLOCK else self._block
        for number in range(start // self._per_block, -(-stop // self._per_block)):
            first = number * self._per_block
            piece = block_at(number)[max(start - first, 0) : stop - first]
            at = max(first - start, 0)
            items[at : at + len(piece)] = piece
        return items

    def blocks(self) -> Iterator[NDArray[Any]]:
        """The whole array, a block at a time."""
        return map(self._block, range(self._blocks))

    def check_size(self) -> None:
        with reporting("read", self.path):
            size = self.path.stat().st_size
        if size != self.label.size:
            raise damaged(self.path, f"it has {size:,} bytes instead of {self.label.size:,}")

    @cached_property
    def _index(self) -> NDArray[Any]:
        start = self.label.size - self._blocks * INDEX.itemsize
        return np.frombuffer(self._bytes(start, self.label.size, self.label.checksum), INDEX)

    def _block(self, number: int) -> NDArray[Any]:
        start = int(self._index[number - 1]["end"]) if number else 0
        end, checksum = self._index[number].item()
        stored = self._bytes(start, end, checksum)
        content = zstandard.decompress(stored) if self.label.compressed else stored
        return np.frombuffer(content, self.dtype)

    def _bytes(self, start: int, end: int, checksum: int) -> bytes:
        # Not mmap, which kills the process if the file is cut short while in use.
        with reporting("read", self.path), self.path.open("rb", buffering=0) as file:
            file.seek(start)
            stored = file.read(end - start)
        if zlib.crc32(stored) != checksum:
            raise damaged(self.path, f"the checksum fails at byte {start:,}")
        return stored


def damaged(path: Path, how: str) -> StorageError:
    return StorageError(f"{path} is damaged: {how}. Remove that table and build it again.")
