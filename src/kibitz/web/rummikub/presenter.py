"""A game of Rummikub as one seat may see it."""

from collections.abc import Sequence
from typing import cast

from typing_extensions import TypedDict

from kibitz.core.game import Game
from kibitz.core.match import Match
from kibitz.rummikub.explain.review import ReviewJson
from kibitz.rummikub.rounds import player_names
from kibitz.rummikub.rules.history import OpponentJson
from kibitz.rummikub.rules.melds import Table
from kibitz.rummikub.rules.position import PositionJson
from kibitz.rummikub.rules.presets import PRESETS, rules_in_words
from kibitz.rummikub.rules.state import DRAW, PENALTY, Move, State, View
from kibitz.rummikub.rules.tiles import NAMES, without
from kibitz.rummikub.rules.transfers import find_transfers
from kibitz.web.presenter import Presenter


class RackJson(TypedDict):
    rack: list[str]
    points: int


class RummikubBoardJson(TypedDict):
    """`drawn` and `laid` (a meld and a place in it) are new since the seat's last turn.

    `left` is every rack, once the game is over or ended. `others` is as `/advise` takes it.
    """

    position: PositionJson
    opening: int
    pool: int
    passes: int
    rack_sizes: Sequence[int]
    opened: Sequence[bool]
    drawn: list[str]
    laid: list[tuple[int, int]]
    left: list[RackJson] | None
    others: list[OpponentJson]


class RummikubPresenter(Presenter[State, Move, View]):
    def board(self, match: Match[State, Move, View], seat: int) -> RummikubBoardJson:
        view = match.game.view(match.state, seat)
        position, rules = view.position, view.rules
        # News is what others did since this seat's last turn, or else what that turn did.
        turns = range(seat, len(match.moves), match.game.players)
        before = match.game.view(match.states[turns[-1] if turns else 0], seat).position
        since = max(0, min(turns[-1] + 1 if turns else 0, len(match.moves) - 1))
        left: list[RackJson] = [
            {"rack": [NAMES[tile] for tile in rack], "points": rules.points(rack)}
            for rack in match.state.racks
        ]
        return {
            "position": position.to_json(),
            "opening": rules.opening,
            "pool": view.pool_size,
            "passes": view.passes,
            "rack_sizes": view.rack_sizes,
            "opened": view.opened,
            "drawn": [NAMES[tile] for tile in without(position.rack, before.rack)],
            "laid": _laid(match.states[since].table, position.table),
            "left": left if match.over else None,
            "others": [other.to_json() for other in view.others],
        }

    def watched(self, match: Match[State, Move, View]) -> RummikubBoardJson:
        board = self.board(match, 0)
        return {**board, "position": {**board["position"], "rack": []}, "drawn": []}

    def out_of_time(self, match: Match[State, Move, View], touched: bool) -> Move:
        return PENALTY if touched else DRAW

    def caption(self, before: State, move: Move, after: State) -> str:
        if move.table is None:
            drawn = len(before.pool) - len(after.pool)
            return f"drew {drawn} as a penalty" if drawn > 1 else "drew" if drawn else "passed"
        seat = before.turns % len(before.racks)
        old, new = before.racks[seat], after.racks[seat]
        # Without a noun, since only the page knows whether these are tiles or cards.
        text = f"played {len(without(old, new))}{'' if before.opened[seat] else ' to open'}"
        if taken := without(new, old):
            text += f", took {len(taken)}"
        return text if new else f"{text} and went out"

    def names(self, seats: Sequence[str]) -> list[str]:
        return player_names(seats)

    def review(self, match: Match[State, Move, View]) -> ReviewJson:
        return cast(ReviewJson, super().review(match))

    def rules_in_words(self, game: Game[State, Move, View]) -> list[str]:
        return rules_in_words(PRESETS.parse(game.spec))


def _laid(old: Table, new: Table) -> list[tuple[int, int]]:
    """The meld and place of each tile that has come from a rack."""
    transfers, _ = find_transfers(old, new, {})
    return [
        (transfer.target, new[transfer.target].tokens.index(token))
        for transfer in transfers
        if transfer.source is None and transfer.target is not None
        for _, token in transfer.pairs
    ]


PRESENTER = RummikubPresenter()
