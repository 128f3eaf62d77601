"""An invented edition's numerals: a typeface, bent so that no two editions have the same."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from kibitz.rummikub.vision.synthetic.paint import SYMBOLS, lettering, stretched


class Typography(NamedTuple):
    font: Path
    bolder: int
    height: float  # in tile widths
    stretch: float
    widest: float  # two digits are squeezed to fit this
    tracking: float
    plain_one: bool  # a 1 is a bare stroke
    waist: float  # how far the middle of a digit is raised, in its heights
    lean: float
    rounded: float  # how far its corners are, in pixels of the lettering

    def numeral(self, text: str) -> Image.Image:
        digits = [_digit(self.font, digit, self.bolder) for digit in text]
        if self.plain_one:
            stroke = _digit(SYMBOLS, "I", self.bolder + 1)
            stroke = stretched(stroke, stroke.width, digits[0].height)
            digits = [stroke if d == "1" else mask for d, mask in zip(text, digits, strict=True)]
        tall = max(digit.height for digit in digits)
        gap = round(self.tracking * tall)
        mask = Image.new("L", (sum(digit.width + gap for digit in digits) - gap, tall))
        left = 0
        for digit in digits:
            mask.paste(digit, (left, (tall - digit.height) // 2))
            left += digit.width + gap
        return self._bent(mask)

    def fitted(self, mask: Image.Image, pixels: int) -> Image.Image:
        """A numeral at its size on a tile that is so many pixels wide."""
        width = min(self.widest, self.height * self.stretch * mask.width / mask.height)
        return stretched(mask, width * pixels, self.height * pixels)

    def _bent(self, mask: Image.Image) -> Image.Image:
        down = np.linspace(0, 1, mask.height)
        rows = (down + self.waist * np.sin(np.pi * down)) * (mask.height - 1)
        mask = Image.fromarray(np.pad(np.asarray(mask)[rows.round().astype(int)], 12))
        shear = 1, self.lean, -self.lean * mask.height / 2, 0, 1, 0
        mask = mask.transform(mask.size, Image.Transform.AFFINE, shear, Image.Resampling.BILINEAR)
        if self.rounded:
            blurred = mask.filter(ImageFilter.GaussianBlur(self.rounded))
            mask = blurred.point(lambda grey: (grey - 70) * 3)
        return mask.crop(mask.getbbox())


def any_typography(rng: Random, fonts: Sequence[Path]) -> Typography:
    height = rng.uniform(0.62, 0.95) if rng.random() < 0.3 else rng.uniform(0.36, 0.62)
    return Typography(
        font=rng.choice(fonts),
        bolder=rng.choice((0, 0, 1, 1, 2, 3)),
        height=height,
        stretch=rng.uniform(0.75, 1.15),
        widest=min(0.9, height * rng.uniform(1.05, 1.7)),
        tracking=rng.uniform(0.02, 0.18),
        plain_one=rng.random() < 0.1,
        waist=rng.uniform(-0.05, 0.07),
        lean=rng.uniform(0.05, 0.2) if rng.random() < 0.04 else 0,
        rounded=rng.choice((0, 0, rng.uniform(0.8, 1.8))),
    )


_digit = cache(lettering)
