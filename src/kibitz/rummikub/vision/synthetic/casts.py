"""The print and the moulding of real tiles, lifted from photos, for invented editions to use.

A photo that is warped stays flat. With casts, real numerals and jokers stand on racks, and lie at
any angle on tiles that have sides, in any ink.
"""

import io
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from kibitz.rummikub.rules.tiles import JOKER, Tile, rank
from kibitz.rummikub.vision.poses import Pose, Pyramid, upright

PIXELS = 80  # to a tile's width
SMALLEST = 60  # pixels; the print on a smaller tile is too blurred to lift
HEIGHT, LEVEL = 1.4, 0.47  # of the real tiles and their numerals' middles, in widths
FLAT = 200  # the grey of a relief where the tile is neither lit nor shaded


class Cast(NamedTuple):
    ink: Image.Image  # a mask, cut to the print
    relief: Image.Image  # the light and shade of the whole face, without the print


Casts = Mapping[str, Sequence[Cast]]  # by what is `printed`


def printed(tile: Tile) -> str:
    return "joker" if tile == JOKER else str(rank(tile))


def casts_of(photos: Iterable[tuple[bytes, Sequence[tuple[Tile, Pose]]]]) -> Casts:
    """From photos in which the whole of each tile shows."""
    casts: dict[str, list[Cast]] = {}
    for jpeg, tiles in photos:
        pyramid = Pyramid(Image.open(io.BytesIO(jpeg)).convert("RGB"))
        for tile, pose in tiles:
            if pose.size >= SMALLEST and (cast := _cast(pyramid, pose)):
                casts.setdefault(printed(tile), []).append(cast)
    return casts


def _cast(pyramid: Pyramid, pose: Pose) -> Cast | None:
    """Nothing if the print is faint, or runs into the tile's edge."""
    tall, middle = round(HEIGHT * PIXELS), pose.outer(upright(1j * (HEIGHT / 2 - LEVEL), 1))
    square = np.asarray(pyramid.crop(middle, HEIGHT, tall), float)
    face = square[:, (tall - PIXELS) // 2 :][:, :PIXELS]
    shares = face / np.median(face[10:-10, 10:-10], axis=(0, 1)).clip(1)
    taken, (y, x) = 1 - shares.min(axis=2), np.ogrid[:tall, :PIXELS]
    off_centre = np.maximum(abs(x / PIXELS - 0.5), abs(y / PIXELS - LEVEL))
    darkest = np.percentile(taken[off_centre < 0.3], 95)
    if darkest < 0.45:
        return None
    ink = np.clip((taken / darkest - 0.25) / 0.55, 0, 1) * (off_centre < 0.44)
    if ink[off_centre > 0.42].max() > 0.3:
        return None
    mask = Image.fromarray((255 * ink).astype(np.uint8))
    bare = np.asarray(mask.filter(ImageFilter.MaxFilter(5))) == 0
    inside = np.minimum(np.minimum(x, PIXELS - x), np.minimum(y, tall - y)) / PIXELS
    light = (shares.mean(axis=2) - 1).clip(-0.25, 0.2) * bare * np.clip(inside * 14 - 0.6, 0, 1)
    relief = Image.fromarray((FLAT * (1 + light)).astype(np.uint8))
    return Cast(mask.crop(mask.point(lambda grey: grey > 60).getbbox()), relief)
