"""Solving a puzzle in the terminal: the same dialogue for every game, over the game's `Screen`."""

import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

from rich.text import Text

from kibitz.catalog import GAMES
from kibitz.cli.game_loop import Screen, ask
from kibitz.cli.output import complain, printable, show, table
from kibitz.coach.journal import Journal, Outcome
from kibitz.coach.puzzles import Puzzle, attempt, match_at, steps
from kibitz.core.errors import KibitzError
from kibitz.core.match import AnyMatch

AnyScreen = Screen[Any, Any, Any]

CLOCK = 60  # seconds
COMMANDS = {
    "hint": "a hint; each gives away more",
    "answer": "give up, and see the solution",
    "undo": "take back a step",
    "drop": "never ask this again",
    "quit": "stop",
}


def usual_screen(match: AnyMatch) -> AnyScreen:
    name = match.game.name
    screen: AnyScreen = getattr(import_module(f"kibitz.cli.{name}.screen"), f"{GAMES[name]}Screen")(
        match
    )
    return screen


class Solving:
    """One puzzle, from setting it to noting how it went."""

    def __init__(
        self, puzzle: Puzzle, screen: Callable[[AnyMatch], AnyScreen] = usual_screen
    ) -> None:
        self.puzzle, self.screen = puzzle, screen(match_at(puzzle))
        self._hints = self._misses = 0
        self._was_close = False
        self._deadline: float | None = None

    def pose(self, seed: int, reveal: bool, clock: bool = False) -> None:
        """A puzzle that was asked for by a command. Piped input gets only the question."""
        if not reveal and sys.stdin.isatty():
            self.run(clock)
            return
        self._show_position()
        if reveal:
            self._show_solution()
        else:
            show(Text(f"For the answer, add: --seed {seed} --reveal", "dim"))

    def run(self, clock: bool = False) -> bool:
        """Talk to the player until the puzzle is done. False if they leave."""
        self._show_position()
        show(Text("`hint` helps, `answer` gives up, and `help` says how to move.", "dim"))
        self._deadline = time.monotonic() + CLOCK if clock else None
        while (line := ask(self._prompt())) is not None and line.lower() not in ("quit", "exit"):
            try:
                if self._obey(line):
                    return True
            except KibitzError as error:
                show(Text(printable(str(error)), "red"))
        if self._misses:
            self._record("failed")
        return False

    def _prompt(self) -> str:
        return "> " if self._deadline is None else f"{self._deadline - time.monotonic():.0f} s> "

    def _obey(self, line: str) -> bool:
        """True once the puzzle is done."""
        if self._deadline and time.monotonic() > self._deadline:
            self._deadline, self._misses = None, self._misses + 1
            show(Text("The minute is up, but you can go on.", "yellow"))
        match line.lower().split():
            case []:
                pass
            case ["help" | "?"]:
                self._show_help()
            case ["hint"]:
                self._give_hint()
            case ["answer"]:
                self._show_solution()
                self._record("failed")
                return True
            case ["drop"]:
                Journal().drop(self.puzzle)
                return True
            case ["undo"]:
                if not self.screen.undo():
                    raise KibitzError("there is nothing to undo")
                show(self._board())
            case [word, *_] if word in self.screen.giveaways:
                raise KibitzError(f"`{word}` would give it away; type `hint` or `answer`")
            case _:
                if (move := self.screen.read(line)) is not None:
                    return self._try(move)
                show(self._board())
        return False

    def _try(self, move: Any) -> bool:
        match = self.screen.match
        judgement = attempt(self.puzzle, match.game.write_move(match.state, move))
        if not judgement.is_good:
            self._misses += judgement.is_mistake
            self._was_close |= not judgement.is_mistake
            verdict = "No." if judgement.is_mistake else "Close, but there is better."
            show(Text.assemble((f"{verdict} ", "bold red"), self.screen.say(judgement.text)))
            return False
        show(Text.assemble(("Right. ", "bold green"), self.screen.say(judgement.text)))
        show(self.screen.say(self.puzzle.why))
        had_help = self._hints or self._was_close
        self._record("failed" if self._misses else "hinted" if had_help else "solved")
        return True

    def _give_hint(self) -> None:
        if self._hints == len(self.puzzle.hints):
            raise KibitzError("there are no more hints; `answer` shows the solution")
        show(self.screen.say(self.puzzle.hints[self._hints]))
        self._hints += 1

    def _record(self, outcome: Outcome) -> None:
        try:
            if due := Journal().record(self.puzzle, outcome):
                show(Text(f"`kibitz practice` will ask this again {in_time(due)}.", "dim"))
        except KibitzError as error:  # the puzzle is done, whether or not that can be noted
            complain(str(error))

    def _board(self) -> Any:
        return self.screen.draw(self.screen.match.mover or 0)

    def _show_position(self) -> None:
        show(self._board(), "", self.screen.say(self.puzzle.task, "bold"))

    def _show_solution(self) -> None:
        numbered = (f"{number}. {step}" for number, step in enumerate(steps(self.puzzle), 1))
        show("", *map(self.screen.say, (self.puzzle.why, *numbered)))

    def _show_help(self) -> None:
        rows = table("", "")
        for command, meaning in (self.screen.commands | COMMANDS).items():
            if command.split()[0] not in self.screen.giveaways:
                rows.add_row(Text(self.screen.example(command), "cyan"), meaning)
        show(rows)


def in_time(moment: float) -> str:
    """How far off a moment is, as in `in 3 days`."""
    minutes = max(1, round((moment - time.time()) / 60))
    size, unit = next(
        each for each in ((1440, "day"), (60, "hour"), (1, "minute")) if minutes >= each[0]
    )
    count = round(minutes / size)
    return f"in {count} {unit}{'s' * (count > 1)}"
