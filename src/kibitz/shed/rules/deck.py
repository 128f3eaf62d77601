"""The former home of `Deck`."""

from kibitz.shed.rules.position import Deck, DeckLike

__all__ = ["Deck", "DeckLike"]
