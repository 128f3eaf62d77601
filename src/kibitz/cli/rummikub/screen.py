"""How a game of Rummikub looks and is typed."""

import re
from dataclasses import replace
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text

from kibitz.cli.game_loop import COMMANDS, Screen
from kibitz.cli.output import printable, show, table
from kibitz.cli.rummikub.commands import check_bare, first_word, meld_index
from kibitz.cli.rummikub.drawing import Painter, labelled, opponents, score_pad
from kibitz.cli.rummikub.helping import TurnHelp
from kibitz.core.errors import KibitzError, quote, unknown
from kibitz.core.match import Match
from kibitz.core.seats import is_person
from kibitz.rummikub.explain.hints import wanted_tiles
from kibitz.rummikub.explain.solving import Solution, headline
from kibitz.rummikub.rounds import Rounds
from kibitz.rummikub.rules.notation import USUAL, Notation
from kibitz.rummikub.rules.reader import read_heap, read_row, read_rows
from kibitz.rummikub.rules.rows import Row, row_of, settled
from kibitz.rummikub.rules.state import Move, State, View
from kibitz.rummikub.rules.tiles import without, write_tiles
from kibitz.rummikub.rules.turn import Operation, Operator, Turn


class RummikubScreen(Screen[State, Move, View]):
    commands: ClassVar = {
        "hint": "can you play, and should you? Again for more, and again for the steps",
        "advise [r4 j]": "rank the moves, with these tiles or what you have laid out",
        "play 2": "lay out move 2 of the advice; you can still undo it",
        "most": "lay out the most you can play",
        "undo": "take back your last step, or your last turn",
        "place r1-3, kob9": "lay whole melds from your rack",
        "put r4 on 2": "put rack tiles on meld 2; without `on`, on a new one",
        "pick r4 from 2": "take tiles from meld 2 to your rack",
        "move r4 from 2 to 5": "pick and put; without `to`, start a new meld",
        "split 2 after r5": "make two melds of one",
        "organize r5 r6, k2 b2": "group tiles on your rack",
        "pass": "end your turn",
        "draw": "draw a tile instead of playing",
        "wanted": "the tiles that would let you play",
        "pad": "the score pad, in a match",
    }
    giveaways = "advise", "advice", "play", "most", "best", "solve", "wanted", "pad"

    def __init__(
        self,
        match: Match[State, Move, View],
        notation: Notation = USUAL,
        rounds: Rounds | None = None,
    ) -> None:
        super().__init__(match)
        self.paint, self.notation, self.rounds = Painter(notation), notation, rounds
        if rounds:
            self.names = list(map(printable, rounds.names))
        self._aside: dict[int, tuple[tuple[int, ...], ...]] = {}
        self._began: State | None = None
        self._turn: Turn
        self._help: TurnHelp

    @property
    def turn(self) -> Turn:
        self._begin()
        return self._turn

    def _begin(self) -> None:
        """The turn in progress and its help begin afresh whenever the game has moved on."""
        state, seat = self.match.state, self.match.mover or 0
        if self._began is not state:
            self._began, view = state, self.match.game.view(state, seat)
            self._turn = Turn.begin(view.position, self._aside.get(seat, ()))
            aim = self.rounds.aim if self.rounds else "win"
            self._help = TurnHelp(view, self.paint, aim=aim)

    def draw(self, seat: int) -> RenderableType:
        if self.match.over:
            return self._final()
        view, turn = self.match.game.view(self.match.state, seat), self.turn
        broken = [i for i, row in enumerate(turn.rows) if not settled(row, view.rules.wrap)]
        rack = self.paint.rack(*turn.aside, turn.loose)
        if not view.position.opened:
            rack.append(f"  (open with {view.rules.opening})", "dim")
        return Group(
            opponents(view, self.names, self.notation),
            labelled(("Table", self.paint.rows(turn.table, broken, "!")), ("Rack", rack)),
        )

    def read(self, text: str) -> Move | None:
        with self.notation.refusals():
            return self._obey(*first_word(text.lower()))

    def _obey(self, word: str, rest: str) -> Move | None:
        turn = self.turn
        if word in COMMANDS | self.commands or word in ("done", "end", "best", "solve", "show"):
            check_bare(word, rest)
        match word:
            case "draw":
                return turn.draw()
            case "pass" | "done" | "end":
                nothing_to_draw = not self.match.state.pool and turn.rack == turn.position.rack
                return turn.draw() if nothing_to_draw else turn.pass_()
            case "place" | "lay":
                rows = enumerate(self._melds(rest), len(turn.rows))
                self._apply([Operation("place", row, index) for index, row in rows])
            case "put" | "add":
                tiles, target = self._target(rest)
                self._apply(_each("put", self._row(tiles), target))
            case "pick" | "take":
                self._apply(_each("pick", *self._source(rest)))
            case "move":
                rest, target = self._target(rest)
                row, source = self._source(rest)
                self._apply(_each("pick", row, source) + _each("put", row, target))
            case "split":
                self._split(rest)
            case "organize" | "organise":
                self._turn = turn.organize(self.notation.read(rest))
                self._aside[self.match.mover or 0] = self._turn.aside
            case "wanted":
                show(self.paint.wanted(wanted_tiles(turn.position)))
            case "advise" | "advice":
                show(self._help.advise(rest, [] if turn.problems() else [turn.pass_()]))
            case "play":
                if not rest.isdigit():
                    raise KibitzError(
                        "`play` takes a move's number; lay tiles with `place` or `put`"
                    )
                self._lay_out(self._help.chosen(rest))
            case "most" | "best" | "solve":
                self._lay_out(most := self._help.most())
                show(self.paint.advise_pointer("advise", most))
            case "pad":
                if self.rounds is None:
                    raise KibitzError("only a match has a score pad; start one with --rounds")
                show(score_pad(self.rounds.pad))
            case "show":
                pass  # every line is followed by the table
            case _:
                raise unknown("command", word, {c.split()[0]: c for c in COMMANDS | self.commands})
        return None

    def hint(self) -> RenderableType:
        self._begin()
        return self._help.hint()

    def say(self, words: str, style: str = "") -> Text:
        return self.paint.text(words, style)

    def example(self, command: str) -> str:
        return self.notation.write(command) if self.notation.colours else command

    def undo(self) -> bool:
        if self.turn.previous is None:
            return False
        self._turn = self.turn.undo()
        return True

    def announce(self, seat: int) -> RenderableType:
        before, after = self.match.states[-2:]
        gained, played = (
            without(after.racks[seat], before.racks[seat]),
            without(before.racks[seat], after.racks[seat]),
        )
        if self.match.moves[-1].table is not None:
            deeds = [
                f"{verb} {write_tiles(tiles)}"
                for verb, tiles in (("played", played), ("took", gained))
                if tiles
            ]
            news = " and ".join(deeds)
        elif not gained:
            news = "passed"
        else:
            people = [other for other, player in enumerate(self.match.players) if is_person(player)]
            news = f"drew {write_tiles(gained) if people == [seat] else 'a tile'}"
        return Text.assemble((self.names[seat], "bold"), " ", self.paint.text(news))

    def _final(self) -> RenderableType:
        state = self.match.state
        racks = table("", ">Score", "Rack")
        for player, score, rack in zip(
            self.names, self.match.game.scores(state), state.racks, strict=True
        ):
            racks.add_row(player, f"{score:+g}", self.paint.rack(rack))
        return Group(labelled(("Table", self.paint.melds(state.table))), "", racks)

    def _apply(self, operations: list[Operation]) -> None:
        if not operations:
            raise KibitzError("say which tiles; type `help` for examples")
        self._turn = self.turn.apply(*operations)

    def _split(self, text: str) -> None:
        number, found, tile = text.partition(" after ")
        if not found:
            raise KibitzError("say where, as in: split 2 after r5")
        index, last = self._index(number), self._row(tile)
        row = self.turn.table[index]
        ends = [
            n for n, token in enumerate(row[:-1], 1) if last in ((token,), row_of([token.tile]))
        ]
        if not ends:
            raise KibitzError(f"meld {number} cannot be split after {quote(tile)}")
        tail = row[ends[0] :]
        self._apply(_each("pick", tail, index) + _each("put", tail, len(self.turn.rows)))

    def _lay_out(self, solution: Solution) -> None:
        if not solution.steps:
            show(Text("That leaves nothing to lay: `draw` ends your turn.", "bold"))
            return
        show(self.paint.text(headline(solution), "bold"), self.paint.steps(solution.steps))
        operations = [operation for step in solution.steps for operation in step.operations]
        laid = Turn.begin(solution.position, self.turn.aside).apply(*operations)
        self._turn = replace(laid, previous=self.turn)
        show(Text("`pass` ends your turn with this; `undo` takes it back.", "dim"))

    def _target(self, text: str) -> tuple[str, int]:
        """The text before `on N`, and that meld; a new one if none is named."""
        found = re.fullmatch(r"(.*) (?:on|onto|to) (\S+)", text)
        return (found[1], self._index(found[2])) if found else (text, len(self.turn.rows))

    def _source(self, text: str) -> tuple[Row, int]:
        tiles, found, number = text.partition(" from ")
        if not found:
            raise KibitzError("say which meld, as in: pick r4 from 2")
        return self._row(tiles), self._index(number)

    def _index(self, text: str) -> int:
        return meld_index(text, len(self.turn.rows))

    def _row(self, text: str) -> Row:
        return read_row(self.notation.read(text), self.turn.position.rules.wrap)

    def _melds(self, text: str) -> list[Row]:
        text, rules = self.notation.read(text), self.turn.position.rules
        heap = read_heap(text, rules)
        return [meld.tokens for meld in heap.melds] if heap else read_rows(text, rules.wrap)


def _each(operator: Operator, row: Row, meld: int) -> list[Operation]:
    return [Operation(operator, (token,), meld) for token in row]
