"""A survey: how each deck of a family plays from the start."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from itertools import islice
from statistics import fmean
from typing import Any

from kibitz.core import progress
from kibitz.core.errors import KibitzError, TooLargeError, check_range, quote
from kibitz.core.executor import distribute
from kibitz.core.machine import time_text
from kibitz.core.text import tidy, whole_number
from kibitz.shed.analysis import best_line
from kibitz.shed.censuses import deal
from kibitz.shed.deck import MOST_CARDS, Deck, DeckLike
from kibitz.shed.notation import PICK_UP
from kibitz.shed.position import Position
from kibitz.shed.solver.choice import WORTH_A_WARNING, require_room
from kibitz.shed.solver.plan import Scope
from kibitz.shed.table import Table, cost, known_table, solve
from kibitz.shed.value import Outcome

MOST_DECKS = 10_000
LONGEST_FAMILY = 500  # characters
SMALL = 2.0  # seconds; a longer solve fills every core by itself, and is worth storing

_RANGE = re.compile(r"([0-9]+)\s*\.\.\s*([0-9]+)")
_SUITS = re.compile(r"suits\s*:\s*([0-9]+)", re.IGNORECASE)


@dataclass(frozen=True)
class Summary:
    """One deck, for the first player. What needs distances is None without them."""

    deck: str
    cards: int
    result: Outcome
    distance: int | None
    winning: tuple[str, ...]  # first cards that win
    drawing: tuple[str, ...]
    picked_up: tuple[str, ...]  # first cards that lose to a pick-up
    beaten: tuple[str, ...]  # first cards that lose to a card played on them
    threshold: str | None  # in one suit, the card from which on every first card is picked up
    draw_share: float  # of the positions with an empty pile
    unique_share: float | None  # of the best line's choices, by a player who is not lost
    # The deals that best play comes to after each first card, when the talon has run out:
    reached_distance: float | None  # their mean distance
    reached_close: float | None  # the share whose result depends on who leads

    def to_json(self) -> dict[str, Any]:
        """As the command prints it with `--json`."""
        return {key: list(v) if isinstance(v, tuple) else v for key, v in asdict(self).items()}


@dataclass(frozen=True)
class Survey:
    """A summary of each deck, in the order given."""

    decks: tuple[Summary, ...]

    def to_json(self) -> dict[str, Any]:
        """As the command prints it with `--json`."""
        return {"decks": [summary.to_json() for summary in self.decks]}


def survey(
    decks: "str | Iterable[DeckLike]",
    outcome_only: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Survey:
    """Solve some decks. Text may be a family: `4..12`, `3..5-3+trump2`, or `suits:9/relaxed`.

    >>> [(summary.result, summary.winning) for summary in survey("3..4").decks]
    [('loss', ()), ('win', ('2',))]
    """
    named = (family(d) if isinstance(d, str) else [d] for d in _listed(decks))
    chosen = list(islice((Deck.parse(deck) for group in named for deck in group), MOST_DECKS + 1))
    if len(chosen) > MOST_DECKS:
        raise TooLargeError(f"a survey may have up to {MOST_DECKS:,} decks")
    seconds = {deck: cost(deck, outcome_only).seconds for deck in chosen}
    if scheduler is None:
        for deck in seconds:
            if known_table(deck.start(), outcome_only):
                seconds[deck] = 0
            else:
                require_room(Scope(deck, deck.cards, outcome_only), in_memory=False)
    shared = [deck for deck in seconds if scheduler or seconds[deck] < SMALL]
    work = partial(_summary, outcome_only=outcome_only)
    answers = distribute(work, shared, workers, scheduler)
    if (total := sum(seconds.values())) >= WORTH_A_WARNING and len(seconds) > 1:
        progress.note(f"Solving {len(seconds):,} decks will take about {time_text(total)}.")
    summaries: dict[Deck, Summary] = {}
    with progress.task("Surveying", len(seconds)) as advance:
        for deck, summary in zip(shared, answers, strict=True):
            summaries[deck] = summary
            advance(1)
        for deck in seconds:
            if deck not in summaries:
                summaries[deck] = work(deck)
                advance(1)
    return Survey(tuple(summaries[deck] for deck in seconds))


def family(text: str) -> Iterator[str]:
    """The decks that a name stands for: `A..B` is each number, `suits:N` each split of N cards.

    >>> list(family("suits:2..3+highjoker"))[:3]
    ['2+highjoker', '1-1+highjoker', '3+highjoker']
    """
    if (name := tidy(text)).startswith("{"):
        yield text
    elif len(name) > LONGEST_FAMILY:
        raise TooLargeError(f"the family {quote(text)} is over {LONGEST_FAMILY} characters long")
    elif found := _RANGE.search(name):
        first, last = (_count(digits, text) for digits in found.groups())
        if first > last:
            raise KibitzError(f"the range {quote(found[0])} is empty; put the smaller number first")
        for number in range(first, last + 1):
            yield from family(_RANGE.sub(str(number), name, 1))
    elif found := _SUITS.match(name):
        cards = _count(found[1], text)
        for lengths in _splits(cards, cards):
            yield "-".join(map(str, lengths)) + name[found.end() :]
    else:
        yield text


def _listed(decks: "str | Iterable[DeckLike]") -> Iterable[DeckLike]:
    return [decks] if isinstance(decks, str) else decks


def _count(digits: str, text: str) -> int:
    what = f"a number of cards in {quote(text)}"
    check_range(what, number := whole_number(digits, what), 1, MOST_CARDS)
    return number


def _splits(cards: int, longest: int) -> Iterator[tuple[int, ...]]:
    if not cards:
        yield ()
    for first in range(min(cards, longest), 0, -1):
        yield from ((first, *rest) for rest in _splits(cards - first, first))


def _summary(deck: Deck, outcome_only: bool) -> Summary:
    table = solve(deck, outcome_only, keep=cost(deck, outcome_only).seconds >= SMALL)
    start, value, counts = deck.start(), table.probe(deck.start()), table.counts()
    results = {card: value.result for card, value in sorted(table.moves(start))}
    answers = {
        card: {move for move, value in table.moves(start.play(card)) if value.result == "win"}
        for card in results
    }
    picked_up = [card for card in answers if PICK_UP in answers[card]]
    lowest = max((card + 1 for card in answers if card not in picked_up), default=0)
    reached = [] if outcome_only else _deals_reached(table)
    return Summary(
        deck=deck.spec,
        cards=deck.size,
        result=value.result,
        distance=value.distance,
        winning=tuple(deck.names[card] for card in results if results[card] == "win"),
        drawing=tuple(deck.names[card] for card in results if results[card] == "draw"),
        picked_up=tuple(deck.names[card] for card in picked_up),
        beaten=tuple(deck.names[card] for card in answers if answers[card] - {PICK_UP}),
        threshold=deck.names[lowest] if deck.is_one_suit and lowest < deck.size else None,
        draw_share=counts["draw"] / sum(counts.values()),
        unique_share=None if outcome_only else _unique_share(table),
        reached_distance=_mean([table.probe(at).distance or 0 for at in reached]),
        reached_close=_mean([_is_close(table, at) for at in reached]),
    )


def _unique_share(table: Table) -> float | None:
    start = table.deck.start()
    line, result = best_line(table, start), table.probe(start).result
    unlost = line if result == "draw" else line[result == "loss" :: 2]
    return _mean([step.unique for step in unlost if not step.forced])


def _deals_reached(table: Table) -> list[Position]:
    deals = []
    for card in range(table.deck.size):
        position = table.deck.start().play(card)
        if table.probe(position).result != "draw":
            while position.talon or position.pile:
                position = position.play(table.moves(position)[0][0])
            deals.append(position)
    return deals


def _is_close(table: Table, position: Position) -> bool:
    return table.probe(position).sign != -table.probe(deal(table.deck, position.opponent)).sign


def _mean(values: list[Any]) -> float | None:
    return fmean(values) if values else None
