"""The routes that play any game."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, cast

from fastapi import APIRouter, HTTPException, Request
from pydantic import Field
from typing_extensions import TypedDict

from kibitz.catalog import load_game, replay
from kibitz.core.chance import fresh_seed
from kibitz.core.errors import KibitzError, check_range
from kibitz.core.files.strict_json import parse_object
from kibitz.core.game import winners
from kibitz.core.match import AnyMatch, Match
from kibitz.core.record import Record
from kibitz.core.schema import Integer, Schema
from kibitz.core.seats import seat_bots, seat_names
from kibitz.core.text import decode
from kibitz.web import games
from kibitz.web.jobs import Run
from kibitz.web.reply import EmptyJson, ErrorJson, Reply
from kibitz.web.store import Matches, Session, revision

MOST_LISTED = 30
LONGEST_SKIP = 200  # moves in one request

router = APIRouter(prefix="/matches", tags=["matches"])


if TYPE_CHECKING:
    BoardJson = Mapping[str, Any]
    ReviewJson = Mapping[str, Any]
else:
    BoardJson, ReviewJson = games.any_answer("board"), games.any_answer("review")


class SummaryJson(TypedDict):
    id: str
    game: str
    rules: str
    players: Sequence[str]
    names: list[str]
    ended: bool
    scores: Sequence[float] | None
    winners: list[int] | None


class CaptionJson(TypedDict):
    seat: int
    text: str


class MatchJson(SummaryJson):
    """`board` shows the first `ply` of the `moves`, as `seat` may see them.

    `forced`: the mover has no choice. `secrets`: tiles or dice are still hidden.
    """

    revision: str
    secrets: bool
    people: list[bool]
    moves: list[CaptionJson]
    ply: int
    mover: int | None
    forced: bool
    seat: int
    board: BoardJson


class ListedMatchJson(SummaryJson):
    time: float


class DamagedMatchJson(ErrorJson):
    id: str
    time: float


class MatchListJson(TypedDict):
    matches: list[ListedMatchJson | DamagedMatchJson]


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


class NewMatch(Schema):
    game: str
    rules: str | None = None
    players: list[Annotated[str, Field(max_length=60)]] = Field(
        max_length=6, description="For each seat a built-in bot, `you`, or `person:NAME`."
    )
    seed: Integer | None = None
    setup: str = ""


class Change(Schema):
    revision: str = Field(description="From the last answer. A stale one gets status 409.")


class Play(Change):
    move: str = Field(description="In the game's notation.")


class Advance(Change):
    skip: bool = Field(False, description="Go on until a person has a real choice.")


@router.post("")
async def start_match(new: NewMatch, store: Matches, run: Run) -> Reply[MatchJson]:
    """Start a game."""

    def work() -> MatchJson:
        game = load_game(new.game, new.rules, len(new.players))
        for bot in filter(None, seat_bots(game, new.players)):
            games.presenter(game.name).check_bot(bot)
        seed = fresh_seed() if new.seed is None else new.seed
        return present(store.add(Match(game, seed, new.players, new.setup)))

    return await run(work)


@router.post("/load")
async def load_match(request: Request, store: Matches, run: Run) -> Reply[MatchJson]:
    """Take in a saved game. The body is the file."""
    text = decode(await request.body(), "the file")
    record = Record.from_json(parse_object(text, "the file"))
    return await run(lambda: present(store.add(replay(record))))


@router.get("")
async def list_matches(store: Matches, run: Run) -> Reply[MatchListJson]:
    """The latest games, newest first."""

    def work() -> MatchListJson:
        listed: list[ListedMatchJson | DamagedMatchJson] = []
        for key, time in store.recent()[:MOST_LISTED]:
            try:
                listed.append({**_summary(store.get(key)), "time": time})
            except KibitzError as error:
                listed.append({"id": key, "time": time, "error": str(error)})
            except HTTPException:
                pass  # it has just been deleted
        return {"matches": listed}

    return await run(work)


@router.get("/{match}")
async def show_match(
    match: str, store: Matches, run: Run, ply: int | None = None
) -> Reply[MatchJson]:
    """A game as it stands, or as it stood after `ply` moves."""
    return await run(lambda: present(store.get(match), ply))


@router.post("/{match}/moves")
async def play_move(match: str, play: Play, store: Matches, run: Run) -> Reply[MatchJson]:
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
        with session.changing(advance.revision) as game:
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
    """Take back the last move by a person, in a game without chance."""

    def work() -> MatchJson:
        session = store.get(match)
        with session.changing(change.revision) as game:
            if game.game.facts.chance:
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
        session.give_up()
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
        played = _without_secrets(store.get(match))
        return games.presenter(played.game.name).review(played)

    return await run(work)


@router.delete("/{match}")
def delete_match(match: str, store: Matches) -> Reply[EmptyJson]:
    """Forget a game."""
    store.remove(match)
    return Reply({})


def present(session: Session, ply: int | None = None) -> MatchJson:
    """A match as the person at the screen may see it."""
    match, presenter = session.match, games.presenter(session.match.game.name)
    ply = len(match.moves) if ply is None else ply
    check_range("ply", ply, 0, len(match.moves))
    shown, seat = match.until(ply), _viewer(session, match)
    return {
        **_summary(session),
        "revision": revision(match),
        "secrets": session.has_secrets,
        "people": [bot is None for bot in session.bots],
        "moves": _captions(session, match),
        "ply": ply,
        "mover": shown.mover,
        "forced": shown.mover is not None and presenter.forced(shown.state) is not None,
        "seat": seat,
        "board": presenter.board(shown, seat),
    }


def _captions(session: Session, match: AnyMatch) -> list[CaptionJson]:
    """The list of moves. Every answer holds it, so each entry is kept with the state it led to."""
    presenter, known = games.presenter(match.game.name), session.captions
    turns = zip(match.states, match.moves, match.states[1:], strict=False)
    captions: list[CaptionJson] = []
    for ply, (before, move, after) in enumerate(turns):
        if (entry := known.get(ply)) is None or entry[0] is not after:
            text = presenter.caption(before, move, after)
            entry = known[ply] = after, CaptionJson(seat=match.game.mover(before) or 0, text=text)
        captions.append(entry[1])
    return captions


def _summary(session: Session) -> SummaryJson:
    match = session.match
    scores = match.game.scores(match.state) if match.mover is None else None
    return {
        "id": session.id,
        "game": match.game.name,
        "rules": match.game.spec,
        "players": match.players,
        "names": seat_names(match.players),
        "ended": session.ended,
        "scores": scores,
        "winners": winners(scores) if scores else None,
    }


def _viewer(session: Session, match: AnyMatch) -> int:
    """The person who moves now, or who moved last."""
    people = [seat for seat, bot in enumerate(session.bots) if bot is None] or [0]
    movers = map(match.game.mover, reversed(match.states))
    return next((seat for seat in movers if seat in people and seat is not None), people[0])


def _without_secrets(session: Session) -> AnyMatch:
    if session.has_secrets:
        raise KibitzError("that would give away what is still to come; finish or end the game")
    return session.match
