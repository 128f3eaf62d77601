"""Photos in `assist`, checked against the followed game."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from kibitz.cli.rummikub.photos import read_photos, table_in
from kibitz.rummikub.following.entry import Entry
from kibitz.rummikub.following.inference import disagreements
from kibitz.rummikub.following.snapshot import Snapshot
from kibitz.rummikub.rules.melds import write_table
from kibitz.rummikub.rules.notation import Notation
from kibitz.rummikub.rules.tiles import counted, write_tiles


class Seen(NamedTuple):
    entry: Entry  # what the photos do not show is as it was
    misfits: list[str]  # the reasons to ask before taking it in


def look(now: Snapshot, photos: Sequence[Path], subject: str, notation: Notation) -> Seen:
    """The `rack`, the `table` or `both`."""
    rules, rack, table = now.rules, write_tiles(now.position.rack), write_table(now.position.table)
    previous, held = "" if subject == "rack" else table, "" if subject == "table" else rack
    read = read_photos(photos, subject, str(rules), notation, previous, held)
    if subject == "rack":
        rack = str(read)
    else:
        rack, table = " ".join(read.rack) or rack, table_in(read, photos, str(rules))
    entry = Entry.read(rules, rack, table)
    misfits = list(disagreements(replace(now, entry=entry)))
    is_deal = not (now.turns or now.position.rack or entry.table)
    if is_deal and len(entry.rack) != rules.deal:
        misfits.append(f"That is {counted(len(entry.rack), 'tile')}, but {rules.deal} are dealt.")
    if read.unread:
        misfits.append(f"{counted(len(read.unread), 'tile')} could not be read.")
    return Seen(entry, misfits)
