"""Matches of several rounds. Each round is an ordinary game, with the match so far in a file
beside it, so that deleting one round's game costs the later ones nothing."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

from fastapi import APIRouter, HTTPException
from pydantic import Field
from typing_extensions import TypedDict

from kibitz.core.errors import KibitzError
from kibitz.core.files.formats import Format, load_json, save_json
from kibitz.core.schema import Integer, Schema
from kibitz.core.seats import PERSON, is_person, seat_names
from kibitz.rummikub.game import Rummikub
from kibitz.rummikub.rounds import Rounds, player_names
from kibitz.rummikub.rules.scorepad import MOST_ROUNDS, ScorePad, ScorePadJson
from kibitz.web.jobs import Run
from kibitz.web.new_match import NewMatch
from kibitz.web.reply import Reply
from kibitz.web.store import Matches, Session, Store

FORMAT = Format("kibitz-rummikub-rounds", 1, "the rounds of a match")

router = APIRouter(prefix="/rounds")
_dealing = threading.Lock()  # two browsers that ask for the next round get the same one


class NewRounds(NewMatch):
    game: Literal["rummikub"] = "rummikub"
    rounds: Integer = Field(default=1, ge=1, le=MOST_ROUNDS)


class DealtJson(TypedDict):
    """A round's game, which is played under `/matches/{id}`."""

    game: str
    id: str


class RoundJson(TypedDict):
    """The pad includes this round once it has ended."""

    round: int
    rounds: int
    pad: ScorePadJson


class MatchSoFar(Schema):
    rounds: Integer
    players: tuple[str, ...]  # as seated in the first round
    scores: tuple[tuple[float, ...], ...] = ()  # of the earlier rounds
    next: str | None = None  # the id of the next round's game

    @classmethod
    def of(cls, session: Session) -> Self:
        if not _path(session).exists():
            return cls(rounds=1, players=tuple(session.match.players))
        return cls.read(FORMAT.unwrap(load_json(_path(session))))

    def save(self, session: Session) -> None:
        save_json(_path(session), FORMAT.wrap(self.model_dump(mode="json")))

    def pad(self, session: Session) -> ScorePad:
        """A round that was ended early is scored as if all had passed."""
        match = session.match
        # Like bots are numbered by their seats, which change from round to round.
        names = player_names(match.players)
        seating = ScorePad(self.players, self.scores).seating
        players = tuple(names[seating.index(player)] for player in range(len(names)))
        pad = ScorePad(players, self.scores)
        return pad.after(match.game.scores(match.state)) if session.ended else pad


@router.post("")
async def start_rounds(new: NewRounds, store: Matches, run: Run) -> Reply[DealtJson]:
    """Start the first game of a match."""

    def work() -> DealtJson:
        players = _for_a_match(new.players) if new.rounds > 1 else new.players
        session = store.add(new.model_copy(update={"players": players}).start())
        if new.rounds > 1:
            MatchSoFar(rounds=new.rounds, players=tuple(players)).save(session)
        return {"game": new.game, "id": session.id}

    return await run(work)


@router.get("/{match}")
async def show_round(match: str, store: Matches, run: Run) -> Reply[RoundJson]:
    """Which round of its match a game is, and the score pad."""

    def work() -> RoundJson:
        session = store.get(match, "rummikub")
        rounds = MatchSoFar.of(session)
        pad = rounds.pad(session).to_json()
        return {"round": len(rounds.scores) + 1, "rounds": rounds.rounds, "pad": pad}

    return await run(work)


@router.post("/{match}/next")
async def start_next_round(match: str, store: Matches, run: Run) -> Reply[DealtJson]:
    """The game that follows a finished one. It is dealt once, however often it is asked for."""

    def work() -> DealtJson:
        with _dealing:
            dealt = _next_round(store.get(match, "rummikub"), store)
        return {"game": "rummikub", "id": dealt.id}

    return await run(work)


def _for_a_match(seats: list[str]) -> list[str]:
    """People keep their names as the seats change."""
    several = sum(map(is_person, seats)) > 1
    named = [
        PERSON + name if several and is_person(seat) else seat
        for seat, name in zip(seats, seat_names(seats), strict=True)
    ]
    return list(
        Rounds(Rummikub("six-player", len(named)), tuple(named), 2).deal(0).games[0].players
    )


def _next_round(session: Session, store: Store) -> Session:
    rounds = MatchSoFar.of(session)
    if not session.ended:
        raise KibitzError("this round is not over yet")
    if len(rounds.scores) + 1 >= rounds.rounds:
        raise KibitzError("that was the last round")
    with suppress(HTTPException):  # unless it has been deleted
        if rounds.next:
            return store.get(rounds.next)
    pad = rounds.pad(session)
    players = [rounds.players[player] for player in pad.seating]
    following = store.add(NewRounds(rules=session.match.game.spec, players=players).start())
    MatchSoFar(rounds=rounds.rounds, players=rounds.players, scores=pad.scores).save(following)
    rounds.model_copy(update={"next": following.id}).save(session)
    return following


def _path(session: Session) -> Path:
    return session.path.with_suffix(".rounds")
