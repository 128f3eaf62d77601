"""A little of the work that players ask for, likeliest first, to compile its kernels."""

from kibitz.rummikub.explain.advice import advise
from kibitz.rummikub.explain.solving import solve
from kibitz.rummikub.rules.position import Position


def warm_up() -> None:
    position = Position("r4 b9 k2 k5 o12 j", "r1 r2 r3, k9 o9 r9, b4 b5 b6 b7")
    advise(position, effort=1)
    solve(position)
