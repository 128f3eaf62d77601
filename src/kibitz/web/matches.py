"""The routes that play any game."""

from typing import Annotated, NotRequired, cast

from fastapi import APIRouter, HTTPException, Query, Request
from pydantic import Field
from typing_extensions import TypedDict

from kibitz.core.errors import KibitzError
from kibitz.core.files.strict_json import parse_object
from kibitz.core.record import Record
from kibitz.core.runtime import progress
from kibitz.core.schema import Schema
from kibitz.core.text import decode
from kibitz.web import games
from kibitz.web.jobs import Run
from kibitz.web.match_json import MatchJson, ReviewJson, SummaryJson, present, summarise
from kibitz.web.new_match import NewMatch
from kibitz.web.reply import EmptyJson, ErrorJson, Reply
from kibitz.web.store import Matches, Session, revision

LONGEST_SKIP = 200  # moves in one request

router = APIRouter(prefix="/matches", tags=["matches"])


class ListedMatchJson(SummaryJson):
    time: float


class DamagedMatchJson(ErrorJson):
    id: str
    time: float


class MatchListJson(TypedDict):
    matches: list[ListedMatchJson | DamagedMatchJson]
    total: int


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


class Change(Schema):
    revision: str = Field(description="From the last answer. A stale one gets status 409.")


class MoveRequest(Change):
    move: str = Field(description="In the game's notation.")


class Advance(Change):
    skip: bool = Field(False, description="Go on until a person has a real choice.")


@router.post("")
async def start_match(new: NewMatch, store: Matches, run: Run) -> Reply[MatchJson]:
    """Start a game."""
    return await run(lambda: present(store.add(new.start())))


@router.post("/load")
async def load_match(request: Request, store: Matches, run: Run) -> Reply[MatchJson]:
    """Take in a saved game. The body is the file."""
    text = decode(await request.body(), "the file")
    record = Record.from_json(parse_object(text, "the file"))
    return await run(lambda: present(store.load(record)))


@router.get("")
async def list_matches(
    store: Matches, run: Run, limit: Annotated[int, Query(ge=0)] = 30
) -> Reply[MatchListJson]:
    """The latest `limit` games, newest first, and how many there are."""

    def work() -> MatchListJson:
        saved = store.recent()
        listed: list[ListedMatchJson | DamagedMatchJson] = []
        with progress.task("Reading your games", len(saved[:limit])) as advance:
            for key, time in saved[:limit]:
                try:
                    listed.append({**summarise(store.get(key)), "time": time})
                except KibitzError as error:
                    listed.append({"id": key, "time": time, "error": str(error)})
                except HTTPException:
                    pass  # it has just been deleted
                advance(1)
        return {"matches": listed, "total": len(saved)}

    return await run(work)


@router.get("/{match}")
async def show_match(
    match: str, store: Matches, run: Run, ply: int | None = None
) -> Reply[MatchJson]:
    """A game as it stands, or as it stood after `ply` moves."""
    return await run(lambda: present(store.get(match), ply))


@router.get("/{match}/revision")
def show_revision(match: str, store: Matches) -> Reply[RevisionJson]:
    """Enough to tell whether a game has moved on. Every open page of it keeps asking."""
    session = store.get(match)
    now = session.match
    return Reply({"revision": revision(now), "plies": len(now.moves), "ended": session.ended})


@router.post("/{match}/moves")
async def play_move(match: str, play: MoveRequest, store: Matches, run: Run) -> Reply[MatchJson]:
    """Make a person's move."""

    def work() -> MatchJson:
        session = store.get(match)
        with session.changing(play.revision) as game:
            if game.mover is not None and session.bots[game.mover]:
                raise KibitzError("it is a bot's turn")
            game.play(game.game.read_move(game.state, play.move))
        return present(session)

    return await run(work)


@router.post("/{match}/advance")
async def advance_match(match: str, advance: Advance, store: Matches, run: Run) -> Reply[MatchJson]:
    """Let a bot move, or make the only move that a person has."""

    def work() -> MatchJson:
        session = store.get(match)
        presenter = games.presenter(session.match.game.name)
        with session.thinking, session.changing(advance.revision) as game:
            for _ in range(LONGEST_SKIP if advance.skip else 1):
                if game.mover is None:
                    break
                if bot := session.bots[game.mover]:
                    presenter.check_bot(bot)  # a loaded game may name any
                move = game.ask(bot) if bot else presenter.forced(game.state)
                if move is None:
                    break
                game.play(move)
        return present(session)

    return await run(work)


@router.post("/{match}/undo")
async def undo_move(match: str, change: Change, store: Matches, run: Run) -> Reply[MatchJson]:
    """Take back the last move by a person, unless it has shown tiles or dice."""

    def work() -> MatchJson:
        session = store.get(match)
        with session.changing(change.revision) as game:
            if not games.presenter(game.game.name).may_undo(game):
                raise KibitzError("a move cannot be taken back once you have seen what follows it")
            game.undo()
            while game.mover is not None and session.bots[game.mover]:
                game.undo()
        return present(session)

    return await run(work)


@router.post("/{match}/end")
async def end_match(match: str, store: Matches, run: Run) -> Reply[MatchJson]:
    """Stop a game for good, so that it can be reviewed and downloaded."""

    def work() -> MatchJson:
        session = store.get(match)
        session.end()
        return present(session)

    return await run(work)


@router.get("/{match}/record")
async def download_record(match: str, store: Matches, run: Run) -> Reply[SavedGameJson]:
    """The saved game, as `kibitz review` reads it."""

    def work() -> SavedGameJson:
        record = _without_secrets(store.get(match)).record()
        return cast(SavedGameJson, record.to_json() | {"seed": str(record.seed)})

    return await run(work)


@router.get("/{match}/review")
async def review_match(match: str, store: Matches, run: Run) -> Reply[ReviewJson]:
    """What `kibitz review --json` says of the game."""

    def work() -> ReviewJson:
        played = _without_secrets(store.get(match)).match
        return games.presenter(played.game.name).review(played)

    return await run(work)


@router.delete("/{match}")
def delete_match(match: str, store: Matches) -> Reply[EmptyJson]:
    """Forget a game."""
    store.remove(match)
    return Reply({})


def _without_secrets(session: Session) -> Session:
    if session.has_secrets:
        raise KibitzError("that would give away what is still to come; finish or end the game")
    return session
