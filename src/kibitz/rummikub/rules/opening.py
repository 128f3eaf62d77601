"""What it takes to open."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from kibitz.rummikub.exact.effort import Effort, OutOfEffortError
from kibitz.rummikub.exact.formulation import TILES, Model
from kibitz.rummikub.rules.melds import (
    LONGEST_NEEDED,
    SHORTEST,
    Meld,
    Table,
    jokers_alone,
    melds_in,
    melds_with,
)
from kibitz.rummikub.rules.position import unchecked
from kibitz.rummikub.rules.presets import Rules, needs_single_meld
from kibitz.rummikub.rules.tiles import JOKER, RANKS, Tile, counts_of, rank

MOST_NODES = 500  # past these, the integer programme is the quicker


def opening_worth(melds: Sequence[Meld], rules: Rules) -> int:
    """What melds count towards the opening."""
    worths = [meld.worth for meld in melds]
    return max(worths, default=0) if needs_single_meld(rules) else sum(worths)


def find_opening(tiles: tuple[Tile, ...], rules: Rules) -> Table | None:
    """Melds from these tiles that are enough to open, if there are any.

    Trying melds settles the usual openings at once, but takes exponential time over a high one.
    """
    needed = max(rules.opening, 1)
    for meld in melds_in(tiles, rules.wrap):
        if meld.worth >= needed:
            return (meld,)
    if needs_single_meld(rules):
        return None
    try:
        return _melds_worth(needed, counts_of(tiles), rules.wrap, {}, Effort(MOST_NODES, None))
    except OutOfEffortError:
        model = Model(unchecked(tiles, (), replace(rules, play_after_opening=False), opened=False))
        values = model.programme.minimise(TILES, ceiling=len(tiles)).values
        return model.table(values) if values else None


def _melds_worth(
    needed: int, counts: list[int], wrap: bool, failed: dict[bytes, int], effort: Effort
) -> Table | None:
    """Each real tile in turn is melded or left out. `failed` has what counts could not reach."""
    if needed <= 0:
        return ()
    effort.spend()
    most = sum(rank(tile) * counts[tile] for tile in range(JOKER)) + RANKS * counts[JOKER]
    if needed >= failed.get(bytes(counts), most + 1):
        return None
    tile = max((tile for tile in range(JOKER) if counts[tile]), key=rank, default=None)
    melds: Iterable[Meld] = map(jokers_alone, range(SHORTEST, counts[JOKER] + 1))
    if tile is not None:
        melds = melds_with(tile, counts, wrap, LONGEST_NEEDED)
    for meld in melds:
        left = counts.copy()
        for used in meld.tiles:
            left[used] -= 1
        if (others := _melds_worth(needed - meld.worth, left, wrap, failed, effort)) is not None:
            return (meld, *others)
    failed[bytes(counts)] = needed
    if tile is None:
        return None
    return _melds_worth(needed, [*counts[:tile], 0, *counts[tile + 1 :]], wrap, failed, effort)
