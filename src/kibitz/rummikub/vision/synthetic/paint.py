"""Random colours, textures and lettering."""

import colorsys
import math
from functools import lru_cache
from pathlib import Path
from random import Random

import matplotlib
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, int, int]
Range = tuple[float, float]

# It comes with matplotlib, so it is on every machine, and it has faces, suits and stars.
SYMBOLS = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")


def hsv(rng: Random, hue: Range, saturation: Range, value: Range) -> Colour:
    """A colour from within these ranges, the hue's in degrees."""
    red, green, blue = colorsys.hsv_to_rgb(
        rng.uniform(*hue) / 360 % 1, rng.uniform(*saturation), rng.uniform(*value)
    )
    return round(255 * red), round(255 * green), round(255 * blue)


def any_colour(rng: Random) -> Colour:
    return hsv(rng, (0, 360), (0, rng.choice((0.2, 0.7, 1))), (0.05, 1))


def shaded(colour: Colour, factor: float) -> Colour:
    red, green, blue = (min(255, round(part * factor)) for part in colour)
    return red, green, blue


def log_uniform(rng: Random, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def direction(rng: Random) -> complex:
    angle = rng.uniform(0, math.tau)
    return complex(math.cos(angle), math.sin(angle))


def scatter(rng: Random, spread: float) -> complex:
    return complex(rng.gauss(0, spread), rng.gauss(0, spread))


def noise(rng: Random, *shape: int) -> NDArray[np.uint8]:
    return np.frombuffer(rng.randbytes(math.prod(shape)), np.uint8).reshape(shape)


def clouds(rng: Random, size: tuple[int, int], columns: int, rows: int) -> Image.Image:
    """Smooth grey noise, with so many blotches each way."""
    return Image.fromarray(noise(rng, rows, columns)).resize(size, Image.Resampling.BICUBIC)


def lettering(font: Path, text: str, bolder: int = 0) -> Image.Image:
    """The mask of some text, cut to its ink."""
    face = _typeface(font)
    left, top, right, bottom = face.getbbox(text, stroke_width=bolder)
    mask = Image.new("L", (int(right - left) + 2, int(bottom - top) + 2))
    ImageDraw.Draw(mask).text((1 - left, 1 - top), text, 255, face, stroke_width=bolder)
    return mask.crop(mask.getbbox())


def stretched(mask: Image.Image, width: float, height: float) -> Image.Image:
    return mask.resize((max(1, round(width)), max(1, round(height))), Image.Resampling.BILINEAR)


@lru_cache(maxsize=256)
def _typeface(font: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font, 64, layout_engine=ImageFont.Layout.BASIC)
