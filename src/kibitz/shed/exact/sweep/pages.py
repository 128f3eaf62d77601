"""The memory that slices wait in: one array that is lent in pages, since fresh memory for each
slice would cost as much as the solve.
"""

import numpy as np

from kibitz.shed.exact.solver import Masks
from kibitz.shed.exact.sweep.kernels import PAGE_BITS
from kibitz.shed.exact.sweep.vectors import Kind, new_vectors


class Pool:
    def __init__(self, pages: int, kind: Kind) -> None:
        self.vectors = new_vectors(pages << PAGE_BITS, kind)
        self.pages = self.vectors.reshape(pages, self.vectors.shape[1] << PAGE_BITS)
        self.lent = 0
        self._stack = np.arange(pages)  # those past the lent ones are free

    def lend(self, count: int) -> Masks:
        self.lent += count
        assert self.lent <= len(self.pages)
        return self._stack[self.lent - count : self.lent].copy()

    def give_back(self, pages: Masks) -> None:
        self._stack[self.lent - len(pages) : self.lent] = pages
        self.lent -= len(pages)


def is_read(slabs: int, bits: int) -> Masks:
    """For each slab and card: 1 if the slab reads that card's slice, and 0 if it writes it."""
    return np.arange(slabs)[:, None] >> np.arange(bits) & 1


def needs(sizes: Masks) -> Masks:
    """The pages in use during each slab, if they are solved one by one."""
    read = (sizes * is_read(*sizes.shape)).sum(1)
    in_use: Masks = np.cumsum(sizes.sum(1) - 2 * read) + read
    return in_use
