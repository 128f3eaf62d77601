"""How a route gets at a match: only as the one who asks may."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Self

from fastapi import Depends, HTTPException, Request

from kibitz.core.errors import KibitzError
from kibitz.core.match import AnyMatch
from kibitz.web.matches.dealer import check_bot
from kibitz.web.matches.hosted import Hosted
from kibitz.web.matches.hosting import Standing
from kibitz.web.matches.session import NO_SUCH_GAME, Session
from kibitz.web.matches.store import Store
from kibitz.web.reply import MOVED_ON
from kibitz.web.visitors import Visitor, Who


@dataclass(frozen=True)
class Visit:
    """Somebody's dealings with one match, as it stood when they asked."""

    session: Session
    visitor: Visitor
    site: str  # where their friends reach the app
    now: Hosted
    round: int | None = None  # the round that they asked for, if not whichever is in play

    @property
    def standing(self) -> Standing:
        if (standing := self.now.standing(self.visitor)) is None:
            raise HTTPException(404, NO_SUCH_GAME)
        return standing

    @property
    def id(self) -> str:
        return f"{self.now.id}-{self.round}" if self.round else self.now.id

    def seeing(self, now: Hosted) -> Self:
        if self.round and now.rounds and self.round != now.round:
            now = now.in_rounds(now.rounds.until(self.round))
        return replace(self, now=now)

    def as_host(self) -> Self:
        if self.standing.role != "host":
            raise HTTPException(403, "only the host can do that")
        return self

    def as_player(self) -> Self:
        if self.standing.role == "watcher":
            raise HTTPException(403, "you are only watching this game")
        return self

    def at(self, revision: str | None) -> AnyMatch:
        """The match, if it is still at the revision that the client has seen, or none is given."""
        if revision not in (None, self.now.revision):
            raise HTTPException(409, MOVED_ON)
        return self.now.match

    def change(self, step: Callable[[Self], Hosted]) -> Self:
        """Change the match. `step` gets it as it is by now, and nothing changes it meanwhile."""

        def on_the_latest(now: Hosted) -> Hosted:
            if self.round not in (None, now.round):
                raise KibitzError(f"round {self.round} is over")
            return step(replace(self, now=now))

        return replace(self, now=self.session.change(on_the_latest))


class Reach:
    """The matches that one visitor can reach."""

    def __init__(self, request: Request, visitor: Visitor) -> None:
        self.store: Store = request.app.state.store
        self.visitor, self._request = visitor, request

    def get(self, name: str, game: str | None = None) -> Visit:
        """A match by its id, or one of its rounds as `ID-2`. With `game`, only one of that game."""
        key, _, number = self.store.current_name(name).partition("-")
        visit = self.visit(self.store.get(key))
        role, rounds = visit.standing.role, visit.now.rounds
        if game not in (None, visit.now.match.game.name):
            raise HTTPException(404, f"there is no such game of {game}")
        if role == "guest" and not all(visit.now.guests[s].joined for s in visit.standing.seats):
            visit = visit.change(_arrive_by_key)
        if not number:
            return visit
        if not rounds or number not in map(str, range(len(rounds.carried) + 1, rounds.number + 1)):
            raise HTTPException(404, "there is no such round")
        return replace(visit, round=int(number)).seeing(visit.now)

    def add(self, new: Hosted) -> Visit:
        """Start a match, of which the visitor is the host."""
        visitor = self.visitor
        visitor.check_room(self.store.index.count_owned(visitor.account))
        new = new.with_hosting(owner=visitor.account, creator=visitor.id)
        for bot in filter(None, new.bots) if visitor.account else ():
            check_bot(new, bot)
        return self.visit(self.store.add(new))

    def visit(self, session: Session) -> Visit:
        site = self._request.app.state.access.site_for_friends(self._request)
        return Visit(session, self.visitor, site, session.now)


def _arrive_by_key(visit: Visit) -> Hosted:
    """A program takes its seat by using the key. From then on the host is not shown that key."""
    now = visit.now
    for seat in visit.standing.seats:
        now = now.with_guest(now.seating[seat], now.guests[seat].held_by(visit.visitor.id))
    return now


async def _reach(request: Request, visitor: Who) -> Reach:
    return Reach(request, visitor)


Matches = Annotated[Reach, Depends(_reach)]
