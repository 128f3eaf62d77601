"""A turn under any rules as an integer programme (after den Hertog and Hulshof, 2006).

The variables count the melds of each shape on the new table, the jokers that stand for each face,
and the tiles left on the rack. A row for each tile says that these add up to what there is. A meld
asks only for faces, so jokers do not multiply the shapes.

pattern    the meld that a variable stands for
successor  a new meld in which two or more real tiles of an old one stay; each has at most one

The rows besides those to minimise, and what each keeps within bounds:

tile                 its copies in melds and on the rack, less the jokers that stand for it
("real", tile)       its copies that no joker may replace
"melds", "worth"     the table's size, and what counts towards the opening
("opening", tile)    its copies in an opening that was rearranged afterwards
("old", n)           the melds that keep, or succeed, old meld n
("outcome", n)       what becomes of locked meld n: exactly one thing
("free", n)          its successors, which it may have only if it is set free
("exchanged", tile)  its copies that take the place of a locked joker
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import compress
from operator import itemgetter
from typing import NamedTuple

from kibitz.rummikub.exact.columns import Column, Row, column
from kibitz.rummikub.exact.locked import Placement, disjoint_sets, placements_of, releases
from kibitz.rummikub.exact.programme import Programme
from kibitz.rummikub.rules.bags import bag_of, by_tile
from kibitz.rummikub.rules.melds import (
    LONGEST_NEEDED,
    SHORTEST,
    Faces,
    Meld,
    Table,
    shapes_sharing,
    shapes_within_reach,
    tiles_on,
    with_tiles,
)
from kibitz.rummikub.rules.position import Position, may_use_table
from kibitz.rummikub.rules.presets import Rules, needs_single_meld, opening_tiles
from kibitz.rummikub.rules.tiles import JOKER, KINDS, rank

# The rows to minimise. The last two count downwards.
TILES, POINTS, KEPT, STAYING = "tiles", "points", "kept", "staying"

HIGH_PRIORITY = 16

Terms = dict[Row, int]


class Pattern(NamedTuple):
    faces: Faces
    real: Faces = ()  # the faces that must be real tiles
    jokers: Faces = ()  # those that must be jokers; the rest may be either


class Formulation:
    """The legal turns from a position, and the draw too if the player has opened.

    An opening that may not touch the table must be given without it.
    """

    def __init__(self, position: Position) -> None:
        self.programme = Programme()
        self._position, self._rules = position, position.rules
        self._patterns: list[Pattern | None] = []
        self._rack = by_tile(bag_of(position.rack))
        self._tiles = (*position.rack, *tiles_on(position.table))
        self._have = by_tile(bag_of(self._tiles))
        self._shapes = shapes_within_reach(self._tiles, self._rules.wrap)
        self._locked = [
            number
            for number, meld in enumerate(position.table)
            if meld.jokers and self._rules.locked_jokers
        ]
        self._add_tiles()
        self._add_melds()
        if self._locked:
            self._add_locks()
        if not position.opened and self._rules.play_after_opening:
            self._add_opening_on_the_way()

    def add_kept_melds(self) -> None:
        """Let `KEPT` count the old melds that are left as they are."""
        for number, meld in enumerate(self._position.table):
            pattern = Pattern(meld.faces, _real(meld), meld.jokers)
            terms: Terms = {("old", number): 1, KEPT: -1, STAYING: -len(pattern.real)}
            self._add_pattern(pattern, terms, HIGH_PRIORITY)
            self.programme.limit(("old", number), high=1)

    def add_successors(self) -> None:
        """Let `STAYING` count the real tiles that stay in their meld."""
        for number, meld in enumerate(self._position.table):
            found = _successors(_real(meld), self._rules.wrap, self._rules.one_new_meld)
            found = [each for each in found if each[0].faces in self._shapes]
            own = column({("old", number): 1, ("free", number): 1})
            self.programme.add([terms + own for _, terms in found], [1] * len(found))
            self._patterns += [pattern for pattern, _ in found]

    def table(self, values: Sequence[int]) -> Table:
        """The melds that a solution stands for."""
        real = [tile for tile in range(JOKER) for _ in range(self._have[tile] - values[tile])]
        patterns = [
            pattern
            for pattern, times in compress(zip(self._patterns, values, strict=False), values)
            if pattern
            for _ in range(times)
        ]
        for pattern in patterns:
            for face in pattern.real:
                real.remove(face)
        melds = []
        for pattern in patterns:
            real += pattern.real
            melds.append(with_tiles(pattern.faces, real, pattern.jokers))
        return tuple(melds)

    def _add(self, most: int, terms: Terms, priority: int = 1) -> None:
        self._add_all([column(terms)], [most], priority)

    def _add_all(self, columns: Sequence[Column], most: Sequence[int], priority: int) -> None:
        self.programme.add(columns, most, priority)
        self._patterns += [None] * len(columns)

    def _add_pattern(self, pattern: Pattern, terms: Terms, priority: int = 1) -> None:
        self.programme.add([_needs(pattern) + column(terms)], [1], priority)
        self._patterns.append(pattern)

    def _add_tiles(self) -> None:
        """What is left on the rack, by tile; then the jokers that stand for each face."""
        rules, have = self._rules, self._have
        self._add_all(_racked(rules), have if rules.take_back else self._rack, HIGH_PRIORITY)
        for tile in range(KINDS):
            self.programme.limit(tile, have[tile], have[tile])
            if (rules.take_back or self._locked) and have[JOKER] and have[tile] and tile != JOKER:
                self.programme.limit(("real", tile), high=have[tile])
        if have[JOKER] and (may_use_table(self._position) or rules.joker_opening):
            self._add_all(_STANDING_FOR, [have[JOKER]] * JOKER, HIGH_PRIORITY)

    def _add_melds(self) -> None:
        position, rules, have = self._position, self._rules, self._have
        opens = not may_use_table(position)
        whole = rules.one_new_meld or (opens and rules.single_meld_opening)
        plain = [_plain(faces) for faces in self._shapes if whole or len(faces) <= LONGEST_NEEDED]
        columns = [terms for _, terms, _ in plain]
        if opens:
            columns = [terms + column(self._towards_opening(p.faces)) for p, terms, _ in plain]
        self.programme.add(columns, [min(pick(have)) + have[JOKER] for _, _, pick in plain])
        self._patterns += [pattern for pattern, _, _ in plain]
        if opens:
            self._require_opening()
        if rules.one_new_meld:
            self.programme.limit("melds", high=len(position.table) + 1)

    def _towards_opening(self, faces: Faces) -> Terms:
        worth, needed = sum(map(rank, faces)), max(self._rules.opening, 1)
        if worth < needed and needs_single_meld(self._rules):
            return {}
        return {"worth": min(worth, needed)}

    def _require_opening(self) -> None:
        self.programme.limit("worth", low=max(self._rules.opening, 1))

    def _add_opening_on_the_way(self) -> None:
        """Melds that the tiles played could have opened with, before they were rearranged."""
        tiles = opening_tiles(self._position.rack, self._rules)
        rack = by_tile(bag_of(tiles))
        for faces in shapes_within_reach(tiles, self._rules.wrap):
            if terms := self._towards_opening(faces):
                terms |= {("opening", face): 1 for face in faces}
                self._add(self._rules.copies + rack[JOKER], terms)
        for face in range(JOKER if rack[JOKER] else 0):
            self._add(rack[JOKER], {("opening", face): -1, ("opening", JOKER): 1})
        for tile in range(KINDS):
            self.programme.limit(("opening", tile), high=rack[tile])
        self._require_opening()

    def _add_locks(self) -> None:
        """Each locked meld is either set free or placed whole in one new meld."""
        rack, table = self._position.rack, self._position.table
        placements: list[Placement] = []
        for number in self._locked:
            placements += placements_of(number, table[number], rack)
            for faces in releases(table[number], rack):
                terms: Terms = {("outcome", number): 1, ("free", number): -1}
                self._add(1, terms | {("exchanged", face): 1 for face in faces}, HIGH_PRIORITY)
            self.programme.limit(("outcome", number), 1, 1)
            self.programme.limit(("free", number), high=0)
        for tile in sorted(
            {face for placement in placements for face in placement.places} & set(rack)
        ):
            self.programme.limit(("exchanged", tile), high=self._rack[tile])
        for faces in self._shapes:
            for held in disjoint_sets(
                [placement for placement in placements if placement.fits(faces)]
            ):
                self._add_host(faces, held)

    def _add_host(self, faces: Faces, held: tuple[Placement, ...]) -> None:
        jokers = tuple(face for placement in held for face in placement.jokers)
        real = tuple(face for placement in held for face in placement.places if face not in jokers)
        terms: Terms = {STAYING: -max(len(_real(placement.meld)) for placement in held)}
        for placement in held:
            terms[("outcome", placement.number)] = 1
            terms |= {("exchanged", face): 1 for face in placement.exchanged}
        self._add_pattern(Pattern(faces, real, jokers), terms)
        for number in self._locked:  # the host may come to hold just the tiles of an old meld
            meld = self._position.table[number]
            tiles = _real(meld)
            if len(meld) == len(faces) and set(real) <= set(tiles) <= set(faces) - set(jokers):
                twin = Pattern(faces, tiles, tuple(face for face in faces if face not in tiles))
                self._add_pattern(twin, terms | {("old", number): 1, KEPT: -1}, HIGH_PRIORITY)


def _real(meld: Meld) -> Faces:
    return tuple([tile for tile in meld.tiles if tile != JOKER]) if meld.jokers else meld.tiles


# The same columns come up in every programme, and making them would take longer than solving it.

_STANDING_FOR = [column({face: -1, JOKER: 1}) for face in range(JOKER)]


@lru_cache(maxsize=2**6)
def _racked(rules: Rules) -> list[Column]:
    columns = []
    for tile in range(KINDS):
        terms: Terms = {tile: 1, ("real", tile): 1, TILES: 1, POINTS: rules.points([tile])}
        if not rules.take_back:  # a tile that stays on the rack was not laid along the way
            terms |= {("exchanged", tile): 1, ("opening", tile): 1}
        columns.append(column(terms))
    return columns


@lru_cache(maxsize=2**14)
def _needs(pattern: Pattern) -> Column:
    terms: Terms = {face: 1 for face in pattern.faces if face not in pattern.jokers}
    terms |= {("real", face): 1 for face in pattern.real}
    return column(terms | {"melds": 1} | ({JOKER: len(pattern.jokers)} if pattern.jokers else {}))


@cache
def _plain(faces: Faces) -> tuple[Pattern, Column, Callable[[list[int]], tuple[int, ...]]]:
    """A meld with no demands on its jokers, and what picks its faces out of a list by tile."""
    return Pattern(faces), _needs(Pattern(faces)), itemgetter(*faces)


@lru_cache(maxsize=2**11)
def _successors(real: Faces, wrap: bool, any_length: bool) -> list[tuple[Pattern, Column]]:
    """Unless melds are counted, three tiles beyond those that stay can be a run of their own."""
    successors = []
    for faces in shapes_sharing(real, 2, wrap):
        places = [place for place, face in enumerate(faces) if face in real]
        if any_length or max(places[0], len(faces) - 1 - places[-1]) < SHORTEST:
            pattern = Pattern(faces, tuple([faces[place] for place in places]))
            successors.append((pattern, _succeeding(pattern)))
    return successors


@lru_cache(maxsize=2**14)
def _succeeding(pattern: Pattern) -> Column:
    return _needs(pattern) + column({STAYING: -len(pattern.real)})
