"""The way in. NumPy, Pillow and onnxruntime are imported only once there is a photo to read."""

import os
from itertools import chain
from typing import cast, get_args

from kibitz.core.errors import KibitzError, pick
from kibitz.rummikub.rules.presets import PRESETS, Rules
from kibitz.rummikub.rules.reader import Melds, read_rows
from kibitz.rummikub.vision.scans import Scan, Subject


def scan(
    photo: str | os.PathLike[str] | bytes,
    subject: str = "table",
    rules: Rules | str | None = None,
    previous: Melds = "",
) -> Scan:
    """Read the tiles in a photo, given as a path or as the file's bytes.

    The `subject` is a `table`, whose rows are probably melds, or a `rack`. `previous` is the table
    as it was a turn ago. A photo that cannot be read raises a `KibitzError` that says what to do.
    """
    from kibitz.rummikub.vision.inference import read_picture
    from kibitz.rummikub.vision.networks import load_networks
    from kibitz.rummikub.vision.pictures import open_picture

    subject = cast(Subject, pick("subject", subject, get_args(Subject)))
    rules = PRESETS.parse(rules)
    before = [token.tile for token in chain(*read_rows(previous, rules.wrap))]
    if before and subject == "rack":
        raise KibitzError("last turn's table helps to read a table, not a rack")
    if rules.take_back:  # tiles may then leave the table
        before = []
    return read_picture(open_picture(photo), load_networks(), subject, rules, before)
