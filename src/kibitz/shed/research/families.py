"""Families of decks: one name that stands for many."""

import re
from collections.abc import Iterator

from kibitz.core.errors import KibitzError, TooLargeError, check_range, quote
from kibitz.core.text import tidy, whole_number
from kibitz.shed.rules.orders import MOST_CARDS

LONGEST_FAMILY = 500  # characters

_RANGE = re.compile(r"([0-9]+)\s*\.\.\s*([0-9]+)")
_SUITS = re.compile(r"suits\s*:\s*([0-9]+)", re.IGNORECASE)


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


def _count(digits: str, text: str) -> int:
    what = f"a number of cards in {quote(text)}"
    check_range(what, number := whole_number(digits, what), 1, MOST_CARDS)
    return number


def _splits(cards: int, longest: int) -> Iterator[tuple[int, ...]]:
    if not cards:
        yield ()
    for first in range(min(cards, longest), 0, -1):
        yield from ((first, *rest) for rest in _splits(cards - first, first))
