"""How a game starts when not with every card in the talon.

deal                                   the cards are dealt at random
split                                  seat 0 splits the deck, and seat 1 chooses a hand
hand 1 4 | opponent 2 | pile 3         this position; cards not named are in the talon
"""

from kibitz.core.chance import Rng
from kibitz.core.errors import KibitzError, pick, quote
from kibitz.core.text import tidy
from kibitz.shed.rules.position import PLACES, Deck, Position, deal_of
from kibitz.shed.rules.state import State

DEAL, SPLIT = "deal", "split"


def first_state(deck: Deck, setup: str, seed: int) -> State:
    if tidy(setup).lower() != SPLIT:
        return State.first(read_setup(deck, setup, seed))
    _require_two_hands(deck)
    return State(deck.start(), (), phase="split")


def read_setup(deck: Deck, setup: str, seed: int = 0) -> Position:
    """The position that a setup names. Any `str(position)` is a setup."""
    text = tidy(setup)
    if text.lower() == DEAL:
        return random_deal(deck, Rng(seed))
    if text.lower() == SPLIT:
        raise KibitzError(
            "the setup 'split' needs two players to make it; give 'deal' or a position"
        )
    places: dict[str, str] = {}
    for part in filter(str.strip, text.split("|")):
        word, *cards = part.split(maxsplit=1)
        if (place := pick("setup", word.rstrip(":"), (*PLACES, DEAL, SPLIT))) in (
            *places,
            DEAL,
            SPLIT,
        ):
            raise KibitzError(
                f"a setup is `deal` or `split`, or names each place once, unlike {quote(setup)}"
            )
        places[place] = "".join(cards)
    talon = places.pop("talon", None)
    position = deck.position(**places)
    if talon is not None and deck.position(hand=talon).hand != position.talon:
        raise KibitzError(f"the talon must be all the other cards, not {quote(talon)}")
    return position


def random_deal(deck: Deck, rng: Rng) -> Position:
    """Any deal as likely as any other, except one in which the game is already over."""
    if deck.normal_play:
        _require_two_hands(deck)
    hand = 0
    while deal_of(deck, hand).is_over:
        hand = sum(rng.below(2) << card for card in range(deck.size))
    return deal_of(deck, hand)


def random_walk(position: Position, plies: int, rng: Rng) -> Position:
    """The position after so many random moves, stopping short of the game's end."""
    for _ in range(plies):
        if (after := position.play(rng.choice(position.moves()))).is_over:
            break
        position = after
    return position


def _require_two_hands(deck: Deck) -> None:
    if deck.size < 2:
        raise KibitzError(f"the deck {quote(str(deck))} has one card, which cannot make two hands")
