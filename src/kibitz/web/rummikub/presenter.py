"""A game of Rummikub as one seat may see it."""

from kibitz.core.match import Match
from kibitz.rummikub.explain.pieces import cut
from kibitz.rummikub.rules.melds import Table
from kibitz.rummikub.rules.state import Move, State, View
from kibitz.rummikub.rules.tiles import NAMES, without
from kibitz.web.jobs import Json
from kibitz.web.presenter import Presenter


class RummikubPresenter(Presenter[State, Move, View]):
    def board(self, match: Match[State, Move, View], seat: int) -> Json:
        view = match.game.view(match.state, seat)
        position, rules = view.position, view.rules
        # News is what others did since this seat's last turn, or else what that turn did.
        turns = range(seat, len(match.moves), match.game.players)
        before = match.game.view(match.states[turns[-1] if turns else 0], seat).position
        since = max(0, min(turns[-1] + 1 if turns else 0, len(match.moves) - 1))
        left = [
            {"rack": [NAMES[tile] for tile in rack], "points": rules.points(rack)}
            for rack in match.state.racks
        ]
        return {
            "position": position.to_json(),
            "opening": rules.opening,
            "pool": view.pool_size,
            "rack_sizes": view.rack_sizes,
            "opened": view.opened,
            "drawn": [NAMES[tile] for tile in without(position.rack, before.rack)],
            "laid": _laid(match.states[since].table, position.table),
            "left": left if match.mover is None else None,
        }

    def caption(self, before: State, move: Move, after: State) -> str:
        if move.table is None:
            return "drew" if before.pool else "passed"
        seat = before.turns % len(before.racks)
        old, new = before.racks[seat], after.racks[seat]
        # Without a noun, since only the page knows whether these are tiles or cards.
        text = f"played {len(without(old, new))}{'' if before.opened[seat] else ' to open'}"
        if taken := without(new, old):
            text += f", took {len(taken)}"
        return text if new else f"{text} and went out"


def _laid(old: Table, new: Table) -> list[tuple[int, int]]:
    """The meld and place of each tile that has come from a rack."""
    pieces, _ = cut(old, new, {})
    return [
        (piece.target, new[piece.target].tokens.index(token))
        for piece in pieces
        if piece.source is None and piece.target is not None
        for _, token in piece.pairs
    ]


PRESENTER = RummikubPresenter()
