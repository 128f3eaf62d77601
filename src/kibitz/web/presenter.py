"""What each game tells the page about a match."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic

from kibitz.core.game import AnyBot, Game, Move, State, View
from kibitz.core.match import Match
from kibitz.core.seats import seat_names


class Presenter(ABC, Generic[State, Move, View]):
    """The types that `board` and `review` are annotated to return go into `/openapi.json`."""

    @abstractmethod
    def board(self, match: Match[State, Move, View], seat: int) -> Mapping[str, Any]:
        """All that the page draws, the legal moves too. Only what `seat` may know."""

    def watched(self, match: Match[State, Move, View]) -> Mapping[str, Any]:
        """The board for somebody without a seat. A game that hides things must say what it is."""
        assert match.game.facts.information == "perfect"
        return self.board(match, 0)

    @abstractmethod
    def caption(self, before: State, move: Move, after: State) -> str:
        """A move in a few words, for the list that every seat sees."""

    @abstractmethod
    def rules_in_words(self, game: Game[State, Move, View]) -> list[str]:
        """For people: the preset's name, and a phrase for each house rule that differs from it."""

    def names(self, seats: Sequence[str]) -> list[str]:
        return seat_names(seats)

    def review(self, match: Match[State, Move, View]) -> Mapping[str, Any]:
        """What `kibitz review --json` says of the game."""
        return match.review().to_json()

    def forced(self, state: State) -> Move | None:
        """The move to make for a person who has no choice, when they ask to skip ahead."""
        return None

    def out_of_time(self, match: Match[State, Move, View], touched: bool) -> Move:
        """The move for a person whose clock has run out, and who may have `touched` the table."""
        return match.ask(match.game.bot("random"))

    def may_undo(self, match: Match[State, Move, View]) -> bool:
        """Whether the last move by a person can be taken back, since it has revealed nothing."""
        return not match.game.facts.chance

    def check_bot(self, bot: AnyBot) -> None:
        """Refuse a bot whose moves would keep the server busy for too long."""
        return
