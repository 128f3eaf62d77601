"""A turn of Rummikub, for an engine. Its moves are too many to list, so it is offered two."""

from typing import Any

from kibitz.rummikub.exact.play import quick_play
from kibitz.rummikub.rules.state import DRAW, Move, View


def describe(view: View) -> dict[str, Any]:
    position, most = view.position, quick_play(view.position)
    moves = [DRAW] if most.rack == position.rack else [Move(most.table), DRAW]
    players = len(view.rack_sizes)
    others = [
        {"tiles": view.rack_sizes[seat % players], "opened": view.opened[seat % players]}
        for seat in range(view.seat + 1, view.seat + players)
    ]
    seen = {**position.to_json(), "others": others, "passes": view.passes, "pool": view.pool_size}
    return {"seat": view.seat, "view": seen, "moves": list(map(str, moves))}
