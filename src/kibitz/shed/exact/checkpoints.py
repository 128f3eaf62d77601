"""What a checkpoint carries over to the rest of a solve, in each layout that has been stored.

layout 1   `Sweep`: the slices that wait, as pages of 16-bit scores or of outcomes
           `General`: the runs of its last stage
layout 2   `Sweep`: the same, in bytes for small decks; or from a cluster, one parcel
           `Cells`: its last stage and its unfinished scores; or a placeholder, if it used bytes
"""

import numpy as np

from kibitz.core.files.block_file import Part
from kibitz.core.files.tables import Draft
from kibitz.shed.exact.cells import Cells
from kibitz.shed.exact.solver import Solver
from kibitz.shed.exact.sweep.slabs import Slabs
from kibitz.shed.exact.sweep.solver import Sweep
from kibitz.shed.exact.sweep.vectors import BYTES, SCORES, as_bytes


def carried_for(solver: Solver, draft: Draft) -> Part | None:
    """The draft's last checkpoint, in the layout that the solver reads."""
    if (carried := draft.parts.get("carried")) is None:
        return None
    # Layout 1 used `General` for these decks. Neither its runs nor a placeholder are of any use.
    if isinstance(solver, Cells) and carried.dtype != np.uint8:
        return None
    if isinstance(solver, Sweep) and (carried.dtype, Slabs(solver.scope).kind) == (SCORES, BYTES):
        draft.write("carried", map(as_bytes, carried.blocks()), compress=False)
    return draft.parts["carried"]
