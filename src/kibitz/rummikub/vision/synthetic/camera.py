"""What a room's light and a phone's camera do to a scene."""

from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter

from kibitz.rummikub.vision.poses import pairs
from kibitz.rummikub.vision.synthetic.paint import clouds, direction, noise, shaded


def photograph(rng: Random, scene: Image.Image, tile_width: float) -> Image.Image:
    scene = ImageChops.multiply(scene, _light(rng, scene.size))
    if rng.random() < 0.35:
        lamp = 255, rng.randint(225, 253), rng.randint(170, 250)
        scene.paste(lamp if rng.random() < 0.5 else (250, 252, 255), mask=_glare(rng, scene.size))
    scene = _focus(rng, scene, tile_width)
    scene = scene.point(_tones(rng))
    scene = ImageEnhance.Color(scene).enhance(rng.triangular(0.6, 1.5, 1))
    grain = rng.choice((2, 4, 8, 16))
    patch = noise(rng, 128, 128, 3) // (256 // grain)
    repeated = np.tile(patch, (scene.height // 128 + 1, scene.width // 128 + 1, 1))
    speckle = Image.fromarray(repeated[: scene.height, : scene.width])
    return ImageChops.add(scene, speckle, offset=-grain // 2)


def _light(rng: Random, size: tuple[int, int]) -> Image.Image:
    """Uneven light, with the shadows of hands and the phone, which have a tint of their own."""
    side, unevenness = 96, rng.uniform(0, 0.45)
    light = clouds(rng, (side, side), 3, 3).point(lambda grey: 255 - grey * unevenness)
    light = light.convert("RGB")
    for _ in range(rng.choice((0, 0, 1, 2))):
        mask, centre = Image.new("L", light.size), complex(rng.random(), rng.random()) * side
        corners = [centre + direction(rng) * rng.uniform(15, 70) for _ in range(4)]
        ImageDraw.Draw(mask).polygon(pairs(corners), 255)
        tint = shaded((rng.randint(215, 255), 235, rng.randint(200, 255)), rng.uniform(0.33, 0.9))
        shadow = ImageChops.multiply(light, Image.new("RGB", light.size, tint))
        light.paste(shadow, mask=mask.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 5))))
    return light.resize(size, Image.Resampling.BILINEAR)


def _glare(rng: Random, size: tuple[int, int]) -> Image.Image:
    strength, blotches = rng.uniform(0.2, 0.7), rng.choice((2, 3, 4, 6, 12))
    glare = clouds(rng, (96, 96), blotches, blotches)
    glare = glare.point(lambda grey: max(0, grey - 150) * 2.4 * strength)
    return glare.resize(size, Image.Resampling.BILINEAR)


def _focus(rng: Random, scene: Image.Image, tile_width: float) -> Image.Image:
    if rng.random() < 0.12:  # a shaking hand
        shake = direction(rng) * tile_width * rng.uniform(0.02, 0.07)
        moved = ImageChops.offset(scene, round(shake.real), round(shake.imag))
        scene = Image.blend(scene, moved, 0.5)
    if rng.random() < 0.25:
        return scene.filter(ImageFilter.SHARPEN if tile_width > 36 else ImageFilter.DETAIL)
    return scene.filter(ImageFilter.BoxBlur(tile_width * rng.triangular(0, 0.05, 0)))


def _tones(rng: Random) -> list[int]:
    """Exposure, white balance and contrast, as a table for each channel."""
    warmth = rng.choice((rng.uniform(0.1, 0.6), rng.uniform(-0.35, 0.3), rng.gauss(0, 0.05)))
    balance = np.array([1, 1 - warmth * rng.uniform(0.25, 0.55), 1 - warmth])
    exposure = rng.triangular(0.35, 1.35, 1.08) / balance.max()
    haze = rng.triangular(-0.06, 0.15, 0)
    levels = np.linspace(0, 1, 256) ** rng.triangular(0.75, 1.6, 1) * (1 - haze) + haze
    table = np.clip(np.outer(balance * exposure, levels), 0, 1) * 255
    return [round(level) for level in table.flat]
