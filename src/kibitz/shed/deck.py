"""A deck: a partial order on cards, and a rule for the pile.

Cards are numbered from 0 so that each comes after all the cards that it beats.
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from os import PathLike
from string import ascii_lowercase
from typing import Any, Literal, TypeAlias, cast

from kibitz.core.bits import members
from kibitz.core.errors import LONGEST_QUOTE, KibitzError, TooLargeError, pick, quote
from kibitz.core.formats import load_json
from kibitz.core.model import Model
from kibitz.core.objects import parse_object
from kibitz.core.text import tidy
from kibitz.shed.notation import Notation
from kibitz.shed.position import Position

MOST_CARDS = 120
NAMED = {"tarot": "14-14-14-14+trump21+lowjoker/relaxed"}
EXTRAS = "trump", "low", "lowjoker", "highjoker"

Rule = Literal["strict", "relaxed"]
Cards: TypeAlias = str | Iterable[str | int]
DeckLike: TypeAlias = "Deck | str | int | Mapping[str, Any] | PathLike[str]"


@dataclass(frozen=True, repr=False)
class Deck:
    """The cards, which beats which, and the pile's rule. Make one with `parse`.

    >>> deck = Deck.parse("2 - 1 - (1) / Relaxed")
    >>> deck.spec, deck.names
    ('2-1+low1/relaxed', ('s1', 'a1', 'a2', 'b1'))
    """

    spec: str  # names no file, and `parse` reads it back as this deck
    names: tuple[str, ...] = field(compare=False)
    below: tuple[int, ...] = field(compare=False)  # for each card, the cards that it beats
    rule: Rule = field(compare=False)

    @staticmethod
    def parse(deck: DeckLike) -> "Deck":
        """A deck from its name, or from a partial order as a mapping, JSON text or a path.

        Only a `PathLike` is ever opened.
        """
        if isinstance(deck, Deck):
            return deck
        if isinstance(deck, PathLike):
            return _from_order(load_json(deck))
        if isinstance(deck, Mapping):
            return _from_order(deck)
        return _from_text(str(deck))

    @cached_property
    def size(self) -> int:
        """How many cards there are."""
        return len(self.names)

    @cached_property
    def cards(self) -> int:
        """Every card, as a mask."""
        return (1 << self.size) - 1

    @cached_property
    def above(self) -> tuple[int, ...]:
        """For each card, the cards that beat it."""
        return tuple(
            sum(1 << other for other, beaten in enumerate(self.below) if beaten >> card & 1)
            for card in range(self.size)
        )

    @cached_property
    def is_one_suit(self) -> bool:
        """Whether every two cards compare, as in `13` or `6+trump2`. The rules then coincide."""
        return all(beaten == (1 << card) - 1 for card, beaten in enumerate(self.below))

    @cached_property
    def notation(self) -> Notation:
        """Reads and writes this deck's cards and moves."""
        return Notation(self.names)

    def named(self, cards: int) -> list[str]:
        """The names of the cards in a mask, lowest first."""
        return [self.names[card] for card in members(cards)]

    def allowed(self, pile: int) -> int:
        """The cards that may be played on a pile."""
        if pile and self.rule == "strict":
            return self.above[pile.bit_length() - 1]
        barred = pile
        for card in members(pile):
            barred |= self.below[card]
        return self.cards & ~barred

    def objection(self, card: int, pile: int) -> str:
        """Why a card that is not allowed on a pile is not."""
        if self.rule == "strict":
            return f"{self.names[card]} does not beat {self.names[pile.bit_length() - 1]}"
        return f"{self.names[card]} is lower than {self.named(pile & self.above[card])[-1]}"

    def start(self) -> Position:
        """Every card in the talon."""
        return Position(self, 0, 0, 0, self.cards)

    def position(self, hand: Cards = (), opponent: Cards = (), pile: Cards = ()) -> Position:
        """A position from the names of cards: the pile from the bottom up, the rest in the talon.

        >>> print(Deck.parse(5).position("2, 5", [1], pile=["3"]))
        hand 2 5 | opponent 1 | pile 3 | talon 4
        """
        places = {"the hand": hand, "the opponent's hand": opponent, "the pile": pile}
        masks = dict.fromkeys(places, 0)
        for place, names in places.items():
            for card in self.notation.cards(names):
                if first := next((p for p in masks if masks[p] >> card & 1), None):
                    where = f"twice in {place}" if first == place else f"in {first} and in {place}"
                    raise KibitzError(f"the card {quote(self.names[card])} is {where}")
                if place == "the pile" and not self.allowed(masks[place]) >> card & 1:
                    raise KibitzError(
                        f"the {self.rule} rule cannot put {quote(self.names[card])} on that pile: "
                        f"{self.objection(card, masks[place])}; list it from the bottom up"
                    )
                masks[place] |= 1 << card
        held, opposed, piled = masks.values()
        return Position(self, held, opposed, piled, self.cards & ~(held | opposed | piled))

    def __str__(self) -> str:
        return f"a {self.rule} order of {self.size} cards" if self.spec[0] == "{" else self.spec

    def __repr__(self) -> str:
        return f"Deck.parse({self.spec!r})"


@lru_cache(maxsize=64)
def _from_text(text: str) -> Deck:
    if tidy(text).startswith("{"):
        return _from_order(parse_object(text.lstrip("\ufeff"), "the deck"))
    # Spaces mean nothing, except that `5 3` is two suits and never 53 cards.
    spec = re.sub(r"(?<=[0-9])\s+(?=[0-9])", "-", tidy(text).lower().removesuffix("."))
    spec, slash, rule = "".join(spec.split()).partition("/")
    suits, *extras = spec.split("+")
    usual = "strict"
    if suits in NAMED:
        spec, _, usual = NAMED[suits].partition("/")
        suits, *extras = *spec.split("+"), *extras
    if low := re.fullmatch(r"(.*?)-?\(([0-9]+)\)", suits):
        suits, extras = low[1], [f"low{low[2]}", *extras]
    if not re.fullmatch(r"[0-9]+([-,][0-9]+)*", suits):
        near = get_close_matches(suits[:LONGEST_QUOTE], NAMED, n=1)
        hint = "a deck looks like 13, 5-3-2, 4-3+trump2/relaxed or tarot"
        hint = f"did you mean {near[0]!r}?" if near else hint
        raise KibitzError(f"unknown deck {quote(text)}; {hint}")
    lengths = [_length(digits, text) for digits in re.split("[-,]", suits)]
    return _from_suits(lengths, _read_extras(extras, text), _rule(rule if slash else usual))


def _read_extras(extras: list[str], text: str) -> dict[str, int]:
    lengths: dict[str, int] = {}
    for extra in extras:
        word = extra.rstrip("0123456789")
        name, digits = pick("extra", re.sub("[-_]", "", word) or extra, EXTRAS), extra[len(word) :]
        if name in lengths:
            raise KibitzError(f"the deck {quote(text)} has +{name} twice")
        if name.endswith("joker") == bool(digits):
            form = f"takes no number: +{name}" if digits else f"needs a length, as in +{name}3"
            raise KibitzError(f"{quote(extra)} {form}")
        lengths[name] = _length(digits or "1", text)
    return lengths


def _length(digits: str, text: str) -> int:
    if len(digits) > 9:
        raise TooLargeError(f"the deck {quote(text)} is too large: the limit is {MOST_CARDS} cards")
    if int(digits) == 0:
        raise KibitzError(f"the deck {quote(text)} has a suit of 0 cards")
    return int(digits)


def _rule(word: str) -> Rule:
    return cast(Rule, pick("pile rule", word, ("strict", "relaxed")))


def _check_size(size: int, deck: str) -> None:
    if size > MOST_CARDS:
        raise TooLargeError(f"{deck} is too large: it has {size} cards; the limit is {MOST_CARDS}")


def _from_suits(lengths: list[int], extras: dict[str, int], rule: Rule) -> Deck:
    spec = "-".join(map(str, lengths))
    for extra in filter(extras.__contains__, EXTRAS):
        spec += f"+{extra}" if extra.endswith("joker") else f"+{extra}{extras[extra]}"
    spec += "/relaxed" if rule == "relaxed" else ""
    _check_size(sum(lengths) + sum(extras.values()), f"the deck {quote(spec)}")
    free = ascii_lowercase[: 18 if "low" in extras else 19 if "trump" in extras else 26]  # s, t
    letters = list(free) if extras or len(lengths) > 1 else [""]
    if len(lengths) > len(letters):
        raise TooLargeError(f"the deck {quote(spec)} has over {len(letters)} plain suits")

    def suit(letter: str, length: int) -> list[str]:
        return [f"{letter}{rank}" for rank in range(1, length + 1)]

    tiers = (  # a suit beats every suit of an earlier tier
        [["lj"] * extras.get("lowjoker", 0)],
        [suit("s", extras.get("low", 0))],
        list(map(suit, letters, lengths)),
        [suit("t", extras.get("trump", 0))],
        [["hj"] * extras.get("highjoker", 0)],
    )
    names: list[str] = []
    below: list[int] = []
    for tier in tiers:
        lower_tiers = (1 << len(names)) - 1
        for cards in tier:
            below += [lower_tiers | ((1 << rank) - 1) << len(names) for rank in range(len(cards))]
            names += cards
    spec = next((name for name, meaning in NAMED.items() if meaning == spec), spec)
    return Deck(spec, tuple(names), tuple(below), rule)


class _Order(Model):
    cards: list[str]
    beats: list[list[str]] = []  # noqa: RUF012
    rule: str = "strict"


def _from_order(fields: Mapping[str, Any]) -> Deck:
    order = _Order.read(fields)
    _check_size(len(order.cards), "the deck")
    if not order.cards:
        raise KibitzError("the deck has no cards")
    listed = [name.strip() for name in order.cards]
    beaten = _closure(listed, order.beats)
    ranked: list[int] = []  # as listed, as far as the order lets them be
    while waiting := [card for card in range(len(listed)) if card not in ranked]:
        ranked.append(next(card for card in waiting if beaten[card].isdisjoint(waiting)))
    names = [listed[card] for card in ranked]
    below = [sum(1 << ranked.index(other) for other in beaten[card]) for card in ranked]
    covers = [
        [names[card], names[other]]
        for card, lower in enumerate(below)
        for other in members(lower)
        if not any(below[between] >> other & 1 for between in members(lower))
    ]
    rule = _rule(order.rule)
    spec = json.dumps({"cards": names, "beats": covers, "rule": rule}, separators=(",", ":"))
    return Deck(spec, tuple(names), tuple(below), rule)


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
