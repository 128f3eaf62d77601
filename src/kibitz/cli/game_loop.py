"""The game loop: people and bots play one match in the terminal, saved after every move.

The loop, the seats, and `hint`, `undo`, `help` and `quit` are the same for every game. A game
supplies a `Screen`.
"""

import sys
from abc import ABC, abstractmethod
from contextlib import nullcontext, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any, ClassVar, Generic

from rich.console import RenderableType
from rich.text import Text

from kibitz.catalog import compiling_ahead, replay
from kibitz.cli.output import printable, show, table
from kibitz.cli.saving import Autosave
from kibitz.coach.puzzles import second_look
from kibitz.core.chance import fresh_seed
from kibitz.core.errors import KibitzError, quote
from kibitz.core.game import AnyGame, Bot, Move, State, View, winners
from kibitz.core.match import AnyMatch, Match
from kibitz.core.record import Record
from kibitz.core.seats import is_person, seat_bots, seat_names
from kibitz.core.text import tidy

COMMANDS = {
    "hint": "what Kibitz would do",
    "undo": "take back your last move",
    "quit": "stop; the game is saved",
}


class Screen(ABC, Generic[State, Move, View]):
    """How one game looks and is typed."""

    commands: ClassVar[dict[str, str]]  # what a player can type, each with its meaning
    giveaways: ClassVar[tuple[str, ...]] = ()  # the words among them that a puzzle refuses

    def __init__(self, match: Match[State, Move, View]) -> None:
        self.match = match
        self.names = [printable(name) for name in seat_names(match.players)]

    @abstractmethod
    def draw(self, seat: int) -> RenderableType:
        """The game as a seat sees it."""

    @abstractmethod
    def read(self, text: str) -> Move | None:
        """The move that a typed line makes, or None if it only changed the turn in progress."""

    @abstractmethod
    def hint(self) -> RenderableType:
        """Help for the player to move."""

    @abstractmethod
    def announce(self, seat: int) -> RenderableType | None:
        """What everyone may know of the last move, which `seat` has just made."""

    def prompt(self, seat: int) -> str:
        return f"{self.names[seat]}> "

    def say(self, words: str, style: str = "") -> Text:
        """A sentence from the library, in this player's notation."""
        return Text(printable(words), style)

    def example(self, command: str) -> str:
        """One of `commands` as this player would type it."""
        return command

    def forced(self, state: State) -> Move | None:
        """A move to make for a person unasked, because they have no choice."""
        return None

    def undo(self) -> bool:
        """Take back a step of the turn in progress, if there is one."""
        return False


def open_match(game: AnyGame, players: list[str], seed: int | None, setup: str = "") -> AnyMatch:
    if "human" in map(str.lower, players):
        _explain_human(game, players)
    return Match(game, fresh_seed() if seed is None else seed, players, setup)


def _explain_human(game: AnyGame, players: list[str]) -> None:
    """The word reads as if it seated a person, but in Rummikub it names a bot."""
    advice = "a person's seat is `you` or `person:NAME`"
    if "human" not in game.bots:
        raise KibitzError(f"no seat is called 'human'; {advice}")
    if not any(map(is_person, players)):
        raise KibitzError(f"'human' is a bot, so nobody would be playing; {advice}")
    show(Text(f"`human` is a bot that looks for moves as people do; {advice}.", "yellow"))


def resume_match(name: str, path: Path) -> AnyMatch:
    record = Record.load(path)
    if record.game != name:
        raise KibitzError(f"{quote(str(path))} is a game of {quote(record.game)}, not of {name}")
    if record.ended:
        raise KibitzError(f"{quote(str(path))} is a game that was ended; `kibitz review` reads it")
    return replay(record)


def ask(prompt: str) -> str | None:
    """A line from the person, or None at the end of input."""
    if sys.stdin.isatty():
        with suppress(ImportError):  # Windows has none, and edits lines by itself
            import readline  # noqa: F401
    try:
        line = input(prompt)
    except EOFError:
        print()
        return None
    if not sys.stdin.isatty():
        print(printable(line))
    return tidy(line)


class GameLoop(Generic[State, Move, View]):
    def __init__(
        self, screen: Screen[State, Move, View], file: Autosave, tutor: bool = False
    ) -> None:
        self.file, self.tutor = file, tutor
        self._warned: tuple[State, Move] | None = None
        self.take_up(screen)
        if tutor and self.bots.count(None) != 1:
            raise KibitzError("the tutor is for one person who plays against bots")

    def take_up(self, screen: Screen[State, Move, View]) -> None:
        self.screen, self.match = screen, screen.match
        self.bots: list[Bot[Any, Any] | None] = seat_bots(self.match.game, self.match.players)

    def run(self) -> None:
        show(Text("Type `help` for what you can do.", "dim"))
        try:
            # A person's thinking leaves time to compile. Bots and scripts would only wait.
            is_at_leisure = sys.stdin.isatty() and not all(self.bots)
            with compiling_ahead(self.match.game.name) if is_at_leisure else nullcontext():
                self.play()
        finally:
            if self.over():
                self.file.tell("go through it", "review")
            else:
                self.file.tell("go on", f"play {self.match.game.name} --resume")

    def play(self) -> None:
        """Until the game ends, or a person leaves."""
        while not self.match.ended and (seat := self.match.mover) is not None:
            if bot := self.bots[seat]:
                self._play(seat, self.match.ask(bot))
            elif (move := self.screen.forced(self.match.state)) is not None:
                self._play(seat, move)
            elif not self._take_turn(seat):
                return
        self._show_result()

    def over(self) -> bool:
        return self.match.mover is None

    def save(self) -> None:
        self.file.save(self.match.record().to_json())

    def _take_turn(self, seat: int) -> bool:
        """Talk to a person until the game has changed. False if they leave."""
        show("", self.screen.draw(seat))
        while (line := ask(self.screen.prompt(seat))) is not None:
            try:
                match line.lower():
                    case "quit" | "exit":
                        break
                    case "help" | "?":
                        self._show_help()
                    case "hint":
                        show(self.screen.hint())
                    case "undo":
                        self._undo()
                        return True
                    case "":
                        pass
                    case _:
                        if (move := self.screen.read(line)) is None:
                            return True
                        if not self._tutor_objects(move):
                            self._play(seat, move)
                            return True
            except KibitzError as error:
                near = get_close_matches(line.lower(), [*COMMANDS, "help"], n=1, cutoff=0.75)
                advice = (
                    f" (or did you mean `{near[0]}`?)" if near and near != [line.lower()] else ""
                )
                show(Text(printable(f"{error}{advice}"), "red"))
        return False

    def _tutor_objects(self, move: Move) -> bool:
        """It objects only once, so the same move made again is played."""
        if not self.tutor or self._warned == (self.match.state, move):
            return False
        if (warning := second_look(self.match, move)) is None:
            return False
        self._warned = self.match.state, move
        show(Text.assemble(("Tutor: ", "bold yellow"), self.screen.say(warning)))
        show(Text("Look again, or repeat that to play it anyway.", "dim"))
        return True

    def _play(self, seat: int, move: Move) -> None:
        self.match.play(move)
        self.save()
        if (news := self.screen.announce(seat)) is not None:
            show(news)

    def _undo(self) -> None:
        """Go back to the last time that a person had a choice."""
        if self.screen.undo():
            return
        choices = [ply for ply, state in enumerate(self.match.states[:-1]) if self._chosen(state)]
        if not choices:
            raise KibitzError("there is no move to take back")
        while len(self.match.moves) > choices[-1]:
            self.match.undo()
        self.save()

    def _chosen(self, state: State) -> bool:
        seat = self.match.game.mover(state)
        return seat is not None and not self.bots[seat] and self.screen.forced(state) is None

    def _show_help(self) -> None:
        rows = table("", "")
        for command, meaning in (COMMANDS | self.screen.commands).items():
            rows.add_row(Text(self.screen.example(command), "cyan"), meaning)
        show(rows)

    def _show_result(self) -> None:
        scores = self.match.game.scores(self.match.state)
        best = [self.screen.names[seat] for seat in winners(scores)]
        verdict = "A draw." if len(best) == len(scores) else f"Winner: {' and '.join(best)}."
        person = self.bots.index(None) if None in self.bots else 0
        show("", self.screen.draw(person), "", Text(verdict, "bold"))
