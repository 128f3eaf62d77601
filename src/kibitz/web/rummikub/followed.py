"""The Solver's followed games. Each is kept as the same file that `assist` keeps."""

import hashlib
import json
import re
import secrets
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from cachetools import LRUCache
from fastapi import APIRouter, HTTPException
from pydantic import Field
from typing_extensions import TypedDict

from kibitz.coach.reviews import kept_review
from kibitz.core.errors import KibitzError
from kibitz.core.files.formats import ConflictError, WatchedFile
from kibitz.core.files.storage import reporting
from kibitz.core.schema import Integer, Schema
from kibitz.rummikub.bots.kinds import DEFAULT_HOLD
from kibitz.rummikub.coaching.turns import followed_round
from kibitz.rummikub.explain.advice import MOST_PROPOSED, AdviceJson, advise
from kibitz.rummikub.explain.analysis import DEFAULT_EFFORT
from kibitz.rummikub.explain.review import ReviewJson
from kibitz.rummikub.following import turns
from kibitz.rummikub.following.file import SavedHistory, load_present
from kibitz.rummikub.following.game import FollowedGame
from kibitz.rummikub.following.logs import BrowserGame, Log
from kibitz.rummikub.questions import Melds
from kibitz.rummikub.rules.reader import read_table
from kibitz.rummikub.rules.state import Move
from kibitz.web.guard import takes_up_to
from kibitz.web.jobs import Run
from kibitz.web.reply import EmptyJson, Reply
from kibitz.web.rummikub.changes import Change, Undo
from kibitz.web.rummikub.followed_json import (
    FollowedJson,
    ListedJson,
    StandingJson,
    followed_json,
    listed_json,
    standing_json,
)
from kibitz.web.visitors import Visitor, Who

MOST_IN_MEMORY = 30
LARGEST_UPLOAD = 6 * 2**20  # bytes; a browser keeps about five million characters
ID = re.compile("[0-9a-f]{12}")

router = APIRouter()


class NewFollowedGame(Schema):
    players: tuple[str, ...] = Field((), description="In turn order, the user first.")
    rules: str = ""
    browser: dict[str, Any] | None = Field(
        None, description="A game to take over from the browser's `rummikub.solver`."
    )
    file: dict[str, Any] | None = Field(None, description="A game that `assist` saved.")

    def game(self) -> FollowedGame:
        if self.file is not None:
            return FollowedGame.from_json(self.file)
        if self.browser is not None:
            return BrowserGame.read(self.browser).game(self.rules)
        return FollowedGame.new(self.players, self.rules)


class RevisedChange(Schema):
    revision: str = Field(description="That of the game as it was last shown.")
    change: Change


class FollowedAdvice(Schema):
    me: str = "aided"
    against: str | tuple[str, ...] = "unknown"
    aim: str = "win"
    hold: Integer = DEFAULT_HOLD
    max_steps: Integer | None = None
    effort: Integer = DEFAULT_EFFORT
    seed: Integer = 0
    propose: tuple[Melds, ...] = Field((), max_length=MOST_PROPOSED)

    def answer(self, game: FollowedGame) -> AdviceJson:
        view = turns.own_view(game.now)
        proposed = [Move(read_table(table, view.rules)) for table in self.propose]
        return advise(view, proposed=proposed, **self.model_dump(exclude={"propose"})).to_json()


class RoundToReview(Schema):
    round: Integer | None = None


class FollowedFile(SavedHistory):
    format: str
    version: int


class FollowedGamesJson(TypedDict):
    games: list[ListedJson]


class LogStateJson(StandingJson):
    """`guess` is what the last entry took for granted."""

    mover: int
    guess: str


class Kept:
    """One game and its file. A terminal or another server may save in that file too."""

    def __init__(self, path: Path, new: FollowedGame | None = None) -> None:
        self.file, self.lock = WatchedFile(path), threading.Lock()
        self.last: RevisedChange | None = None
        self._hold(new or FollowedGame.load(path), save=new is not None)

    def shown(self) -> FollowedJson:
        with self.lock:
            return followed_json(self.file.path.stem, self.revision, self.game)

    def change(self, asked: RevisedChange) -> FollowedJson:
        """The same request twice in a row is a retry, whose first answer was lost."""
        with self.lock:
            if asked.revision == self.revision:
                change, game = asked.change, self.game
                game = game.undone() if isinstance(change, Undo) else game.after(change.apply)
                self._hold(game, save=game is not self.game)
                self.last = asked
            elif asked != self.last:
                raise ConflictError("the game has moved on elsewhere")
        return self.shown()

    def _hold(self, game: FollowedGame, save: bool) -> None:
        stored = game.to_json()
        if save:
            self.file.save(stored)
        self.game, self.revision = game, _digest(stored)


_kept: LRUCache[Path, Kept] = LRUCache(MOST_IN_MEMORY)
_keeping = threading.Lock()


def _digest(fields: object) -> str:
    return hashlib.sha256(json.dumps(fields).encode()).hexdigest()[:12]


def _path(who: Visitor, key: str) -> Path:
    if not ID.fullmatch(key) or not (path := who.folder("followed") / f"{key}.json").exists():
        raise HTTPException(404, "there is no such game")
    return path


def _paths(who: Visitor) -> list[Path]:
    return [path for path in who.folder("followed").glob("*.json") if ID.fullmatch(path.stem)]


def _open(path: Path) -> Kept:
    with _keeping:
        kept = _kept.get(path)
        # While it is locked, the change to its file may be its own.
        if not kept or (not kept.lock.locked() and kept.file.changed()):
            kept = _kept[path] = Kept(path)
        return kept


def followed_game(who: Visitor, key: str) -> FollowedGame:
    return _open(_path(who, key)).game


def _start(who: Visitor, new: NewFollowedGame) -> FollowedJson:
    # What a browser kept names its own file, so that two tabs take it over only once.
    key = secrets.token_hex(6) if new.browser is None else _digest(new.browser)
    if not (path := who.folder("followed") / f"{key}.json").exists():
        who.check_room(len(_paths(who)))
        Kept(path, new.game())
    return _open(path).shown()


def _list(who: Visitor) -> FollowedGamesJson:
    games = []
    for path in _paths(who):
        with suppress(KibitzError, FileNotFoundError):  # a damaged file must not hide the others
            games.append(listed_json(path.stem, load_present(path), path.stat().st_mtime))
    return {"games": sorted(games, key=lambda game: -game["saved"])}


def _state(log: Log) -> LogStateJson:
    now, last = log.game().now, log.log[-1].kind if log.log else None
    # Advice is asked for only while the round goes on, whatever has been counted.
    advising = last == "advice"
    guess = " ".join((*now.news, *now.remarks)) if advising else ""
    counts = standing_json(now.in_play() if advising else now)
    return {**counts, "mover": now.mover or 0, "guess": guess}


@router.get("/followed")
async def list_followed_games(who: Who, run: Run) -> Reply[FollowedGamesJson]:
    """The newest first."""
    return await run(lambda: _list(who))


@router.post("/followed")
@takes_up_to(LARGEST_UPLOAD)
async def start_following(new: NewFollowedGame, who: Who, run: Run) -> Reply[FollowedJson]:
    """Begin to follow a real game, or take one over."""
    return await run(lambda: _start(who, new))


@router.get("/followed/{key}")
async def show_followed_game(key: str, who: Who, run: Run) -> Reply[FollowedJson]:
    return await run(lambda: _open(_path(who, key)).shown())


@router.delete("/followed/{key}")
def delete_followed_game(key: str, who: Who) -> Reply[EmptyJson]:
    with reporting("remove", path := _path(who, key)):
        path.unlink(missing_ok=True)
    return Reply({})


@router.get("/followed/{key}/file")
def download_followed_game(key: str, who: Who) -> Reply[FollowedFile]:
    """The file that `kibitz rummikub assist --resume` and `kibitz review` read."""
    return Reply(cast(FollowedFile, followed_game(who, key).to_json()))


@router.post("/followed/{key}/changes")
async def change_followed_game(
    key: str, asked: RevisedChange, who: Who, run: Run
) -> Reply[FollowedJson]:
    """Status 409 if the game has moved on since that revision. It is safe to send again."""
    return await run(lambda: _open(_path(who, key)).change(asked))


@router.post("/followed/{key}/advise")
async def advise_in_followed_game(
    key: str, asked: FollowedAdvice, who: Who, run: Run
) -> Reply[AdviceJson]:
    """The advice for the user's next turn."""
    return await run(lambda: asked.answer(followed_game(who, key)))


@router.post("/followed/{key}/review")
async def review_followed_game(
    key: str, asked: RoundToReview, who: Who, run: Run
) -> Reply[ReviewJson]:
    """What the user's decisions in a round cost; by default, the latest round to have any."""

    def work() -> ReviewJson:
        played = followed_round(followed_game(who, key), asked.round)
        return cast(ReviewJson, kept_review(played, who.folder("coach")))

    return await run(work)


@router.post("/follow")
async def follow_log(log: Log, run: Run) -> Reply[LogStateJson]:
    """From a log of positions: whose turn it is, what the others hold, and the score."""
    return await run(lambda: _state(log))


@router.post("/follow/review")
async def review_log(log: Log, run: Run) -> Reply[ReviewJson]:
    """What the first player's decisions in a log of positions cost."""
    return await run(lambda: log.game().review().to_json())
