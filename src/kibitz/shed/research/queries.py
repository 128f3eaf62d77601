"""A query: the deals of a deck, or its positions with an empty pile, filtered and tabulated."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import comb
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

from kibitz.core.errors import KibitzError, TooLargeError, pick, quote
from kibitz.core.native.bits import deposit
from kibitz.core.runtime import progress
from kibitz.core.text import tidy
from kibitz.shed.exact.bulk import MoveFinder
from kibitz.shed.exact.solver import Masks, Scores, subsets
from kibitz.shed.exact.solving import table_for
from kibitz.shed.exact.table import Table, part_of_layer
from kibitz.shed.exact.value import WIN, Outcome, Value, ValueJson
from kibitz.shed.rules.notation import RANK, read_rank
from kibitz.shed.rules.position import Cards, Deck, DeckLike, Position, deal_of

MOST_ROWS = 5_000_000
CARDS_AT_A_TIME = 16  # a layer is read in parts that differ in so many
SIGNS: dict[Outcome, int] = {"win": 1, "draw": 0, "loss": -1}

Span = int | str | range  # as text: `5`, `3..5`, `40..`, `..N/2`


class RowJson(ValueJson):
    hand: list[str]
    opponent: list[str]
    talon: list[str]
    best: list[str]
    unique: bool


class SelectionJson(TypedDict):
    deck: str
    count: int
    win: int
    draw: int
    loss: int
    positions: list[RowJson]


@dataclass(frozen=True, eq=False, repr=False)
class Selection:
    """The positions that a query found, each with an empty pile. Iterating gives `Position`s."""

    _table: Table
    _hands: Masks
    _talons: Masks
    _scores: Scores

    def counts(self) -> dict[Outcome, int]:
        """How many are won, drawn and lost for the mover."""
        signs = np.sign(self._scores)
        return {result: int(np.count_nonzero(signs == sign)) for result, sign in SIGNS.items()}

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """A column each, as `pandas.DataFrame` takes them. Cards are names parted by spaces.

        `distance` is NaN for a draw, and without distances. `best` has the moves with the
        position's own value, and `unique` says whether just one move keeps the result.
        """
        deck, scores = self._table.deck, self._scores
        is_known = (scores != 0) & (not self._table.outcome_only)
        return {
            "hand": _named(deck, self._hands),
            "opponent": _named(deck, deck.cards ^ self._hands ^ self._talons),
            "talon": _named(deck, self._talons),
            "hand_size": np.bitwise_count(self._hands).astype(np.int64),
            "result": np.array(["draw", "win", "loss"], object)[np.sign(scores)],
            "distance": np.where(is_known, _distances(scores), np.nan).astype(float),
            "best": _named(deck, self._best),
            "unique": self._unique,
        }

    def to_json(self) -> SelectionJson:
        """As the command prints it with `--json`."""
        deck, counts = self._table.deck, self.counts()
        rows = zip(self, self._scores.tolist(), self._best.tolist(), self._unique, strict=True)
        return {
            "deck": deck.spec,
            "count": len(self),
            "win": counts["win"],
            "draw": counts["draw"],
            "loss": counts["loss"],
            "positions": [
                {
                    "hand": deck.named(position.hand),
                    "opponent": deck.named(position.opponent),
                    "talon": deck.named(position.talon),
                    **Value.of(score, self._table.outcome_only).to_json(),
                    "best": deck.named(best),
                    "unique": bool(unique),
                }
                for position, score, best, unique in rows
            ],
        }

    def __len__(self) -> int:
        return len(self._hands)

    def __iter__(self) -> Iterator[Position]:
        deck = self._table.deck
        for hand, talon in zip(self._hands.tolist(), self._talons.tolist(), strict=True):
            yield Position(deck, hand, deck.cards ^ hand ^ talon, 0, talon)

    def __repr__(self) -> str:
        counts = ", ".join(f"{result} {count:,}" for result, count in self.counts().items())
        return f"<Selection of {len(self):,} positions of {self._table.deck}: {counts}>"

    @cached_property
    def _finder(self) -> MoveFinder:
        return MoveFinder(self._table, int(np.bitwise_or.reduce(self._talons)))

    @cached_property
    def _keeping(self) -> Masks:
        """The moves that keep the result."""
        return self._scoring(np.where(self._scores < 0, -WIN, np.sign(self._scores)))

    @cached_property
    def _best(self) -> Masks:
        return self._keeping if self._table.outcome_only else self._scoring(self._scores)

    @property
    def _unique(self) -> NDArray[np.bool_]:
        return np.asarray(np.bitwise_count(self._keeping) == 1)

    def _scoring(self, goals: NDArray[Any]) -> Masks:
        piles = np.zeros_like(self._hands)
        return self._finder.scoring(self._hands, piles, self._talons, goals.astype(np.int64))


def query(
    deck: DeckLike,
    *,
    empty_pile: bool = False,
    result: str | None = None,
    holds: Cards = (),
    opponent_holds: Cards = (),
    hand_size: Span | None = None,
    distance: Span | None = None,
    unique: bool | None = None,
    outcome_only: bool = False,
) -> Selection:
    """The deals that meet every condition; with `empty_pile`, the positions with any talon.

    Conditions are on the player to move. `result` may be several, as in `win,draw`.

    >>> query(10, result="draw")
    <Selection of 21 positions of 10: win 0, draw 21, loss 0>
    >>> print(*query(7, opponent_holds="N-2..N", hand_size=1, result="win"))
    hand 4 | opponent 1 2 3 5 6 7
    """
    deck = Deck.parse(deck)
    held = deck.position(holds, opponent_holds)
    sizes = _span("the hand size", hand_size, deck)
    distances = _span("the distance", distance, deck)
    signs = list(SIGNS.values()) if result is None else _signs(result)
    if outcome_only and distance is not None:
        raise KibitzError("a condition on the distance needs distances; leave out --outcome-only")
    talon = held.talon if empty_pile else 0
    if result is None and distance is None:
        _check_rows(_count_hands(held, sizes, empty_pile))
    table = table_for(held if talon else deal_of(deck, 0), outcome_only=outcome_only)

    found, count, total = [], 0, 2.0**deck.size * 1.5 ** talon.bit_count()
    with progress.task("Searching the table", total) as advance:
        for left, hands, scores in _parts(table, talon):
            kept = hands & (held.hand | held.opponent) == held.hand
            if hand_size is not None:
                kept &= _within(np.bitwise_count(hands).astype(np.int16), sizes)
            if result is not None:
                kept &= np.array([sign in signs for sign in (0, 1, -1)])[np.sign(scores)]
            if distance is not None:
                kept &= (scores != 0) & _within(_distances(scores), distances)
            if deck.normal_play and not left:
                kept &= (hands != 0) & (hands != deck.cards)  # one-sided, and so no deals
            advance(len(hands))
            if (count := count + int(np.count_nonzero(kept))) <= MOST_ROWS:
                hands = hands[kept]
                found.append((hands, np.full_like(hands, left), scores[kept]))
    _check_rows(count)
    selection = Selection(table, *map(np.concatenate, zip(*found, strict=True)))
    return selection if unique is None else rows_of(selection, selection._unique == unique)


def _parts(table: Table, talon: int) -> Iterator[tuple[int, Masks, Scores]]:
    """Each talon within one, with some of its hands and their scores."""
    for left in subsets(talon).tolist():
        free = table.deck.cards ^ left
        low = deposit((1 << CARDS_AT_A_TIME) - 1, free)
        hands = subsets(low)
        for number, high in enumerate(subsets(free ^ low).tolist()):
            start = number * len(hands)
            yield left, high | hands, part_of_layer(table, left, start, start + len(hands))


def rows_of(selection: Selection, rows: slice | NDArray[np.bool_]) -> Selection:
    hands, talons, scores = selection._hands, selection._talons, selection._scores
    return replace(selection, _hands=hands[rows], _talons=talons[rows], _scores=scores[rows])


def _check_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise TooLargeError(
            f"the query is too large: it has {count:,} positions, and the limit is {MOST_ROWS:,}; "
            "narrow it by result, cards held, hand size or distance"
        )


def _count_hands(held: Position, sizes: range, empty_pile: bool) -> int:
    """How many positions the conditions on cards leave, which needs no solving."""
    deck, free, least = held.deck, held.talon.bit_count(), held.hand.bit_count()
    one_sided = (0, deck.size) if deck.normal_play else ()
    return sum(
        comb(free, more) * (1 + empty_pile) ** (free - more) - (least + more in one_sided)
        for more in range(free + 1)
        if least + more in sizes
    )


def _signs(results: str) -> list[int]:
    words = re.split(r"[\s,]+", tidy(results))
    return [SIGNS[cast(Outcome, pick("result", word, SIGNS))] for word in words]


def _span(what: str, span: Span | None, deck: Deck) -> range:
    if isinstance(span, range) and span.step == 1:
        return span
    text = ".." if span is None else tidy(str(span))
    ends = re.fullmatch(rf"({RANK})?\s*(?:(\.\.\.?)\s*({RANK})?)?", text, re.IGNORECASE)
    if not text or not ends:
        raise KibitzError(f"{what} must be like 5, 3..5, 3.. or ..N/2, not {quote(span)}")
    first = read_rank(ends[1] or "0", deck.size)
    last = read_rank(ends[3] or str(max(WIN, first)), deck.size) if ends[2] else first
    if first > last:
        raise KibitzError(f"the range {quote(span)} is empty; put the smaller number first")
    return range(first, last + 1)


def _within(numbers: Scores, span: range) -> NDArray[np.bool_]:
    return (numbers >= span.start) & (numbers < span.stop)


def _distances(scores: Scores) -> Scores:
    return np.asarray((WIN - np.abs(scores)) // 2)


def _named(deck: Deck, masks: Masks) -> NDArray[Any]:
    """Sets of cards as text. Each is written once, from the texts of its two halves."""
    sets, places = np.unique(masks, return_inverse=True)
    names = np.full(len(sets), "", object)
    for half in (1 << deck.size // 2) - 1, -1 << deck.size // 2:
        parts, at = np.unique(sets & half, return_inverse=True)
        texts = ["".join(f" {name}" for name in deck.named(part)) for part in parts.tolist()]
        names += np.array(texts, object)[at]
    return np.array([name[1:] for name in names.tolist()], object)[places]
