"""Checking a stored table against its checksums and against the rules.

If every score with a distance is that of the position's best move, the table is proved: wins and
losses by induction on the distance, and draws because neither player can then leave them at a
profit. Outcomes alone could also be kept up by a cycle, so for them the check is not a proof.
"""

from dataclasses import dataclass

import numpy as np

from kibitz.core.errors import KibitzError, StorageError, check_range, quote
from kibitz.core.runtime import progress
from kibitz.core.runtime.machine import in_threads
from kibitz.shed.exact import store
from kibitz.shed.exact.null_window import first_mismatch, flat_table, new_memo
from kibitz.shed.exact.solver import Masks, Scope
from kibitz.shed.exact.solving import stored_table
from kibitz.shed.rules.position import Deck, DeckLike, Position

USUAL_SAMPLES = 1_000_000
POSITIONS_PER_CALL, POSITIONS_PER_ROUND = 2**15, 2**25


@dataclass(frozen=True)
class Verification:
    """How many of a table's positions were found to follow from the rules."""

    checked: int
    positions: int

    def __str__(self) -> str:
        some = "all" if self.checked == self.positions else f"{self.checked:,} of"
        return f"checksums hold, and {some} {self.positions:,} entries follow from the rules"


def verify(
    deck: DeckLike, outcome_only: bool = False, samples: int | None = USUAL_SAMPLES, seed: int = 0
) -> Verification:
    """Check a stored table: every checksum, and random entries or, with `samples` None, all.

    Raises `StorageError` for the first thing wrong.
    """
    deck = Deck.parse(deck)
    scope, positions = Scope(deck, deck.cards, outcome_only), 3**deck.size
    if samples is not None:
        check_range("samples", samples, 1, 10**15)
    checked = min(positions, samples or positions)
    if (stored := stored_table(scope)) is None:
        raise KibitzError(f"there is no finished table for {quote(store.key_of(scope))}")
    table = flat_table(stored, deck.cards)  # reading a block checks its checksum

    def check(start: int) -> int:
        count = min(POSITIONS_PER_CALL, checked - start)
        numbers = np.arange(start, start + count)
        if checked < positions:
            numbers = np.random.default_rng([seed % 2**64, start]).integers(positions, size=count)
        hands, talons = _positions(numbers, deck.size)
        wrong = first_mismatch(table, hands, talons, new_memo(deck))
        if wrong >= 0:
            hand, talon = int(hands[wrong]), int(talons[wrong])
            position = Position(deck, hand, deck.cards ^ hand ^ talon, 0, talon)
            raise StorageError(f"the table of {scope} breaks the rules at: {position}")
        return count

    with progress.task("Checking against the rules", checked) as advance:
        for first in range(0, checked, POSITIONS_PER_ROUND):  # all at once would fill memory
            starts = range(first, min(first + POSITIONS_PER_ROUND, checked), POSITIONS_PER_CALL)
            for count in in_threads(check, starts):
                advance(count)
    return Verification(checked, positions)


def _positions(numbers: Masks, cards: int) -> tuple[Masks, Masks]:
    """Hands and talons, from numbers with a base-3 digit for each card."""
    hands, talons = np.zeros_like(numbers), np.zeros_like(numbers)
    for card in range(cards):
        numbers, places = np.divmod(numbers, 3)
        hands |= (places & 1) << card
        talons |= places >> 1 << card
    return hands, talons
