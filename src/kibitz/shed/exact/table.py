"""A table: the scores of empty-pile positions, and the answers that follow from them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kibitz.core.errors import KibitzError, quote
from kibitz.core.files.block_file import Part
from kibitz.core.native.bits import extract
from kibitz.core.runtime import progress
from kibitz.core.runtime.machine import require_memory
from kibitz.shed.exact.solver import PER_BYTE, Masks, Scope, Scores, subsets
from kibitz.shed.exact.store import ChunkedArray
from kibitz.shed.exact.value import LOSS, SCORE_OF, WIN, Outcome, Value, of_move, unpack_outcomes
from kibitz.shed.rules.position import Deck, Position, allowed_on_each


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """The exact value of every position of a deck, or of those that one position can reach.

    >>> from kibitz.shed.exact.solving import solve
    >>> table = solve(7)
    >>> table.probe(table.deck.start().after("3 - X"))
    Value(result='win', distance=19)
    >>> card, value = table.moves(table.deck.start())[0]
    >>> print(table.deck.names[card], value)
    3 win in 20
    """

    _scope: Scope
    _starts: Masks | Part
    _scores: NDArray[Any] | ChunkedArray
    _is_packed: bool

    @property
    def deck(self) -> Deck:
        """The deck that was solved."""
        return self._scope.deck

    @property
    def outcome_only(self) -> bool:
        """Whether distances are left out."""
        return self._scope.outcome_only

    def covers(self, position: Position) -> bool:
        """Whether the table knows this position, and so everything that can follow it."""
        return position.deck == self.deck and not position.talon & ~self._scope.talon

    def probe(self, position: Position) -> Value:
        """What a position is worth to the player to move."""
        self._check(position)
        return Value.of(self._score(position), self.outcome_only)

    def moves(self, position: Position) -> list[tuple[int, Value]]:
        """Each legal move and its value, best first, and otherwise in the usual order."""
        self._check(position)
        scores = ((move, of_move(self._score(position.play(move)))) for move in position.moves())
        values = [(move, Value.of(score, self.outcome_only)) for move, score in scores]
        return sorted(values, key=lambda pair: -pair[1].score)

    def probe_many(self, hands: ArrayLike, opponents: ArrayLike) -> Scores:
        """The `Value.score` of many positions with an empty pile, from two arrays of masks."""
        hands, opponents = np.asarray(hands, np.int64), np.asarray(opponents, np.int64)
        talons = self.deck.cards - hands - opponents
        if (hands & opponents | (hands | opponents) & ~self.deck.cards).any():
            raise KibitzError("every card of the deck must be in exactly one place")
        if (talons & ~self._scope.talon).any():
            raise KibitzError(f"a position lies outside this table, which is of {self._scope}")
        layers, places = np.zeros_like(talons), np.zeros_like(talons)
        for card in reversed(range(self.deck.size)):
            in_talon = talons >> card & 1
            places = places << 1 - in_talon | hands >> card & 1
            if self._scope.talon >> card & 1:
                layers = layers << 1 | in_talon
        indices = self._starts.take(layers) + places
        if not self._is_packed:
            return self._as_asked(self._scores.take(indices))
        bytes_, places = np.divmod(indices, PER_BYTE)
        return np.asarray(SCORE_OF[self._scores.take(bytes_) >> 2 * places & 3])

    def layer(self, talon: int = 0) -> Scores:
        """The `Value.score` of every position with this talon and an empty pile.

        The index is the mover's hand: a bit for each card outside the talon, lowest first.
        """
        if talon & ~self._scope.talon:
            raise KibitzError(f"that talon lies outside this table, which is of {self._scope}")
        return part_of_layer(self, talon, 0, 1 << self.deck.size - talon.bit_count())

    def counts(self) -> dict[Outcome, int]:
        """How many positions with an empty pile are won, drawn and lost for the mover."""
        win = loss = 0
        for block in self._blocks():
            scores = unpack_outcomes(block) if self._is_packed else block
            win += int(np.count_nonzero(scores > 0))
            loss += int(np.count_nonzero(scores < 0))
        talon = self._scope.talon.bit_count()
        return {"win": win, "draw": (3**talon << self.deck.size - talon) - win - loss, "loss": loss}

    def to_numpy(self) -> Scores:
        """The `Value.score` of every position with an empty pile, with an axis for each card.

        Along it the card is the opponent's, then the mover's, and then in the talon if it can be.
        """
        cards = range(self.deck.size)
        shape = [2 + (self._scope.talon >> card & 1) for card in cards]
        require_memory(2 * math.prod(shape), f"an array of {self._scope}")
        scores = np.empty(shape, np.int16)
        talons = subsets(self._scope.talon).tolist()
        with progress.task("Reading the table", scores.size) as advance:
            for talon in talons:
                layer = self.layer(talon)
                here = tuple(2 if talon >> card & 1 else slice(2) for card in cards)
                scores[here] = layer.reshape([2] * (len(cards) - talon.bit_count())).T
                advance(len(layer))
        return scores

    def __repr__(self) -> str:
        return f"<Table of {self._scope}{', outcomes only' * self.outcome_only}>"

    def _check(self, position: Position) -> None:
        if not self.covers(position):
            raise KibitzError(
                f"the position {quote(str(position))} of {position.deck} lies outside this table, "
                f"which is of {self._scope}"
            )

    def _score(self, at: Position) -> int:
        if not at.pile:
            return self._look_up(at.hand, at.talon)
        return _search_trick(self.deck, self._look_up, at.hand, at.opponent, at.pile, at.talon)

    def _look_up(self, hand: int, talon: int) -> int:
        index = self._start_of(talon) + _without(hand, talon)
        if self._is_packed:
            byte, place = divmod(index, PER_BYTE)
            return int(SCORE_OF[int(self._scores[byte]) >> 2 * place & 3])
        return int(self._scores[index])

    def _start_of(self, talon: int) -> int:
        layer = talon if self._scope.is_whole else extract(talon, self._scope.talon)
        return int(self._starts[layer])

    def _run(self, start: int, stop: int) -> NDArray[Any]:
        scores = self._scores
        return (
            scores[start:stop].copy()
            if isinstance(scores, np.ndarray)
            else scores.read(start, stop)
        )

    def _blocks(self) -> Iterator[NDArray[Any]]:
        if isinstance(self._scores, ChunkedArray):
            return self._scores.blocks()
        return iter(np.array_split(self._scores, 1 + len(self._scores) // 2**20))

    def _as_asked(self, scores: Scores) -> Scores:
        return np.sign(scores) * SCORE_OF[1] if self.outcome_only else scores


def scope_of(table: Table) -> Scope:
    return table._scope


def without_distances(table: Table) -> Table:
    return replace(table, _scope=replace(table._scope, outcome_only=True))


def part_of_layer(table: Table, talon: int, start: int, stop: int) -> Scores:
    """`table.layer(talon)[start:stop]`, without the memory for the rest."""
    start, stop = table._start_of(talon) + start, table._start_of(talon) + stop
    if not table._is_packed:
        return table._as_asked(table._run(start, stop))
    scores = unpack_outcomes(table._run(start // PER_BYTE, -(-stop // PER_BYTE)))
    return scores[start % PER_BYTE :][: stop - start]


def in_one_array(table: Table, talon: int) -> tuple[Masks, NDArray[Any]]:
    """Where each layer within `talon` starts, and their scores, which may be packed outcomes."""
    scope, starts, scores = replace(table._scope, talon=talon), table._starts, table._scores
    if scope == table._scope:
        if isinstance(scores, ChunkedArray):
            require_memory(scores.nbytes, f"reading the table of {scope}")
            scores = scores.whole()
        return starts.read() if isinstance(starts, Part) else starts, scores
    require_memory(2 * replace(scope, outcome_only=False).table_bytes, f"reading {scope}")
    layers = [table.layer(within) for within in subsets(talon).tolist()]
    return np.cumsum([0, *map(len, layers[:-1])]), np.concatenate(layers)


def _without(cards: int, gaps: int) -> int:
    """A set of cards, renumbered as if some others were not in the deck."""
    while gaps:
        lower = (1 << gaps.bit_length() - 1) - 1
        cards = cards >> 1 & ~lower | cards & lower
        gaps &= lower
    return cards


def _search_trick(
    deck: Deck, look_up: Callable[[int, int], int], hand: int, opponent: int, pile: int, talon: int
) -> int:
    """Alpha-beta down to the next empty pile. `look_up` takes a hand and a talon."""
    allowed_on = allowed_on_each(deck)
    normal_play = deck.normal_play
    # Under the relaxed rule many lines build the same pile, which then decides the position.
    bounds: dict[int, tuple[int, int]] = {}

    def search(hand: int, opponent: int, pile: int, allowed: int, low: int, high: int) -> int:
        if normal_play and not (hand and opponent) and not talon & ~pile:
            return WIN if opponent else LOSS
        floor, ceiling = bounds.get(pile, (-WIN, WIN))
        if floor >= high or floor == ceiling:
            return floor
        if ceiling <= low:
            return ceiling
        best = of_move(look_up(opponent, talon & ~pile))
        playable = (hand | talon) & allowed
        while playable and best < high:
            card = playable.bit_length() - 1
            playable ^= 1 << card
            after = opponent, hand & ~(1 << card), pile | 1 << card, allowed & allowed_on[card]
            # A move's score is a ply nearer to 0, so its window is a ply wider.
            best = max(best, of_move(search(*after, -high - 1, 1 - max(low, best))))
        bounds[pile] = (best if best > low else floor), (best if best < high else ceiling)
        return best

    return search(hand, opponent, pile, deck.allowed(pile), -WIN - 1, WIN + 1)
