"""What one person is told of a match. Every answer and every event is made by `present`.

Nothing else that leaves the server depends on hidden tiles or dice. Advice is asked about a
position that the client sends, a move is judged against the mover's own rack, and the saved game
and its review are given only once `has_secrets` is false.
"""

import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from fastapi import HTTPException
from typing_extensions import TypedDict

from kibitz.core.errors import check_range
from kibitz.core.match import AnyMatch
from kibitz.core.seats import is_guest
from kibitz.web import games
from kibitz.web.links import qr_rows
from kibitz.web.matches import proposals
from kibitz.web.matches.hosted import CaptionJson, SummaryJson
from kibitz.web.matches.hosting import Invitation, Proposed, Role
from kibitz.web.matches.visit import Visit

if TYPE_CHECKING:
    BoardJson = Mapping[str, Any]
    ReviewJson = Mapping[str, Any]
else:
    BoardJson, ReviewJson = games.any_answer("board"), games.any_answer("review")


class SeatJson(TypedDict):
    """`present`: its player has the game open."""

    kind: Literal["bot", "person", "guest"]
    joined: bool
    present: bool


class WatchJson(TypedDict):
    """`qr` has the rows of the link's QR code, with `1` for a dark module."""

    key: str
    link: str
    code: str
    qr: list[str]


class InvitationJson(WatchJson):
    seat: int


class ClockJson(TypedDict):
    """`left` is null while the clock stands still."""

    seconds: int
    left: float | None


class ProposalJson(TypedDict):
    """`waiting` has the seats that have yet to agree. `by` is null for a host without a seat."""

    what: Proposed
    by: int | None
    text: str
    waiting: list[int]


class NewsJson(TypedDict):
    text: str
    at: float


class MatchJson(SummaryJson):
    """`board` shows the first `ply` of the `moves`, as `seat` may see them.

    `mine`: the seats that the asker moves for. `forced`: the mover has no choice. `secrets`: tiles
    or dice are still hidden. `undo`: what a step back would take back. `stalled`: a bot has failed,
    as `bot_note` says. `updated` grows with every change that is saved.
    """

    revision: str
    updated: int
    secrets: bool
    moves: list[CaptionJson]
    ply: int
    forced: bool
    role: Role
    mine: list[int]
    seat: int
    board: BoardJson
    seats: list[SeatJson]
    invitations: list[InvitationJson]
    watch: WatchJson | None
    hints: bool
    pace: float
    clock: ClockJson | None
    undo: str | None
    proposal: ProposalJson | None
    news: NewsJson | None
    bot_note: str | None
    stalled: bool
    rematch: str | None


def present(visit: Visit, ply: int | None = None, seat: int | None = None) -> MatchJson:
    now, (role, mine) = visit.now, visit.standing
    match, hosting, turn = now.match, now.hosting, visit.session.dealer.turn
    ply = len(match.moves) if ply is None else ply
    check_range("ply", ply, 0, len(match.moves))
    shown, seat = match.until(ply), _viewer(visit, seat)
    left = None if turn.deadline is None else round(max(0, turn.deadline - time.monotonic()), 2)
    step_back, news = proposals.step_back(now, mine), hosting.news
    return {
        **now.summary,
        "id": visit.id,
        "revision": now.revision,
        "updated": now.updated,
        "secrets": now.has_secrets,
        "moves": now.captions,
        "ply": ply,
        "mover": shown.mover,
        "forced": shown.mover is not None and now.presenter.forced(shown.state) is not None,
        "role": role,
        "mine": mine,
        "seat": seat or 0,
        "board": _board(visit, shown, seat),
        "seats": _seats(visit),
        "invitations": _invitations(visit),
        "watch": _describe(hosting.watch, visit.site) if hosting.watch else None,
        "hints": hosting.hints,
        "pace": hosting.pace,
        "clock": {"seconds": hosting.clock, "left": left} if hosting.clock else None,
        "undo": step_back.text if step_back else None,
        "proposal": _proposal(visit),
        "news": {"text": news.text, "at": news.at} if news else None,
        "bot_note": turn.note,
        "stalled": turn.stalled,
        "rematch": hosting.rematch,
    }


def _viewer(visit: Visit, asked: int | None) -> int | None:
    """Whose rack is shown: of the asker's own seats, the one that moves now or moved last."""
    now, (role, mine) = visit.now, visit.standing
    if role == "host" and not any(now.people) and not now.hosting.guests:
        mine = list(range(len(now.players)))  # bots among themselves have nothing to hide
        asked = asked or 0
    if asked is not None and asked not in mine:
        raise HTTPException(403, "that is not your seat")
    if asked is not None or not mine:
        return asked
    movers = map(now.match.game.mover, reversed(now.match.states))
    return next((seat for seat in movers if seat in mine), mine[0])


def _board(visit: Visit, shown: AnyMatch, seat: int | None) -> BoardJson:
    presenter = visit.now.presenter
    return presenter.watched(shown) if seat is None else presenter.board(shown, seat)


def _seats(visit: Visit) -> list[SeatJson]:
    now = visit.now
    guests, here = now.guests, visit.session.present()
    return [
        {
            "kind": "guest" if is_guest(spec) else "bot" if now.bots[seat] else "person",
            "joined": not is_guest(spec) or (seat in guests and guests[seat].joined),
            "present": seat in here,
        }
        for seat, spec in enumerate(now.match.players)
    ]


def _invitations(visit: Visit) -> list[InvitationJson]:
    """The host sees those to empty seats. One that moves a seat is shown to its player alone."""
    role, mine = visit.standing
    return [
        {"seat": seat, **_describe(guest.invitation, visit.site)}
        for seat, guest in visit.now.guests.items()
        if guest.invitation.open and (seat in mine if guest.joined else role == "host")
    ]


def _describe(invitation: Invitation, site: str) -> WatchJson:
    link = f"{site}/join#{invitation.secret}"  # what follows `#` reaches no proxy's log
    return {"key": invitation.secret, "link": link, "code": invitation.code, "qr": qr_rows(link)}


def _proposal(visit: Visit) -> ProposalJson | None:
    made, match = visit.now.hosting.proposal, visit.now.match
    if not made or match.ended or (made.what == "end" and match.over):
        return None
    waiting = proposals.waiting_for(visit.now, made)
    return {"what": made.what, "by": made.by, "text": made.text, "waiting": waiting}
