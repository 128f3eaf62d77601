"""What tiles lie on, and the things around them that are not tiles."""

import cmath
import math
import string
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from kibitz.rummikub.vision.poses import pairs
from kibitz.rummikub.vision.synthetic.paint import (
    SYMBOLS,
    Colour,
    any_colour,
    clouds,
    hsv,
    lettering,
    log_uniform,
    noise,
    shaded,
    stretched,
)

ORNAMENTS = "✿❀❁❄✦✶♣♠♥♦★●○◆☘☂♞⚀⚂⚄⚅❖❦✤✺"


def surface(rng: Random, side: int) -> Image.Image:
    """A square of wood, cloth, stone or a pattern."""
    texture = rng.choices((wood, _plain, _cloth, _stone, _checks, _blotches), (6, 4, 3, 2, 2, 2))
    picture = texture[0](rng, side)
    return picture.filter(ImageFilter.EDGE_ENHANCE) if rng.random() < 0.3 else picture


def clutter(rng: Random, fonts: Sequence[Path]) -> Image.Image:
    """A score sheet, a lid, a cup or an ornament, at about 32 pixels to a tile."""
    return rng.choices((_sheet, _ornament, _dish), (4, 3, 2))[0](rng, fonts)


def _tinted(grey: Image.Image, colour: Colour, contrast: float) -> Image.Image:
    return ImageOps.colorize(grey, shaded(colour, 1 - contrast), shaded(colour, 1 + contrast / 2))


def wood(rng: Random, side: int) -> Image.Image:
    size = side, side
    grain = clouds(rng, size, rng.randint(2, 12), rng.randint(side // 4, side))
    grain = Image.blend(grain, clouds(rng, size, 3, rng.randint(4, 24)), rng.uniform(0.2, 0.7))
    return _tinted(grain, hsv(rng, (10, 42), (0.2, 0.8), (0.2, 0.9)), rng.uniform(0.15, 0.7))


def _plain(rng: Random, side: int) -> Image.Image:
    pale = hsv(rng, (20, 60), (0, 0.15), (0.7, 1))
    colour = pale if rng.random() < 0.5 else any_colour(rng)
    return _tinted(clouds(rng, (side, side), 4, 4), colour, 0.08)


def _cloth(rng: Random, side: int) -> Image.Image:
    threads = rng.randint(side // 5, side)
    weave = clouds(rng, (side, side), threads, rng.randint(threads // 3, threads))
    return _tinted(weave, any_colour(rng), rng.uniform(0.1, 0.9))


def _stone(rng: Random, side: int) -> Image.Image:
    size = side, side
    swirl = Image.blend(clouds(rng, size, 5, 5), clouds(rng, size, 30, 30), rng.uniform(0.1, 0.4))
    sharpness = rng.uniform(5, 50)
    veins = swirl.point(lambda grey: min(255, abs(grey - 128) * sharpness))
    return _tinted(veins, hsv(rng, (0, 360), (0, 0.15), (0.3, 0.9)), rng.uniform(0.1, 0.6))


def _checks(rng: Random, side: int) -> Image.Image:
    period = rng.randint(4, side // 4)
    stripes = np.arange(side) % period < period * rng.uniform(0.1, 0.6)
    grey = np.add.outer(stripes * 127, stripes * rng.choice((0, 127))).astype(np.uint8)
    return ImageOps.colorize(Image.fromarray(grey), (235, 232, 225), any_colour(rng))


def _blotches(rng: Random, side: int) -> Image.Image:
    """A printed tablecloth."""
    cloth = Image.new("RGB", (side, side), rng.choice((any_colour(rng), (238, 235, 225))))
    for _ in range(3):
        size = side * log_uniform(rng, 0.02, 0.2)
        motif = stretched(lettering(SYMBOLS, rng.choice(ORNAMENTS)), size, size)
        motif, colour = motif.rotate(rng.uniform(0, 360), expand=True), any_colour(rng)
        for _ in range(rng.randint(3, 25)):
            cloth.paste(colour, (rng.randrange(side), rng.randrange(side)), motif)
    return cloth


def _sheet(rng: Random, fonts: Sequence[Path]) -> Image.Image:
    paper, ink = (240, 238, 230), hsv(rng, (200, 380), (0, 1), (0.05, 0.7))
    ground, ink = (paper, ink) if rng.random() < 0.65 else (any_colour(rng), any_colour(rng))
    sheet = Image.new("RGBA", (rng.randint(80, 220), rng.randint(70, 200)), ground)
    font, top = rng.choice(fonts), rng.randint(4, 30)
    letters = rng.choice((string.ascii_letters, string.ascii_lowercase, string.digits + "+-  "))
    while top < sheet.height - 20:
        height = log_uniform(rng, 7, 36)
        line = lettering(font, rng.choice("2R5a7e") + "".join(rng.choices(letters + "  ", k=9)))
        line = stretched(line, line.width * height / line.height, height)
        sheet.paste((*ink, 255), (rng.randint(3, 30), top), line)
        top += round(height * rng.uniform(1.2, 2.5))
    return sheet


def _ornament(rng: Random, fonts: Sequence[Path]) -> Image.Image:
    if rng.random() < 0.6:
        mask = lettering(SYMBOLS, rng.choice(ORNAMENTS))
    else:
        mask = lettering(rng.choice(fonts), rng.choice("ACEFHKMNRTUVWXYaekmw&%#@"))
    size = log_uniform(rng, 12, 70)
    mask = stretched(mask, size, size)
    ornament = Image.new("RGBA", mask.size, any_colour(rng))
    ornament.putalpha(mask)
    return ornament


def _dish(rng: Random, fonts: Sequence[Path]) -> Image.Image:
    side = round(log_uniform(rng, 20, 130))
    dish = Image.new("RGBA", (side, side))
    draw = ImageDraw.Draw(dish)
    for share in sorted((1, rng.random(), rng.random()), reverse=True):
        draw.circle((side / 2, side / 2), share * side / 2, any_colour(rng))
    speckle = Image.fromarray(noise(rng, 12, 12) // rng.randint(2, 9)).resize(dish.size)
    return ImageChops.subtract(
        dish, Image.merge("RGBA", [speckle] * 3 + [Image.new("L", dish.size)])
    )


def hand(rng: Random) -> Image.Image:
    """A hand and its sleeve, pointing up, at about 32 pixels to a tile."""
    picture = Image.new("RGBA", (170, 400))
    skin, draw = hsv(rng, (8, 28), (0.2, 0.6), (0.3, 0.97)), ImageDraw.Draw(picture)
    nail = rng.choice((shaded(skin, 1.15), shaded(skin, 1.15), any_colour(rng)))
    for finger in range(5):
        root = complex(48 + 20 * finger, 170 if finger == 0 else 125)
        length = rng.uniform(85, 110) if finger == 2 else rng.uniform(35, 100)
        tip = root + cmath.rect(length, (finger - 2) * rng.uniform(0.05, 0.2) - math.pi / 2)
        for width, light in (24, 0.7), (20, 0.9), (12, 1):
            draw.line(pairs([root, tip]), shaded(skin, light), width)
            draw.circle(pairs([tip])[0], width / 2, shaded(skin, light))
        draw.circle(pairs([tip + 3j])[0], 6.5, nail)
    draw.rounded_rectangle((38, 105, 140, 230), 35, skin)
    draw.rectangle((52, 200, 126, 400), skin)
    draw.rectangle((42, rng.randint(240, 400), 136, 400), any_colour(rng))
    shading = clouds(rng, picture.size, 8, 14).point(lambda grey: 200 + grey // 5)
    return ImageChops.multiply(picture, shading.convert("RGBA"))
