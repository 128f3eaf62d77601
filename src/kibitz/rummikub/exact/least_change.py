"""Making a new table look like the old one."""

from contextlib import suppress

from kibitz.rummikub.exact.layout import UndecidedError, lay_all
from kibitz.rummikub.rules.melds import Meld, Table, joined, real_bits, tiles_on, unmatched
from kibitz.rummikub.rules.tiles import Tile, counts_of


def undisturbed(before: Table, after: Table) -> Table:
    """The tiles of `after`, with each old meld in turn put back if the rest can still be melded."""
    gone, rest = unmatched(before, after), unmatched(after, before)
    restored = unmatched(before, gone)
    have = counts_of(tiles_on(rest))
    for meld in gone:
        fewer = have.copy()
        for tile in meld.tiles:
            fewer[tile] -= 1
        with suppress(UndecidedError):
            if min(fewer) >= 0 and (melds := lay_all(fewer)) is not None:
                have, rest = fewer, melds
                restored.append(meld)
    return (*restored, *rest)


def in_old_order(before: Table, after: Table) -> Table:
    """The new table with each meld where most of its tiles were, and the really new ones last."""
    waiting: list[tuple[Tile, ...] | None] = [old.key for old in before]
    placed: list[Meld | None] = [None] * len(before)
    changed = []
    for meld in after:
        if meld.key in waiting:
            place = waiting.index(meld.key)
            placed[place], waiting[place] = meld, None
        else:
            changed.append(meld)

    vacant = [(place, real_bits(key)) for place, key in enumerate(waiting) if key]
    shares = [
        (-shared.bit_count(), place, number)
        for number, meld in enumerate(changed)
        for tiles in [real_bits(meld.key)]
        for place, old in vacant
        if (shared := old & tiles) & shared - 1  # two tiles or more
    ]
    new = dict(enumerate(changed))
    for _, place, number in sorted(shares):
        if placed[place] is None and number in new:
            placed[place] = new.pop(number)
    return (*[meld for meld in placed if meld is not None], *joined(list(new.values())))
