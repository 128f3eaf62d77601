"""A survey: how each deck of a family plays, from the start or from a position."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from statistics import fmean
from typing import Any, NotRequired, cast

import numpy as np
from typing_extensions import TypedDict

from kibitz.core.errors import KibitzError, TooLargeError
from kibitz.core.runtime import progress
from kibitz.core.runtime.executor import distribute
from kibitz.core.runtime.machine import time_text
from kibitz.shed.exact.analysis import best_line
from kibitz.shed.exact.costs import WORTH_A_WARNING, require_room
from kibitz.shed.exact.solver import Scope, subsets
from kibitz.shed.exact.solving import cost, known_table, solve, table_for
from kibitz.shed.exact.table import Table
from kibitz.shed.exact.value import Outcome, ValueJson
from kibitz.shed.research.families import family
from kibitz.shed.rules.notation import PICK_UP
from kibitz.shed.rules.position import Cards, Deck, DeckLike, Position, deal_of

MOST_DECKS = 10_000
SMALL = 2.0  # seconds; a longer solve fills every core by itself, and is worth storing


class SummaryJson(ValueJson):
    deck: str
    cards: int
    winning: list[str]
    drawing: list[str]
    picked_up: list[str]
    beaten: list[str]
    threshold: str | None
    draw_share: float
    unique_share: float | None
    reached_distance: float | None
    reached_close: float | None
    position: NotRequired[str]


class SurveyJson(TypedDict):
    decks: list[SummaryJson]


@dataclass(frozen=True)
class Summary:
    """One deck, for the player to move. What needs distances is None without them.

    From a position, a "first card" is any first move, and what only suits the start is None.
    """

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
    position: str | None = None  # None for the start

    def to_json(self) -> SummaryJson:
        """As the command prints it with `--json`."""
        fields = {key: list(v) if isinstance(v, tuple) else v for key, v in vars(self).items()}
        if self.position is None:
            del fields["position"]
        return cast(SummaryJson, fields)


@dataclass(frozen=True)
class Survey:
    """A summary of each deck, in the order given."""

    decks: tuple[Summary, ...]

    def to_json(self) -> SurveyJson:
        """As the command prints it with `--json`."""
        return {"decks": [summary.to_json() for summary in self.decks]}


def survey(
    decks: "str | Iterable[DeckLike]",
    *,
    hand: Cards = "",
    opponent: Cards = "",
    pile: Cards = "",
    moves: str = "",
    outcome_only: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Survey:
    """Solve some decks. Text may be a family: `4..12`, `3..5-3+trump2`, or `suits:9/relaxed`.

    The cards and moves name a position in each deck, as for `Deck.position`.

    >>> [(summary.result, summary.winning) for summary in survey("3..4").decks]
    [('loss', ()), ('win', ('2',))]
    >>> [summary.result for summary in survey("5..7", hand="N-3", opponent="rest").decks]
    ['loss', 'loss', 'win']
    """
    listed = [decks] if isinstance(decks, str) else decks
    named = (family(deck) if isinstance(deck, str) else [deck] for deck in listed)
    chosen = list(islice((Deck.parse(deck) for group in named for deck in group), MOST_DECKS + 1))
    if len(chosen) > MOST_DECKS:
        raise TooLargeError(f"a survey may have up to {MOST_DECKS:,} decks")
    places = [cards if isinstance(cards, str) else list(cards) for cards in (hand, opponent, pile)]
    starts = [_start(deck, places, moves) for deck in chosen]
    seconds = {start: cost(start, outcome_only=outcome_only).seconds for start in starts}
    if scheduler is None:
        for start in seconds:
            if known_table(start, outcome_only):
                seconds[start] = 0
            else:
                require_room(Scope(start.deck, start.talon, outcome_only), in_memory=False)
    shared = [start for start in seconds if scheduler or seconds[start] < SMALL]
    work = partial(_summary, outcome_only=outcome_only)
    answers = distribute(work, shared, workers, scheduler)
    if (total := sum(seconds.values())) >= WORTH_A_WARNING and len(seconds) > 1:
        progress.note(f"Solving {len(seconds):,} decks will take about {time_text(total)}.")
    summaries: dict[Position, Summary] = {}
    with progress.task("Surveying", len(seconds)) as advance:
        for start, summary in zip(shared, answers, strict=True):
            summaries[start] = summary
            advance(1)
        for start in seconds:
            if start not in summaries:
                summaries[start] = work(start)
                advance(1)
    return Survey(tuple(summaries[start] for start in seconds))


def _start(deck: Deck, places: Sequence[Cards], moves: str) -> Position:
    try:
        return deck.position(*places).after(moves)
    except KibitzError as error:
        raise type(error)(f"with the deck {deck}: {error}") from None


def _summary(start: Position, outcome_only: bool) -> Summary:
    deck = start.deck
    if is_start := start == deck.start():
        keep = cost(deck, outcome_only=outcome_only).seconds >= SMALL
        table = solve(deck, outcome_only=outcome_only, keep=keep)
    else:
        table = table_for(start, outcome_only=outcome_only)
    value = table.probe(start)
    results = {card: value.result for card, value in sorted(table.moves(start))}
    answers = {
        card: {move for move, value in table.moves(start.play(card)) if value.result == "win"}
        for card in results
    }
    picked_up = [card for card in answers if PICK_UP in answers[card]]
    lowest = max((card + 1 for card in answers if card not in picked_up), default=0)
    reached = _deals_reached(table) if is_start and not outcome_only else []
    return Summary(
        deck=deck.spec,
        cards=deck.size,
        result=value.result,
        distance=value.distance,
        winning=tuple(deck.name(card) for card in results if results[card] == "win"),
        drawing=tuple(deck.name(card) for card in results if results[card] == "draw"),
        picked_up=tuple(deck.name(card) for card in picked_up),
        beaten=tuple(deck.name(card) for card in answers if answers[card] - {PICK_UP}),
        threshold=deck.names[lowest]
        if is_start and deck.is_one_suit and lowest < deck.size
        else None,
        draw_share=_draw_share(table, start.talon),
        unique_share=None if outcome_only else _unique_share(table, start),
        reached_distance=_mean([table.probe(at).distance or 0 for at in reached]),
        reached_close=_mean([_is_close(table, at) for at in reached]),
        position=None if is_start else str(start),
    )


def _draw_share(table: Table, talon: int) -> float:
    """Among the positions with an empty pile whose talon lies within `talon`."""
    if talon == table.deck.cards:
        draws = table.counts()["draw"]
    else:
        layers = map(table.layer, subsets(talon).tolist())
        draws = sum(len(scores) - int(np.count_nonzero(scores)) for scores in layers)
    return float(draws / (3 ** talon.bit_count() << table.deck.size - talon.bit_count()))


def _unique_share(table: Table, start: Position) -> float | None:
    line, result = best_line(table, start), table.probe(start).result
    unlost = line if result == "draw" else line[result == "loss" :: 2]
    return _mean([step.unique for step in unlost if not step.forced])


def _deals_reached(table: Table) -> list[Position]:
    deals = []
    for card in range(table.deck.size):
        position = table.deck.start().play(card)
        if table.probe(position).result != "draw":
            while (position.talon or position.pile) and not position.is_over:
                position = position.play(table.moves(position)[0][0])
            if not (table.deck.normal_play and position.is_over):
                deals.append(position)
    return deals


def _is_close(table: Table, position: Position) -> bool:
    return table.probe(position).sign != -table.probe(deal_of(table.deck, position.opponent)).sign


def _mean(values: list[Any]) -> float | None:
    return fmean(values) if values else None
