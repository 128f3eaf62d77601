"""A followed game with its history, so that each change can be undone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, Concatenate, ParamSpec, Self

from kibitz.core.errors import KibitzError, quote
from kibitz.core.files.formats import load_json
from kibitz.core.game import winners
from kibitz.rummikub.explain.review import Review, review_game
from kibitz.rummikub.following.corrections import new_game
from kibitz.rummikub.following.file import read_history, write_history
from kibitz.rummikub.following.snapshot import LoggedTurn, Snapshot, with_history
from kibitz.rummikub.rules.melds import tiles_on
from kibitz.rummikub.rules.presets import check_supply

MOST_UNDOS = 200
LONGEST_LOG = 10_000  # turns

Details = ParamSpec("Details")


@dataclass(frozen=True)
class FollowedGame:
    """The changes are the functions of `turns`, `corrections` and `inference`.

    >>> from kibitz.rummikub.following import turns
    >>> game = FollowedGame.new(["Me", "North", "East"]).after(turns.opponent_drew, 1, 3)
    >>> game.now.sizes, game.news
    ((17, 14), ('North drew 3.',))
    >>> game.undone().news
    ('Took back: North drew 3.',)
    """

    history: tuple[Snapshot, ...]  # the present is last
    taken_back: str = ""  # what the last change undid, if it was an undo

    @classmethod
    def new(cls, players: Sequence[str] = (), rules: str = "") -> Self:
        return cls((new_game(players, rules),))

    @property
    def now(self) -> Snapshot:
        return self.history[-1]

    @property
    def news(self) -> tuple[str, ...]:
        return (f"Took back: {self.taken_back}",) if self.taken_back else self.now.news

    @property
    def last_change(self) -> str | None:
        """What an undo would take back."""
        said = " ".join(self.now.news or self.now.remarks[:1])
        return (said or "the last change.") if len(self.history) > 1 else None

    def after(
        self,
        change: Callable[Concatenate[Snapshot, Details], Snapshot],
        *details: Details.args,
        **named: Details.kwargs,
    ) -> Self:
        """The game after a change, which is one step to undo unless it changes nothing."""
        before = replace(self.now, news=(), remarks=())
        if (now := change(before, *details, **named)) == before:
            return self
        check_supply((*now.position.rack, *tiles_on(now.position.table)), now.rules)
        if len(now.log) > LONGEST_LOG:
            raise KibitzError(f"a followed game holds {LONGEST_LOG:,} turns: begin a new one")
        return type(self)((*self.history[-MOST_UNDOS:], now))

    def undone(self) -> Self:
        if not self.last_change:
            raise KibitzError("there is nothing to undo")
        return type(self)(self.history[:-1], self.last_change)

    @property
    def followed_rounds(self) -> list[int]:
        """The rounds, from 1, that hold some of one's own turns."""
        return sorted({turn.round for turn in self.now.turns_taken() if not turn.seat})

    def review(self, number: int | None = None) -> Review:
        """One's own turns in a round, which is the latest to have any unless it is given."""
        own, won = self.own_turns(number), self.winners(number)
        return review_game([turn.before for turn in own], [turn.move for turn in own], winners=won)

    def winners(self, number: int | None = None) -> list[int]:
        """The seats that won such a round; none until it is scored."""
        own, pad = self.own_turns(number), self.now.pad
        scored = pad.scores[own[-1].round - 1 :][:1]
        best = [pad.players[column] for scores in scored for column in winners(scores)]
        players = (pad.players[0], *own[-1].players[1:])
        return [seat for seat, player in enumerate(players) if player in best]

    def reviewed_players(self, number: int | None = None) -> tuple[str, ...]:
        return self.own_turns(number)[-1].players

    def own_turns(self, number: int | None) -> list[LoggedTurn]:
        """If the number of players changed in the round, only the turns since then."""
        if not (followed := self.followed_rounds):
            raise KibitzError(
                "this game holds none of your own turns, so there is nothing to review"
            )
        if (number := followed[-1] if number is None else number) not in followed:
            known = ", ".join(map(str, followed))
            raise KibitzError(f"round {quote(number)} has none of your turns; these have: {known}")
        taken = [turn for turn in self.now.turns_taken() if turn.round == number]
        own = [
            turn._replace(before=with_history(turn.before, turn.players, taken[:index]))
            for index, turn in enumerate(taken)
            if not turn.seat
        ]
        return [turn for turn in own if len(turn.players) == len(own[-1].players)]

    def to_json(self) -> dict[str, Any]:
        return write_history(self.history, self.taken_back)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        return cls(*read_history(fields))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        return cls.from_json(load_json(path))
