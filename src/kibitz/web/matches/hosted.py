"""A match in the app at one moment. It is replaced, never changed, so reading needs no lock."""

import hashlib
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

from typing_extensions import TypedDict

from kibitz.core.errors import KibitzError
from kibitz.core.game import AnyBot, winners
from kibitz.core.match import AnyMatch
from kibitz.core.seats import PERSON, UNNAMED, is_guest, is_person
from kibitz.rummikub.rounds import Rounds
from kibitz.rummikub.rules.scorepad import ScorePadJson, Winner
from kibitz.web import games
from kibitz.web.matches.hosting import Guest, Hosting, News, Standing
from kibitz.web.presenter import Presenter
from kibitz.web.visitors import Visitor


class RoundsJson(TypedDict):
    """The pad includes this round once it has ended. `aim` is what advice should play for."""

    round: int
    rounds: int
    winner: Winner
    over: bool
    aim: Literal["win", "score"]
    pad: ScorePadJson


class SummaryJson(TypedDict):
    """In a match of rounds, all but `rounds` is about one round."""

    id: str
    game: str
    rules: str
    rules_in_words: list[str]
    players: Sequence[str]
    names: list[str]
    people: list[bool]
    mover: int | None
    ended: bool
    scores: Sequence[float] | None
    winners: list[int] | None
    rounds: RoundsJson | None


class CaptionJson(TypedDict):
    seat: int
    text: str


@dataclass(frozen=True)
class Hosted:
    """Seats move round from one round to the next. A **player** is a seat of the first round."""

    id: str
    match: AnyMatch  # of several rounds, the latest
    rounds: Rounds | None = None
    hosting: Hosting = field(default_factory=Hosting)
    updated: int = 0  # how many changes have been saved
    unasked: int = 0  # how many of the last moves are those of bots that the server played unasked
    # These two are caches, which each moment hands on to the next.
    _bots: dict[str, AnyBot | None] = field(default_factory=dict)
    _captions: dict[int, tuple[object, CaptionJson]] = field(default_factory=dict)

    @property
    def presenter(self) -> Presenter[Any, Any, Any]:
        return games.presenter(self.match.game.name)

    @property
    def round(self) -> int:
        return self.rounds.number if self.rounds else 1

    @property
    def over(self) -> bool:
        """Whether the last round has ended."""
        return (self.rounds or self.match).over

    @property
    def players(self) -> tuple[str, ...]:
        return (self.rounds or self.match).players

    @property
    def seating(self) -> Sequence[int]:
        """The player in each seat."""
        return self.rounds.seating if self.rounds else range(len(self.players))

    @cached_property
    def names(self) -> list[str]:
        return [self._player_names[player] for player in self.seating]

    @cached_property
    def _player_names(self) -> list[str]:
        """Guests read these too, and to them the host is not `you`."""
        players = self.players
        if self.hosting.guests or any(map(is_guest, players)):
            players = tuple(f"{PERSON}Host" if p.lower() in UNNAMED else p for p in players)
        return self.presenter.names(players)

    @cached_property
    def bots(self) -> list[AnyBot | None]:
        """A loaded game may name a bot that is not built in. A person then takes its seat."""
        for spec in set(self.match.players) - self._bots.keys():
            bot = None
            with suppress(KibitzError):
                bot = None if is_person(spec) else self.match.game.bot(spec)
            self._bots[spec] = bot
        return [self._bots[spec] for spec in self.match.players]

    @property
    def people(self) -> list[bool]:
        return [bot is None for bot in self.bots]

    @property
    def guests(self) -> dict[int, Guest]:
        """By seat."""
        known, players = self.hosting.guests, enumerate(self.seating)
        return {seat: known[p] for seat, p in players if p in known and is_guest(self.players[p])}

    @property
    def has_secrets(self) -> bool:
        """Whether the seed, or a step back, would give away tiles or dice still to come."""
        return bool(self.match.game.facts.chance) and not self.match.over

    @property
    def awaits(self) -> Literal["bot", "clock"] | None:
        """What the server itself must see to. A clock stands still while nobody is playing."""
        if self.match.ended or (mover := self.match.mover) is None:
            return None
        if self.bots[mover]:
            return "bot"
        all_here = all(guest.joined for guest in self.guests.values())
        all_gone = self.hosting.timeouts >= 2 * sum(self.people)
        return "clock" if self.hosting.clock and all_here and not all_gone else None

    @cached_property
    def revision(self) -> str:
        return self.revision_at(len(self.match.moves))

    def revision_at(self, ply: int) -> str:
        """Names a moment of a match. It depends on the moves alone, which are public.

        Browsers keep half-made moves by it, and older ones by its last part alone.
        """
        moves = "\n".join(self.match.written[:ply])
        return f"{ply}-{self.round}-{hashlib.sha256(moves.encode()).hexdigest()[:16]}"

    def ply_of(self, revision: str) -> int | None:
        """How many moves had been made at a revision, if the game has gone on from there."""
        with suppress(ValueError):
            ply = int(revision.partition("-")[0])
            if 0 <= ply <= len(self.match.moves) and revision == self.revision_at(ply):
                return ply
        return None

    def standing(self, visitor: Visitor) -> Standing | None:
        return self.hosting.standing(visitor, self.match.players, self.people, self.seating)

    @cached_property
    def captions(self) -> list[CaptionJson]:
        """Each move in words. Every answer holds them, so each is kept with the state it led to."""
        match, captions = self.match, []
        for ply, after in enumerate(match.states[1:]):
            if (entry := self._captions.get(ply)) is None or entry[0] is not after:
                before = match.states[ply]
                text = self.presenter.caption(before, match.moves[ply], after)
                caption = CaptionJson(seat=match.game.mover(before) or 0, text=text)
                entry = self._captions[ply] = after, caption
            captions.append(entry[1])
        return captions

    @cached_property
    def summary(self) -> SummaryJson:
        match = self.match
        scores = match.game.scores(match.state) if match.mover is None else None
        return {
            "id": self.id,
            "game": match.game.name,
            "rules": match.game.spec,
            "rules_in_words": self.presenter.rules_in_words(match.game),
            "players": match.players,
            "names": self.names,
            "people": self.people,
            "mover": match.mover,
            "ended": match.over,
            "scores": scores,
            "winners": winners(scores) if scores else None,
            "rounds": _rounds_json(self.rounds, self._player_names) if self.rounds else None,
        }

    def to_json(self) -> Mapping[str, Any]:
        """The file, which a terminal can resume."""
        return (self.rounds or self.match.record()).to_json()

    def playing(self, match: AnyMatch) -> Self:
        rounds = self.rounds and self.rounds.playing(match)
        return replace(self, match=match, rounds=rounds, unasked=0)

    def after(self, move: object) -> Self:
        match = self.match.until(len(self.match.moves))
        match.play(move)
        return self.playing(match)

    def in_rounds(self, rounds: Rounds) -> Self:
        return replace(self, match=rounds.games[-1], rounds=rounds, unasked=0)

    def with_player(self, player: int, spec: str) -> Self:
        players = [spec if each == player else old for each, old in enumerate(self.players)]
        if self.rounds:
            return self.in_rounds(self.rounds.with_players(players))
        return self.playing(self.match.with_players(players))

    def with_hosting(self, **changes: Any) -> Self:
        return replace(self, hosting=replace(self.hosting, **changes))

    def with_guest(self, player: int, guest: Guest) -> Self:
        return self.with_hosting(guests={**self.hosting.guests, player: guest})

    def with_news(self, text: str) -> Self:
        return self.with_hosting(news=News(text[0].upper() + text[1:], time.time()))

    def name(self, seat: int | None) -> str:
        """Only a host can be without a seat."""
        return "the host" if seat is None else self.names[seat]


def _rounds_json(rounds: Rounds, names: list[str]) -> RoundsJson:
    return {
        "round": rounds.number,
        "rounds": rounds.length,
        "winner": rounds.winner,
        "over": rounds.over,
        "aim": rounds.aim,
        "pad": {**rounds.pad.to_json(), "players": names},
    }
