"""A turn of Ludo, for an engine."""

from typing import Any

from kibitz.ludo.rules.state import View


def describe(view: View) -> dict[str, Any]:
    moves = [move.action for move in view.moves()]
    return {"seat": view.mover, "view": view.to_json(), "moves": moves}
