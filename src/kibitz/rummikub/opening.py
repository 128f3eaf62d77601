"""What it takes to open."""

from collections.abc import Iterable, Sequence

from kibitz.rummikub.melds import (
    LONGEST_NEEDED,
    SHORTEST,
    Meld,
    Table,
    jokers_alone,
    melds_with,
    shapes,
)
from kibitz.rummikub.rules import Rules
from kibitz.rummikub.tiles import JOKER, RANKS, Tile, counts_of, rank


def needs_single_meld(rules: Rules) -> bool:
    """Whether one meld alone must be worth the opening."""
    return rules.single_meld_opening or rules.one_new_meld


def opening_worth(melds: Sequence[Meld], rules: Rules) -> int:
    """What melds count towards the opening."""
    worths = [meld.worth for meld in melds]
    return max(worths, default=0) if needs_single_meld(rules) else sum(worths)


def find_opening(tiles: Iterable[Tile], rules: Rules) -> Table | None:
    """Melds from these tiles that are enough to open, if there are any."""
    counts, needed = counts_of(tiles), max(rules.opening, 1)
    for faces in shapes(rules.wrap):
        missing = [face for face in faces if not counts[face]]
        if len(missing) <= counts[JOKER] and sum(map(rank, faces)) >= needed:
            return (Meld.of(faces, missing),)
    return None if needs_single_meld(rules) else _melds_worth(needed, counts, rules.wrap, {})


def _melds_worth(
    needed: int, counts: list[int], wrap: bool, failed: dict[bytes, int]
) -> Table | None:
    """Each real tile in turn is melded or left out. `failed` has what counts could not reach."""
    if needed <= 0:
        return ()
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
        if (others := _melds_worth(needed - meld.worth, left, wrap, failed)) is not None:
            return (meld, *others)
    failed[bytes(counts)] = needed
    if tile is None:
        return None
    return _melds_worth(needed, [*counts[:tile], 0, *counts[tile + 1 :]], wrap, failed)
