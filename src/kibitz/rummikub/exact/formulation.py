"""A turn under any rules as an integer programme (after den Hertog and Hulshof, 2006).

The variables count the melds of each shape on the new table, the jokers that stand for each face,
and the tiles left on the rack. A row for each tile says that these add up to what there is. A meld
asks only for faces, so jokers do not multiply the shapes.

piece  the meld that a variable stands for
heir   a new meld in which two or more real tiles of an old one stay; each old meld has at most one

The rows besides those to minimise, and what each keeps within bounds:

tile                 its copies in melds and on the rack, less the jokers that stand for it
("real", tile)       its copies that no joker may replace
"melds", "worth"     the table's size, and what counts towards the opening
("opening", tile)    its copies in an opening that was rearranged afterwards
("old", n)           the melds that keep, or are heir to, old meld n
("fate", n)          what becomes of locked meld n: exactly one thing
("free", n)          its heirs, which it may have only if it is set free
("exchanged", tile)  its copies that take the place of a locked joker
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from kibitz.rummikub.exact.layout import Faces, with_tiles
from kibitz.rummikub.exact.locked import Guest, guests_of, parties, releases
from kibitz.rummikub.exact.programme import Programme, Terms
from kibitz.rummikub.rules.melds import LONGEST_NEEDED, SHORTEST, Meld, Table, shapes, tiles_on
from kibitz.rummikub.rules.position import Position, may_use_table
from kibitz.rummikub.rules.presets import needs_single_meld
from kibitz.rummikub.rules.tiles import JOKER, KINDS, counts_of, rank

# The rows to minimise. The last two count downwards.
TILES, POINTS, KEPT, STAYING = "tiles", "points", "kept", "staying"

URGENT = 16


class Piece(NamedTuple):
    faces: Faces
    real: Faces = ()  # the faces that must be real tiles
    jokers: Faces = ()  # those that must be jokers; the rest may be either


class Model:
    """The legal turns from a position, and the draw too if the player has opened.

    An opening that may not touch the table must be given without it.
    """

    def __init__(self, position: Position) -> None:
        self.programme = Programme()
        self._position, self._rules = position, position.rules
        self._pieces: list[Piece | None] = []
        self._rack = counts_of(position.rack)
        self._have = counts_of((*position.rack, *tiles_on(position.table)))
        self._shapes = _within_reach(self._have, self._rules.wrap)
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
            piece = Piece(meld.faces, _real(meld), meld.jokers)
            terms: Terms = {("old", number): 1, KEPT: -1, STAYING: -len(piece.real)}
            self._add_piece(piece, terms, URGENT)
            self.programme.limit(("old", number), high=1)

    def add_heirs(self) -> None:
        """Let `STAYING` count the real tiles that stay in their meld."""
        for number, meld in enumerate(self._position.table):
            for piece in _heirs(_real(meld), self._rules.wrap, self._rules.one_new_meld):
                if piece.faces in self._shapes:
                    terms: Terms = {("old", number): 1, ("free", number): 1}
                    self._add_piece(piece, terms | {STAYING: -len(piece.real)})

    def table(self, values: Sequence[int]) -> Table:
        """The melds that a solution stands for."""
        real = [have - left for have, left in zip(self._have, values, strict=False)]
        pieces = [
            piece
            for piece, times in zip(self._pieces, values, strict=False)
            if piece
            for _ in range(times)
        ]
        for piece in pieces:
            for face in piece.real:
                real[face] -= 1
        melds = []
        for piece in pieces:
            for face in piece.real:
                real[face] += 1
            melds.append(with_tiles(piece.faces, real, piece.jokers))
        return tuple(melds)

    def _add(self, most: int, terms: Terms, urgency: int = 1) -> None:
        self.programme.add(most, terms, urgency)
        self._pieces.append(None)

    def _add_piece(self, piece: Piece, terms: Terms, urgency: int = 1, most: int = 1) -> None:
        self.programme.add(most, {**_needs(piece), **terms}, urgency)
        self._pieces.append(piece)

    def _add_tiles(self) -> None:
        """What is left on the rack, by tile; then the jokers that stand for each face."""
        rules, have = self._rules, self._have
        for tile in range(KINDS):
            terms: Terms = {tile: 1, ("real", tile): 1, TILES: 1, POINTS: rules.points([tile])}
            if not rules.take_back:  # a tile that stays on the rack was not laid along the way
                terms |= {("exchanged", tile): 1, ("opening", tile): 1}
            self._add((have if rules.take_back else self._rack)[tile], terms, URGENT)
            self.programme.limit(tile, have[tile], have[tile])
            if (rules.take_back or self._locked) and have[JOKER] and have[tile] and tile != JOKER:
                self.programme.limit(("real", tile), high=have[tile])
        for face in range(JOKER if have[JOKER] else 0):
            self._add(have[JOKER], {face: -1, JOKER: 1}, URGENT)

    def _add_melds(self) -> None:
        position, rules, have = self._position, self._rules, self._have
        opens = not may_use_table(position)
        whole = rules.one_new_meld or (opens and rules.single_meld_opening)
        for faces in self._shapes:
            if whole or len(faces) <= LONGEST_NEEDED:
                terms = self._towards_opening(faces) if opens else {}
                most = min(have[face] for face in faces) + have[JOKER]
                self._add_piece(Piece(faces), terms, most=most)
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
        rack = self._rack
        for faces in _within_reach(rack, self._rules.wrap):
            if terms := self._towards_opening(faces):
                terms |= {("opening", face): 1 for face in faces}
                self._add(self._rules.copies + rack[JOKER], terms)
        for face in range(JOKER if rack[JOKER] else 0):
            self._add(rack[JOKER], {("opening", face): -1, ("opening", JOKER): 1})
        for tile in range(KINDS):
            self.programme.limit(("opening", tile), high=rack[tile])
        self._require_opening()

    def _add_locks(self) -> None:
        """Each locked meld is either set free or a guest in one new meld."""
        rack, table = self._position.rack, self._position.table
        guests: list[Guest] = []
        for number in self._locked:
            guests += guests_of(number, table[number], rack)
            for faces in releases(table[number], rack):
                terms: Terms = {("fate", number): 1, ("free", number): -1}
                self._add(1, terms | {("exchanged", face): 1 for face in faces}, URGENT)
            self.programme.limit(("fate", number), 1, 1)
            self.programme.limit(("free", number), high=0)
        for tile in sorted({face for guest in guests for face in guest.places} & set(rack)):
            self.programme.limit(("exchanged", tile), high=self._rack[tile])
        for faces in self._shapes:
            for party in parties([guest for guest in guests if guest.fits(faces)]):
                self._add_host(faces, party)

    def _add_host(self, faces: Faces, party: tuple[Guest, ...]) -> None:
        jokers = tuple(face for guest in party for face in guest.jokers)
        real = tuple(face for guest in party for face in guest.places if face not in jokers)
        terms: Terms = {STAYING: -max(len(_real(guest.meld)) for guest in party)}
        for guest in party:
            terms[("fate", guest.number)] = 1
            terms |= {("exchanged", face): 1 for face in guest.exchanged}
        self._add_piece(Piece(faces, real, jokers), terms)
        for number in self._locked:  # the host may come to hold just the tiles of an old meld
            meld = self._position.table[number]
            tiles = _real(meld)
            if len(meld) == len(faces) and set(real) <= set(tiles) <= set(faces) - set(jokers):
                twin = Piece(faces, tiles, tuple(face for face in faces if face not in tiles))
                self._add_piece(twin, terms | {("old", number): 1, KEPT: -1}, URGENT)


def _real(meld: Meld) -> Faces:
    return tuple(tile for tile in meld.tiles if tile != JOKER)


@cache
def _masks(wrap: bool) -> dict[Faces, int]:
    return {faces: sum(1 << face for face in faces) for faces in shapes(wrap)}


def _within_reach(counts: list[int], wrap: bool) -> dict[Faces, None]:
    """The shapes that these tiles can make, as an ordered set."""
    missing, jokers = sum(1 << face for face in range(JOKER) if not counts[face]), counts[JOKER]
    return {f: None for f, mask in _masks(wrap).items() if (mask & missing).bit_count() <= jokers}


@lru_cache(maxsize=2**14)
def _needs(piece: Piece) -> Terms:
    terms: Terms = {face: 1 for face in piece.faces if face not in piece.jokers}
    terms |= {("real", face): 1 for face in piece.real}
    return terms | {"melds": 1} | ({JOKER: len(piece.jokers)} if piece.jokers else {})


@lru_cache(maxsize=2**11)
def _heirs(real: Faces, wrap: bool, any_length: bool) -> tuple[Piece, ...]:
    """Unless melds are counted, three tiles beyond those that stay can be a run of their own."""
    heirs = []
    for faces in shapes(wrap):
        places = [place for place, face in enumerate(faces) if face in real]
        if len(places) > 1 and (
            any_length or max(places[0], len(faces) - 1 - places[-1]) < SHORTEST
        ):
            heirs.append(Piece(faces, tuple(faces[place] for place in places)))
    return tuple(heirs)
