"""Decks and positions as the arrays that the evaluation and the search read."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from kibitz.shed.learned.evaluation import WORD, Words
from kibitz.shed.rules.deck import Deck
from kibitz.shed.rules.position import Position


@lru_cache(maxsize=64)
def order_of(deck: Deck) -> Words:
    """For each card: the cards below it, those above it, and those that may follow it."""
    rows = [(deck.below[c], deck.above[c], deck.allowed(1 << c)) for c in range(deck.size)]
    return np.stack([_words(row) for row in rows])


def board_of(position: Position) -> Words:
    allowed = position.deck.allowed(position.pile)
    return _words((position.hand, position.opponent, position.talon, position.pile, allowed))


def _words(masks: Iterable[int]) -> Words:
    return np.array([(mask & (1 << WORD) - 1, mask >> WORD) for mask in masks], np.int64)
