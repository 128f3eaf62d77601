"""Making a new table look like the old one."""

from contextlib import suppress

from kibitz.core.errors import IllegalMoveError
from kibitz.rummikub.exact.layout import UndecidedError, lay_all
from kibitz.rummikub.rules.melds import (
    Meld,
    Table,
    joined,
    left_over,
    tallies,
    unmatched,
)
from kibitz.rummikub.rules.tiles import JOKER, tally_of

_REAL = tally_of(range(JOKER))  # a meld has each real tile at most once


def undisturbed(before: Table, after: Table) -> Table:
    """The tiles of `after`, with each old meld in turn put back if the rest can still be melded."""
    gone, rest = unmatched(before, after), unmatched(after, before)
    restored = unmatched(before, gone)
    have = sum(tallies(rest))
    for meld in gone:
        with suppress(IllegalMoveError, UndecidedError):
            if (melds := lay_all(fewer := left_over(have, [meld]))) is not None:
                have, rest = fewer, list(melds)
                restored.append(meld)
    return (*restored, *rest)


def in_old_order(before: Table, after: Table) -> Table:
    """The new table with each meld where most of its tiles were, and the really new ones last."""
    waiting = tallies(before)  # 0 once a place is taken
    placed: list[Meld | None] = [None] * len(before)
    changed = []
    for meld, tiles in zip(after, tallies(after), strict=True):
        if tiles in waiting:
            place = waiting.index(tiles)
            placed[place], waiting[place] = meld, 0
        else:
            changed.append(meld)

    vacant = [(place, tiles & _REAL) for place, tiles in enumerate(waiting) if tiles]
    shares = [
        (-shared.bit_count(), place, number)
        for number, tiles in enumerate(tallies(changed))
        for place, old in vacant
        if (shared := old & tiles) and shared.bit_count() > 1
    ]
    new = dict(enumerate(changed))
    for _, place, number in sorted(shares):
        if placed[place] is None and number in new:
            placed[place] = new.pop(number)
    return (*[meld for meld in placed if meld is not None], *joined(list(new.values())))
