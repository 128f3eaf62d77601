"""The compiled half of the learned evaluation: a position described card by card, and scored.

board    a position as five sets of cards, each in two words, so that tarot fits
kind     a card's place, and whether the pile allows it
counts   how many cards of each place are below a card, are above it, and could follow it
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.native.bits import count
from kibitz.core.native.jit import kernel

Words = NDArray[np.int64]
Floats = NDArray[np.float32]
Described = NDArray[np.uint8]  # [card, its counts and then its kind]

WORD = 60  # cards
HAND, OPPONENT, TALON, PILE, ALLOWED = range(5)  # the rows of a board
BELOW, ABOVE, FOLLOW = range(3)  # the rows of an order, for each card
KINDS, COUNTS = 7, 11
WIDTH, HEAD = 64, 64  # units for each card, and for the whole position
ODDS = 2.0  # an output of 1 means log-odds of winning of this much
UNIT = 1000  # scores are whole thousandths of the network's output


class Layers(NamedTuple):
    """A network laid out for one size of deck, so that its first layer is only look-ups."""

    cards: Floats  # [kind, which count, its value, WIDTH]
    totals: Floats  # [kind, how many cards are of it, HEAD]
    head: Floats  # [sum or maximum over the cards, WIDTH, HEAD]
    output: Floats  # [HEAD]


class Activity(NamedTuple):
    """What the network made of the last position."""

    units: Floats  # [card, WIDTH]
    pooled: Floats  # [sum or maximum over the cards, WIDTH]
    hidden: Floats  # [HEAD]
    tally: Words  # [kind]

    @classmethod
    def blank(cls, size: int) -> "Activity":
        units, pooled, hidden = (np.zeros(n, np.float32) for n in ((size, WIDTH), (2, WIDTH), HEAD))
        return cls(units, pooled, hidden, np.zeros(KINDS, np.int64))


class Evaluator(NamedTuple):
    """All that scoring a position of one deck needs."""

    layers: Layers
    trust: float  # the network's share of the score; the rest is the material's
    worths: Floats  # [card]
    described: Described
    activity: Activity


@kernel(inline=True, allocates=False)
def _among(board: Words, place: int, low: int, high: int) -> int:
    return count(board[place, 0] & low) + count(board[place, 1] & high)


@kernel(allocates=False)
def describe(order: Words, board: Words, described: Described) -> None:
    """Fill a row for each card: its counts, then its kind."""
    for card in range(len(order)):
        word, bit = card // WORD, card % WORD
        allowed = board[ALLOWED, word] >> bit & 1
        kind = allowed
        for place in range(4):
            kind += 2 * place * (board[place, word] >> bit & 1)
            for side in range(2):
                cards = _among(board, place, order[card, side, 0], order[card, side, 1])
                described[card, 2 * place + side] = cards
        # A card that the pile allows is followed on this pile, and any other on a fresh one.
        low = order[card, FOLLOW, 0] & (board[ALLOWED, 0] | allowed - 1)
        high = order[card, FOLLOW, 1] & (board[ALLOWED, 1] | allowed - 1)
        for place in range(3):
            described[card, 8 + place] = _among(board, place, low, high)
        described[card, COUNTS] = kind


@kernel(allocates=False)
def forward(described: Described, layers: Layers, activity: Activity) -> float:
    """The network's output. No sum is reordered, so that every machine gets the same."""
    sums, peaks = activity.pooled[0], activity.pooled[1]
    hidden, tally, zero = activity.hidden, activity.tally, np.float32(0)
    for u in range(WIDTH):
        sums[u] = peaks[u] = zero
    for u in range(HEAD):
        hidden[u] = zero
    for kind in range(KINDS):
        tally[kind] = 0
    for card in range(len(described)):
        row, units = described[card], activity.units[card]
        tally[row[COUNTS]] += 1
        table = layers.cards[row[COUNTS]]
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
        a = layers.totals[kind, tally[kind]]
        for u in range(len(hidden)):
            hidden[u] += a[u]
    for unit in range(WIDTH):
        a, b, total, peak = layers.head[0, unit], layers.head[1, unit], sums[unit], peaks[unit]
        if total:
            for u in range(len(hidden)):
                hidden[u] += total * a[u] + peak * b[u]
    output = zero
    for u in range(HEAD):
        output += max(hidden[u], zero) * layers.output[u]
    return float(output)


@kernel(inline=True, allocates=False)
def _material(board: Words, worths: Floats) -> float:
    """What the mover's cards are worth, less the opponent's."""
    held = pile = 0.0
    playable = 0
    for card in range(len(worths)):
        word, bit = card // WORD, card % WORD
        held += worths[card] * ((board[HAND, word] >> bit & 1) - (board[OPPONENT, word] >> bit & 1))
        pile += worths[card] * (board[PILE, word] >> bit & 1)
        playable |= (board[HAND, word] | board[TALON, word]) & board[ALLOWED, word]
    # The mover takes a good pile, and a bad one only for want of a card to play.
    return held + pile if pile > 0 or not playable else held


@kernel(allocates=False)
def evaluate(order: Words, board: Words, by: Evaluator) -> int:
    """The score for the player to move."""
    score = 0.0
    if by.trust > 0:
        describe(order, board, by.described)
        score += by.trust * forward(by.described, by.layers, by.activity)
    if by.trust < 1:
        score += (1 - by.trust) * _material(board, by.worths)
    return int(score * UNIT)
