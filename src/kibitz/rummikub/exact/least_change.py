"""Making a new table look like the old one."""

from contextlib import suppress

from kibitz.rummikub.exact.layout import UndecidedError, count_array, lay_all
from kibitz.rummikub.rules.melds import Table, joined, tiles_on, unmatched
from kibitz.rummikub.rules.tiles import JOKER


def undisturbed(before: Table, after: Table) -> Table:
    """The tiles of `after`, with each old meld in turn put back if the rest can still be melded."""
    gone, rest = unmatched(before, after), unmatched(after, before)
    restored = unmatched(before, gone)
    have = count_array(tiles_on(rest))
    for meld in gone:
        fewer = have - count_array(meld.tiles)
        with suppress(UndecidedError):
            if fewer.min() >= 0 and (melds := lay_all(fewer)) is not None:
                have, rest = fewer, melds
                restored.append(meld)
    return (*restored, *rest)


def in_old_order(before: Table, after: Table) -> Table:
    """The new table with each meld where most of its tiles were, and the really new ones last."""
    waiting: dict[tuple[int, ...], list[int]] = {}
    for place, old in enumerate(before):
        waiting.setdefault(old.key, []).append(place)
    placed, changed = {}, []
    for meld in after:
        if waiting.get(meld.key):
            placed[waiting[meld.key].pop(0)] = meld
        else:
            changed.append(meld)

    vacant = [(p, set(old.tiles) - {JOKER}) for p, old in enumerate(before) if p not in placed]
    shares = [
        (-shared, place, number)
        for place, tiles in vacant
        for number, meld in enumerate(changed)
        if (shared := len(tiles.intersection(meld.tiles))) > 1
    ]
    new = dict(enumerate(changed))
    for _, place, number in sorted(shares):
        if place not in placed and number in new:
            placed[place] = new.pop(number)
    return (*(placed[place] for place in sorted(placed)), *joined(list(new.values())))
