"""The compiled half of the learned evaluation: a position described card by card, and scored.

board    a position as five sets of cards, each in two words, so that tarot fits
kind     a card's place, and whether the pile allows it
counts   how many cards of each place are below a card, are above it, and could follow it
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.core.bits import count
from kibitz.core.jit import kernel

Words = NDArray[np.int64]
Floats = NDArray[np.float32]

WORD = 60  # cards
HAND, OPPONENT, TALON, PILE, ALLOWED = range(5)  # the rows of a board
BELOW, ABOVE, FOLLOW = range(3)  # the rows of an order, for each card
KINDS, COUNTS = 7, 11
WIDTH, HEAD = 32, 32  # units for each card, and for the whole position
UNIT = 1000  # scores are whole thousandths of the network's output


class Tables(NamedTuple):
    """A network laid out for one size of deck, so that its first layer is only look-ups."""

    cards: Floats  # [kind, which count, its value, WIDTH]
    totals: Floats  # [kind, how many cards are of it, HEAD]
    head: Floats  # [sum or maximum over the cards, WIDTH, HEAD]
    output: Floats  # [HEAD]
    described: NDArray[np.uint8]  # the rest is scratch space
    tally: Words
    sums: Floats
    peaks: Floats
    hidden: Floats


@kernel(inline=True, allocates=False)
def _among(board: Words, place: int, low: int, high: int) -> int:
    return count(board[place, 0] & low) + count(board[place, 1] & high)


@kernel(allocates=False)
def describe(order: Words, board: Words, described: NDArray[np.uint8]) -> None:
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
def evaluate(order: Words, board: Words, net: Tables) -> int:
    """The score for the player to move. No sum is reordered, so every machine gets the same."""
    rows, sums, peaks, hidden, tally = net.described, net.sums, net.peaks, net.hidden, net.tally
    describe(order, board, rows)
    zero = np.float32(0)
    for unit in range(WIDTH):
        sums[unit] = peaks[unit] = hidden[unit] = zero
    for kind in range(KINDS):
        tally[kind] = 0
    for card in range(len(order)):
        row = rows[card]
        tally[row[COUNTS]] += 1
        table = net.cards[row[COUNTS]]
        # Named one by one so that the loop over units is innermost, and is vectorised.
        a, b, c, d = table[0, row[0]], table[1, row[1]], table[2, row[2]], table[3, row[3]]
        e, f, g, h = table[4, row[4]], table[5, row[5]], table[6, row[6]], table[7, row[7]]
        i, j, k = table[8, row[8]], table[9, row[9]], table[10, row[10]]
        for u in range(len(sums)):
            x = a[u] + b[u] + c[u] + d[u] + e[u] + f[u] + g[u] + h[u] + i[u] + j[u] + k[u]
            x = x if x > zero else zero
            sums[u] += x
            peaks[u] = x if x > peaks[u] else peaks[u]
    for kind in range(KINDS):
        a = net.totals[kind, tally[kind]]
        for u in range(len(hidden)):
            hidden[u] += a[u]
    for unit in range(WIDTH):
        a, b, total, peak = net.head[0, unit], net.head[1, unit], sums[unit], peaks[unit]
        for u in range(len(hidden)):
            hidden[u] += total * a[u] + peak * b[u]
    score = zero
    for u in range(HEAD):
        score += max(hidden[u], zero) * net.output[u]
    return int(score * UNIT)
