"""The human-like search's second step: fetch a tile's partners, and mend what that breaks."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from kibitz.rummikub.exact.budget import Budget
from kibitz.rummikub.rules.locks import exchanges
from kibitz.rummikub.rules.melds import SHORTEST, Meld, Table, make_meld, shapes_through
from kibitz.rummikub.rules.rows import as_meld
from kibitz.rummikub.rules.tiles import JOKER, Tile, without


class Arrangement(NamedTuple):
    """Things as they lie while a person tries something out."""

    table: Table
    rack: tuple[Tile, ...]  # may be played; a joker that has been set free joins it
    hand: tuple[Tile, ...] = ()  # must be played: the tile being tried, and broken rests
    made: Table = ()  # melds just made, which may grow but are not robbed again

    @property
    def melds(self) -> Table:
        return self.table + self.made


def settle(layout: Arrangement, breaks: int, wrap: bool, budget: Budget) -> Iterator[Arrangement]:
    """Each way to place every tile in hand, leaving broken rests at most `breaks` times."""
    if not layout.hand:
        yield layout
        return
    budget.spend()
    tile, layout = layout.hand[0], layout._replace(hand=layout.hand[1:])
    branches = [(after, breaks) for after in additions(tile, layout, wrap)]
    branches += ((after, breaks) for after in exchanged(tile, layout))
    made = []
    for faces in within_reach(tile, layout, wrap):
        first, second = (face for face in faces if face != tile)
        for half, left, joker in _fetch(first, layout, breaks, wrap):
            for whole, still, jokers in _fetch(second, half, left, wrap):
                meld = make_meld(faces, joker + jokers)
                made.append((whole._replace(made=(*whole.made, meld)), still))
    # The tidiest first: few tiles left in hand, and no joker spent.
    branches += sorted(
        made, key=lambda b: (len(b[0].hand), len(b[0].made[-1].jokers), len(b[0].rack))
    )
    budget.fork(len(branches))
    for after, left in branches:
        yield from settle(after, left, wrap, budget)


def within_reach(tile: Tile, layout: Arrangement, wrap: bool) -> list[tuple[Tile, ...]]:
    """The melds of three through a tile whose other tiles are in sight, or could be jokers."""
    seen = {tile, *layout.rack, *layout.hand}.union(*(meld.tiles for meld in layout.table))
    jokers = layout.rack.count(JOKER) + any(meld.jokers for meld in layout.table)
    trios = shapes_through(tile, wrap, SHORTEST)
    return [faces for faces in trios if len(set(faces) - seen) <= jokers]


def additions(tile: Tile, layout: Arrangement, wrap: bool) -> Iterator[Arrangement]:
    """Each way to add a tile to the end of a meld."""
    for index, meld in enumerate(layout.melds):
        if longer := _growths(meld, wrap).get(tile):
            yield _with(layout, index, longer)


def exchanged(tile: Tile, layout: Arrangement) -> Iterator[Arrangement]:
    """Each way to set a joker free by putting a tile in its place."""
    for index, meld in enumerate(layout.table):
        if meld.jokers and tile in exchanges(meld):
            gone = tile if tile in meld.jokers else meld.jokers[0]
            faces = meld.faces if meld.is_run else sorted((*without(meld.faces, [gone]), tile))
            after = _with(layout, index, make_meld(faces, without(meld.jokers, [gone])))
            yield after._replace(rack=(*after.rack, JOKER))


def robbed(layout: Arrangement, index: int, place: int, wrap: bool) -> tuple[Arrangement, bool]:
    """Take one tile out of a meld, and its broken rests in hand. Were there any?"""
    melds, broken = _rests(layout.table[index], place, wrap)
    table = (*layout.table[:index], *melds, *layout.table[index + 1 :])
    jokers = (JOKER,) * broken.count(JOKER)
    hand = layout.hand + without(broken, jokers)
    return Arrangement(table, layout.rack + jokers, hand, layout.made), bool(broken)


def _fetch(
    face: Tile, layout: Arrangement, breaks: int, wrap: bool
) -> Iterator[tuple[Arrangement, int, tuple[Tile, ...]]]:
    """Each way to get a partner: the layout, the breaks left, and the face if a joker took it."""
    if face in layout.hand:
        yield layout._replace(hand=without(layout.hand, [face])), breaks, ()
        return
    if face in layout.rack:
        yield layout._replace(rack=without(layout.rack, [face])), breaks, ()
        return
    for index, meld in enumerate(layout.table):
        if face in meld.tiles:
            after, broke = robbed(layout, index, meld.tiles.index(face), wrap)
            if broke <= breaks:
                yield after, breaks - broke, ()
    if JOKER in layout.rack:
        yield layout._replace(rack=without(layout.rack, [JOKER])), breaks, (face,)


def _with(layout: Arrangement, index: int, meld: Meld) -> Arrangement:
    melds = layout.melds
    melds, size = (*melds[:index], meld, *melds[index + 1 :]), len(layout.table)
    return Arrangement(melds[:size], layout.rack, layout.hand, melds[size:])


@lru_cache(maxsize=2**13)
def _growths(meld: Meld, wrap: bool) -> dict[Tile, Meld]:
    """What a meld becomes with each tile that fits on its end, a joker included."""
    grown = {}
    for faces in shapes_through(meld.faces[0], wrap, len(meld) + 1):
        if len(extra := without(faces, meld.faces)) == 1 and len(faces) > len(meld):
            grown[extra[0]] = make_meld(faces, meld.jokers)
            grown[JOKER] = make_meld(faces, meld.jokers + extra)
    return grown


@lru_cache(maxsize=2**13)
def _rests(meld: Meld, place: int, wrap: bool) -> tuple[Table, tuple[Tile, ...]]:
    """What is left of a meld without one tile: melds, and loose tiles."""
    before, after = meld.tokens[:place], meld.tokens[place + 1 :]
    parts = [before, after] if meld.is_run else [before + after]
    melds = (as_meld(part, wrap) for part in parts if len(part) >= SHORTEST)
    loose = (token.tile for part in parts if len(part) < SHORTEST for token in part)
    return tuple(filter(None, melds)), tuple(loose)
