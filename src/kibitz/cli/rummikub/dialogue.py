"""The conversation of `kibitz rummikub assist`."""

import re
from typing import Any

from rich.text import Text

from kibitz.cli.game_loop import ask
from kibitz.cli.output import printable, show, table
from kibitz.cli.rummikub.commands import check_bare, first_word, meld_index
from kibitz.cli.rummikub.drawing import Painter, opponents, score_pad
from kibitz.cli.rummikub.helping import TurnHelp
from kibitz.cli.rummikub.photos import photo_named, tiles_in
from kibitz.cli.rummikub.review import draw_review
from kibitz.cli.saving import Autosave
from kibitz.core.errors import KibitzError, pick, quote, unknown
from kibitz.core.text import whole_number
from kibitz.rummikub.explain.assist import Assistant, UnclearScoreError
from kibitz.rummikub.explain.checking import hidden_jokers
from kibitz.rummikub.explain.hints import wanted_tiles
from kibitz.rummikub.rules.melds import Table, write_table
from kibitz.rummikub.rules.notation import Notation
from kibitz.rummikub.rules.reader import read_heap, read_meld, read_row, read_tiles
from kibitz.rummikub.rules.rows import settled
from kibitz.rummikub.rules.tiles import counted, write_tiles

COMMANDS = {
    "rack r1-3 k7 j": "set your whole rack",
    "draw b9": "you drew a tile",
    "me new …": "you laid tiles: `me` before new, add or change",
    "play [2]": "you made the move that Kibitz showed last, or move 2 of the advice",
    "pass": "you passed, with the pool empty",
    "new k3-5, kob9": "an opponent laid melds",
    "add r4 to 2": "an opponent added to meld 2",
    "change 2 5: r1-4, r5-7": "an opponent made these of melds 2 and 5",
    "drew": "an opponent drew; so did any who are skipped",
    "P2 new …": "a name before any of those four says who",
    "also add …": "the same turn goes on, whoever's it is",
    "table r1-3, kob9": "the whole table, after a turn or to put it right",
    "table table.jpg": "the table from a photo; and likewise `rack`",
    "advise [r4 j]": "what you should play; with tiles, how laying those compares",
    "hint": "can you play, and should you? Again for more, and again for the steps",
    "solve": "the most you can play",
    "wanted": "the tiles that would let you play",
    "jokers": "look for hidden jokers",
    "turn P2": "put right whose turn it is",
    "P2 has 9": "put right an opponent's number of tiles",
    "opened yes": "put right whether you have opened (or: no); after a name, they",
    "score P2 12, P3 r1 j": "end the round: points or tiles left, but for who went out",
    "pad": "the score pad",
    "review": "go through your turns of the round",
    "show": "the rack and the table",
    "undo": "take back the last change",
    "quit": "stop; everything is saved",
}
EDITS = ("new", "add", "change")
DRAWS = ("drew", "draws", "passed", "passes")
ANSWERS = {"yes": True, "y": True, "no": False, "n": False}


class Dialogue:
    def __init__(
        self, assistant: Assistant, file: Autosave, notation: Notation, **settings: Any
    ) -> None:
        """`settings` are those of `TurnHelp`."""
        self.assistant, self.file, self.settings = assistant, file, settings
        self.paint, self.notation = Painter(notation), notation
        self.help = TurnHelp(assistant.view, self.paint, **settings)
        self.unclear: dict[str, int] | None = None  # a score that waits for a yes or a no

    def run(self) -> None:
        show(Text("Start with `rack` and your tiles. Type `help` for the rest.", "dim"))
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
        word, rest = first_word(line)
        if not word:
            return
        unclear, self.unclear = self.unclear, None
        if unclear is not None and word not in ANSWERS:
            show(Text("The round was not scored.", "yellow"))
        if word in COMMANDS and word != "drew":
            check_bare(word, rest)
        if self._answer(word, rest):
            return
        rounds, news = len(self.assistant.scores), []
        if unclear is not None and word in ANSWERS:
            left = self.assistant.rules.points(self.assistant.position.rack)
            self.assistant.end_round(
                {self.assistant.players[0]: 0 if ANSWERS[word] else left} | unclear
            )
        elif word == "score":
            if not self._score(rest):
                return
        else:
            news = self._change(line)
        self.help = TurnHelp(self.assistant.view, self.paint, **self.settings)
        self.file.save(self.assistant.to_json())
        show(*map(self.paint.text, news))
        if len(self.assistant.scores) != rounds:
            show(score_pad(self.assistant.pad))
        if len(self.assistant.scores) <= rounds:
            self._show()

    def _show(self) -> None:
        assistant, now = self.assistant, self.assistant.now
        status = opponents(now.view, assistant.players, self.notation)
        if now.mover is not None:
            status.append(printable(f" · to move: {assistant.players[now.mover]}"))
        show(status, self.paint.position(now.position))
        if 0 in now.sizes:
            name = assistant.players[1 + now.sizes.index(0)]
            note = f"{name} is out: `score` ends the round. If not, say so as in `{name} has 3`."
        elif now.laid_last == 0 and not now.position.rack:
            note = "You are out: `score` ends the round."
        elif now.passes >= len(assistant.players):
            note = "Nobody is left to move: `score` ends the round."
        else:
            return
        show(Text(printable(note), "yellow"))

    def _answer(self, word: str, rest: str) -> bool:
        """Reply to a command that changes nothing, if it is one."""
        position = self.assistant.position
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
                show(score_pad(self.assistant.pad))
            case "review":
                draw_review(self.assistant.review(), self.assistant.players, [0], self.paint)
            case "show":
                self._show()
            case _:
                return False
        return True

    def _example(self, command: str) -> str:
        names = dict(zip(("P2", "P3"), self.assistant.players[1:], strict=False))
        text = self.notation.write(command) if self.notation.colours else command
        return printable(re.sub("P[23]", lambda found: names.get(found[0], found[0]), text))

    def _change(self, line: str) -> list[str]:
        """Take in what a line says, and return what was understood."""
        assistant, (word, rest) = self.assistant, first_word(line)
        if word in ("rack", "table", "draw") and not rest:
            example = next(command for command in COMMANDS if command.startswith(word))
            raise KibitzError(f"say which tiles, as in: {example}")
        match word:
            case "rack":
                assistant.set_rack(self._whole(word, rest))
            case "table":
                text = self._whole(word, rest)
                return [*self._heap_note(text), *assistant.see_table(text)]
            case "turn":
                seat, extra = self._player(rest)
                if seat is None or extra:
                    raise unknown("player", rest, assistant.players)
                assistant.set_mover(seat)
            case "also":
                return assistant.go_on(self._edited(rest))
            case "undo":
                assistant.undo()
            case "draw" | "pass" | "play" | "opened":
                return self._own(word, rest)
            case _ if word in EDITS + DRAWS:
                return self._opponents(None, word, rest)
            case _:
                seat, rest = self._player(line)
                if seat is None:
                    words = (command.split()[0] for command in COMMANDS if "P2" not in command[:2])
                    raise unknown("command", word, (*words, *assistant.players))
                return (
                    self._opponents(seat, *first_word(rest))
                    if seat
                    else self._own(*first_word(rest))
                )
        return []

    def _own(self, word: str, rest: str) -> list[str]:
        assistant = self.assistant
        match word:
            case "draw" | "drew" if rest:
                return assistant.draw(self.notation.read(rest))
            case "pass" | "passed":
                if pool := assistant.view.pool_size:
                    raise KibitzError(
                        f"by what was typed the pool still holds {pool}: say what you `draw`, "
                        f"or put a rack right as in `{assistant.players[1]} has 9`"
                    )
                return assistant.draw("")
            case "play":
                if (solution := self.help.chosen(rest)).draws:
                    raise KibitzError("that leaves nothing to play; say what you `draw`")
                return assistant.play(solution.table)
            case "opened":
                assistant.set_opened(_yes(rest))
                return []
            case _ if word in EDITS:
                return assistant.play(self._edited(f"{word} {rest}"))
        raise KibitzError("after `me` comes new, add or change, as in: me new r10-12")

    def _opponents(self, seat: int | None, word: str, rest: str) -> list[str]:
        assistant = self.assistant
        if word in EDITS:
            return assistant.opponent_played(self._edited(f"{word} {rest}"), seat)
        if word in (*DRAWS, "draw", "pass"):
            if rest and seat is None:
                raise KibitzError(f"`{word}` is for an opponent; your own is `draw {rest}`")
            check_bare(word, rest)
            return assistant.opponent_drew(seat)
        if seat and word == "has":
            assistant.set_opponent(
                seat, tiles=whole_number(rest.removesuffix("tiles"), "a rack's size")
            )
        elif seat and word == "opened":
            assistant.set_opponent(seat, opened=_yes(rest))
        else:
            raise KibitzError("after a name comes new, add, change, drew, has or opened")
        return []

    def _edited(self, line: str) -> Table:
        (word, text), read = first_word(line), self.notation.read
        melds, wrap = self.assistant.position.table, self.assistant.rules.wrap
        if word not in EDITS:
            raise KibitzError("after `also` comes new, add or change, as in: also add r4 to 2")
        if not text:
            example = next(command for command in COMMANDS if command.startswith(word))
            raise KibitzError(f"say which tiles, as in: {example}")
        if word == "new":
            return self.assistant.edited(melds=read(text))
        if word == "add":
            if not (found := re.fullmatch(r"(.*) (?:to|on) (\S+)", text, re.IGNORECASE)):
                raise KibitzError("say which meld, as in: add r4 to 2")
            index = meld_index(found[2], len(melds))
            row = melds[index].tokens + read_row(read(found[1]), wrap)
            meld = settled(row, wrap) or read_meld(row, wrap)  # which says why it is none
            return self.assistant.edited([index], str(meld))
        numbers, colon, made = text.partition(":")
        if not colon:
            raise KibitzError("say which melds become what, as in: change 2 5: r1-4, r5-7")
        gone = {meld_index(number, len(melds)) for number in numbers.replace(",", " ").split()}
        return self.assistant.edited(gone, read(made))

    def _whole(self, subject: str, text: str) -> str:
        """The rack or the table, typed or in a photo."""
        if photo := photo_named(text):
            rules, table = self.assistant.rules, self.assistant.position.table
            still_there = subject == "table" and not rules.take_back
            previous = write_table(table) if still_there else ""
            return tiles_in(photo, subject, str(rules), self.notation, previous)
        return self.notation.read(text)

    def _heap_note(self, text: str) -> list[str]:
        heap = read_heap(text, self.assistant.rules)
        return [heap.note] if heap else []

    def _score(self, text: str) -> bool:
        """End the round, unless it takes a question first."""
        left = [self._points(part) for part in text.split(",") if part.strip()]
        if len(dict(left)) < len(left):
            raise KibitzError(f"a player is scored twice in {quote(text)}")
        try:
            self.assistant.end_round(dict(left))
        except UnclearScoreError:
            self.unclear, rack = dict(left), self.assistant.position.rack
            held = f"{write_tiles(rack)}, {counted(self.assistant.rules.points(rack), 'point')}"
            question = (
                f"Did you go out? `yes` scores you as the winner; `no` counts your rack: {held}."
            )
            show(self.paint.text(question, "yellow"))
        return self.unclear is None

    def _points(self, text: str) -> tuple[str, int]:
        """A player, and the points or tiles that they have left."""
        (seat, left), players, rules = (
            self._player(text),
            self.assistant.players,
            self.assistant.rules,
        )
        if seat is None or not left:
            raise KibitzError(
                f"a score is a player ({', '.join(players)}), then points or tiles, "
                f"not {quote(text.strip())}"
            )
        if re.fullmatch("[0-9]{1,9}", left):
            return players[seat], int(left)
        return players[seat], rules.points(read_tiles(self.notation.read(left), rules))

    def _player(self, text: str) -> tuple[int | None, str]:
        """The seat whose name starts the text, and what follows it."""
        seats = {"me": 0} | {name.lower(): seat for seat, name in enumerate(self.assistant.players)}
        for name in sorted(seats, key=len, reverse=True):
            if found := re.fullmatch(
                rf"{re.escape(name)}(?:[\s:=]+(.*))?", text.strip(), re.IGNORECASE
            ):
                return seats[name], found[1] or ""
        return None, text


def _yes(text: str) -> bool:
    return ANSWERS[pick("answer", text or "yes", ANSWERS)]
