"""The conversation of `kibitz rummikub assist`."""

import re
from pathlib import Path

from rich.console import RenderableType
from rich.text import Text

from kibitz.cli.game_loop import ask
from kibitz.cli.output import printable, show, table
from kibitz.cli.rummikub.commands import check_bare, first_word, meld_index
from kibitz.cli.rummikub.drawing import Painter
from kibitz.cli.saving import Autosave
from kibitz.core.errors import KibitzError, pick, quote, unknown
from kibitz.rummikub.explain.assist import Assistant
from kibitz.rummikub.explain.checking import hidden_jokers
from kibitz.rummikub.explain.hints import GRADES, hint, wanted_tiles
from kibitz.rummikub.explain.solving import solve
from kibitz.rummikub.rules.melds import Table
from kibitz.rummikub.rules.reader import read_meld, read_row, read_tiles
from kibitz.rummikub.rules.rows import settled
from kibitz.rummikub.rules.tiles import Notation, refusing_in

COMMANDS = {
    "rack r1-3 k7 j": "set your whole rack",
    "draw b9": "you drew a tile",
    "new k3-5, kob9": "an opponent laid melds",
    "add r4 to 2": "an opponent added to meld 2",
    "change 2 5: r1-4, r5-7": "an opponent made these of melds 2 and 5",
    "me new …": "your own turn: `me` before new, add or change",
    "table r1-3, kob9": "set the whole table",
    "opened yes": "you have opened (or: opened no)",
    "hint": "is there a move? Again: which tiles? Again: how?",
    "solve": "the best move",
    "play": "you made the best move",
    "wanted": "the tiles that would let you play",
    "jokers": "look for hidden jokers",
    "score P2 12, P3 r1 j": "end the round: others' points or tiles left",
    "pad": "the score pad",
    "show": "the rack and the table",
    "undo": "take back the last change",
    "quit": "stop; everything is saved",
}
EDITS = ("new", "add", "change")


class Dialogue:
    def __init__(self, assistant: Assistant, path: Path, goal: str, notation: Notation) -> None:
        self.assistant, self.file, self.goal = assistant, Autosave(path), goal
        self.paint = Painter(notation)
        self.grade = 0

    def run(self) -> None:
        show(Text("Start with `rack` and your tiles. Type `help` for the rest.", "dim"))
        show(self.paint.position(self.assistant.position))
        try:
            while (line := ask("> ")) is not None and line.lower() not in ("quit", "exit"):
                try:
                    with refusing_in(self.paint.notation):
                        self._obey(line)
                except KibitzError as error:
                    show(Text(printable(str(error)), "red"))
        finally:
            self.file.tell("go on", "rummikub assist --resume")

    def _obey(self, line: str) -> None:
        word, rest = first_word(line)
        if not word:
            return
        if word in COMMANDS:
            check_bare(word, rest)
        if (reply := self._answer(word)) is not None:
            show(reply)
            return
        rounds = self.assistant.scores
        self._change(word, rest)
        self.grade = 0
        self.file.save(self.assistant.save)
        if self.assistant.scores != rounds:
            show(self._pad())
        if word != "score":
            show(self.paint.position(self.assistant.position))

    def _answer(self, word: str) -> RenderableType | None:
        """The reply to a command that changes nothing."""
        position = self.assistant.position
        match word:
            case "help" | "?":
                rows = table("", "")
                for command, meaning in COMMANDS.items():
                    rows.add_row(Text(command, "cyan"), meaning)
                return rows
            case "hint":
                self.grade = min(self.grade + 1, GRADES)
                return self.paint.hint(hint(position, self.grade, self.goal))
            case "solve":
                return self.paint.solution(solve(position, self.goal))
            case "wanted":
                return self.paint.wanted(wanted_tiles(position))
            case "jokers":
                return self.paint.hidden(hidden_jokers(position))
            case "pad":
                return self._pad()
            case "show":
                return self.paint.position(position)
        return None

    def _change(self, word: str, rest: str) -> None:
        assistant = self.assistant
        if word in ("rack", "draw", "table", *EDITS) and not rest:
            example = next(command for command in COMMANDS if command.startswith(word))
            raise KibitzError(f"say which tiles, as in: {example}")
        match word:
            case "rack":
                assistant.set_rack(rest)
            case "draw":
                assistant.draw(rest)
            case "table":
                assistant.set_table(rest)
            case "opened":
                assistant.set_opened(pick("answer", rest or "yes", ("yes", "no")) == "yes")
            case "me":
                edit, rest = first_word(rest)
                if edit not in EDITS:
                    raise KibitzError("after `me` comes new, add or change, as in: me new r10-12")
                assistant.play(self._edited(edit, rest))
            case "play":
                if (solution := solve(assistant.position, self.goal)).draws:
                    raise KibitzError("there is nothing to play; say what you `draw`")
                assistant.play(solution.table)
            case "score":
                left = [self._points(text) for text in rest.split(",") if text]
                if len(dict(left)) < len(left):
                    raise KibitzError(f"a player is scored twice in {quote(rest)}")
                assistant.end_round(dict(left))
            case "undo":
                assistant.undo()
            case _ if word in EDITS:
                assistant.opponent_played(self._edited(word, rest))
            case _:
                raise unknown("command", word, (command.split()[0] for command in COMMANDS))

    def _edited(self, word: str, text: str) -> Table:
        melds, wrap = self.assistant.position.table, self.assistant.rules.wrap
        if word == "new":
            return self.assistant.edited(melds=text)
        if word == "add":
            if not (found := re.fullmatch(r"(.*) (?:to|on) (\S+)", text, re.IGNORECASE)):
                raise KibitzError("say which meld, as in: add r4 to 2")
            index = meld_index(found[2], len(melds))
            row = melds[index].tokens + read_row(found[1], wrap)
            meld = settled(row, wrap) or read_meld(row, wrap)  # which says why it is none
            return self.assistant.edited([index], str(meld))
        numbers, colon, made = text.partition(":")
        if not colon:
            raise KibitzError("say which melds become what, as in: change 2 5: r1-4, r5-7")
        gone = {meld_index(number, len(melds)) for number in numbers.replace(",", " ").split()}
        return self.assistant.edited(gone, made)

    def _points(self, text: str) -> tuple[str, int]:
        """A player, and the points or tiles that they have left."""
        text, players = text.strip(), sorted(self.assistant.players, key=len, reverse=True)
        for player in players:
            if found := re.fullmatch(rf"{re.escape(player)}[\s:=]+(.+)", text, re.IGNORECASE):
                if re.fullmatch("[0-9]{1,9}", found[1]):
                    return player, int(found[1])
                rules = self.assistant.rules
                return player, rules.points(read_tiles(found[1], rules))
        raise KibitzError(
            f"a score is a player ({', '.join(players)}), then points or tiles, not {quote(text)}"
        )

    def _pad(self) -> RenderableType:
        pad = table("Round", *(f">{printable(player)}" for player in self.assistant.players))
        for number, scores in enumerate(self.assistant.scores, 1):
            pad.add_row(str(number), *(f"{score:+g}" for score in scores))
        pad.add_row("Total", *(f"{total:+g}" for total in self.assistant.totals), style="bold")
        return pad
