"""Making a new table look like the old one."""

from contextlib import suppress

from kibitz.core.errors import IllegalMoveError
from kibitz.rummikub.exact.layout import UndecidedError, lay_all
from kibitz.rummikub.rules.bags import EMPTY, bag_of
from kibitz.rummikub.rules.melds import Meld, Table, joined, left_over, tiles_on, unmatched


def undisturbed(before: Table, after: Table) -> Table:
    """The tiles of `after`, with each old meld in turn put back if the rest can still be melded."""
    gone, rest = unmatched(before, after), unmatched(after, before)
    restored = unmatched(before, gone)
    have = bag_of(tiles_on(rest))
    for meld in gone:
        with suppress(IllegalMoveError, UndecidedError):
            if (melds := lay_all(fewer := left_over(have, [meld]))) is not None:
                have, rest = fewer, list(melds)
                restored.append(meld)
    return (*restored, *rest)


def in_old_order(before: Table, after: Table) -> Table:
    """The new table with each meld where most of its tiles were, and the really new ones last."""
    waiting = [meld.bag for meld in before]  # empty once a place is taken
    placed: list[Meld | None] = [None] * len(before)
    changed = []
    for meld in after:
        if meld.bag in waiting:
            place = waiting.index(meld.bag)
            placed[place], waiting[place] = meld, EMPTY
        else:
            changed.append(meld)

    vacant = [(place, bag[0]) for place, bag in enumerate(waiting) if bag[0]]
    shares = [
        (-shared.bit_count(), place, number)
        for number, meld in enumerate(changed)
        for place, old in vacant
        if (shared := old & meld.bag[0]) and shared.bit_count() > 1
    ]
    new = dict(enumerate(changed))
    for _, place, number in sorted(shares):
        if placed[place] is None and number in new:
            placed[place] = new.pop(number)
    return (*[meld for meld in placed if meld is not None], *joined(list(new.values())))
