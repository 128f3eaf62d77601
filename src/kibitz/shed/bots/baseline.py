"""The plain way to play: look a few tricks ahead, and add up what the cards in each hand are worth.

A **trick** ends with a pick-up. This search is the floor that learned players must beat, and the
yardstick of a puzzle's difficulty. It tries every way to play a trick, so needs a small deck.
"""

from collections.abc import Sequence
from functools import cache
from math import inf

from kibitz.core.native.bits import members
from kibitz.shed.rules.notation import PICK_UP
from kibitz.shed.rules.position import Deck, Position, allowed_on_each

WON = 1e6


def rank_values(deck: Deck) -> list[float]:
    """Each card's rank from the middle: the cards that it beats less those that beat it."""
    return [b.bit_count() - a.bit_count() for b, a in zip(deck.below, deck.above, strict=True)]


def best_moves(position: Position, tricks: int, card_values: Sequence[float]) -> list[int]:
    """The moves that look best when this trick and `tricks` - 1 more have been played."""
    deck = position.deck
    follow = allowed_on_each(deck)
    bounds: dict[tuple[int, int, int, int], tuple[float, float]] = {}

    @cache
    def total(cards: int) -> float:
        return sum(card_values[card] for card in members(cards))

    def score(
        hand: int, other: int, pile: int, allowed: int, left: int, alpha: float, beta: float
    ) -> float:
        if other == deck.cards:
            return WON + left
        if deck.normal_play and not (hand and other) and hand | other | pile == deck.cards:
            return WON + left if other else -WON - left
        if not left:
            return total(hand) - total(other)
        low, high = bounds.get(key := (hand, other, pile, left), (-inf, inf))
        if low >= beta or low == high:
            return low
        if high <= alpha:
            return high
        best = -score(other, hand | pile, 0, deck.cards, left - 1, -beta, -alpha) if pile else -inf
        for card in members(allowed & ~other):
            if best >= beta:
                break
            after = other, hand & ~(1 << card), pile | 1 << card, allowed & follow[card]
            best = max(best, -score(*after, left, -beta, -max(alpha, best)))
        bounds[key] = best if best > alpha else low, best if best < beta else high
        return best

    scores: dict[int, float] = {}
    for move in position.moves():
        after, top = position.play(move), max(scores.values(), default=-inf)
        cards = after.hand, after.opponent, after.pile, deck.allowed(after.pile)
        scores[move] = -score(*cards, tricks - (move == PICK_UP), -inf, -top + 1e-6)
    return [move for move, value in scores.items() if value == max(scores.values())]
