"""A survey: how each deck of a family plays from the start."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from statistics import fmean
from typing import Any, cast

from typing_extensions import TypedDict

from kibitz.core.errors import TooLargeError
from kibitz.core.runtime import progress
from kibitz.core.runtime.executor import distribute
from kibitz.core.runtime.machine import time_text
from kibitz.shed.exact.analysis import best_line
from kibitz.shed.exact.costs import WORTH_A_WARNING, require_room
from kibitz.shed.exact.solver import Scope
from kibitz.shed.exact.solving import cost, known_table, solve
from kibitz.shed.exact.table import Table
from kibitz.shed.exact.value import Outcome, ValueJson
from kibitz.shed.research.families import family
from kibitz.shed.rules.notation import PICK_UP
from kibitz.shed.rules.position import Deck, DeckLike, Position
from kibitz.shed.rules.setups import deal_of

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


class SurveyJson(TypedDict):
    decks: list[SummaryJson]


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

    def to_json(self) -> SummaryJson:
        """As the command prints it with `--json`."""
        fields = {key: list(v) if isinstance(v, tuple) else v for key, v in vars(self).items()}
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
    outcome_only: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Survey:
    """Solve some decks. Text may be a family: `4..12`, `3..5-3+trump2`, or `suits:9/relaxed`.

    >>> [(summary.result, summary.winning) for summary in survey("3..4").decks]
    [('loss', ()), ('win', ('2',))]
    """
    listed = [decks] if isinstance(decks, str) else decks
    named = (family(deck) if isinstance(deck, str) else [deck] for deck in listed)
    chosen = list(islice((Deck.parse(deck) for group in named for deck in group), MOST_DECKS + 1))
    if len(chosen) > MOST_DECKS:
        raise TooLargeError(f"a survey may have up to {MOST_DECKS:,} decks")
    seconds = {deck: cost(deck, outcome_only=outcome_only).seconds for deck in chosen}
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


def _summary(deck: Deck, outcome_only: bool) -> Summary:
    keep = cost(deck, outcome_only=outcome_only).seconds >= SMALL
    table = solve(deck, outcome_only=outcome_only, keep=keep)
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
    return table.probe(position).sign != -table.probe(deal_of(table.deck, position.opponent)).sign


def _mean(values: list[Any]) -> float | None:
    return fmean(values) if values else None
