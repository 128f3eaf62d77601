"""The conversation of `kibitz rummikub assist`."""

import re
from typing import Any, NamedTuple

from rich.text import Text

from kibitz.cli.game_loop import ask
from kibitz.cli.output import printable, show, table
from kibitz.cli.rummikub.commands import check_bare, first_word
from kibitz.cli.rummikub.drawing import Painter, opponents, score_pad
from kibitz.cli.rummikub.helping import TurnHelp
from kibitz.cli.rummikub.review import draw_review, reviewed
from kibitz.cli.rummikub.telling import ANSWERS, COMMANDS, Teller, addressed
from kibitz.cli.saving import Autosave
from kibitz.core.errors import KibitzError, pick
from kibitz.rummikub.coaching.turns import followed_round
from kibitz.rummikub.explain.checking import hidden_jokers
from kibitz.rummikub.explain.hints import wanted_tiles
from kibitz.rummikub.following import inference
from kibitz.rummikub.following.corrections import UnclearScoreError, end_round
from kibitz.rummikub.following.game import FollowedGame
from kibitz.rummikub.following.turns import own_view
from kibitz.rummikub.rules.notation import Notation
from kibitz.rummikub.rules.rows import write_row
from kibitz.rummikub.rules.tiles import counted, write_tiles

AIDED = "The advice assumes that you will ask for it every turn. If not, start with `--me person`."


class _Question(NamedTuple):
    """The game after each answer, and what to say if there is none."""

    yes: FollowedGame
    no: FollowedGame | None
    unanswered: str


class Dialogue:
    def __init__(
        self, game: FollowedGame, file: Autosave, notation: Notation, **settings: Any
    ) -> None:
        """`settings` are those of `TurnHelp`."""
        self.game, self.file, self.settings = game, file, settings
        self.paint, self.notation = Painter(notation), notation
        self.help = TurnHelp(own_view(game.now), self.paint, **settings)
        self.question: _Question | None = None  # it waits for the next line

    def run(self) -> None:
        start = "" if self.game.now.position.rack else "Start with `rack` and your tiles. "
        show(Text(f"{start}Type `help` for all that you can do.", "dim"))
        if pick("me", self.settings["me"], ("person", "aided")) == "aided":
            show(Text(AIDED, "dim"))
        self._show()
        try:
            while (line := ask("> ")) is not None and line.lower() not in ("quit", "exit"):
                try:
                    with self.notation.refusals():
                        self._obey(line)
                except KibitzError as error:
                    show(Text(printable(str(error)), "red"))
        finally:
            self.file.tell("go on", "rummikub assist --resume")

    def _obey(self, line: str) -> None:
        if not line:
            return
        game, teller = self.game, Teller(self.notation, self.help)
        word, rest = ("", line) if addressed(game.now, line) else first_word(line)
        if self._settles_question(word):
            return
        if word in COMMANDS:
            check_bare(word, rest)
        if word == "score":
            self._score(teller.points_left(game.now, rest))
        elif word == "undo":
            self._go_to(game.undone())
        elif not self._answer(word, rest):
            self._tell(teller, line)

    def _settles_question(self, word: str) -> bool:
        """Any line but a yes or a no drops the question, and is then obeyed."""
        question, self.question = self.question, None
        if question is None:
            return False
        if word in ANSWERS and (game := question.yes if ANSWERS[word] else question.no):
            self._go_to(game)
        else:
            show(Text(question.unanswered, "yellow"))
        return word in ANSWERS

    def _go_to(self, game: FollowedGame) -> None:
        before, self.game, now = self.game, game, game.now
        if game is before:
            show(Text("That is how it was already.", "dim"))
            return
        self.help = TurnHelp(own_view(now), self.paint, **self.settings)
        self.file.save(game.to_json())
        remarks = () if game.taken_back else now.remarks
        show(*map(self.paint.text, game.news), *self.paint.notes(*remarks))
        if now.round != before.now.round:
            show(score_pad(now.pad))
        if now.round <= before.now.round:
            self._show()

    def _show(self) -> None:
        now = self.game.now
        status = opponents(now.view, now.players, self.notation)
        if now.mover is not None:
            status.append(printable(f" · to move: {now.players[now.mover]}"))
        show(status, self.paint.position(now.position))
        if inference.is_changed(now):
            rows = ", ".join(map(write_row, now.entry.rows(now.rules.wrap))) or "empty"
            entered = f"rack {write_tiles(now.entry.rack) or 'empty'}; table {rows}"
            show(*self.paint.notes(f"Entered in the Solver, but not yet taken in: {entered}"))
        if now.over:
            doubt = f" If not, say so as in `{now.names[now.out]} has 3`." if now.out else ""
            show(*self.paint.notes(f"{now.over} `score` ends the round.{doubt}"))

    def _answer(self, word: str, rest: str) -> bool:
        """Reply to a command that changes nothing, if it is one."""
        position = self.game.now.position
        if word in ("hint", "advise", "advice", "solve", "wanted") and not position.rack:
            raise KibitzError("your rack is empty: give its tiles, as in `rack r1-3 k7 j`")
        match word:
            case "help" | "?":
                rows = table("", "")
                for command, meaning in COMMANDS.items():
                    rows.add_row(Text(self._example(command), "cyan"), meaning)
                show(rows)
            case "hint":
                show(self.help.hint())
            case "advise" | "advice":
                show(self.help.advise(rest))
            case "solve":
                show(
                    self.paint.solution(most := self.help.most()),
                    self.paint.advise_pointer("advise", most),
                )
            case "wanted":
                show(self.paint.wanted(wanted_tiles(position)))
            case "jokers":
                show(self.paint.hidden(hidden_jokers(position)))
            case "pad":
                show(score_pad(self.game.now.pad))
            case "review":
                review = reviewed(followed_round(self.game))
                draw_review(review, self.game.reviewed_players(), [0], self.paint)
            case "show":
                self._show()
            case _:
                return False
        return True

    def _example(self, command: str) -> str:
        names = dict(zip(("P2", "P3"), self.game.now.players[1:], strict=False))
        text = self.notation.write(command) if self.notation.colours else command
        return printable(re.sub("P[23]", lambda found: names.get(found[0], found[0]), text))

    def _tell(self, teller: Teller, line: str) -> None:
        """A photo that does not fit the game is shown, and taken in only after a yes."""
        game = self.game.after(teller.tell, line)
        if not teller.misfits or game is self.game:
            self._go_to(game)
            return
        show(self.paint.position(game.now.position), *self.paint.notes(*teller.misfits))
        question = "Take it in as it was read? `yes` does, and `fix` then puts a tile right."
        self._ask(question, _Question(game, None, "The photo was not taken in."))

    def _score(self, points: dict[str, int]) -> None:
        """End the round, unless it takes a question first."""
        game, position = self.game, self.game.now.position
        try:
            self._go_to(game.after(end_round, points))
        except UnclearScoreError:
            me, left = game.now.players[0], position.rules.points(position.rack)
            yes, no = (game.after(end_round, {me: mine} | points) for mine in (0, left))
            self._ask(
                "Did you go out? `yes` scores you as the winner; "
                f"`no` counts your rack: {write_tiles(position.rack)}, {counted(left, 'point')}.",
                _Question(yes, no, "The round was not scored."),
            )

    def _ask(self, text: str, question: _Question) -> None:
        show(self.paint.text(text, "yellow"))
        self.question = question
