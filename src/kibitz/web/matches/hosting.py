"""What the app knows of a match besides its moves: who has which seat, and the host's settings."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

from kibitz.core.seats import is_guest
from kibitz.web.visitors import Visitor, digest

CODE_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"  # no I or O, which are taken for digits
CODE_LENGTH = 6
USUAL_PACE = 0.6

Clock = Literal[30, 60, 120]
Role = Literal["host", "guest", "watcher"]
Proposed = Literal["undo", "end"]


def code_pass(code: str) -> str:
    """Unlike any visitor's id, so that codes cannot be tried as keys, where guesses are free."""
    return f"code {digest(code)}"


@dataclass(frozen=True)
class Invitation:
    """The secret goes in a link, and the code is read out."""

    secret: str
    code: str
    open: bool = True

    @classmethod
    def new(cls) -> Self:
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        return cls(secrets.token_urlsafe(16), code)


@dataclass(frozen=True)
class Guest:
    """A seat on another device.

    At first the invitation's secret is its key. Accepting the invitation passes the seat to that
    browser's cookie, so that the host, who has seen the secret, cannot use it.
    """

    holder: str  # the id of a `Visitor`
    invitation: Invitation
    joined: bool = False

    @classmethod
    def invited(cls) -> Self:
        invitation = Invitation.new()
        return cls(digest(invitation.secret), invitation)

    def held_by(self, holder: str) -> Self:
        closed = replace(self.invitation, open=False)
        return replace(self, holder=holder, invitation=closed, joined=True)


@dataclass(frozen=True)
class Proposal:
    what: Proposed
    text: str
    seats: tuple[int, ...]  # the proposer's; a host may have none
    agreed: tuple[int, ...] = ()

    @property
    def by(self) -> int | None:
        return self.seats[0] if self.seats else None


@dataclass(frozen=True)
class News:
    text: str
    at: float


class Standing(NamedTuple):
    role: Role
    seats: list[int]  # those that they move for


@dataclass(frozen=True)
class Hosting:
    """A game that was put in the folder by hand has these defaults."""

    owner: str = ""  # as `Visitor.account`
    creator: str = ""  # the id of the browser that started the match
    hints: bool = True
    pace: float = USUAL_PACE  # seconds before each move of a bot
    clock: Clock | None = None
    guests: Mapping[int, Guest] = field(default_factory=dict)  # by their seat in the first round
    watch: Invitation | None = None
    watchers: tuple[str, ...] = ()
    proposal: Proposal | None = None
    news: News | None = None
    timeouts: int = 0  # since a person last moved
    rematch: str | None = None

    @property
    def passes(self) -> set[str]:
        """The digest of every cookie, key and code that leads to this match."""
        guests = self.guests.values()
        invitations = [*(guest.invitation for guest in guests), *filter(None, [self.watch])]
        codes = {code_pass(text) for each in invitations for text in (each.secret, each.code)}
        return {*codes, *self._watching, *(guest.holder for guest in guests if guest.holder)}

    @property
    def _watching(self) -> tuple[str, ...]:
        """A program watches with the invitation's secret as its key."""
        return (*self.watchers, digest(self.watch.secret)) if self.watch else self.watchers

    def standing(
        self,
        visitor: Visitor,
        players: Sequence[str],
        people: Sequence[bool],
        seating: Sequence[int],
    ) -> Standing | None:
        """What somebody is in a match. The three lists go by seat.

        An invitation comes first, since on a server without a token every browser is the owner's.
        """
        held = {player for player, guest in self.guests.items() if guest.holder == visitor.id}
        seats = range(len(players))
        if mine := [seat for seat in seats if seating[seat] in held and is_guest(players[seat])]:
            return Standing("guest", mine)
        if visitor.id in self._watching:
            return Standing("watcher", [])
        if visitor.role != "guest" and visitor.account == self.owner:
            return Standing("host", [s for s in seats if people[s] and not is_guest(players[s])])
        return None
