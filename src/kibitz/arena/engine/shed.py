"""A turn of Shed, for an engine."""

from typing import Any

from kibitz.shed.rules.state import State


def describe(view: State) -> dict[str, Any]:
    position, deck = view.position, view.position.deck
    seen = {**position.to_json(), "pile": list(map(deck.name, view.pile))}
    return {"seat": view.seat, "view": seen, "moves": list(map(deck.name, position.moves()))}
