"""The score of any position, by searching its trick down to the scores of empty piles."""

from collections.abc import Callable

from kibitz.shed.exact.value import WIN, of_move
from kibitz.shed.rules.deck import Deck


def search_trick(
    deck: Deck, look_up: Callable[[int, int], int], hand: int, opponent: int, pile: int, talon: int
) -> int:
    """Alpha-beta, for a pile that is not empty. `look_up` takes a hand and a talon."""
    allowed_on = [deck.allowed(1 << card) for card in range(deck.size)]
    # Under the relaxed rule many lines build the same pile, which then decides the position.
    bounds: dict[int, tuple[int, int]] = {}

    def search(hand: int, opponent: int, pile: int, allowed: int, low: int, high: int) -> int:
        floor, ceiling = bounds.get(pile, (-WIN, WIN))
        if floor >= high or floor == ceiling:
            return floor
        if ceiling <= low:
            return ceiling
        best = of_move(look_up(opponent, talon & ~pile))
        playable = (hand | talon) & allowed
        while playable and best < high:
            card = playable.bit_length() - 1
            playable ^= 1 << card
            after = opponent, hand & ~(1 << card), pile | 1 << card, allowed & allowed_on[card]
            # A move's score is a ply nearer to 0, so its window is a ply wider.
            best = max(best, of_move(search(*after, -high - 1, 1 - max(low, best))))
        bounds[pile] = (best if best > low else floor), (best if best < high else ceiling)
        return best

    return search(hand, opponent, pile, deck.allowed(pile), -WIN - 1, WIN + 1)
