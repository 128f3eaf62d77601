"""Photos where a command takes tiles. Only the command line opens a file that text names."""

import os
import re
from pathlib import Path
from typing import Any

from kibitz.cli.rummikub.scan import read_photo
from kibitz.core.errors import quote
from kibitz.rummikub.rules.notation import Notation, read_notation
from kibitz.rummikub.rules.presets import PRESETS
from kibitz.rummikub.rules.reader import read_table
from kibitz.rummikub.rules.tiles import ImpossibleTilesError

_PHOTO = re.compile(r"""\s*(["']?)(.*\.(?:jpe?g|png|webp|hei[cf]))\1\s*""", re.IGNORECASE)


def photo_named(text: object) -> Path | None:
    """The file, if the text names a picture. Dragging one into a terminal may quote it."""
    if isinstance(text, str) and "." in text[-8:] and (found := _PHOTO.fullmatch(text)):
        return Path(os.path.expanduser(found[2]))  # noqa: PTH111 (Path's raises for `~nobody`)
    return None


def tiles_in(
    photo: Path,
    subject: str,
    rules: str,
    notation: Notation,
    previous: str = "",
    strict: bool = True,
) -> str:
    """What a photo of a `rack` or a `table` shows, in the usual colours."""
    from kibitz.cli.rummikub.drawing import Painter  # a batch of typed tiles never loads rich

    text = read_photo(photo, subject, rules, Painter(notation), previous)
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
