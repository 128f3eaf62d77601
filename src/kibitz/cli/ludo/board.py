"""The board in the terminal. A figure shows its colour's letter and its progress, as in R17."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from kibitz.cli.output import table
from kibitz.ludo.explain.reasons import ORDINALS
from kibitz.ludo.rules.board import YARD, has_won
from kibitz.ludo.rules.geometry import COLOURS, Point, geometry
from kibitz.ludo.rules.position import Position, board_of

WIDTH = 4  # characters to a square
INKS = {
    "red": "red3",
    "blue": "dodger_blue2",
    "yellow": "gold3",
    "green": "green3",
    "purple": "medium_orchid",
    "silver": "grey70",
}
ARROWS = "→↘↓↙←↖↑↗"  # clockwise
STACKED = {2: "²", 3: "³", 4: "⁴"}


def draw_board(position: Position, marks: Collection[tuple[int, int]] = ()) -> Text:
    """`marks` are squares to point out, each as a player and a place of theirs."""
    board, seats = geometry(position.rules), position.rules.seats
    cells = _empty_cells(position) | _figure_cells(position)
    for player, place in marks:
        if place != YARD:
            cell = board.paths[seats[player]][place]
            if cells[cell].plain.strip()[0].isalpha():
                cells[cell].stylize("underline")
            else:
                cells[cell] = Text(" ◆", INKS[position.colour(player)])
    lines: dict[int, Text] = defaultdict(Text)
    for (down, across), text in sorted(cells.items(), key=lambda each: each[0][1]):
        line = lines[round((down - board.ring[0][0]) / board.line_height)]
        line.append(" " * (round(across * WIDTH) - len(line)))
        line.append_text(text)
    every = (lines[number] for number in range(min(lines), max(lines) + 1))
    return Text("\n", no_wrap=True, overflow="crop").join(every)


def draw_position(position: Position, names: Sequence[str] = ()) -> RenderableType:
    """The board, and under it each player's figures."""
    rows = table("", "", "")
    for player, places in enumerate(position.figures):
        name = names[player] if names else f"player {player}"
        rows.add_row(
            Text.assemble(colour_name(position, player), (f" ({name})", "dim")),
            " ".join("yard" if place == YARD else str(place) for place in places),
            Text(_standing(position, player), "dim" if position.rules.teams else "bold"),
        )
    return Group(draw_board(position), "", rows)


def game_over(position: Position) -> Text:
    """Who has won a finished game."""
    variant, board = position.rules.variant, board_of(position)
    won = [colour_name(position, p) for p in range(variant.players) if has_won(variant, board, p)]
    return Text.assemble("The game is over: ", Text(" and ").join(won), " won.")


def _standing(position: Position, player: int) -> str:
    if position.rules.teams:
        return f"with {position.colour(player ^ 2)}"
    if position.rules.scoring == "places" and (player in position.finished or position.over):
        return ORDINALS[(*position.finished, player).index(player)]
    return ""


def colour_name(position: Position, player: int) -> Text:
    colour = position.colour(player)
    return Text(colour, f"bold {INKS[colour]}")


def figure_name(position: Position, player: int, place: int) -> Text:
    """A figure as the board shows it."""
    colour = position.colour(player)
    label = f" {colour[0].upper()} " if place == YARD else f"{colour[0].upper()}{place:<2}"
    letters = "grey3" if colour in ("yellow", "green", "silver") else "bright_white"
    return Text.assemble((label, f"bold {letters} on {INKS[colour]}"))


def _empty_cells(position: Position) -> dict[Point, Text]:
    rules, board = position.rules, geometry(position.rules)
    cells = {cell: Text(" *" if cell in board.safe else " ·") for cell in board.ring}
    for seat, path in enumerate(board.paths):
        ink = INKS[COLOURS[seat]] if seat in rules.seats else "dim"
        cells[path[0]] = Text(
            f" {ARROWS[round(board.heading(seat) * len(ARROWS)) % len(ARROWS)]}", ink
        )
        for place in range(rules.walk, rules.last + 1):
            cells[path[place]] = Text(" ○" if place >= rules.goal else " ▫", ink)
        if seat in rules.seats:
            cells |= {cell: Text(" ○", ink) for cell in board.yards[seat][: rules.figures_each]}
    return cells


def _figure_cells(position: Position) -> dict[Point, Text]:
    crowds: dict[Point, list[tuple[int, int]]] = defaultdict(list)
    for player, places in enumerate(position.figures):
        cells = geometry(position.rules).points(position.rules.seats[player], places)
        for cell, place in zip(cells, places, strict=True):
            crowds[cell].append((player, place))
    return {cell: _crowd(position, crowd) for cell, crowd in crowds.items()}


def _crowd(position: Position, crowd: list[tuple[int, int]]) -> Text:
    name, *others = (figure_name(position, *figure) for figure in dict.fromkeys(crowd))
    if others:  # colours sharing a safe square
        return Text().join(each[:1] for each in (name, *others))
    if len(crowd) > 1:
        name.rstrip()
        name.append(STACKED[len(crowd)], INKS[position.colour(crowd[0][0])])
    return name
