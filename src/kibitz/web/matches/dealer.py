"""What the server does in a match unasked: it moves for the bots, and keeps the clock."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Protocol

from fastapi import HTTPException

from kibitz.core.errors import KibitzError, StorageError
from kibitz.core.files.formats import ConflictError
from kibitz.core.game import AnyBot
from kibitz.core.runtime import progress
from kibitz.web.lanes import Lane
from kibitz.web.matches.hosted import Hosted
from kibitz.web.matches.proposals import after_a_persons_turn

BOTS = Lane(width=8, head_start=0.1)


class Table(Protocol):
    now: Hosted

    def change(self, step: Callable[[Hosted], Hosted]) -> Hosted: ...

    def announce(self) -> None: ...


class OvertakenError(Exception):
    """The game has changed while a bot was thinking."""


@dataclass
class Turn:
    """What is known of the turn in progress. None of it is saved, so a restart resets the clock."""

    key: object = None
    deadline: float | None = None  # by `time.monotonic`
    touched: bool = False  # the mover has moved tiles on the table
    note: str | None = None  # why a bot is slow, or has failed
    stalled: bool = False


class Dealer:
    def __init__(self, table: Table) -> None:
        self.turn = Turn()
        self.thinking = threading.Lock()  # so that a bot's move is worked out only once
        self._table = table
        self._timer: threading.Timer | None = None

    def wake(self, now: Hosted) -> None:
        """Called after every change, to arrange what the server does next."""
        awaits, hosting, key = now.awaits, now.hosting, _key(now)
        if key == self.turn.key:
            return
        self.stop()
        self.turn = Turn(key)
        if awaits == "bot":
            self._start(hosting.pace, self._move_for_bot, self.turn)
        elif awaits and hosting.clock:
            self.turn.deadline = time.monotonic() + hosting.clock
            self._start(hosting.clock, self._time_out, self.turn)

    def stop(self) -> None:
        self.turn = Turn()
        if self._timer:
            self._timer.cancel()

    def _start(self, seconds: float, act: Callable[[Turn], None], turn: Turn) -> None:
        self._timer = threading.Timer(seconds, self._try, [act, turn])
        self._timer.daemon = True
        self._timer.start()

    def _try(self, act: Callable[[Turn], None], turn: Turn) -> None:
        try:
            act(turn)
        except (OvertakenError, ConflictError, HTTPException):
            return  # whoever came first has woken the dealer again
        except Exception as error:
            if not isinstance(error, KibitzError) or isinstance(error, StorageError):
                logging.exception("A move could not be made")  # for the owner's eyes only
                error = KibitzError("the server could not make this move; its terminal says why")
            turn.note, turn.stalled = str(error), True
            self._table.announce()

    def _move_for_bot(self, turn: Turn) -> None:
        with self.thinking:
            before = self._check(turn)
            with progress.listening(_Thought(turn, lambda: self._check(turn), self._table)):
                move = bots_move(before)
            self._table.change(
                lambda now: replace(self._check(turn).after(move), unasked=now.unasked + 1)
            )

    def _time_out(self, turn: Turn) -> None:
        before = self._check(turn)
        move = before.presenter.out_of_time(before.match, turn.touched)

        def penalise(now: Hosted) -> Hosted:
            after = after_a_persons_turn(self._check(turn).after(move), now.hosting.timeouts + 1)
            return after.with_news(f"{now.name(now.match.mover)} ran out of time")

        self._table.change(penalise)

    def _check(self, turn: Turn) -> Hosted:
        """The match, if it is still that turn."""
        now = self._table.now
        if self.turn is not turn or turn.key != _key(now):
            raise OvertakenError
        return now


def _key(now: Hosted) -> object:
    """A new turn begins when this changes."""
    awaits = now.awaits
    return now.revision, awaits, now.hosting.clock if awaits == "clock" else now.match.players


def check_bot(now: Hosted, bot: AnyBot) -> None:
    """Refuse a bot that would keep the server busy. In a visitor's game, none may think longer."""
    now.presenter.check_bot(bot)
    for option in ("effort", "nodes", "rollouts") if now.hosting.owner else ():
        if getattr(bot, option, 0) > getattr(type(bot), option, 0):
            raise KibitzError(f"on this server a bot cannot be given more {option} than usual")


def bots_move(now: Hosted) -> object:
    bot = now.bots[now.match.mover or 0]
    assert bot is not None
    check_bot(now, bot)  # a loaded game may name any
    with BOTS.turn():
        return now.match.ask(bot)


class _Thought(progress.Listener):
    """Stops a bot whose turn has gone, and tells the players why one is slow."""

    PATIENCE = 1.0  # seconds

    def __init__(self, turn: Turn, check: Callable[[], object], table: Table) -> None:
        self._turn, self._check, self._table = turn, check, table

    @contextmanager
    def task(self, title: str, total: float | None) -> Iterator[progress.Advance]:
        # Other titles might tell something of the bot's tiles.
        is_public = title.startswith(("Compiling", "Solving", "Waiting"))
        slow_from = time.monotonic() + self.PATIENCE

        def advance(amount: float) -> None:
            self._check()
            if is_public and self._turn.note is None and time.monotonic() > slow_from:
                self._turn.note = title
                self._table.announce()

        yield advance
