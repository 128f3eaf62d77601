"""Photos where a command takes tiles. Only the command line opens a file that text names."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kibitz.cli import output
from kibitz.core.errors import quote
from kibitz.rummikub.rules.notation import Notation, read_notation
from kibitz.rummikub.rules.presets import PRESETS
from kibitz.rummikub.rules.reader import read_table
from kibitz.rummikub.rules.tiles import ImpossibleTilesError, counted

if TYPE_CHECKING:
    from kibitz.rummikub.vision.scans import Scan

# Some of these cannot be read, but their refusal should speak of pictures and not of tiles.
_SUFFIX = r"\.(?:jpe?g|jfif|png|webp|hei[cf]|hif|avif|gif|bmp|tiff?|jxl|dng|svg|pdf|mov|mp4)"
_PICTURE = re.compile(rf"""(.+?{_SUFFIX})["']?(?:[\s,]+|$)""", re.IGNORECASE)


def photos_named(text: object) -> list[Path]:
    """The files, if the text names any. Dragging a file into a terminal may quote its name."""
    if not isinstance(text, str) or "." not in text:
        return []
    if os.path.isfile(whole := _path(text)):  # noqa: PTH113 (Path's raises for a long name)
        return [whole]
    ends_well = re.search(rf"""{_SUFFIX}["']?$""", text.strip(), re.IGNORECASE)
    return [_path(name) for name in _PICTURE.findall(text.strip())] if ends_well else []


def read_photos(
    paths: Sequence[Path],
    subject: str,
    rules: str | None,
    notation: Notation,
    previous: str = "",
    held: str = "",
) -> "Scan":
    """What photos show. What a person should check is said on standard error."""
    from kibitz.cli.rummikub.drawing import Painter  # a batch of typed tiles never loads rich
    from kibitz.rummikub.vision.scanning import scan

    paint, console = Painter(notation), output.console(stderr=True)
    read = scan(paths, subject, rules, previous, held)
    if read.question and sys.stdin.isatty() and sys.stderr.isatty():
        from rich.prompt import IntPrompt

        console.print(read.question.text)
        choices = {str(number): choice for number, choice in enumerate(read.question.choices, 1)}
        for number, choice in choices.items():
            console.print(paint.text(f"  {number}. {choice.text}"))
        answer = IntPrompt.ask("Number", console=console, choices=list(choices), default=1)
        read = choices[str(answer)].scan
    if read.left_out:
        tiles = " ".join(tile.tile for tile in read.left_out)
        note = f"Left out {counted(len(read.left_out), 'tile')} that lay elsewhere: {tiles}."
        console.print(paint.text(note, "dim"))
    for line in read.doubts:
        console.print(paint.text(line, "yellow"))
    return read


def table_in(read: "Scan", paths: Sequence[Path], rules: str) -> str:
    """The table that was read, or a refusal if it is not all melds."""
    try:  # as a list, so that one row that is no meld is not taken for a heap
        read_table(read.rows, PRESETS.parse(rules))
    except ImpossibleTilesError as error:
        raise ImpossibleTilesError(
            f"in {' and '.join(quote(str(path)) for path in paths)}, {error}. "
            f'Take another, or put this right and give it as the table: "{read}"'
        ) from None
    return str(read)


def with_photos_read(fields: dict[str, Any]) -> dict[str, Any]:
    """A question's fields. One photo that is given as the rack and as the table is read as both."""
    of_rack, of_table = (photos_named(fields.get(subject)) for subject in ("rack", "table"))
    if not (of_rack or of_table):
        return fields
    colours = fields.get("colours")
    names = ",".join(map(str, colours)) if isinstance(colours, list) else str(colours or "")
    rules, notation = str(fields.get("rules", "")), read_notation(None, names)
    texts = {}
    with notation.refusals():
        if of_rack and of_rack != of_table:
            texts["rack"] = str(read_photos(of_rack, "rack", rules, notation))
        if of_table:
            read = read_photos(
                of_table, "both" if of_rack == of_table else "table", rules, notation
            )
            # Without a rack the question is `check`, whose job is a table that is wrong.
            texts["table"] = table_in(read, of_table, rules) if "rack" in fields else str(read)
            if of_rack == of_table:
                texts["rack"] = " ".join(read.rack)
    return fields | {subject: notation.write(text) for subject, text in texts.items()}


def _path(name: str) -> Path:
    name = name.strip().strip("'\"")
    name = name if os.name == "nt" else name.replace("\\ ", " ")
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises for `~nobody`)
