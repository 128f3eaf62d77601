"""A match of several rounds, each a whole game, kept in one file."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from kibitz.core.chance import derive
from kibitz.core.errors import KibitzError, check_range
from kibitz.core.files.formats import Format
from kibitz.core.match import Match
from kibitz.core.schema import Integer, Schema
from kibitz.core.seats import seat_names
from kibitz.rummikub.bots import LADDER
from kibitz.rummikub.game import Rummikub
from kibitz.rummikub.rules.scorepad import MOST_ROUNDS, ScorePad, seating
from kibitz.rummikub.rules.state import Move, State, View

FORMAT = Format("kibitz-rummikub-match", 1, "a saved match")
_FOR_POINTS = ":aim=score"


def for_points(seats: Sequence[str]) -> list[str]:
    """The seats of a match, in which the bots that can play for the score do."""
    experts = [level.bot for level in LADDER if level.against == "expert"]
    return [seat + _FOR_POINTS if seat.lower() in experts else seat for seat in seats]


def player_names(seats: Sequence[str]) -> list[str]:
    """Playing for the score is too usual to be part of a bot's name."""
    return seat_names([seat.removesuffix(_FOR_POINTS) for seat in seats])


class _Saved(Schema):
    rules: str
    players: tuple[str, ...]
    seed: Integer
    rounds: Integer
    moves: tuple[tuple[str, ...], ...]  # of each round that has begun


class Rounds:
    """The rounds so far. The last is in play, unless it has just ended."""

    def __init__(self, game: Rummikub, players: Sequence[str], seed: int, length: int) -> None:
        check_range("rounds", length, 1, MOST_ROUNDS)
        self.game, self.players, self.seed, self.length = game, tuple(players), seed, length
        self._names = tuple(player_names(players))
        self.games: list[Match[State, Move, View]] = [Match(game, seed, players)]

    @property
    def pad(self) -> ScorePad:
        pad = ScorePad(self._names)
        for played in self.games:
            if played.mover is None:
                pad = pad.after(self.game.scores(played.state))
        return pad

    @property
    def over(self) -> bool:
        return len(self.pad.scores) == self.length

    def names(self, index: int) -> list[str]:
        """Who sits in each seat of a round, by their names on the pad."""
        return [self._names[player] for player in seating(index, len(self.players))]

    def deal(self) -> None:
        """Begin the next round."""
        index = len(self.games)
        if self.over or self.games[-1].mover is not None:
            raise KibitzError(f"round {index + 1} of {self.length} cannot begin")
        seats = [self.players[player] for player in self.pad.seating]
        self.games.append(Match(self.game, derive(self.seed, index), seats))

    def to_json(self) -> dict[str, Any]:
        moves = tuple(played.written for played in self.games)
        saved = _Saved(
            rules=self.game.spec,
            players=self.players,
            seed=self.seed,
            rounds=self.length,
            moves=moves,
        )
        return FORMAT.wrap(saved.model_dump(mode="json"))

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        saved = _Saved.read(FORMAT.unwrap(fields))
        game = Rummikub(saved.rules, len(saved.players))
        rounds = cls(game, saved.players, saved.seed, saved.rounds)
        for index, moves in enumerate(saved.moves):
            if index:
                rounds.deal()
            record = rounds.games[index].record().model_copy(update={"moves": moves})
            try:
                rounds.games[index] = Match.replay(game, record)
            except KibitzError as error:
                raise KibitzError(f"in round {index + 1}, {error}") from None
        return rounds
