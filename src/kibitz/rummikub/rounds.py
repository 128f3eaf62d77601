"""A match of several rounds, each a whole game, kept in one file by the terminal and the app."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from pydantic import FiniteFloat

from kibitz.core.chance import derive
from kibitz.core.errors import KibitzError, check_range
from kibitz.core.files.formats import Fields, Format
from kibitz.core.match import Match
from kibitz.core.record import Record
from kibitz.core.schema import Integer, Schema
from kibitz.core.seats import seat_names
from kibitz.rummikub.bots import FOR_POINTS
from kibitz.rummikub.game import Rummikub
from kibitz.rummikub.rules.scorepad import MOST_ROUNDS, ScorePad, Winner, seating
from kibitz.rummikub.rules.state import Move, State, View

_SCORE_OPTION = ":aim=score"


def player_names(seats: Sequence[str]) -> list[str]:
    """Playing for the score is too usual to be part of a bot's name."""
    return seat_names([seat.removesuffix(_SCORE_OPTION) for seat in seats])


@dataclass(frozen=True)
class Rounds:
    """The rounds so far. The last is in play, unless it has just ended.

    >>> rounds = Rounds(Rummikub(players=2), ("you", "club"), length=3).deal(seed=1)
    >>> rounds.number, rounds.games[0].players
    (1, ('you', 'club:aim=score'))
    """

    game: Rummikub
    players: tuple[str, ...]  # as seated in the first round
    length: int
    winner: Winner = "total"
    games: tuple[Match[State, Move, View], ...] = ()
    carried: tuple[tuple[float, ...], ...] = ()  # the scores of first rounds whose games are lost

    def __post_init__(self) -> None:
        check_range("rounds", self.length, 1, MOST_ROUNDS)

    @property
    def number(self) -> int:
        """The number of the latest round, from 1."""
        return len(self.carried) + len(self.games)

    @property
    def pad(self) -> ScorePad:
        """A round that was ended early is scored as if all had passed."""
        pad = ScorePad(tuple(player_names(self.players)), self.carried, self.winner)
        for played in self.games:
            if played.over:
                pad = pad.after(self.game.scores(played.state))
        return pad

    @property
    def over(self) -> bool:
        return self.number == self.length and self.games[-1].over

    @property
    def aim(self) -> Literal["win", "score"]:
        """What the bots and the advice play for: the score, if that is what wins the match."""
        return "score" if self.winner == "total" and self.length > 1 else "win"

    @property
    def seating(self) -> tuple[int, ...]:
        """The player in each seat of the latest round."""
        return seating(self.number - 1, len(self.players))

    @property
    def names(self) -> list[str]:
        """Who sits in each seat of the latest round, by their names on the pad."""
        names = player_names(self.players)
        return [names[player] for player in self.seating]

    def until(self, number: int) -> Self:
        """The match as it stood in that round."""
        check_range("the round", number, len(self.carried) + 1, self.number)
        return replace(self, games=self.games[: number - len(self.carried)])

    def deal(self, seed: int | None = None, setup: str = "") -> Self:
        """The match with its next round begun. Its seed follows from the first, if not given."""
        if self.games and not self.games[-1].over:
            raise KibitzError(f"round {self.number} is not over yet")
        if self.number >= self.length:
            raise KibitzError("that was the last round")
        seed = derive(self.games[0].seed, self.number) if seed is None else seed
        dealt = Match(self.game, seed, self._seats(self.number), setup)
        return replace(self, games=(*self.games, dealt))

    def playing(self, latest: Match[State, Move, View]) -> Self:
        """The match with its latest round played on."""
        return replace(self, games=(*self.games[:-1], latest))

    def with_players(self, players: Sequence[str]) -> Self:
        """The match after somebody has given their name, or left their place to a bot."""
        changed = replace(self, players=tuple(players))
        return changed.playing(self.games[-1].with_players(changed._seats(self.number - 1)))

    def _seats(self, rounds_played: int) -> list[str]:
        seats = [self.players[player] for player in seating(rounds_played, len(self.players))]
        suffix = _SCORE_OPTION if self.aim == "score" else ""
        return [seat + suffix if seat.lower() in FOR_POINTS else seat for seat in seats]

    def to_json(self) -> dict[str, Any]:
        games = [
            _Round(seed=each.seed, setup=each.setup, moves=each.written, ended=each.ended)
            for each in self.games
        ]
        saved = _Saved(
            rules=self.game.spec,
            players=self.players,
            rounds=self.length,
            winner=self.winner,
            carried=self.carried,
            games=tuple(games),
        )
        return FORMAT.wrap(saved.model_dump(mode="json", exclude_defaults=True))

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        saved = _Saved.read(FORMAT.unwrap(fields))
        if not saved.games or any(len(row) != len(saved.players) for row in saved.carried):
            raise KibitzError("this saved match lacks its games, or some of its scores")
        game = Rummikub(saved.rules, len(saved.players))
        rounds = cls(game, saved.players, saved.rounds, saved.winner, carried=saved.carried)
        for each in saved.games:
            rounds = rounds.deal(each.seed, each.setup)
            record = rounds.games[-1].record().model_copy(update=dict(each))
            try:
                rounds = rounds.playing(Match.replay(game, record))
            except KibitzError as error:
                raise KibitzError(f"in round {rounds.number}, {error}") from None
        return rounds


class _Round(Schema):
    seed: Integer
    setup: str = ""
    moves: tuple[str, ...]
    ended: bool = False


class _Saved(Schema):
    rules: str
    players: tuple[str, ...]
    rounds: Integer
    winner: Winner = "total"
    carried: tuple[tuple[int | FiniteFloat, ...], ...] = ()
    games: tuple[_Round, ...]


class _Version1(Schema):
    """Every round's seed followed from the first."""

    rules: str
    players: tuple[str, ...]
    seed: Integer
    rounds: Integer
    moves: tuple[tuple[str, ...], ...]


def _from_version_1(fields: Fields) -> Fields:
    old = _Version1.read(fields)
    games = [
        {"seed": derive(old.seed, index) if index else old.seed, "moves": moves}
        for index, moves in enumerate(old.moves or [()])
    ]
    return {"rules": old.rules, "players": old.players, "rounds": old.rounds, "games": games}


FORMAT = Format("kibitz-rummikub-match", 2, "a saved match", [_from_version_1])


class AppRound(Schema):
    """Kibitz 0.1's app kept each round as a saved game, with this in a file beside it."""

    rounds: Integer
    players: tuple[str, ...]  # as seated in the first round
    scores: tuple[tuple[int | FiniteFloat, ...], ...] = ()  # of the earlier rounds
    next: str | None = None  # the id of the next round's game

    def join(self, records: Sequence[Record]) -> Rounds:
        """One match of this round's game and those that followed it."""
        games = [each.model_dump(include=set(_Round.model_fields)) for each in records]
        fields = {"rules": records[0].rules, "players": self.players, "rounds": self.rounds}
        return Rounds.from_json(FORMAT.wrap(fields | {"carried": self.scores, "games": games}))


APP_ROUND_FORMAT = Format("kibitz-rummikub-rounds", 1, "the rounds of a match")
