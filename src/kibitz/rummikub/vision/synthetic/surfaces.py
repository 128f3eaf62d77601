"""What tiles lie on, and the things around them that are not tiles."""

import string
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from kibitz.rummikub.vision.poses import resample, upright
from kibitz.rummikub.vision.synthetic.paint import (
    SYMBOLS,
    Colour,
    any_colour,
    clouds,
    direction,
    hsv,
    lettering,
    log_uniform,
    noise,
    shaded,
    stretched,
)

ORNAMENTS = "✿❀❁❄✦✶♣♠♥♦★●○◆☘☂♞⚀⚂⚄⚅❖❦✤✺"


def surface(rng: Random, size: tuple[int, int]) -> Image.Image:
    """Wood, cloth, stone or a pattern, at some angle."""
    side = max(size) * 3 // 4
    texture = rng.choices((_wood, _plain, _cloth, _stone, _checks, _blotches), (6, 4, 3, 2, 2, 2))
    step = direction(rng) * 0.52  # the picture's diagonal then fits in the texture
    pixel = upright(side / 2 * (1 + 1j) - step * complex(*size) / 2, step)
    picture = resample(texture[0](rng, side), pixel, size)
    return picture.filter(ImageFilter.EDGE_ENHANCE) if rng.random() < 0.3 else picture


def clutter(rng: Random, fonts: Sequence[Path]) -> Image.Image:
    """A score sheet, a lid, a cup, a finger or an ornament, at about 32 pixels to a tile."""
    return rng.choices((_sheet, _ornament, _dish, _finger), (4, 3, 2, 1))[0](rng, fonts)


def _tinted(grey: Image.Image, colour: Colour, contrast: float) -> Image.Image:
    return ImageOps.colorize(grey, shaded(colour, 1 - contrast), shaded(colour, 1 + contrast / 2))


def _wood(rng: Random, side: int) -> Image.Image:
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


def _finger(rng: Random, fonts: Sequence[Path]) -> Image.Image:
    finger = Image.new("RGBA", (24, 110))
    skin, draw = hsv(rng, (12, 28), (0.25, 0.55), (0.35, 0.95)), ImageDraw.Draw(finger)
    draw.rounded_rectangle((0, 0, 23, 109), 11, skin, shaded(skin, 0.8), 2)
    draw.ellipse((5, 3, 18, 20), rng.choice((shaded(skin, 1.15), any_colour(rng))))
    return finger
