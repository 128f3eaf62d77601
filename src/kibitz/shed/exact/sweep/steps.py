"""The one kernel through which Python runs the steps of solving a slab.

Most slabs are so small that a call for each step would take longer than the step, and would keep
the threads waiting for the interpreter. So one call can run any of the steps, or all of them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.jit import kernel
from kibitz.shed.exact.sweep.kernels import Numbers, Slab, clear, copy_scores, improve
from kibitz.shed.exact.sweep.slices import TOP_CARDS, write_slices
from kibitz.shed.exact.sweep.vectors import Vectors

CLEAR, IMPROVE, WRITE_SLICES, COPY_SCORES = 1, 2, 4, 8
EVERY_STEP = CLEAR | IMPROVE | WRITE_SLICES | COPY_SCORES


class Output(NamedTuple):
    """The arguments of `copy_scores`."""

    lanes: NDArray[np.uint8]
    runs: Numbers
    scores: NDArray[np.int16]
    unpacked: NDArray[np.int16]


@kernel
def run_steps(
    steps: int,
    slab: Slab,
    endings: Vectors | None,
    output: Output,
    stack: Vectors,
    part: int,
    parts: int,
    passes: int,
) -> bool:
    """Passes and slices cover one `part` of the hands. True if every pass changed a score."""
    is_changing = False
    if steps & CLEAR:
        clear(slab)
    if steps & IMPROVE:
        pairs = max(1, (1 << slab.free) // 2)
        start, stop = pairs * part // parts, pairs * (part + 1) // parts
        is_changing = improve(slab, endings, stack, start, stop, passes)
    if steps & WRITE_SLICES and slab.has_readers:
        groups = 1 << max(0, slab.free - TOP_CARDS)
        write_slices(slab, endings, stack, groups * part // parts, groups * (part + 1) // parts)
    if steps & COPY_SCORES:
        copy_scores(slab, output.lanes, output.runs, output.scores, output.unpacked)
    return is_changing
