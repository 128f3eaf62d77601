"""Making a new table look like the old one."""

from contextlib import suppress
from itertools import permutations

from kibitz.rummikub.exact.layout import UndecidedError, count_array, lay_all
from kibitz.rummikub.rules.melds import Meld, Table, make_meld, tiles_on, unmatched
from kibitz.rummikub.rules.tiles import JOKER, RANKS, rank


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
    return (*(placed[place] for place in sorted(placed)), *_joined(list(new.values())))


def _joined(melds: list[Meld]) -> list[Meld]:
    """The melds with runs that meet made one: the solvers lay long runs in parts."""
    for low, high in permutations([meld for meld in melds if meld.is_run], 2):
        meet = high.faces[0] == low.faces[-1] + 1 and rank(high.faces[0]) > 1
        if meet and len(low) + len(high) <= RANKS:
            melds[melds.index(low)] = make_meld(low.faces + high.faces, low.jokers + high.jokers)
            melds.remove(high)
            return _joined(melds)
    return melds
