"""The compiled half of the learned evaluation: a position's features, card by card, and its score.

board    a position as five sets of cards, each in two words, so that tarot fits
kind     a card's place, and whether the pile allows it
counts   how many cards of each place are below a card, are above it, and could follow it
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import count
from kibitz.core.native.jit import kernel
from kibitz.shed.rules.position import Deck, Position

Words = NDArray[np.int64]
Floats = NDArray[np.float32]
Features = NDArray[np.uint8]  # [card, its counts and then its kind]

WORD = 60  # cards
HAND, OPPONENT, TALON, PILE, ALLOWED = range(5)  # the rows of a board
BELOW, ABOVE, FOLLOW = range(3)  # the rows of an order, for each card
KINDS = 7
_PLACES = "hand", "opponent", "talon", "pile"
FEATURES = (
    *(f"{place} {side}" for place in _PLACES for side in ("below", "above")),
    *(f"{place} that may follow" for place in _PLACES[:PILE]),
    "kind",
)
COUNTS = len(FEATURES) - 1
WIDTH, HEAD = 64, 64  # units for each card, and for the whole position
ODDS = 2.0  # an output of 1 means log-odds of winning of this much
UNIT = 1000  # scores are whole thousandths of the network's output


class Lookups(NamedTuple):
    """A network laid out for one size of deck, so that a card's units are sums of look-ups."""

    cards: Floats  # [kind, which count, its value, WIDTH]
    totals: Floats  # [kind, how many cards are of it, HEAD]
    head: Floats  # [sum or maximum over the cards, WIDTH, HEAD]
    output: Floats  # [HEAD]


class Activations(NamedTuple):
    """What the network made of the last position."""

    units: Floats  # [card, WIDTH]
    pooled: Floats  # [sum or maximum over the cards, WIDTH]
    hidden: Floats  # [HEAD]
    kind_counts: Words  # [kind]

    @classmethod
    def blank(cls, size: int) -> "Activations":
        units, pooled, hidden = (np.zeros(n, np.float32) for n in ((size, WIDTH), (2, WIDTH), HEAD))
        return cls(units, pooled, hidden, np.zeros(KINDS, np.int64))


class Evaluator(NamedTuple):
    """All that scoring a position of one deck needs."""

    lookups: Lookups
    network_share: float  # the network's share of the score; the rest is the material's
    card_values: Floats  # [card]
    features: Features
    activations: Activations


@kernel(inline=True)
def _among(board: Words, place: int, low: int, high: int) -> int:
    return count(board[place, 0] & low) + count(board[place, 1] & high)


@kernel
def extract_features(order: Words, board: Words, features: Features) -> None:
    """Fill a row for each card: its counts, then its kind."""
    for card in range(len(order)):
        word, bit = card // WORD, card % WORD
        allowed = board[ALLOWED, word] >> bit & 1
        kind = allowed
        for place in range(4):
            kind += 2 * place * (board[place, word] >> bit & 1)
            for side in range(2):
                cards = _among(board, place, order[card, side, 0], order[card, side, 1])
                features[card, 2 * place + side] = cards
        # A card that the pile allows is followed on this pile, and any other on a fresh one.
        low = order[card, FOLLOW, 0] & (board[ALLOWED, 0] | allowed - 1)
        high = order[card, FOLLOW, 1] & (board[ALLOWED, 1] | allowed - 1)
        for place in range(3):
            features[card, 8 + place] = _among(board, place, low, high)
        features[card, COUNTS] = kind


@kernel
def forward(features: Features, lookups: Lookups, activations: Activations) -> float:
    """The network's output. No sum is reordered, so that every machine gets the same."""
    sums, peaks = activations.pooled[0], activations.pooled[1]
    hidden, kind_counts, zero = activations.hidden, activations.kind_counts, np.float32(0)
    for u in range(WIDTH):
        sums[u] = peaks[u] = zero
    for u in range(HEAD):
        hidden[u] = zero
    for kind in range(KINDS):
        kind_counts[kind] = 0
    for card in range(len(features)):
        row, units = features[card], activations.units[card]
        kind_counts[row[COUNTS]] += 1
        table = lookups.cards[row[COUNTS]]
        # Named one by one so that the loop over units is innermost, and is vectorised.
        a, b, c, d = table[0, row[0]], table[1, row[1]], table[2, row[2]], table[3, row[3]]
        e, f, g, h = table[4, row[4]], table[5, row[5]], table[6, row[6]], table[7, row[7]]
        i, j, k = table[8, row[8]], table[9, row[9]], table[10, row[10]]
        for u in range(len(units)):
            x = a[u] + b[u] + c[u] + d[u] + e[u] + f[u] + g[u] + h[u] + i[u] + j[u] + k[u]
            units[u] = x if x > zero else zero
        for u in range(len(units)):
            sums[u] += units[u]
            peaks[u] = units[u] if units[u] > peaks[u] else peaks[u]
    for kind in range(KINDS):
        a = lookups.totals[kind, kind_counts[kind]]
        for u in range(len(hidden)):
            hidden[u] += a[u]
    for unit in range(WIDTH):
        a, b, total, peak = lookups.head[0, unit], lookups.head[1, unit], sums[unit], peaks[unit]
        if total:
            for u in range(len(hidden)):
                hidden[u] += total * a[u] + peak * b[u]
    output = zero
    for u in range(HEAD):
        output += max(hidden[u], zero) * lookups.output[u]
    return float(output)


@kernel(inline=True)
def _material(board: Words, card_values: Floats) -> float:
    """What the mover's cards are worth, less the opponent's."""
    held = pile = 0.0
    playable = 0
    for card in range(len(card_values)):
        word, bit = card // WORD, card % WORD
        value = np.float64(card_values[card])
        held += value * ((board[HAND, word] >> bit & 1) - (board[OPPONENT, word] >> bit & 1))
        pile += value * (board[PILE, word] >> bit & 1)
        playable |= (board[HAND, word] | board[TALON, word]) & board[ALLOWED, word]
    # The mover takes a good pile, and a bad one only for want of a card to play.
    return held + pile if pile > 0 or not playable else held


@kernel
def evaluate(order: Words, board: Words, by: Evaluator) -> int:
    """The score for the player to move."""
    score = 0.0
    if by.network_share > 0:
        extract_features(order, board, by.features)
        score += by.network_share * forward(by.features, by.lookups, by.activations)
    if by.network_share < 1:
        score += (1 - by.network_share) * _material(board, by.card_values)
    return int(score * UNIT)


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
