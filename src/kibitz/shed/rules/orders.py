"""A deck as any partial order, read from the JSON that lists its cards and which beats which."""

import json
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any, Literal, NamedTuple, cast

from kibitz.core.errors import KibitzError, TooLargeError, pick, quote
from kibitz.core.native.bits import members
from kibitz.core.schema import Schema
from kibitz.shed.rules.notation import Notation

MOST_CARDS = 120

Rule = Literal["strict", "relaxed"]
RULES = "strict", "relaxed"


class Order(NamedTuple):
    """The fields of a `Deck`."""

    spec: str
    names: tuple[str, ...]
    below: tuple[int, ...]
    rule: Rule
    normal_play: bool


def check_size(size: int, deck: str) -> None:
    if size > MOST_CARDS:
        raise TooLargeError(f"{deck} is too large: it has {size} cards; the limit is {MOST_CARDS}")


class _Listing(Schema):
    cards: list[str]
    beats: list[list[str]] = []  # noqa: RUF012
    rule: str = "strict"
    play: str = "standard"


def read_order(fields: Mapping[str, Any]) -> Order:
    order = _Listing.read(fields)
    check_size(len(order.cards), "the deck")
    if not order.cards:
        raise KibitzError("the deck has no cards")
    listed = [name.strip() for name in order.cards]
    beaten = _closure(listed, order.beats)
    ranked: list[int] = []  # as listed, as far as the order lets them be
    while waiting := [card for card in range(len(listed)) if card not in ranked]:
        ranked.append(next(card for card in waiting if beaten[card].isdisjoint(waiting)))
    names = [listed[card] for card in ranked]
    below = [sum(1 << ranked.index(other) for other in beaten[card]) for card in ranked]
    rule = cast(Rule, pick("pile rule", order.rule, RULES))
    normal = pick("play", order.play, ("standard", "normal")) == "normal"
    listing = {"cards": names, "beats": covers(names, below), "rule": rule} | (
        {"play": "normal"} if normal else {}
    )
    spec = json.dumps(listing, separators=(",", ":"))
    return Order(spec, tuple(names), tuple(below), rule, normal)


def covers(names: Sequence[str], below: Sequence[int]) -> list[list[str]]:
    """The fewest pairs that give an order: each card with those that it beats directly."""
    return [
        [names[card], names[other]]
        for card, lower in enumerate(below)
        for other in members(lower)
        if not any(below[between] >> other & 1 for between in members(lower))
    ]


def _closure(names: list[str], beats: list[list[str]]) -> dict[int, set[int]]:
    """For each card as listed, all that it beats, directly or not."""
    notation = Notation(names)
    beaten: dict[int, set[int]] = {card: set() for card in range(len(names))}
    for pair in dict.fromkeys(map(tuple, beats)):
        cards = [notation.cards(name) for name in pair]
        if list(map(len, cards)) != [1, 1]:
            raise KibitzError(f"beats holds pairs, the higher card first, not {quote(list(pair))}")
        beaten[cards[0][0]].add(cards[1][0])
    try:
        for card in list(TopologicalSorter(beaten).static_order()):
            beaten[card] = beaten[card].union(*(beaten[other] for other in beaten[card]))
    except CycleError as error:
        cycle = " beats ".join(quote(names[card]) for card in reversed(error.args[1]))
        raise KibitzError(f"the deck's order has a cycle: {cycle}") from None
    return beaten
