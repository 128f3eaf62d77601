"""What the coach remembers: each game's decisions, and the queue of positions to practise."""

import json
import shutil
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import fsrs
from filelock import FileLock
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from kibitz.coach.puzzles import coaching_for
from kibitz.coach.reviews import games_in, kept_review, known_review, own_folder
from kibitz.core.coaching import Decision, Played, Puzzle
from kibitz.core.errors import KibitzError, StorageError, TooLargeError
from kibitz.core.files.formats import LOCK_PATIENCE, Format, load_json
from kibitz.core.files.storage import reporting, write_text
from kibitz.core.schema import Integer, Schema, explain
from kibitz.core.seats import is_guest, is_person, seat_names

FORMAT = Format("kibitz-progress", 1, "a player's progress")
MOST_KEPT = 2000  # games, and cards; beyond that, the oldest are dropped
SITTING = 10  # the puzzles that are practised at a time

Time = Annotated[float, Field(ge=0, le=2e11)]  # in seconds since 1970
Seats = Callable[[Sequence[str]], Collection[int]]  # from a game's players to one's own seats
Outcome = Literal["solved", "hinted", "failed"]
RATINGS = {"solved": fsrs.Rating.Good, "hinted": fsrs.Rating.Hard, "failed": fsrs.Rating.Again}
# A position that was just solved would be known by heart a minute later, so there is only one
# short step. Without fuzzing, the same answers always give the same dates.
SCHEDULER = fsrs.Scheduler(learning_steps=[timedelta(minutes=10)], enable_fuzzing=False)


class Entry(Schema):
    """One player's part in one game."""

    game: str
    player: str
    time: Time  # when it was last played
    against: str  # the strongest level at the table; else another bot, or `people`
    won: FiniteFloat | None  # a share of the win counts as such; None if it was not finished
    fair: FiniteFloat  # what `won` would be on average among equals
    losses: tuple[FiniteFloat, ...]  # one for each decision
    mistakes: tuple[tuple[str, FiniteFloat], ...]  # the kind and the loss of each
    dice: tuple[Integer, ...] = ()  # how often each face fell


class Card(Schema):
    """A puzzle in the queue. The fields after `player` are the scheduler's."""

    puzzle: Puzzle
    player: str  # whose mistake it was; empty for a puzzle that Kibitz set, which is everybody's
    due: Time
    state: fsrs.State = fsrs.State.Learning
    step: Integer | None = 0
    stability: FiniteFloat | None = None
    difficulty: FiniteFloat | None = None
    last_review: Time | None = None

    def after(self, outcome: Outcome, now: float) -> Self:
        memory = self.model_dump(include={"state", "step", "stability", "difficulty"})
        last = datetime.fromtimestamp(self.last_review, UTC) if self.last_review else None
        card, _ = SCHEDULER.review_card(
            fsrs.Card(0, last_review=last, **memory),
            RATINGS[outcome],
            datetime.fromtimestamp(now, UTC),
        )
        times = {"due": card.due.timestamp(), "last_review": now}
        return self.model_copy(update={key: getattr(card, key) for key in memory} | times)


def study(played: Played, seat: int, folder: Path) -> tuple[Entry, list[Decision]]:
    """A seat's part in a game, and its decisions in the order that they were made."""
    coaching, players = coaching_for(played.game), played.players
    part = played if known_review(played, folder) else coaching.part(played, seat)
    decisions = list(coaching.decisions(part, kept_review(part, folder), seat))
    puzzles = [each.puzzle for each in decisions if each.puzzle]
    team = next(team for team in played.game.teams if seat in team)
    bots = [
        p.partition(":")[0].lower()
        for n, p in enumerate(players)
        if n not in team and not is_person(p)
    ]
    levels = [level for level in coaching.levels if level in bots]
    won = None
    if played.winners is not None:
        won = (seat in played.winners) * len(team) / len(played.winners)
    dice = coaching.dice(played, seat)
    entry = Entry(
        game=played.game.name,
        player=names_in(played)[seat],
        time=played.time,
        against=([bot for bot in bots if bot not in levels] or levels or ["people"])[-1],
        won=won,
        fair=1 / len(played.game.teams),
        losses=tuple(round(each.loss, 4) for each in decisions),
        mistakes=tuple((each.kind, round(each.loss, 4)) for each in puzzles),
        dice=tuple(map(dice.count, range(1, 7))) if dice else (),
    )
    return entry, decisions


def names_in(played: Played) -> list[str]:
    """Two bots of one kind are one player, and two people are never."""
    names = seat_names(played.players)
    return [name if is_person(p) else p for p, name in zip(played.players, names, strict=True)]


def people_in(players: Sequence[str]) -> list[int]:
    """The seats of the people at this computer. A guest has progress of their own."""
    return [seat for seat, p in enumerate(players) if is_person(p) and not is_guest(p)]


class Stored(BaseModel):
    """The journal's file. Games and cards are kept under their ids."""

    games: dict[str, Entry] = {}
    cards: dict[str, Card] = {}
    seen: dict[str, FiniteFloat] = {}  # the files that were taken in, each with its time then
    since: FiniteFloat = 0  # when the progress was deleted; older games are not taken in again


class Journal:
    """A file in a folder of its own. Terminals and servers may all use it at once.

    >>> Journal(getfixture("tmp_path")).due()
    []
    """

    def __init__(self, folder: str | PathLike[str] | None = None, most: int = MOST_KEPT) -> None:
        self._most = most
        self.folder = own_folder() if folder is None else Path(folder)
        self.path = self.folder / "progress.json"

    def entries(self) -> list[Entry]:
        """The games that were taken in, oldest first."""
        return sorted(self._read().games.values(), key=lambda entry: entry.time)

    def cards(self, game: str | None = None, player: str | None = None) -> list[Card]:
        """The whole queue, or its part for one game or player, in the order that it falls due."""
        cards = [
            card
            for card in self._read().cards.values()
            if game in (None, card.puzzle.game)
            and (not player or not card.player or player.casefold() == card.player.casefold())
        ]
        return sorted(cards, key=lambda card: card.due)

    def due(
        self, game: str | None = None, player: str | None = None, now: float | None = None
    ) -> list[Puzzle]:
        """What to practise now: first what is being learned, and then new mistakes, worst first."""
        cards = [each for each in self.cards(game, player) if each.due <= (now or time.time())]
        cards.sort(key=lambda card: (0, 0) if card.last_review else (1, -card.puzzle.loss))
        return [card.puzzle for card in cards]

    def take_in(self, played: Played, seats: Collection[int]) -> list[Puzzle]:
        """Queue these seats' mistakes, and return them. Taking a game in again changes nothing."""
        now = time.time()
        studied = {seat: study(played, seat, self.folder) for seat in seats if seat in played.seats}
        with self._changing() as stored:
            for seat, (entry, decisions) in studied.items():
                # A saved game that is still going on would be counted again when it ends.
                if played.id:
                    known = stored.games.get(key := f"{played.id} {seat}")
                    first = {"time": known.time} if known else {}
                    stored.games[key] = entry.model_copy(update=first)
                for each in (d.puzzle for d in decisions if d.puzzle and not d.is_repeat):
                    stored.cards.setdefault(
                        each.id, Card(puzzle=each, player=entry.player, due=now)
                    )
        return [d.puzzle for _, decisions in studied.values() for d in decisions if d.puzzle]

    def record(self, puzzle: Puzzle, outcome: Outcome, now: float | None = None) -> float | None:
        """Note how a puzzle went, and return when it comes back, as `time.time` counts.

        One that Kibitz set joins the queue only if it was failed.
        """
        now = now or time.time()
        with self._changing() as stored:
            if (card := stored.cards.get(puzzle.id)) is None:
                if outcome != "failed":
                    return None
                card = Card(puzzle=puzzle, player="", due=now)
            stored.cards[puzzle.id] = card = card.after(outcome, now)
        return card.due

    def drop(self, puzzle: Puzzle) -> None:
        """Take a puzzle out of the queue."""
        with self._changing() as stored:
            stored.cards.pop(puzzle.id, None)

    def unseen(self, files: Iterable[Path]) -> list[Path]:
        """Those files of games that have changed since they were taken in, newest first."""
        stored, times = self._read(), {path: _changed(path) for path in files}
        new = [p for p, at in times.items() if at > stored.since and at != stored.seen.get(p.name)]
        return sorted(new, key=lambda path: -times[path])

    def catch_up(self, path: Path, seats: Seats = people_in) -> str | None:
        """Take in the games in a file that are over. If it holds no game, returns why."""
        changed, problem = _changed(path), None
        try:
            games = games_in(path)
        except KibitzError as error:
            games, problem = [], str(error)
        # A game that takes too long to review must not hold up the others.
        with suppress(TooLargeError):
            for played in games:
                if played.id and (own := seats(played.players)):
                    self.take_in(played, own)
        with self._changing() as stored:
            stored.seen[path.name] = changed
        return problem

    def export(self) -> dict[str, Any]:
        """All that is stored, as the file holds it."""
        return FORMAT.wrap(self._read().model_dump(mode="json"))

    def delete(self) -> None:
        """Forget the progress, the queue and the kept reviews. Older games stay left out."""
        with self._lock(), reporting("delete", self.folder):
            shutil.rmtree(self.folder / "reviews", ignore_errors=True)
            self._write(Stored(since=time.time()))

    def _read(self) -> Stored:
        if not self.path.exists():
            return Stored()
        try:
            return Stored.model_validate(FORMAT.unwrap(load_json(self.path)))
        except (KibitzError, ValidationError) as error:
            cause = explain(error.errors(), []) if isinstance(error, ValidationError) else error
            raise StorageError(
                f"cannot use the progress in {self.path}: {cause}. "
                "Put back an exported copy, or start afresh with `kibitz progress --delete`"
            ) from None

    def _write(self, stored: Stored) -> None:
        stored.games = dict(sorted(stored.games.items(), key=lambda item: item[1].time))
        stored.games, stored.cards = (
            _last(stored.games, self._most),
            _last(stored.cards, self._most),
        )
        fields = FORMAT.wrap(stored.model_dump(mode="json"))
        write_text(self.path, json.dumps(fields) + "\n", private=True)

    @contextmanager
    def _changing(self) -> Iterator[Stored]:
        with self._lock():
            yield (stored := self._read())
            self._write(stored)

    @contextmanager
    def _lock(self) -> Iterator[None]:
        with reporting("write", self.folder):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            with FileLock(self.folder / ".kibitz.lock", LOCK_PATIENCE):
                yield


def _last(items: dict[str, Any], most: int) -> dict[str, Any]:
    return dict(list(items.items())[-most:])


def _changed(path: Path) -> float:
    """When a file was last written; 0 if it has gone."""
    with suppress(OSError):
        return path.stat().st_mtime
    return 0
