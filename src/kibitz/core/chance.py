"""All chance: one counter-based generator that Python and kernels share.

A **seed** names an endless row of random numbers, and `derive(seed, index)` is the one at
`index`. Any of them can serve as a seed in turn. Nothing is mutated, so a game's dice do not
depend on which process plays it, or on what the bots did with theirs.

Saved games replay through these functions: their results must never change.
"""

import secrets
from collections.abc import Iterable, Sequence
from typing import TypeVar

from kibitz.core.errors import check_range
from kibitz.core.native.jit import intrinsic, portable

T = TypeVar("T")

# SplitMix64's mixer (Steele, Lea and Flood, 2014) cut to 63 bits, where Python's unbounded
# integers and a kernel's wrapping ones agree.
MASK = 2**63 - 1
BOTS_INDEX = -2  # games draw their own chance from index 0 up


@intrinsic(lambda builder, a, b: builder.and_(builder.mul(a, b), a.type(MASK)))
def wrapping_product(a: int, b: int) -> int:
    """A product that wraps. Numba's own `*` assumes that signed integers never overflow."""
    return int(a) * b & MASK


@portable
def derive(seed: int, index: int) -> int:
    """The 63 random bits at `index` in the row of `seed`."""
    x = seed ^ wrapping_product(index + 1, 0x1E3779B97F4A7C15)
    x = wrapping_product(x ^ x >> 32, 0x51342543DE82EF95)
    x = wrapping_product(x ^ x >> 30, 0x3F58476D1CE4E5B9)
    x = wrapping_product(x ^ x >> 27, 0x14D049BB133111EB)
    return x ^ x >> 31


@portable
def below(bits: int, bound: int) -> int:
    """A result of `derive` as a number from 0 to `bound` - 1, for a bound up to 2**31."""
    return (bits >> 31) * bound >> 32


@portable
def fraction(bits: int) -> float:
    """A result of `derive` as a number from 0 up to 1."""
    return (bits >> 10) / 9007199254740992.0


@portable
def bot_seed(seed: int, ply: int) -> int:
    """The seed of the `Rng` that a bot gets for the move numbered `ply`, from 0, of a match."""
    return derive(derive(seed, BOTS_INDEX), ply)


def fresh_seed() -> int:
    """A seed for when the user gave none. It fits a JavaScript number."""
    return secrets.randbits(48)


def check_seed(seed: int) -> None:
    check_range("the seed", seed, 0, MASK)


class Rng:
    """Reads a seed's row in order.

    >>> Rng(1).shuffled("abc") == Rng(1).shuffled("abc")
    True
    """

    __slots__ = ("_index", "_seed")

    def __init__(self, seed: int) -> None:
        self._seed = int(seed)
        self._index = -1

    def bits(self) -> int:
        """The next 63 random bits: a seed for a kernel, or for another generator."""
        self._index += 1
        return derive(self._seed, self._index)

    def below(self, bound: int) -> int:
        """A number from 0 to `bound` - 1."""
        return below(self.bits(), int(bound))

    def random(self) -> float:
        """A number from 0 up to 1."""
        return fraction(self.bits())

    def choice(self, items: Sequence[T]) -> T:
        """One of the items."""
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """The items in random order."""
        order = list(items)
        for last in range(len(order) - 1, 0, -1):
            other = self.below(last + 1)
            order[last], order[other] = order[other], order[last]
        return order
