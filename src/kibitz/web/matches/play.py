"""The routes that play any game."""

from contextlib import suppress
from dataclasses import replace

from fastapi import APIRouter, HTTPException
from pydantic import Field

from kibitz.core.errors import IllegalMoveError, KibitzError
from kibitz.core.files.formats import ConflictError
from kibitz.core.schema import Integer, Schema
from kibitz.web.jobs import Run
from kibitz.web.matches import proposals
from kibitz.web.matches.dealer import bots_move
from kibitz.web.matches.hosted import Hosted
from kibitz.web.matches.hosting import Proposed
from kibitz.web.matches.starting import secret_seed
from kibitz.web.matches.view import MatchJson, present
from kibitz.web.matches.visit import Matches, Visit
from kibitz.web.reply import MOVED_ON, EmptyJson, Reply

LONGEST_SKIP = 200  # moves in one request

router = APIRouter(prefix="/matches/{match}", tags=["matches"])


class Change(Schema):
    revision: str = Field(description="From the last answer. A stale one gets status 409.")


class MoveRequest(Change):
    move: str = Field(description="In the game's notation.")
    again: bool = Field(False, description="If this very move has been played, answer with 200.")


class Advance(Change):
    skip: bool = Field(False, description="Go on until a person has a real choice.")


class Touch(Change):
    touched: bool


class ProposalRequest(Change):
    what: Proposed


class Consent(Schema):
    agree: bool


class NextRound(Schema):
    round: Integer = Field(description="The one that has ended.")


@router.post("/moves")
async def play_move(
    match: str, play: MoveRequest, matches: Matches, run: Run, seat: int | None = None
) -> Reply[MatchJson]:
    """Make a person's move. `seat` picks which of your own seats the answer shows."""

    def move(visit: Visit) -> Hosted:
        if play.again and _was_played(visit, play):
            return visit.now
        played = visit.at(play.revision)
        _check_turn(visit)
        chosen = played.game.read_move(played.state, play.move)
        return proposals.after_a_persons_turn(visit.now.after(chosen))

    def work() -> MatchJson:
        visit = matches.get(match).as_player()
        if seat not in (None, *visit.standing.seats):
            raise HTTPException(403, "that is not your seat")
        return present(visit.change(move), seat=seat)

    return await run(work)


def _was_played(visit: Visit, play: MoveRequest) -> bool:
    match, ply = visit.now.match, visit.now.ply_of(play.revision)
    if ply is None or ply == len(match.moves):
        return False
    state, game = match.states[ply], match.game
    with suppress(KibitzError):
        if game.mover(state) in visit.standing.seats:
            return game.write_move(state, game.read_move(state, play.move)) == match.written[ply]
    return False


def _check_turn(visit: Visit) -> None:
    """Before a move is read, since what is wrong with it could tell of the mover's rack."""
    now, mover = visit.now, visit.now.match.mover
    if now.match.ended:
        raise KibitzError("this game was ended")
    if mover is None:
        raise IllegalMoveError("the game is over")
    if now.bots[mover] and not now.hosting.guests:
        raise KibitzError("it is a bot's turn")
    if mover not in visit.standing.seats:
        raise HTTPException(403, f"it is {now.name(mover)}'s turn")


@router.post("/advance")
async def advance_match(
    match: str, advance: Advance, matches: Matches, run: Run
) -> Reply[MatchJson]:
    """Make your only move, or have a bot move now and not at the server's pace."""

    def work() -> MatchJson:
        visit = matches.get(match).as_player()
        # Only the dealer waits for this lock, so a bot that is thinking does not hold up Undo.
        with visit.session.dealer.thinking:
            visit = visit.seeing(visit.session.now)
            _check_revision(visit.now, advance.revision)
            if visit.now.match.ended:
                raise KibitzError("this game was ended")
            if advance.revision != visit.now.revision and not advance.skip:
                return present(visit)  # the server has made that move already
            revision, moves = visit.now.revision, _unchosen_moves(visit, advance.skip)
            return present(visit.change(lambda latest: _play_on(latest, revision, moves)))

    return await run(work)


def _unchosen_moves(visit: Visit, skip: bool) -> list[object]:
    """The next move, or the next ones, for as long as they are a bot's or forced on the asker."""
    now, mine = visit.now, visit.standing.seats
    moves: list[object] = []
    while len(moves) < (LONGEST_SKIP if skip else 1) and (mover := now.match.mover) is not None:
        if now.bots[mover]:
            moves.append(bots_move(now))
        elif mover in mine and (only := now.presenter.forced(now.match.state)) is not None:
            moves.append(only)
        else:
            break
        now = now.after(moves[-1])
    return moves


def _play_on(visit: Visit, revision: str, moves: list[object]) -> Hosted:
    now = visit.now
    if moves and visit.at(revision).ended:
        raise HTTPException(409, MOVED_ON)
    for move in moves:
        now = now.after(move)
    return now


def _check_revision(now: Hosted, revision: str) -> None:
    """A client need not have seen the moves that the server has just made for its bots."""
    ply = now.ply_of(revision)
    if ply is None or ply < len(now.match.moves) - now.unasked:
        raise HTTPException(409, MOVED_ON)


@router.post("/touch")
async def touch_table(match: str, touch: Touch, matches: Matches, run: Run) -> Reply[EmptyJson]:
    """Say whether you have moved tiles on the table, which decides the penalty of the clock."""

    def note(visit: Visit) -> Hosted:
        visit.at(touch.revision)
        _check_turn(visit)
        visit.session.dealer.turn.touched = touch.touched
        return visit.now

    def work() -> EmptyJson:
        matches.get(match).change(note)
        return {}

    return await run(work)


@router.post("/proposal")
async def make_proposal(
    match: str, proposal: ProposalRequest, matches: Matches, run: Run
) -> Reply[MatchJson]:
    """Ask to take back your last move, or to end the game. It is done once the others agree."""

    def propose(visit: Visit) -> Hosted:
        _check_revision(visit.now, proposal.revision)
        return proposals.propose(visit.now, proposal.what, visit.standing.seats)

    return await run(lambda: present(matches.get(match).as_player().change(propose)))


@router.post("/consent")
async def answer_proposal(
    match: str, consent: Consent, matches: Matches, run: Run
) -> Reply[MatchJson]:
    """Agree to the open proposal, or refuse or withdraw it."""
    answer = proposals.agree if consent.agree else proposals.refuse

    def work() -> MatchJson:
        visit = matches.get(match).as_player()
        return present(visit.change(lambda latest: answer(latest.now, latest.standing.seats)))

    return await run(work)


@router.post("/undo")
async def undo_move(match: str, change: Change, matches: Matches, run: Run) -> Reply[MatchJson]:
    """Take back the last move by a person, where nobody else has to agree."""

    def undo(visit: Visit) -> Hosted:
        _check_revision(visit.now, change.revision)
        return _unopposed(visit, "undo")

    return await run(lambda: present(matches.get(match).as_host().change(undo)))


@router.post("/end")
async def end_match(match: str, matches: Matches, run: Run) -> Reply[MatchJson]:
    """Stop a game for good, where nobody else has to agree. It can then be reviewed."""

    def work() -> MatchJson:
        visit = matches.get(match).as_host()
        if not visit.now.match.over:
            visit = visit.change(lambda latest: _unopposed(latest, "end"))
        return present(visit)

    return await run(work)


def _unopposed(visit: Visit, what: Proposed) -> Hosted:
    after = proposals.propose(visit.now, what, visit.standing.seats)
    if after.hosting.proposal and after.match is visit.now.match and not after.match.ended:
        raise HTTPException(403, "your guests have to agree to that; make a proposal")
    return after


@router.post("/next")
async def next_round(match: str, ended: NextRound, matches: Matches, run: Run) -> Reply[MatchJson]:
    """Deal the next round. It is dealt once, however often it is asked for."""
    return await run(lambda: present(deal_after(matches.get(match), ended.round)))


def deal_after(visit: Visit, number: int) -> Visit:
    """The visit to whichever round is in play, once the round after that number has been dealt."""

    def deal(latest: Visit) -> Hosted:
        now = latest.now
        if not now.rounds:
            raise KibitzError("that was the last round")
        if number < now.round:
            return now
        return now.in_rounds(now.rounds.deal(secret_seed())).with_hosting(proposal=None)

    visit = replace(visit.as_player(), round=None)
    try:
        return visit.change(deal)
    except ConflictError:  # another server has dealt it at the same moment
        return visit.change(deal)
