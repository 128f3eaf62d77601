"""Printing. Strings are never read as markup, so users' text stays text; style with `Text`."""

import csv
import json
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.table import Table

PIPED_WIDTH = 200  # a pipe has no edge to wrap at
_JSON = json.JSONEncoder(allow_nan=False, check_circular=False)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_IN_ASCII = str.maketrans(
    dict(zip("♣♠♦♥☺🃏–—−·•→←↑↓↗↘↙↖×○◆▫█▇▆▅▄▃▂▁", "CSDHJJ---**><^v/\\/\\xo*.###==___", strict=True))
    | {"…": "...", "±": "+-"}
)


def in_ascii(error: UnicodeError) -> tuple[str, int]:
    """What to print for characters that the output's encoding lacks: `Q♠` becomes `QS`."""
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_IN_ASCII)
    return text.encode("ascii", "replace").decode(), error.end


def console(stderr: bool = False) -> "Console":
    """Coloured on a terminal; plain when piped or under NO_COLOR."""
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    return Console(
        file=stream,
        markup=False,
        highlight=False,
        emoji=False,
        color_system=None if os.environ.get("NO_COLOR") else "auto",
        width=None if stream.isatty() else PIPED_WIDTH,
    )


def show(*parts: "RenderableType") -> None:
    """Print each part on its own line or lines. An empty string is a blank line."""
    screen = console()
    # Only rich can draw on Windows' classic console. A file should not get the tables' padding.
    with nullcontext() if screen.is_terminal else screen.capture() as capture:
        for part in parts:
            screen.print(part)
    if capture:
        sys.stdout.write(re.sub(r" +\n", "\n", capture.get()))
    sys.stdout.flush()


def table(*headings: str) -> "Table":
    """An aligned table without rules. A heading that starts with `>` is right-aligned."""
    from rich.table import Table

    grid = Table(box=None, pad_edge=False, header_style="dim", show_header=any(headings))
    for heading in headings:
        grid.add_column(
            heading.removeprefix(">"),
            justify="right" if heading.startswith(">") else "left",
            overflow="fold",
        )
    return grid


def printable(text: str) -> str:
    """Text from a file or a user, without the control characters that would drive the terminal."""
    return _CONTROL.sub("\ufffd", text)


def complain(message: str) -> None:
    with suppress(OSError):  # there is nowhere left to say so
        print(f"kibitz: {printable(message)}", file=sys.stderr)


def print_json(value: Mapping[str, Any]) -> None:
    sys.stdout.write(_JSON.encode(value) + "\n")
    sys.stdout.flush()


def print_csv(rows: Sequence[Mapping[str, Any]]) -> None:
    """Rows with the same keys. A list becomes its items, parted by spaces."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    if rows:
        writer.writerow(rows[0])
    writer.writerows(map(csv_cell, row.values()) for row in rows)


def csv_cell(value: object) -> object:
    if isinstance(value, Iterable) and not isinstance(value, str):
        value = " ".join(map(str, value))
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@")):
        return f"'{value}"  # or a spreadsheet would run it as a formula
    return value
