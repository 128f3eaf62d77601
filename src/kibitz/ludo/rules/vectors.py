"""What kernels do to a whole row or board at once, in vector instructions.

Each function says in plain Python what it does, to lists or arrays. The method of the same name
writes the instructions. The rows of ranks count as figures here, so a caller masks their slots.
"""

from typing import Any

import numpy as np

from kibitz.core.native.vectors import Kind, vectorising
from kibitz.ludo.rules.board import BOARD, ROW, Board, Row

MIXER = 0x1E3779B97F4A7C15


class _Row(Kind):
    dtype, length = "int8", ROW

    def relocate(self, row: Any, origin: Any, target: Any) -> None:
        """Each place from origin to target becomes the target, held between its two neighbours."""
        emit, places = self.emit, self.load(row, origin.type(0))
        origin, target = self.spread(origin), self.spread(target)
        behind = self.joined(places, self.all_of(-128), [4, 0, 1, 2])
        ahead = self.joined(places, self.all_of(127), [1, 2, 3, 4])
        moved = self.call("smin", self.call("smax", target, behind), ahead)
        is_between = emit.and_(
            emit.icmp_signed(">=", places, self.call("smin", origin, target)),
            emit.icmp_signed("<=", places, self.call("smax", origin, target)),
        )
        self.store(row, self.ir.IntType(64)(0), emit.select(is_between, moved, places))

    def standing(self, row: Any, place: Any) -> Any:
        places = self.load(row, place.type(0))
        return self.mask(self.emit.icmp_signed("==", places, self.spread(place)))


class _Board(Kind):
    dtype, length = "int8", BOARD[0] * ROW

    def copy(self, source: Any, target: Any) -> None:
        first = self.ir.IntType(64)(0)
        self.store(target, first, self.load(source, first))

    def same(self, board: Any, other: Any) -> Any:
        first = self.ir.IntType(64)(0)
        unequal = self.emit.icmp_signed("!=", self.load(board, first), self.load(other, first))
        return self.emit.icmp_signed("==", self.mask(unequal), first)

    def checksum(self, board: Any) -> Any:
        word = self.ir.IntType(64)
        words = self.emit.bitcast(self.load(board, word(0)), self.ir.VectorType(word, 4))
        total = word(0)
        for index in range(4):
            each = self.emit.extract_element(words, word(index))
            total = self.emit.mul(self.emit.add(total, each), word(MIXER))
        return self.emit.lshr(total, word(48))

    def slots_on_track(self, board: Any, walk: Any) -> Any:
        places = self.load(board, walk.type(0))
        return self.mask(self.emit.icmp_unsigned("<", places, self.spread(walk)))

    def slots_on(
        self, board: Any, start: Any, place: Any, spacing: Any, track: Any, walk: Any
    ) -> Any:
        """Only the last comparison waits for the place."""
        emit, places, track = self.emit, self.load(board, start.type(0)), self.spread(track)
        players = self.type([slot // ROW for slot in range(self.length)])
        squares = emit.add(
            places, emit.sub(emit.mul(players, self.spread(spacing)), self.spread(start))
        )
        laps = self.call("umin", emit.add(squares, track), emit.sub(squares, track))
        squares = self.call("umin", squares, laps)
        on_track = emit.icmp_unsigned("<", self.call("umax", places, squares), self.spread(walk))
        return self.mask(emit.and_(on_track, emit.icmp_signed("==", squares, self.spread(place))))


@vectorising(_Row)
def relocate(row: Row, origin: int, target: int) -> None:
    """Move one figure of a sorted row, which stays sorted."""
    if origin != target:
        places = list(row)
        places[places.index(origin)] = target
        row[0], row[1], row[2], row[3] = sorted(places)


@vectorising(_Row)
def standing(row: Row, place: int) -> int:
    """Which of a row's figures are on a place, as bits."""
    a, b, c, d = row
    return int((a == place) | (b == place) << 1 | (c == place) << 2 | (d == place) << 3)


@vectorising(_Board)
def copy(source: Board, target: Board) -> None:
    target[:] = source


@vectorising(_Board)
def same(board: Board, other: Board) -> bool:
    return np.array_equal(board, other)


@vectorising(_Board)
def checksum(board: Board) -> int:
    """16 bits, the highest of which depend most evenly on every figure."""
    total = 0
    for word in np.asarray(board, np.int8).ravel().view(np.uint64).tolist():
        total = (total + word) * MIXER % 2**64
    return total >> 48


@vectorising(_Board)
def slots_on_track(board: Board, walk: int) -> int:
    """The slots of the figures that are on the track, as bits."""
    places = (place for player in range(len(board)) for place in board[player])
    return sum(1 << slot for slot, place in enumerate(places) if 0 <= place < walk)


@vectorising(_Board)
def slots_on(board: Board, start: int, place: int, spacing: int, track: int, walk: int) -> int:
    """The slots on a place of the player who starts so many squares after the first, as bits."""
    slots = 0
    for player in range(track // spacing if 0 <= place < walk else 0):
        theirs = (start + place - player * spacing) % track
        if theirs < walk and theirs in board[player]:
            slots |= standing(board[player], theirs) << ROW * player
    return slots
