"""Real photos with their tiles outlined and named, in the format of YOLO's segmentation sets."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from kibitz.core.errors import KibitzError
from kibitz.core.files.storage import reporting
from kibitz.rummikub.rules.tiles import COLOUR_NAMES, JOKER, Tile, tile_of


class Outlined(NamedTuple):
    tile: Tile
    outline: list[complex]


def read_labelled(folder: Path, part: str) -> dict[Path, list[Outlined]]:
    """The photos of `folder`/`part`, whose classes are the lines of `folder`/classes.txt."""
    with reporting("read", folder / "classes.txt"):
        tiles = [_tile(name) for name in (folder / "classes.txt").read_text().split()]
    photos = {}
    for path in sorted((folder / part).glob("*.jpg")):
        with reporting("read", path), Image.open(path) as photo:
            lines = map(str.split, path.with_suffix(".txt").read_text().splitlines())
            photos[path] = [
                Outlined(tiles[int(line[0])], _points(line[1:], photo.size))
                for line in lines
                if line
            ]
    if not photos:
        raise KibitzError(f"there are no photos in {folder / part}")
    return photos


def _tile(name: str) -> Tile:
    if name == "joker":
        return JOKER
    colour, rank = name.split("_")
    return tile_of(COLOUR_NAMES.index(colour), int(rank))


def _points(shares: list[str], size: tuple[int, int]) -> list[complex]:
    return [complex(x, y) for x, y in np.array(shares, float).reshape(-1, 2) * size]
