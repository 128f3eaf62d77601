"""Tiles, racks, tables and advice, in colour."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from kibitz.cli.output import printable, table
from kibitz.rummikub.explain.checking import HiddenJokers
from kibitz.rummikub.explain.hints import GRADES, Hint, Wanted
from kibitz.rummikub.explain.solving import Solution, caveat, headline
from kibitz.rummikub.rules.melds import Meld, unmatched
from kibitz.rummikub.rules.notation import USUAL, Notation
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.rows import Row, write_row
from kibitz.rummikub.rules.scorepad import ScorePad
from kibitz.rummikub.rules.state import View
from kibitz.rummikub.rules.steps import Step
from kibitz.rummikub.rules.tiles import (
    COLOUR_NAMES,
    COLOURS,
    NAME_PATTERN,
    Tile,
    counted,
    name,
    write_tiles,
)

if TYPE_CHECKING:
    from kibitz.rummikub.explain.advice import Advice

# Dark inks on ivory read the same on a light terminal as on a dark one.
_INKS = dict(
    zip(COLOURS + "j", ("grey7", "blue3", "dark_orange3", "red3", "dark_magenta"), strict=True)
)
_NAMED_INKS = dict(zip(COLOUR_NAMES, _INKS.values(), strict=False)) | {
    "yellow": "dark_goldenrod",
    "green": "green4",
    "purple": "purple4",
}
_TILE = re.compile(rf"(?:j=)?{NAME_PATTERN.pattern}")


@dataclass(frozen=True)
class Painter:
    notation: Notation = USUAL

    def text(self, words: str, style: str = "") -> Text:
        """A sentence, with the tiles in it drawn as tiles."""
        painted, words, end = Text(style=style), printable(words), 0
        for tile in _TILE.finditer(words):
            painted.append(self.notation.write(words[end : tile.start()]))
            ink = self._ink(tile[0][0])
            painted.append(self.notation.write(tile[0]), f"bold {ink} on cornsilk1")
            end = tile.end()
        return painted.append(self.notation.write(words[end:]))

    def _ink(self, letter: str) -> str:
        own = dict(zip(COLOURS, self.notation.colours, strict=False))
        return _NAMED_INKS.get(own.get(letter, ""), _INKS[letter])

    def notes(self, *notes: str) -> list[Text]:
        return [self.text(note, "yellow") for note in notes if note]

    def rack(self, *groups: Iterable[Tile]) -> Text:
        return self.text(" | ".join(filter(None, map(write_tiles, groups))) or "empty")

    def rows(
        self, rows: Sequence[Row], marked: Collection[int] = (), mark: str = "*"
    ) -> RenderableType:
        """A table's rows, numbered from 1."""
        cells = [
            Text.assemble(
                (f"{index + 1:>{len(str(len(rows)))}}", "dim"),
                (mark, "bold yellow") if index in marked else " ",
                " ",
                self.text(write_row(row)),
            )
            for index, row in enumerate(rows)
            if row
        ]
        if len(cells) > 6:
            return Columns(cells, padding=(0, 3), column_first=True)
        return Group(*cells) if cells else Text("empty")

    def melds(self, melds: Sequence[Meld], old: Sequence[Meld] | None = None) -> RenderableType:
        """A table. Melds that the `old` one lacks are starred."""
        new = unmatched(melds, melds if old is None else old)
        return self.rows([m.tokens for m in melds], [i for i, m in enumerate(melds) if m in new])

    def position(self, position: Position) -> Group:
        rack = self.rack(position.rack).append(position.opening_mark, "dim")
        lying = labelled(("Table", self.melds(position.table)), ("Rack", rack))
        return Group(*self.notes(position.note), lying)

    def steps(self, steps: Sequence[Step | str]) -> Table:
        lines = table(">", "")
        lines.show_header = False
        for number, step in enumerate(steps, 1):
            lines.add_row(Text(f"{number}.", "dim"), self.text(str(step)))
        return lines

    def solution(self, solution: Solution) -> RenderableType:
        parts: list[RenderableType] = [self.text(headline(solution), "bold")]
        if doubt := caveat(solution):
            parts.append(Text(doubt, "yellow"))
        if solution.steps:
            parts.append(self.steps(solution.steps))
        if not solution.draws:
            after = self.melds(solution.table, solution.position.table)
            parts += ["", labelled(("Table", after), ("Rack", self.rack(solution.rack)))]
        return Group(*parts)

    def advice(self, advice: "Advice") -> RenderableType:
        titles = [self.text(move.title, "bold") for move in advice.moves]
        width = min(max(map(len, titles)), 30)
        parts: list[RenderableType] = []
        for number, (move, title) in enumerate(zip(advice.moves, titles, strict=True), 1):
            gap, yours = " " * max(width - len(title), 0), "  (yours)" if move.proposed else ""
            parts.append(
                Text.assemble(f"{number}. ", title, gap, "  ", (move.worth, "cyan"), yours)
            )
            details: list[RenderableType] = [self.text(move.reason)]
            if move.solution.steps:
                details.append(self.steps(move.solution.steps))
            parts.append(Padding(Group(*details), (0, 0, 0, 3), expand=False))
        return Group(*parts, "", self.text(advice.summary), *self.notes(*advice.notes))

    def advise_pointer(self, command: str, shown: Solution | None = None) -> Text:
        """The most is often not the best, which nobody should be left to assume."""
        what = "The most you can play is not always what wins"
        if shown and shown.proven and not (shown.draws or shown.held):
            what = "That is the most you can play"
            what += ", which is not always what wins" if shown.rack else ""
        return Text(f"{what}; `{command}` gives each move's chances.", "dim")

    def hint(self, hint: Hint) -> RenderableType:
        return (
            self.solution(hint.solution) if hint.grade == GRADES else self.text(str(hint), "bold")
        )

    def wanted(self, wanted: Wanted) -> RenderableType:
        verb = "play" if wanted.position.opened else "open"
        if not wanted.stuck:
            return Text(f"You can {verb} already.", "bold")
        if not wanted.tiles:
            return self.text(f"No one tile would let you {verb}.", "bold")
        lines = table("Draw", ">Unseen", "Then play")
        for tile in wanted.tiles:
            lines.add_row(self.text(name(tile.tile)), str(tile.unseen), self.rack(tile.played))
        heading = f"{wanted.chance:.0%} of the unseen tiles would let you {verb}."
        return Group(self.text(heading, "bold"), lines)

    def hidden(self, hidden: HiddenJokers) -> RenderableType:
        if not hidden.count:
            return Text("The table hides no joker.")
        heading = f"Rearranging the table alone frees {counted(hidden.count, 'joker')}:"
        return Group(Text(heading, "bold"), self.steps(hidden.steps))


def labelled(*parts: tuple[str, RenderableType]) -> Table:
    grid = table("", "")
    for label, part in parts:
        grid.add_row(Text(label, "dim"), part)
    return grid


def opponents(view: View, names: Sequence[str], notation: Notation) -> Text:
    """What a player knows of the other racks and the pool."""
    others = [
        f"{names[seat]}: {notation.write(counted(size, 'tile'))}"
        + ("" if opened else ", not opened")
        for seat, (size, opened) in enumerate(zip(view.rack_sizes, view.opened, strict=True))
        if seat != view.seat
    ]
    pool = f"pool: {view.pool_size}"
    if view.rules.last_round and not view.pool_size:
        pool += f", {counted(max(len(names) - view.passes, 0), 'turn')} left"
    return Text(printable(" · ".join([*others, pool])), "dim")


def score_pad(pad: ScorePad) -> Table:
    lines = table("Round", *(f">{printable(player)}" for player in pad.players))
    for number, scores in enumerate(pad.scores, 1):
        lines.add_row(str(number), *(f"{score:+g}" for score in scores))
    lines.add_row("Total", *(f"{total:+g}" for total in pad.totals), style="bold")
    lines.add_row("Rounds won", *map(str, pad.won), style="bold" * (pad.winner == "rounds"))
    return lines
