"""The routes that show a match."""

from typing import NotRequired, cast

from fastapi import APIRouter, HTTPException
from starlette.concurrency import run_in_threadpool
from typing_extensions import TypedDict

from kibitz.coach.reviews import keep_review, known_review
from kibitz.core.coaching import Played
from kibitz.web.jobs import Run
from kibitz.web.matches.hosted import Hosted
from kibitz.web.matches.view import MatchJson, ReviewJson, present
from kibitz.web.matches.visit import Matches, Visit
from kibitz.web.reply import Reply

router = APIRouter(prefix="/matches/{match}", tags=["matches"])


class RevisionJson(TypedDict):
    revision: str
    plies: int
    ended: bool


class SavedGameJson(TypedDict):
    """The seed is text, since JavaScript rounds large numbers."""

    format: str
    version: int
    game: str
    rules: str
    players: list[str]
    seed: str
    setup: str
    moves: list[str]
    ended: NotRequired[bool]


@router.get("")
async def show_match(
    match: str, matches: Matches, run: Run, ply: int | None = None, seat: int | None = None
) -> Reply[MatchJson]:
    """A game as it stands, or as it stood after `ply` moves. `seat` picks one of your own."""
    return await run(lambda: present(matches.get(match), ply, seat))


@router.get("/revision")
def show_revision(match: str, matches: Matches) -> Reply[RevisionJson]:
    """Enough to tell whether a game has moved on."""
    now = matches.get(match).now
    return Reply({"revision": now.revision, "plies": len(now.match.moves), "ended": now.match.over})


@router.get("/record")
async def download_record(match: str, matches: Matches, run: Run) -> Reply[SavedGameJson]:
    """The saved game, as `kibitz review` reads it. Of a match of rounds, one round."""

    def work() -> SavedGameJson:
        record = laid_open(matches.get(match)).match.record()
        return cast(SavedGameJson, record.to_json() | {"seed": str(record.seed)})

    return await run(work)


@router.get("/review")
async def review_match(match: str, matches: Matches, run: Run) -> Reply[ReviewJson]:
    """What `kibitz review --json` says of the game. It is worked out once for all who ask."""
    now = laid_open(await run_in_threadpool(matches.get, match))
    key = now.id, now.revision
    if known := matches.store.known_review(key):
        return Reply(known)

    def work() -> ReviewJson:
        if not now.match.over:
            return now.presenter.review(now.match)
        played, folder = Played.of(now.match), matches.visitor.folder("coach")
        known = known_review(played, folder)
        return known or keep_review(played, now.presenter.review(now.match), folder)

    return await run(lambda: matches.store.review(key, work))


def laid_open(visit: Visit) -> Hosted:
    """The match with all its hidden things, once they can no longer help anybody."""
    now, is_host = visit.now, visit.standing.role == "host"
    status = 403 if now.hosting.guests or not is_host else 400
    if now.has_secrets:
        message = "that would give away what is still to come; finish or end the game"
        raise HTTPException(status, message)
    if not now.match.over and not (is_host and now.hosting.hints):
        raise HTTPException(403, "that has to wait until the game is over")
    return now
