"""Melds from loose tiles, as set packing for HiGHS, when plain search would take too long.

The judge and the reader ask here, and not Kibitz's own solver: the judge must be able to check
that one's answers, and bad input must be refused before anything is compiled.
"""

from collections.abc import Sequence

from kibitz.rummikub.rules.melds import (
    LONGEST_NEEDED,
    Meld,
    Table,
    joined,
    shapes_within_reach,
    tiles_on,
    with_tiles,
)
from kibitz.rummikub.rules.tiles import JOKER, KINDS, Tile, rank, without

_MELDED = 1000  # what a tile in a meld is worth, beside 2 for lying in a preferred one


def melds_worth(needed: int, tiles: Sequence[Tile], wrap: bool) -> Table | None:
    """Melds from these tiles that are worth so much together, if there are any."""
    packing = _Packing(tiles, wrap)
    solver = packing.solver
    worth = solver.qsum(sum(map(rank, faces)) * times for faces, times in packing.laid.items())
    solver.addConstr(worth >= needed)
    solver.run()
    return packing.melds() if solver.getSolution().value_valid else None


def most_melded(tiles: Sequence[Tile], wrap: bool, preferred: Sequence[Meld]) -> Table:
    """Melds that hold as many of the tiles as can be, and then as many as can be in `preferred`."""
    packing = _Packing(tiles, wrap, preferred)
    solver = packing.solver
    solver.setOptionValue("mip_rel_gap", 0.0)
    solver.maximize(
        solver.qsum(_MELDED * len(faces) * times for faces, times in packing.laid.items())
        + solver.qsum(((_MELDED + 2) * len(meld) - 1) * used for meld, used in packing.preferred)
    )
    return packing.melds()


class _Packing:
    """How often each shape is laid, with jokers for the faces that run short."""

    def __init__(self, tiles: Sequence[Tile], wrap: bool, preferred: Sequence[Meld] = ()) -> None:
        import highspy

        self.tiles, self.solver = tiles, (solver := highspy.Highs())
        solver.silent()
        short = (f for f in shapes_within_reach(tiles, wrap) if len(f) <= LONGEST_NEEDED)
        self.laid = {faces: solver.addIntegral() for faces in short}
        self.preferred = [(meld, solver.addBinary()) for meld in preferred]
        jokers = [solver.addVariable() for _ in range(JOKER)]
        for tile in range(KINDS):
            fixed = solver.qsum(m.tiles.count(tile) * used for m, used in self.preferred)
            asked = solver.qsum(times for faces, times in self.laid.items() if tile in faces)
            wild = solver.qsum(jokers) if tile == JOKER else -jokers[tile]
            solver.addConstr(fixed + asked + wild <= tiles.count(tile))
            solver.addConstr(fixed <= tiles.count(tile))

    def melds(self) -> Table:
        values = [round(value) for value in self.solver.getSolution().col_value]
        chosen = [meld for meld, used in self.preferred if values[used.index]]
        real = list(without(self.tiles, tiles_on(chosen)))
        shapes = [faces for faces, times in self.laid.items() for _ in range(values[times.index])]
        return (*chosen, *joined([with_tiles(faces, real) for faces in shapes]))
