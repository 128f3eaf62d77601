"""An invented edition: the shape, plastic, typeface and inks of its tiles."""

from collections.abc import Sequence
from colorsys import rgb_to_hsv
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw

from kibitz.rummikub.rules.tiles import JOKER, Tile, colour
from kibitz.rummikub.vision.synthetic.casts import FLAT, HEIGHT, LEVEL, PIXELS, Casts, printed
from kibitz.rummikub.vision.synthetic.jokers import joker
from kibitz.rummikub.vision.synthetic.paint import (
    SYMBOLS,
    Colour,
    Range,
    clouds,
    direction,
    hsv,
    lettering,
    shaded,
    stretched,
)
from kibitz.rummikub.vision.synthetic.typography import any_typography

Shade = tuple[Range, Range, Range]  # hue, saturation and value
Inks = tuple[Sequence[Shade], ...]  # the shades of black, blue, orange and red

INKS: Inks = (
    [((0, 360), (0, 0.25), (0.02, 0.2)), ((180, 260), (0, 0.3), (0.08, 0.32))],
    [
        ((205, 240), (0.65, 1), (0.36, 0.95)),
        ((192, 212), (0.55, 1), (0.6, 0.95)),  # light blue
        ((165, 198), (0.55, 1), (0.4, 0.8)),  # teal
    ],
    [
        ((19, 34), (0.65, 1), (0.85, 1)),
        ((14, 28), (0.7, 1), (0.68, 1)),  # burnt orange
        ((28, 42), (0.7, 1), (0.65, 1)),  # ochre
        ((38, 54), (0.75, 1), (0.75, 0.98)),  # yellow
    ],
    [
        ((-14, 11), (0.7, 1), (0.7, 0.98)),
        ((-22, 4), (0.55, 0.9), (0.7, 0.95)),  # pinkish
        ((-16, 6), (0.65, 0.95), (0.42, 0.7)),  # dark red
    ],
)
GREEN: Shade = (105, 160), (0.6, 1), (0.35, 0.7)  # some sets have it for blue
HUES_APART = 13  # the fewest degrees between one edition's red and its orange
PLASTICS: Sequence[Shade] = [
    ((0, 360), (0, 0.04), (0.88, 1)),
    ((35, 58), (0.04, 0.16), (0.86, 1)),
    ((38, 54), (0.12, 0.32), (0.84, 0.98)),
]
AGED: Shade = (30, 48), (0.25, 0.45), (0.75, 0.95)  # wood, or plastic that has yellowed
LOGOS = ("Rummikub", "Rummikub", "Rummy", "RUMMY", "Original", "Rummi", "CLASSIC")
BADGES = "●●●○○♥♥★◆▲■◎♣♠✿"


class Edition:
    """Draws tiles `pixels` wide. Other lengths are in tile widths, from the top left corner.

    With `casts` it has the real edition's print, and more often than not its very shape.
    """

    def __init__(
        self,
        rng: Random,
        fonts: Sequence[Path],
        inks: Inks,
        pixels: int,
        worn: bool = True,
        casts: Casts | None = None,
    ) -> None:
        self.rng, self.fonts, self.pixels = rng, fonts, pixels
        self.height = rng.uniform(1.25, 1.55)
        self.plastic = hsv(rng, *(AGED if rng.random() < 0.04 else rng.choice(PLASTICS)))
        self.inks = _inks(rng, inks)
        self.type = any_typography(rng, fonts)
        self.level = max(rng.uniform(0.4, 0.58), self.type.height / 2 + rng.uniform(0.09, 0.22))
        self.level = min(self.level, self.height / 2 - 0.05)
        if rng.random() < 0.06:
            self.level = self.height / 2
        self._casts = {text: rng.choice(many) for text, many in (casts or {}).items()}
        self._replica = bool(self._casts) and rng.random() < 0.65
        if self._replica:
            self.height, self.level = HEIGHT, LEVEL
            tall = float(np.median([cast.ink.height for cast in self._casts.values()])) / PIXELS
            self.type = self.type._replace(height=tall, stretch=1, widest=0.9)
        self.foot = self.level + self.type.height / 2  # of the numeral
        self._gloss = rng.choice((0, 0.03, 0.1, 0.3)) * worn  # the share that mirror a lamp
        self._lamp = (
            hsv(rng, (25, 45), (0, 0.5), (0.9, 1)) if rng.random() < 0.7 else (225, 238, 255)
        )
        self.highlighted = 0.0  # the share that an app lights up
        self._wear = 0.12 * worn
        self._light = direction(rng)
        self._relief = rng.choice((0, 0.012, 0.025)) * pixels
        self._underlined = rng.choice("_.") if rng.random() < 0.15 and not casts else ""
        self._outlined = rng.random() < (0.02 if worn else 0.15)
        design = self._casts["joker"].ink if "joker" in self._casts else joker(rng, fonts)
        self._joker = stretched(design, *self._joker_size())
        self._motley = rng.random() < 0.15 and not casts
        self._badge, self._badge_ink = self._design_badge()
        self._back = self._mould(dimple=False)
        self._front = self._mould(dimple=self._replica or rng.random() < 0.6)
        self._numerals: dict[str, Image.Image] = {}

    def face(self, tile: Tile) -> Image.Image:
        rng = self.rng
        if tile == JOKER:
            face = self._printed(self._joker, self.inks[rng.choice((0, 0, 0, 3, 3, 3, 1, 2))])
            for ink in self.inks * self._motley:
                patches = clouds(rng, self._joker.size, 3, 3).point(lambda grey: 255 * (grey > 170))
                self._stamp(face, ImageChops.multiply(self._joker, patches), self.level, ink)
            return face
        if (text := printed(tile)) not in self._numerals:
            mask = self._casts[text].ink if text in self._casts else self.type.numeral(text)
            self._numerals[text] = self.type.fitted(mask, self.pixels)
        ink = shaded(self.inks[colour(tile)], rng.uniform(0.93, 1.07))
        face = self._printed(self._numerals[text], ink)
        if text in ("6", "9") and self._underlined:
            wide = 0.3 if self._underlined == "_" else 0.07
            mark = Image.new("L", (round(wide * self.pixels), round(0.06 * self.pixels)), 255)
            self._stamp(face, mark, self.foot + 0.07, ink)
        return face

    def dazzled(self) -> Image.Image:
        """A tile whose numeral is lost in a reflection."""
        return self._printed(self._joker.point(lambda grey: 0), self.rng.choice(self.inks))

    def back(self, logo: bool) -> Image.Image:
        """A tile that lies face down."""
        back = self._back.copy()
        if logo:
            self._stamp(back, self._badge, self.height / 2, self._badge_ink or self.inks[1])
        return back

    def _printed(self, mask: Image.Image, ink: Colour) -> Image.Image:
        rng, face = self.rng, self._front.copy()
        if self._outlined:
            for side in range(4):
                self._stamp(face, mask, self.level, shaded(ink, 0.4), 1j**side * self.pixels / 45)
        elif self._relief:  # the walls of a sunken or raised numeral catch the light
            shift = self._light * self._relief
            self._stamp(face, mask, self.level, shaded(self.plastic, 0.65), shift)
            self._stamp(face, mask, self.level, shaded(self.plastic, 1.1), -shift)
        if rng.random() < self._wear:
            wear = clouds(rng, mask.size, rng.randint(2, 9), rng.randint(2, 9))
            mask = ImageChops.multiply(mask, wear.point(lambda grey: 120 + grey * 0.7))
        self._stamp(face, mask, self.level, ink)
        if rng.random() < self._gloss:
            shine, blotches = rng.uniform(0.25, 0.75), rng.choice((1, 2, 2, 4))
            veil = clouds(rng, mask.size, blotches, blotches).point(lambda g: (90 + g / 2) * shine)
            self._stamp(face, ImageChops.multiply(mask, veil), self.level, self._lamp)
            if rng.random() < 0.3:
                tint = Image.new("RGBA", face.size, shaded(self._lamp, rng.uniform(0.8, 1)))
                face = ImageChops.multiply(face, tint)
        if self.highlighted and rng.random() < self.highlighted:
            glow = hsv(rng, (45, 130), (0.1, 0.4), (1, 1))
            face = ImageChops.multiply(face, Image.new("RGBA", face.size, glow))
        room = self.height - self.foot - self._badge.height / self.pixels
        if room > 0.12 and not self._replica:
            level = self.height - self._badge.height / self.pixels / 2 - min(room / 2, 0.17)
            self._stamp(face, self._badge, level, self._badge_ink or ink)
        return face

    def _stamp(
        self, face: Image.Image, mask: Image.Image, level: float, ink: Colour, shift: complex = 0
    ) -> None:
        left = (face.width - mask.width) / 2 + shift.real
        top = level * self.pixels - mask.height / 2 + shift.imag
        face.paste((*ink, 255), (round(left), round(top)), mask)

    def _joker_size(self) -> tuple[float, float]:
        width = self.rng.uniform(0.58, 0.86)
        height = min(width * self.rng.uniform(0.95, 1.25), 2 * self.level - 0.08)
        return width * self.pixels, height * self.pixels

    def _design_badge(self) -> tuple[Image.Image, Colour | None]:
        """What is under the numeral, and its colour if that is not the numeral's."""
        rng = self.rng
        moulded = shaded(self.plastic, rng.uniform(0.75, 1))
        if rng.random() < 0.55:
            mask = lettering(rng.choice(self.fonts), rng.choice(LOGOS))
            width, height = rng.uniform(0.55, 0.84), rng.uniform(0.1, 0.2)
            ink = rng.choice((moulded, moulded, moulded, None, self.inks[0], self.inks[1]))
        else:
            mask = lettering(SYMBOLS, rng.choice(BADGES), rng.randint(0, 3))
            width = height = rng.uniform(0.1, 0.36)
            ink = rng.choice((moulded, None, None))
        return stretched(mask, width * self.pixels, height * self.pixels), ink

    def _mould(self, dimple: bool) -> Image.Image:
        """A blank tile, with its bevel and any dimple lit from one side."""
        rng, size = self.rng, (self.pixels, round(self.pixels * self.height))
        y, x = (np.mgrid[: size[1], : size[0]] + 0.5) / self.pixels
        inside = np.minimum(np.minimum(x, 1 - x), np.minimum(y, self.height - y))
        bevel = np.clip(1 - inside / rng.uniform(0.025, 0.12), 0, 1)
        depth = bevel**2 * 0.03
        if dimple and not self._replica:
            under = self.height - self.foot > 0.6 and rng.random() < 0.3
            level = (self.height + self.foot) / 2 if under else self.level
            radius = rng.uniform(0.18, 0.28) if under else rng.uniform(0.36, 0.46)
            bowl = 1 - ((x - 0.5) ** 2 + (y - level) ** 2) / radius**2
            depth += np.clip(bowl, 0, 1) * rng.uniform(0.01, 0.1)
        down, across = np.gradient(depth * self.pixels)
        slope = across * self._light.real + down * self._light.imag
        light = 1 + slope * rng.uniform(0.1, 0.4) - bevel**2 * rng.uniform(0, 0.3)
        if dimple and self._replica:
            relief = rng.choice([*self._casts.values()]).relief.resize(size)
            light *= (np.asarray(relief) / FLAT) ** rng.uniform(0.6, 1.8)
        blank = Image.fromarray(np.clip(light[..., None] * self.plastic, 0, 255).astype(np.uint8))
        outline = Image.new("L", size)
        corner = rng.uniform(0.02, 0.16) * self.pixels
        ImageDraw.Draw(outline).rounded_rectangle((0, 0, size[0] - 1, size[1] - 1), corner, 255)
        blank.putalpha(outline)
        return blank


def _inks(rng: Random, shades: Inks) -> list[Colour]:
    while True:
        inks = [hsv(rng, *rng.choice(choices)) for choices in shades]
        orange, red = (360 * rgb_to_hsv(*ink)[0] for ink in inks[2:])
        if (orange - red + 180) % 360 - 180 >= HUES_APART:
            break
    if rng.random() < 0.05:
        inks[1] = hsv(rng, *GREEN)
    return inks
