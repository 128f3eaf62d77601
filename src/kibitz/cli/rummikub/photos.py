"""Photos where a command takes tiles. Only the command line opens a file that text names."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kibitz.cli import output
from kibitz.core.errors import quote
from kibitz.rummikub.rules.notation import Notation, read_notation
from kibitz.rummikub.rules.presets import PRESETS
from kibitz.rummikub.rules.reader import read_table
from kibitz.rummikub.rules.tiles import ImpossibleTilesError

if TYPE_CHECKING:
    from kibitz.rummikub.vision.scans import Scan

# Some of these cannot be read, but their refusal should speak of pictures and not of tiles.
_PICTURE = re.compile(
    r"\.(jpe?g|jfif|png|webp|hei[cf]|hif|avif|gif|bmp|tiff?|jxl|dng|svg|pdf|mov|mp4)$",
    re.IGNORECASE,
)


def photo_named(text: object) -> Path | None:
    """The file, if the text names one. Dragging a file into a terminal may quote its name."""
    if not isinstance(text, str) or "." not in text:
        return None
    name = os.path.expanduser(text.strip().strip("'\""))  # noqa: PTH111 (Path's raises for `~nobody`)
    return Path(name) if _PICTURE.search(name) or os.path.isfile(name) else None  # noqa: PTH113


def warn(read: "Scan", notation: Notation) -> None:
    """Say on standard error what a person should check."""
    from kibitz.cli.rummikub.drawing import Painter  # a batch of typed tiles never loads rich

    rows = read.rows
    doubts = [
        f"Check {tile.tile} in {' '.join(rows[tile.row])}: "
        f"{tile.confidence:.0%} sure, or else {tile.alternatives[0]}."
        for tile in read.tiles
        if tile.doubtful
    ]
    for line in (*doubts, *read.warnings):
        output.console(stderr=True).print(Painter(notation).text(line, "yellow"))


def tiles_in(
    photo: Path,
    subject: str,
    rules: str,
    notation: Notation,
    previous: str = "",
    strict: bool = True,
) -> str:
    """What a photo of a `rack` or a `table` shows, in the usual colours."""
    from kibitz.rummikub.vision.scanning import scan

    read = scan(photo, subject, rules, previous)
    warn(read, notation)
    text = str(read)
    if subject == "table" and strict:
        try:  # as a list, so that one row that is no meld is not taken for a heap
            read_table(text.split(","), PRESETS.parse(rules))
        except ImpossibleTilesError as error:
            raise ImpossibleTilesError(
                f"in {quote(str(photo))}, {error}. "
                f'Take another, or put this right and give it as the table: "{text}"'
            ) from None
    return text


def with_photos_read(fields: dict[str, Any]) -> dict[str, Any]:
    """A question's fields. Without a rack it is `check`, whose job is a table that is wrong."""
    for subject in "rack", "table":
        if photo := photo_named(fields.get(subject)):
            colours = fields.get("colours")
            names = ",".join(map(str, colours)) if isinstance(colours, list) else str(colours or "")
            rules, notation = str(fields.get("rules", "")), read_notation(None, names)
            with notation.refusals():
                text = tiles_in(photo, subject, rules, notation, strict="rack" in fields)
            fields = fields | {subject: notation.write(text)}
    return fields
