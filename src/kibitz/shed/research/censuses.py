"""The census of a deck: how every deal ends. A deal is known by the leader's hand."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NotRequired, cast

import numpy as np
from typing_extensions import TypedDict

from kibitz.core.errors import check_range
from kibitz.core.runtime import progress
from kibitz.core.runtime.machine import in_threads, require_memory
from kibitz.shed.exact.solver import Masks
from kibitz.shed.exact.solving import table_for
from kibitz.shed.exact.table import Table, part_of_layer
from kibitz.shed.exact.value import WIN, Value, ValueJson
from kibitz.shed.research.cycles import (
    FEW_DRAWS,
    MOST_STEPS,
    Cycle,
    CycleJson,
    Group,
    GroupJson,
    HandsJson,
    Ranking,
    check_steps,
    group_draws,
    hands_json,
)
from kibitz.shed.rules.notation import notation_of
from kibitz.shed.rules.position import Deck, DeckLike, Position, deal_of

USUAL_EXAMPLES, MOST_EXAMPLES = 5, 1000
BYTES_PER_DEAL = 8  # with distances: the scores, and what ranking them needs
DEALS_AT_A_TIME = 2**17


class DealJson(HandsJson, ValueJson):
    approach: NotRequired[str]
    cycle: NotRequired[str]


class TopCardsJson(TypedDict):
    enough: int
    exceptions: int
    exception: DealJson | None


class CensusJson(TypedDict):
    deck: str
    deals: int
    win: int
    draw: int
    loss: int
    longest: int | None
    mean_distance: float | None
    close: int
    top_cards: TopCardsJson | None
    hardest: list[DealJson]
    drawn: list[DealJson]
    distances: list[int]
    cycles: list[CycleJson] | None
    groups: list[GroupJson] | None


@dataclass(frozen=True)
class Deal:
    """A deal and its value for the leader.

    A drawn one has a line that holds the draw: the moves `approach`, and then `cycle` for ever.
    """

    position: Position
    value: Value
    approach: tuple[int, ...] = ()
    cycle: tuple[int, ...] = ()

    def to_json(self) -> DealJson:
        """As the command prints it with `--json`."""
        answer = cast(DealJson, {**hands_json(self.position), **self.value.to_json()})
        if self.cycle:
            write = notation_of(self.position.deck.names).write
            answer["approach"], answer["cycle"] = write(self.approach), write(self.cycle)
        return answer


@dataclass(frozen=True)
class TopCards:
    """Whether holding the highest cards of a suit wins a deal, whoever leads.

    The leader who is dealt nothing has won already, and is left out.
    """

    enough: int  # the fewest that always do
    exceptions: int  # deals that one card fewer does not win
    exception: Deal | None  # the first of those

    def to_json(self) -> TopCardsJson:
        """As the command prints it with `--json`."""
        example = self.exception.to_json() if self.exception else None
        return {"enough": self.enough, "exceptions": self.exceptions, "exception": example}


@dataclass(frozen=True)
class Census:
    """Counts are of deals, for the leader. Without distances, all that needs them is empty."""

    deck: Deck
    win: int
    draw: int
    loss: int
    close: int  # deals whose result depends on which of the two hands leads
    distances: tuple[int, ...]  # how many deals are decided in 0, 1, 2, … moves
    hardest: tuple[Deal, ...]  # the longest to win, whoever wins
    drawn: tuple[Deal, ...]
    top_cards: TopCards | None  # for one suit, and not under normal play
    cycles: tuple[Cycle, ...] | None = None  # None if the drawn deals were not grouped
    groups: tuple[Group, ...] | None = None

    @property
    def deals(self) -> int:
        """How many there are."""
        return self.win + self.draw + self.loss

    @property
    def longest(self) -> int | None:
        """The greatest distance of any deal."""
        return len(self.distances) - 1 if self.distances else None

    @property
    def mean_distance(self) -> float | None:
        """Over the deals that are not drawn."""
        total = sum(distance * deals for distance, deals in enumerate(self.distances))
        return total / (self.win + self.loss) if self.distances else None

    def to_json(self) -> CensusJson:
        """As the command prints it with `--json`."""
        return {
            "deck": self.deck.spec,
            "deals": self.deals,
            "win": self.win,
            "draw": self.draw,
            "loss": self.loss,
            "longest": self.longest,
            "mean_distance": self.mean_distance,
            "close": self.close,
            "top_cards": self.top_cards.to_json() if self.top_cards else None,
            "hardest": [deal.to_json() for deal in self.hardest],
            "drawn": [deal.to_json() for deal in self.drawn],
            "distances": list(self.distances),
            "cycles": None if self.cycles is None else [each.to_json() for each in self.cycles],
            "groups": None if self.groups is None else [each.to_json() for each in self.groups],
        }


def census(
    deck: DeckLike,
    *,
    outcome_only: bool = False,
    examples: int = USUAL_EXAMPLES,
    cycles: bool = False,
) -> Census:
    """Solve every deal of a deck, and keep some of the hardest and of the drawn as examples.

    Drawn deals are grouped by the cycles they reach if they are few, or if `cycles` asks for it.

    >>> ten = census(10)
    >>> ten.win, ten.draw, ten.loss, ten.longest
    (594, 21, 409, 42)
    """
    deck = Deck.parse(deck)
    check_range("examples", examples, 0, MOST_EXAMPLES)
    if not outcome_only:
        require_memory(BYTES_PER_DEAL * 2.0**deck.size, f"a census of {deck} is too large: it")
    table = table_for(deal_of(deck, 0), outcome_only=outcome_only)
    first = int(deck.normal_play)  # the two one-sided deals are then no games at all
    hands = range(first, deck.cards + 1 - first)
    win, draw, close, drawn = _count(table, hands, MOST_STEPS if cycles else MOST_EXAMPLES)
    rank = cache(table.moves)  # the examples' lines share most of their positions
    grouped = None
    if cycles or draw <= FEW_DRAWS:
        check_steps(deck, draw, draw)
        grouped = group_draws(table, rank, drawn, examples)
    distances, hardest = ((), []) if outcome_only else _by_distance(table, hands, examples)
    return Census(
        deck,
        win,
        draw,
        len(hands) - win - draw,
        close,
        distances=distances,
        hardest=tuple(_example(table, rank, hand) for hand in hardest),
        drawn=tuple(_example(table, rank, hand) for hand in drawn[:examples].tolist()),
        top_cards=_top_cards(table, rank) if deck.is_one_suit and not deck.normal_play else None,
        cycles=grouped[0] if grouped else None,
        groups=grouped[1] if grouped else None,
    )


def _count(table: Table, hands: range, most: int) -> tuple[int, int, int, Masks]:
    """How many deals are won, drawn and close, and at least the first `most` of the drawn."""
    deals = table.deck.cards + 1

    def work(part: range) -> tuple[int, int, int, Masks]:
        scores, close = part_of_layer(table, 0, part.start, part.stop), 0
        if (
            half := min(part.stop, deals // 2) - part.start
        ) > 0:  # the other half has the hands swapped
            swapped = part_of_layer(table, 0, deals - part.start - half, deals - part.start)
            close = 2 * int(np.count_nonzero(np.sign(scores[:half]) + np.sign(swapped)[::-1] != 0))
        drawn = part.start + np.flatnonzero(scores == 0)
        return int(np.count_nonzero(scores > 0)), len(drawn), close, drawn

    win = draw = close = 0
    kept = [np.empty(0, np.int64)]
    with progress.task("Counting the deals", len(hands)) as advance:
        for part, counts in zip(_parts(hands), in_threads(work, _parts(hands)), strict=True):
            if draw < most:
                kept.append(counts[3])
            win, draw, close = win + counts[0], draw + counts[1], close + counts[2]
            advance(len(part))
    return win, draw, close, np.concatenate(kept)


def _parts(hands: range) -> list[range]:
    return [hands[at : at + DEALS_AT_A_TIME] for at in range(0, len(hands), DEALS_AT_A_TIME)]


def _by_distance(table: Table, hands: range, examples: int) -> tuple[tuple[int, ...], list[int]]:
    scores = part_of_layer(table, 0, hands.start, hands.stop)
    plies = np.where(scores == 0, -1, WIN - np.abs(scores))
    counts = np.bincount(plies[plies >= 0] // 2)
    enough = np.flatnonzero(np.cumsum(counts[::-1]) >= examples)
    shortest = len(counts) - 1 - enough[0] if len(enough) else 0
    longest = np.flatnonzero(plies >= 2 * shortest)
    longest = longest[np.argsort(-plies[longest], kind="stable")]
    return tuple(counts.tolist()), (hands.start + longest[:examples]).tolist()


def _example(table: Table, rank: Ranking, hand: int) -> Deal:
    start = position = deal_of(table.deck, hand)
    if (value := table.probe(start)).result != "draw":
        return Deal(start, value)
    moves: list[int] = []
    first_seen: dict[Position, int] = {}
    while position not in first_seen:
        if not position.pile:
            first_seen[position] = len(moves)
        moves.append(rank(position)[0][0])
        position = position.play(moves[-1])
    entry = first_seen[position]
    return Deal(start, value, tuple(moves[:entry]), tuple(moves[entry:]))


def _top_cards(table: Table, rank: Ranking) -> TopCards:
    """Try holding fewer and fewer of the highest cards, until that fails to win some deal.

    They are a hand's highest bits, so the deals in which one player has them all lie at the two
    ends of the layer.
    """

    def failing(hands: range, sign: int) -> Iterator[tuple[int, int]]:
        def work(part: range) -> tuple[int, int]:
            failed = sign * part_of_layer(table, 0, part.start, part.stop) <= 0
            return int(np.count_nonzero(failed)), part.start + int(failed.argmax())

        return (found for found in in_threads(work, _parts(hands)) if found[0])

    deals = table.deck.cards + 1
    for held in range(table.deck.size - 1, 0, -1):
        size = deals >> held
        following, leading = range(size // 2, size), range(deals - size, deals - size // 2)
        if found := [*failing(following, -1), *failing(leading, 1)]:
            exceptions = sum(count for count, _ in found)
            return TopCards(held + 1, exceptions, _example(table, rank, found[0][1]))
    return TopCards(1, 0, None)
