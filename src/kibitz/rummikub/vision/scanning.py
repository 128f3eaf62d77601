"""The way in. NumPy, Pillow and onnxruntime are imported only once there is a photo to read."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import cast, get_args

from kibitz.core.errors import KibitzError, check_range, pick, quote
from kibitz.rummikub.rules.presets import PRESETS, Rules
from kibitz.rummikub.rules.reader import Melds, Tiles, read_rows, read_tiles
from kibitz.rummikub.vision import MOST_PHOTOS
from kibitz.rummikub.vision.checks import Known, checked
from kibitz.rummikub.vision.scans import Scan, Subject

Photo = str | os.PathLike[str] | bytes


def scan(
    photo: Photo | Sequence[Photo],
    subject: str = "table",
    rules: Rules | str | None = None,
    previous: Melds = "",
    held: Tiles = "",
) -> Scan:
    """Read the tiles in a photo, or in several that overlap. Each is a path or a file's bytes.

    The `subject` is a `table`, whose rows are probably melds, a `rack`, or `both`. `previous` is
    the table as it was a turn ago, and `held` is the rack as it should be. A photo that cannot be
    read raises a `KibitzError` that says what to do.
    """
    from kibitz.rummikub.vision.joining import join

    subject = cast(Subject, pick("subject", subject, get_args(Subject)))
    known = known_of(subject, rules, previous, held)
    photos = [photo] if isinstance(photo, str | bytes | os.PathLike) else list(photo)
    check_range("the number of photos", len(photos), 1, MOST_PHOTOS)
    if len(photos) == 1:
        return checked(_read(photos[0], subject, known), known)
    scans = []
    for number, one in enumerate(photos, 1):
        try:
            scans.append(_read(one, subject, known))
        except KibitzError as error:
            name = f"photo {number}" if isinstance(one, bytes) else quote(Path(one).name)
            raise type(error)(str(error) if name in str(error) else f"in {name}, {error}") from None
    return join(scans, subject, known)


def known_of(
    subject: Subject, rules: Rules | str | None, previous: Melds, held: Tiles = ""
) -> Known:
    rules = PRESETS.parse(rules)
    before = [[token.tile for token in row] for row in read_rows(previous, rules.wrap)]
    if before and subject == "rack":
        raise KibitzError("last turn's table helps to read a table, not a rack")
    if (rack := read_tiles(held, rules)) and subject == "table":
        raise KibitzError("the tiles that you hold help to read a rack, not a table")
    return Known(rules, [] if rules.take_back else before, rack)  # tiles may then leave the table


def _read(photo: Photo, subject: Subject, known: Known) -> Scan:
    from kibitz.rummikub.vision.inference import read_sightings
    from kibitz.rummikub.vision.networks import load_networks
    from kibitz.rummikub.vision.pictures import open_picture
    from kibitz.rummikub.vision.sightings import look_at

    networks, picture = load_networks(), open_picture(photo)
    return read_sightings(look_at(picture.image, networks, subject), picture, subject, known)
