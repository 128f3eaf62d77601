"""The functions of `vectors.py` as SIMD instructions, with one class for each kind of vector."""

from functools import partial, reduce
from typing import Any

from kibitz.core.native.prefetching import emit_prefetch
from kibitz.core.native.vectors import CACHE_LINE, Kind, vectorising
from kibitz.shed.exact.value import WIN

LOW_CARDS = 4
LANES = 4**LOW_CARDS
BYTE_WIN = 127
OPPONENT, HAND, PILE, TALON = range(4)
SWAP = HAND, OPPONENT, PILE, TALON  # where a card goes, by where it was
TAKE = OPPONENT, HAND, HAND, TALON


class _Operations(Kind):
    """A method for each function of `vectors.py`, under the same name."""

    def prefetch(self, vectors: Any, index: Any) -> None:
        start = self.emit.ptrtoint(self.row(vectors, index), index.type)
        for line in range(0, self.bits * self.length // 8, CACHE_LINE):
            emit_prefetch(self.emit, self.emit.add(start, index.type(line)))

    def unpack(self, vector: Any, scores: Any) -> None:
        unpacked = self.scores(vector)
        self.emit.store(unpacked, self.emit.bitcast(scores, unpacked.type.as_pointer()), align=2)

    def same(self, vector: Any, other: Any) -> Any:
        differences = self.call(
            "vector.reduce.or", self.emit.xor(vector, other), answer=self.type.element
        )
        return self.emit.icmp_signed("==", differences, differences.type(0))

    def swapped(self, vector: Any) -> Any:
        return reduce(partial(self.moved, SWAP), range(LOW_CARDS), vector)

    def pile_taken(self, vector: Any) -> Any:
        return reduce(partial(self.moved, TAKE), range(LOW_CARDS), vector)

    def on_pile(self, vector: Any, card: Any) -> Any:
        result = vector
        for known in range(LOW_CARDS):  # a shuffle must be a constant
            is_this = self.emit.icmp_signed("==", card, card.type(known))
            result = self.emit.select(is_this, self.moved((PILE,) * 4, vector, known), result)
        return result

    def moved(self, to: tuple[int, ...], vector: Any, card: int) -> Any:
        return self.with_digit_moved(vector, 4**card, to)

    def scores(self, vector: Any) -> Any:
        return vector

    def with_digit_moved(self, vector: Any, weight: int, to: tuple[int, ...]) -> Any:
        places = [(index, index // weight % 4) for index in range(self.length)]
        return self.shuffled(vector, [index + (to[at] - at) * weight for index, at in places])


class _Scores(_Operations):
    dtype, length, win = "int16", LANES, WIN

    def best(self, vector: Any, other: Any) -> Any:
        return self.emit.select(self.emit.icmp_signed(">", vector, other), vector, other)

    def worst(self, vector: Any, other: Any) -> Any:
        return self.emit.select(self.emit.icmp_signed("<", vector, other), vector, other)

    def negated(self, vector: Any) -> Any:
        return self.emit.sub(self.all_of(0), vector)

    def later(self, vector: Any, plies: Any) -> Any:
        return self.towards_draw(vector, plies, plies)

    def towards_draw(self, vector: Any, wins: Any, losses: Any) -> Any:
        # Every score but a draw's is far from 0, so clamping it gives the step with its sign.
        high, low = (
            self.spread(self.emit.trunc(by, self.type.element))
            for by in (wins, self.emit.neg(losses))
        )
        return self.emit.sub(vector, self.best(self.worst(vector, high), low))

    def wins_only(self, vector: Any) -> Any:
        wins = self.emit.icmp_signed(">", vector, self.all_of(0))
        return self.emit.select(wins, vector, self.all_of(-self.win))

    def refutes(self, vector: Any, other: Any) -> Any:
        # Quicker than comparing, on a processor without mask registers.
        margins = self.call("sadd.sat", vector, other)
        signs = self.call("vector.reduce.or", margins, answer=self.type.element)
        return self.emit.icmp_signed(">=", signs, signs.type(0))

    def is_final(self, vector: Any) -> Any:
        return self.ir.IntType(1)(0)


class _Bytes(_Scores):
    """Scores in bytes. To fit, they count the winner's moves and not plies."""

    dtype, win = "int8", BYTE_WIN

    def later(self, vector: Any, plies: Any) -> Any:
        movers = self.emit.lshr(plies, plies.type(1))
        return self.towards_draw(vector, movers, self.emit.sub(plies, movers))

    def scores(self, vector: Any) -> Any:
        wide = _Scores(self.emit)
        doubled = self.emit.shl(self.emit.sext(vector, wide.type), wide.all_of(1))
        offset, scores = WIN - 2 * BYTE_WIN, doubled
        for sign, by in (">", offset), ("<", 1 - offset):
            these = self.emit.icmp_signed(sign, doubled, wide.all_of(0))
            scores = self.emit.select(these, self.emit.add(doubled, wide.all_of(by)), scores)
        return scores


class _Outcomes(_Operations):
    """Four words of "wins" and four of "does not lose": a better outcome has more bits set."""

    dtype, length = "uint64", 8

    def best(self, vector: Any, other: Any) -> Any:
        return self.emit.or_(vector, other)

    def worst(self, vector: Any, other: Any) -> Any:
        return self.emit.and_(vector, other)

    def negated(self, vector: Any) -> Any:
        return self.emit.not_(self.shuffled(vector, [4, 5, 6, 7, 0, 1, 2, 3]))

    def later(self, vector: Any, plies: Any) -> Any:
        return vector

    def wins_only(self, vector: Any) -> Any:
        return self.shuffled(vector, [0, 1, 2, 3, 0, 1, 2, 3])

    def refutes(self, vector: Any, other: Any) -> Any:
        return self.same(self.best(vector, self.negated(other)), vector)

    def is_final(self, vector: Any) -> Any:
        return self.same(self.wins_only(vector), vector)

    def moved(self, to: tuple[int, ...], vector: Any, card: int) -> Any:
        weight = 4**card
        if weight >= self.bits:
            return self.with_digit_moved(vector, weight // self.bits, to)
        result = self.all_of(0)
        for place, goal in enumerate(to):
            shift = self.emit.lshr if goal > place else self.emit.shl
            shifted = shift(vector, self.all_of(abs(goal - place) * weight))
            lanes = sum(1 << bit for bit in range(self.bits) if bit // weight % 4 == place)
            result = self.emit.or_(result, self.emit.and_(shifted, self.all_of(lanes)))
        return result

    def scores(self, vector: Any) -> Any:
        flags = self.emit.bitcast(vector, self.ir.VectorType(self.ir.IntType(1), 2 * LANES))
        wins, holds = (self.shuffled(flags, [*range(at, at + LANES)]) for at in (0, LANES))
        score = _Scores(self.emit).all_of
        return self.emit.select(wins, score(WIN), self.emit.select(holds, score(0), score(-WIN)))


vectorised = vectorising(_Scores, _Bytes, _Outcomes)
