"""The routes that seat people on devices of their own, and the host's settings."""

import re
from dataclasses import replace

from fastapi import APIRouter, HTTPException, Request
from pydantic import Field
from typing_extensions import TypedDict

from kibitz.core.errors import KibitzError, check_range
from kibitz.core.schema import Schema
from kibitz.core.seats import GUEST, is_guest, is_person
from kibitz.web.jobs import Run
from kibitz.web.limits import GUESSES, Allowances
from kibitz.web.matches import proposals
from kibitz.web.matches.hosted import Hosted
from kibitz.web.matches.hosting import CODE_LENGTH, Guest, Invitation, code_pass
from kibitz.web.matches.starting import Player, Settings, check_clock, check_players
from kibitz.web.matches.view import MatchJson, present
from kibitz.web.matches.visit import Matches, Reach, Visit
from kibitz.web.reply import Reply
from kibitz.web.visitors import digest

LONGEST_NAME = 30
MOST_WATCHERS = 100
NO_SUCH_INVITATION = "no invitation has that code or link; check it, or ask the host for a new one"
USED = (
    "that invitation has been used; move the seat from the device that has it, or ask the host "
    "for a new invitation"
)

router = APIRouter(tags=["seats"])


class Look(Schema):
    code: str = Field(max_length=100, description="The short code, or what follows `#` in a link.")


class Acceptance(Look):
    name: str = Field("", max_length=200)


class Replacement(Schema):
    player: Player = Field(description="A built-in bot, or `guest:NAME`.")


class InvitedJson(TypedDict):
    """`seat` is null in an invitation to watch. `joined`: this browser is in the game already."""

    id: str
    game: str
    rules_in_words: list[str]
    names: list[str]
    seat: int | None
    name: str
    joined: bool


@router.post("/invitations/look")
async def look_at_invitation(
    look: Look, matches: Matches, request: Request, run: Run
) -> Reply[InvitedJson]:
    """What an invitation is to."""
    code, key = _look_up(look.code, matches, request)

    def work() -> InvitedJson:
        visit = matches.visit(matches.store.get(key))
        now, seat = visit.now, _invited_seat(visit, code)
        return {
            "id": now.id,
            "game": now.summary["game"],
            "rules_in_words": now.summary["rules_in_words"],
            "names": now.names,
            "seat": seat,
            "name": "" if seat is None else now.match.players[seat][len(GUEST) :],
            "joined": _has_joined(visit, seat),
        }

    return await run(work)


@router.post("/invitations/accept")
async def accept_invitation(
    acceptance: Acceptance, matches: Matches, request: Request, run: Run
) -> Reply[MatchJson]:
    """Take a seat, or begin to watch. From now on this browser's cookie is the key."""
    code, key = _look_up(acceptance.code, matches, request)
    name = " ".join("".join(c for c in acceptance.name if c.isprintable() or c.isspace()).split())

    def accept(visit: Visit) -> Hosted:
        now, visitor = visit.now, visit.visitor
        if _has_joined(visit, seat := _invited_seat(visit, code)):
            return now
        if seat is None:
            return now.with_hosting(watchers=(*now.hosting.watchers, visitor.id)[-MOST_WATCHERS:])
        return _seat_guest(now, seat, visitor.id, name)

    return await run(lambda: present(matches.visit(matches.store.get(key)).change(accept)))


def _look_up(typed: str, matches: Reach, request: Request) -> tuple[str, str]:
    """A code or a secret as it is stored, and its match. Only short codes can be guessed."""
    allowances: Allowances = request.app.state.allowances
    letters = re.sub(r"[\W_]", "", typed).upper()
    is_short = len(letters) == CODE_LENGTH
    code = letters if is_short else typed.strip().rpartition("#")[2]
    if is_short:
        allowances.check(GUESSES, matches.visitor)
    if keys := matches.store.index.passed_by(code_pass(code)):
        return code, keys[0]
    if is_short:
        allowances.spend(GUESSES, matches.visitor)
    raise HTTPException(404, NO_SUCH_INVITATION)


def _invited_seat(visit: Visit, code: str) -> int | None:
    """The seat that a code lets this visitor have, or None if it lets them watch."""
    now, visitor = visit.now, visit.visitor
    if now.hosting.watch and code in (now.hosting.watch.secret, now.hosting.watch.code):
        return None
    for seat, guest in now.guests.items():
        if code in (guest.invitation.secret, guest.invitation.code):
            if not guest.invitation.open and guest.holder not in (visitor.id, digest(code)):
                raise HTTPException(404, USED)
            if visitor.id == now.hosting.creator:
                raise KibitzError(
                    "you are the host of this game, and the invitation is for a friend; to try it "
                    "yourself, open it in a private window"
                )
            return seat
    raise HTTPException(404, NO_SUCH_INVITATION)


def _has_joined(visit: Visit, seat: int | None) -> bool:
    now, visitor = visit.now, visit.visitor
    if seat is not None:
        return now.guests[seat].joined and now.guests[seat].holder == visitor.id
    holders = [guest.holder for guest in now.guests.values()]
    return visitor.id in (now.hosting.creator, *now.hosting.watchers, *holders)


def _seat_guest(now: Hosted, seat: int, holder: str, name: str) -> Hosted:
    guest, player = now.guests[seat], now.seating[seat]
    if len(name) > LONGEST_NAME:
        raise KibitzError(f"a name has up to {LONGEST_NAME} characters")
    if name.lower() == "you":
        raise KibitzError("the others would be confused by that name; choose another")
    if name:
        now = now.with_player(player, GUEST + name)
    deed = "moved to another device" if guest.joined else "joined"
    return now.with_guest(player, guest.held_by(holder)).with_news(f"{now.name(seat)} {deed}")


@router.post("/matches/{match}/seats/{seat}/invitation")
async def move_seat(match: str, seat: int, matches: Matches, run: Run) -> Reply[MatchJson]:
    """Make an invitation that moves your own seat to another device."""

    def invite(visit: Visit) -> Hosted:
        now, (role, mine) = visit.now, visit.standing
        if role != "guest" or seat not in mine:
            raise HTTPException(403, "only the guest who has a seat can move it")
        if (guest := now.guests[seat]).invitation.open:
            return now
        return now.with_guest(now.seating[seat], replace(guest, invitation=Invitation.new()))

    return await run(lambda: present(matches.get(match).change(invite)))


@router.post("/matches/{match}/seats/{seat}")
async def give_seat(
    match: str, seat: int, new: Replacement, matches: Matches, run: Run
) -> Reply[MatchJson]:
    """Give the seat of a guest who is absent to a bot, or to a new guest."""

    def give(visit: Visit) -> Hosted:
        now = visit.now
        check_range("the seat", seat, 0, len(now.players) - 1)
        player, name = now.seating[seat], now.name(seat)
        if player not in now.hosting.guests and not is_guest(now.players[player]):
            raise KibitzError("only a seat that was meant for a guest can be given away")
        if seat in visit.session.present():
            raise HTTPException(403, f"{name} has the game open, so the seat stays theirs")
        if is_person(new.player) and not is_guest(new.player):
            raise KibitzError("the seat can go to a bot or a guest, but not to the host's screen")
        check_players(now.match.game, [new.player])
        guest = Guest.invited() if is_guest(new.player) else Guest.invited().held_by("")
        now = now.with_player(player, new.player).with_guest(player, guest)
        taker = "a new guest" if is_guest(new.player) else f"the bot {now.name(seat)}"
        return proposals.settle(now.with_news(f"the host gave {name}'s seat to {taker}"))

    return await run(lambda: present(matches.get(match).as_host().change(give)))


@router.post("/matches/{match}/watch")
async def invite_watchers(match: str, matches: Matches, run: Run) -> Reply[MatchJson]:
    """Make the invitation to watch, which shows no rack and can be used by many."""

    def invite(visit: Visit) -> Hosted:
        now = visit.now
        return now if now.hosting.watch else now.with_hosting(watch=Invitation.new())

    return await run(lambda: present(matches.get(match).as_player().change(invite)))


@router.post("/matches/{match}/settings")
async def change_settings(
    match: str, settings: Settings, matches: Matches, run: Run
) -> Reply[MatchJson]:
    """Change the settings that are given, and leave the others."""

    def change(visit: Visit) -> Hosted:
        old = visit.now.hosting
        now = check_clock(visit.now.with_hosting(**settings.model_dump(exclude_unset=True)))
        if now.hosting.clock != old.clock:
            clock = f"{now.hosting.clock} seconds a turn" if now.hosting.clock else "off"
            now = now.with_hosting(timeouts=0).with_news(f"the clock is now {clock}")
        if now.hosting.hints != old.hints:
            now = now.with_news(f"hints are now {'allowed' if now.hosting.hints else 'off'}")
        return now

    return await run(lambda: present(matches.get(match).as_host().change(change)))
