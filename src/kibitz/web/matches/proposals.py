"""Taking back and ending, which the people on other devices must agree to."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from kibitz.core.errors import KibitzError
from kibitz.core.seats import is_guest
from kibitz.web.matches.hosted import Hosted
from kibitz.web.matches.hosting import Proposal, Proposed


class StepBack(NamedTuple):
    ply: int
    name: str
    moves: str

    @property
    def text(self) -> str:
        return f"your {self.moves}" if self.name == "you" else f"{self.name}'s {self.moves}"


def step_back(now: Hosted, seats: Collection[int]) -> StepBack | None:
    """The last move by one of these seats, if it can be taken back, with all that followed it."""
    if now.match.ended or not now.presenter.may_undo(now.match):
        return None
    for later, move in enumerate(reversed(now.captions)):
        if move["seat"] in seats:
            moves = f"move ({move['text']})"
            if later:
                moves += f" and the {later} moves after it" if later > 1 else " and the reply"
            return StepBack(len(now.captions) - later - 1, now.name(move["seat"]), moves)
    return None


def waiting_for(now: Hosted, made: Proposal) -> list[int]:
    """The people who have a say, and have not agreed. A guest who has not come has none."""
    agreed = *made.seats, *made.agreed
    joined = [seat for seat, guest in now.guests.items() if guest.joined]
    return [
        seat
        for seat, spec in enumerate(now.match.players)
        if now.people[seat] and seat not in agreed and (seat in joined or not is_guest(spec))
    ]


def propose(now: Hosted, what: Proposed, seats: Sequence[int]) -> Hosted:
    """It is carried out at once if nobody else has a say."""
    made, by = now.hosting.proposal, seats[0] if seats else None
    if what == "end" and now.match.over:
        return now
    if made and made.what == what and (what == "end" or made.by == by):
        return agree(now, seats)
    if what == "end":
        deed = f"end this {'round' if now.rounds else 'game'}"
    elif back := step_back(now, seats):
        deed = f"take back {back.text}" if len(seats) > 1 else f"take back their {back.moves}"
    elif now.match.ended:
        raise KibitzError("this game was ended")
    elif now.presenter.may_undo(now.match):
        raise KibitzError("there is no move to take back")
    else:
        raise KibitzError("a move cannot be taken back once you have seen what follows it")
    name = now.name(by)
    text = f"{name[0].upper()}{name[1:]} asks to {deed}"
    return settle(now.with_hosting(proposal=Proposal(what, text, tuple(seats))))


def agree(now: Hosted, seats: Sequence[int]) -> Hosted:
    if not (made := now.hosting.proposal):
        return now
    agreed = tuple(dict.fromkeys([*made.agreed, *seats]))
    return settle(now.with_hosting(proposal=replace(made, agreed=agreed)))


def refuse(now: Hosted, seats: Sequence[int]) -> Hosted:
    if not (made := now.hosting.proposal):
        return now
    by = seats[0] if seats else None
    deed = "no longer asks" if by == made.by else "did not agree"
    purpose = "to take back" if made.what == "undo" else "to end the game"
    return now.with_hosting(proposal=None).with_news(f"{now.name(by)} {deed} {purpose}")


def settle(now: Hosted) -> Hosted:
    """Carry out the proposal, if all have agreed."""
    if not (made := now.hosting.proposal) or waiting_for(now, made):
        return now
    now = now.with_hosting(proposal=None)
    if made.what == "end":
        match = now.match.until(len(now.match.moves))
        match.ended = match.mover is not None
        return now.playing(match)
    if not (back := step_back(now, made.seats)):
        return now
    return now.playing(now.match.until(back.ply)).with_news(f"took back {back.text}")


def after_a_persons_turn(now: Hosted, timeouts: int = 0) -> Hosted:
    """A request to take back lapses, since it would now take more than it said."""
    made = now.hosting.proposal
    return now.with_hosting(
        timeouts=timeouts, proposal=made if made and made.what == "end" else None
    )
