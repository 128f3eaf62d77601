"""The coach's routes. A puzzle travels whole with each request, so setting one stores nothing."""

import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, cast

from fastapi import APIRouter
from pydantic import AfterValidator
from typing_extensions import TypedDict

from kibitz.catalog import GAMES
from kibitz.coach import puzzles
from kibitz.coach.journal import MOST_KEPT, SITTING, Journal, Outcome, Stored, people_in
from kibitz.coach.progress import PlayerProgressJson, progress_in
from kibitz.coach.reviews import own_games
from kibitz.core.coaching import Played, Puzzle
from kibitz.core.errors import KibitzError, pick
from kibitz.core.schema import Integer, Schema
from kibitz.core.seats import is_person
from kibitz.rummikub.coaching.turns import followed_round
from kibitz.web import games
from kibitz.web.jobs import Run
from kibitz.web.matches.reading import laid_open
from kibitz.web.matches.view import BoardJson
from kibitz.web.matches.visit import Matches, Reach
from kibitz.web.reply import EmptyJson, Reply
from kibitz.web.rummikub.followed import followed_game
from kibitz.web.visitors import Visitor, Who

MOST_FOR_VISITORS = 300  # games, and cards
LONGEST_PUZZLE = 10_000  # characters

router = APIRouter(tags=["coach"])


def _short(puzzle: Puzzle) -> Puzzle:
    if len(puzzle.model_dump_json()) > LONGEST_PUZZLE:
        raise KibitzError(f"a puzzle takes at most {LONGEST_PUZZLE:,} characters")
    return puzzle


class WantedPuzzle(Schema):
    game: str
    rules: str = ""
    difficulty: Integer | None = None
    seed: Integer = 0


class AboutPuzzle(Schema):
    puzzle: Annotated[Puzzle, AfterValidator(_short)]


class PuzzleAnswer(AboutPuzzle):
    move: str


class PuzzleOutcome(AboutPuzzle):
    outcome: Outcome


class ReviewedGame(Schema):
    """A match, or else a round of a followed game."""

    match: str | None = None
    followed: str | None = None
    round: Integer | None = None


class IntendedMove(Schema):
    revision: str
    move: str


class PuzzlesJson(TypedDict):
    puzzles: list[Puzzle]


class QueueJson(PuzzlesJson):
    """The first few of the puzzles that are `due`, and the seconds until another one is."""

    due: int
    next_in: float | None
    waiting: int


class PuzzleBoardJson(TypedDict):
    board: BoardJson


class JudgementJson(TypedDict):
    good: bool
    mistake: bool
    text: str


class ReturnJson(TypedDict):
    """The seconds until the puzzle comes back; null if it is not in the queue."""

    back_in: float | None


class OwnProgressJson(PlayerProgressJson):
    """`due` counts the puzzles to practise in each game. `waiting` games are not yet taken in."""

    due: dict[str, int]
    waiting: int


class WaitingJson(TypedDict):
    waiting: int


class ProgressFile(Stored):
    format: str
    version: int


class SecondLookJson(TypedDict):
    warning: str | None


def _journal(who: Visitor) -> Journal:
    return Journal(who.folder("coach"), MOST_KEPT if who.role == "owner" else MOST_FOR_VISITORS)


def _listed(found: list[Puzzle]) -> PuzzlesJson:
    return {"puzzles": [cast(Puzzle, each.model_dump(mode="json")) for each in found]}


def _seconds_until(moment: float | None) -> float | None:
    return moment - time.time() if moment else None


def _unseen(matches: Reach) -> list[Path]:
    who, store = matches.visitor, matches.store
    if who.role == "owner":
        return _journal(who).unseen(own_games())
    entries, _ = store.index.page(who, MOST_FOR_VISITORS, 0)
    played = [store.folder / f"{entry.id}.json" for entry in entries]
    return _journal(who).unseen([*played, *who.folder("followed").glob("*.json")])


def _own_seats(matches: Reach, path: Path, players: Sequence[str]) -> list[int]:
    """A visitor may be a guest in another's match. Seats rotate, so theirs is known by its name."""
    if matches.visitor.role == "owner" or path.parent != matches.store.folder:
        return people_in(players)
    visit = matches.get(path.stem)
    own = {visit.now.match.players[seat] for seat in visit.standing.seats}
    return [seat for seat, player in enumerate(players) if player in own and is_person(player)]


@router.post("/coach/puzzle")
async def set_puzzle(wanted: WantedPuzzle, run: Run) -> Reply[PuzzlesJson]:
    """A new puzzle, which the question fixes. For Shed, `rules` is the deck."""
    return await run(lambda: _listed([puzzles.puzzle(**wanted.model_dump())]))


@router.post("/coach/mistakes")
async def list_mistakes(asked: ReviewedGame, matches: Matches, run: Run) -> Reply[PuzzlesJson]:
    """Your mistakes in one game, as puzzles. They also join your queue."""

    def work() -> PuzzlesJson:
        who = matches.visitor
        if asked.followed is not None:
            played, seats = followed_round(followed_game(who, asked.followed), asked.round), [0]
        else:
            visit = matches.get(asked.match or "")
            played, seats = Played.of(laid_open(visit).match), list(visit.standing.seats)
        return _listed(_journal(who).take_in(played, seats))

    return await run(work)


@router.get("/coach/queue")
async def show_queue(
    matches: Matches, run: Run, game: str | None = None, player: str | None = None
) -> Reply[QueueJson]:
    """What to practise next."""

    def work() -> QueueJson:
        journal, now = _journal(matches.visitor), time.time()
        name = pick("game", game, GAMES) if game else None
        due = journal.due(name, player, now)
        later = next((card.due for card in journal.cards(name, player) if card.due > now), None)
        return {
            **_listed(due[:SITTING]),
            "due": len(due),
            "next_in": _seconds_until(later),
            "waiting": len(_unseen(matches)),
        }

    return await run(work)


@router.post("/coach/board")
async def lay_out_puzzle(asked: AboutPuzzle, run: Run) -> Reply[PuzzleBoardJson]:
    """The puzzle's position, as a match's `board`."""

    def work() -> PuzzleBoardJson:
        match = puzzles.match_at(asked.puzzle)
        return {"board": games.presenter(match.game.name).board(match, match.mover or 0)}

    return await run(work)


@router.post("/coach/judge")
async def judge_answer(asked: PuzzleAnswer, run: Run) -> Reply[JudgementJson]:
    """Whether a move is as good as the solution, a mistake, or in between."""

    def work() -> JudgementJson:
        good, mistake, text = puzzles.attempt(asked.puzzle, asked.move)
        return {"good": good, "mistake": mistake, "text": text}

    return await run(work)


@router.post("/coach/outcome")
async def note_outcome(asked: PuzzleOutcome, who: Who, run: Run) -> Reply[ReturnJson]:
    """Tell the queue how a puzzle went."""

    def work() -> ReturnJson:
        puzzles.match_at(asked.puzzle)  # refuses one that could never be shown
        return {"back_in": _seconds_until(_journal(who).record(asked.puzzle, asked.outcome))}

    return await run(work)


@router.post("/coach/drop")
def drop_puzzle(asked: AboutPuzzle, who: Who) -> Reply[EmptyJson]:
    """Take a puzzle out of the queue."""
    _journal(who).drop(asked.puzzle)
    return Reply({})


@router.post("/coach/review")
async def take_in_a_game(matches: Matches, run: Run) -> Reply[WaitingJson]:
    """Take in the newest of your games that is not yet counted. Ask again while more wait."""

    def work() -> WaitingJson:
        unseen = _unseen(matches)
        for path in unseen[:1]:
            _journal(matches.visitor).catch_up(path, partial(_own_seats, matches, path))
        return {"waiting": len(unseen[1:])}

    return await run(work)


@router.get("/coach/progress")
async def show_progress(
    matches: Matches, run: Run, player: str | None = None
) -> Reply[OwnProgressJson]:
    """What `kibitz progress --json` says, of the games that were taken in so far."""

    def work() -> OwnProgressJson:
        journal = _journal(matches.visitor)
        found = progress_in(journal.entries(), player)
        due = [puzzle.game for puzzle in journal.due(player=found.player)]
        return {
            **found.to_json(),
            "due": {game: due.count(game) for game in GAMES},
            "waiting": len(_unseen(matches)),
        }

    return await run(work)


@router.get("/coach/export")
def export_progress(who: Who) -> Reply[ProgressFile]:
    """All that the coach has stored of you."""
    return Reply(cast(ProgressFile, _journal(who).export()))


@router.delete("/coach/progress")
def delete_progress(who: Who) -> Reply[EmptyJson]:
    """Forget your progress and your queue. Your games stay."""
    _journal(who).delete()
    return Reply({})


@router.post("/matches/{match}/tutor")
async def take_second_look(
    match: str, intended: IntendedMove, matches: Matches, run: Run
) -> Reply[SecondLookJson]:
    """A warning if the move would give much away. Nothing is played."""

    def work() -> SecondLookJson:
        visit = matches.get(match)
        now = visit.at(intended.revision)
        if sum(visit.now.people) != 1 or now.mover not in visit.standing.seats:
            raise KibitzError("the tutor is for one person who plays against bots, on their turn")
        return {"warning": puzzles.second_look(now, now.game.read_move(now.state, intended.move))}

    return await run(work)
