"""Flat things painted in perspective, back to front, with a record of which tiles still show.

Lengths are in tile widths. In the room, x runs to the player's right and y towards the player,
and z runs up.
"""

import math
from collections.abc import Sequence
from itertools import chain, count
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from kibitz.rummikub.rules.tiles import Tile
from kibitz.rummikub.vision.planes import Homography, warped
from kibitz.rummikub.vision.poses import Pose, pairs, upright
from kibitz.rummikub.vision.synthetic.editions import Edition
from kibitz.rummikub.vision.synthetic.layouts import Laid, Row
from kibitz.rummikub.vision.synthetic.paint import Colour, scatter, shaded, stretched
from kibitz.rummikub.vision.zones import ZONES, Zone

Vector = NDArray[np.float64]

NEAREST = 2.5  # nothing nearer to the camera is drawn
HIDDEN = 0.4  # a numeral cannot be read if less of it shows
NUMERAL = [complex(x, y) for x in (-0.26, -0.09, 0.09, 0.26) for y in (-0.18, 0, 0.18)]
RIM = [complex(x, y) for x in (-0.4, 0, 0.4) for y in (-0.35, 0.3, 0.65)]


class Label(NamedTuple):
    """The truth about a tile in a scene."""

    tile: Tile | None  # None if it lies face down, or its numeral is hidden
    pose: Pose
    zone: Zone
    row: int  # tiles that lie side by side have the same, in every view of the scene
    shown: float = 1  # the share of its numeral that is in sight


class Eye(NamedTuple):
    """Where the camera is. Angles are in radians."""

    elevation: float = math.pi / 2
    azimuth: float = 0
    roll: float = 0
    target: complex = 0  # the point of the table that it looks at
    lens: float = 1  # the focal length, as a share of the picture's longer side
    zoom: float = 1


class Plane(NamedTuple):
    origin: Vector
    right: Vector
    down: Vector

    @property
    def normal(self) -> Vector:
        (a, b, c), (d, e, f) = self.right, self.down
        return np.array([b * f - c * e, c * d - a * f, a * e - b * d])

    def moved(self, by: complex, lift: float = 0) -> "Plane":
        shift = by.real * self.right + by.imag * self.down + lift * self.normal
        return self._replace(origin=self.origin + shift)


def leaning(place: complex = 0, across: complex = 1, lean: float = 0) -> Plane:
    """A plane through a point of the table, raised by `lean` about its line `across`."""
    towards = across * 1j * math.cos(lean)
    return Plane(
        np.array([place.real, place.imag, 0]),
        np.array([across.real, across.imag, 0]),
        np.array([towards.real, towards.imag, -math.sin(lean)]),
    )


def rectangle(reach: complex, centre: complex = 0) -> list[complex]:
    return [centre + corner for corner in (-reach, reach.conjugate(), reach, -reach.conjugate())]


class Stage:
    def __init__(
        self, rng: Random, edition: Edition, size: tuple[int, int], tile_width: float, eye: Eye
    ) -> None:
        self.rng, self.edition = rng, edition
        self.picture = Image.new("RGB", size)
        self.decoys: list[complex] = []  # where there is something that might pass for a numeral
        self.thickness = rng.uniform(0.12, 0.3)
        self._side = rng.uniform(0.6, 1)
        self._backs_have_logos = rng.random() < 0.4
        self._labels: list[Label] = []
        self._rows = {zone: count(1000 * number) for number, zone in enumerate(ZONES)}
        self._owners = Image.new("I", size)  # at each pixel, 1 + the index of its label, or 0

        focal = eye.lens * max(size)
        self.distance = focal / tile_width / eye.zoom
        across = complex(math.cos(eye.azimuth), math.sin(eye.azimuth))
        facing = leaning(eye.target, across, math.pi / 2 - eye.elevation)
        self._position = facing.origin + facing.normal * self.distance
        lens = upright(complex(*size) / 2, focal * complex(math.cos(eye.roll), math.sin(eye.roll)))
        self._camera = Homography.of(lens).matrix @ [facing.right, facing.down, -facing.normal]

    def view(self, plane: Plane) -> Homography:
        columns = plane.right, plane.down, plane.origin - self._position
        return Homography(self._camera @ np.transpose(columns))

    def faces(self, plane: Plane) -> bool:
        """Whether the camera sees the plane's front."""
        return bool(plane.normal @ (self._position - plane.origin) > 0)

    def cover(self, texture: Image.Image, view: Homography, unit: float) -> None:
        """Spread a texture over a plane, with so many of its pixels to a tile's width."""
        pixels = Homography.of(upright(complex(*texture.size) / 2, unit)) @ view.inverse()
        seen = warped(texture.convert("RGBA"), pixels, self.picture.size)
        self.picture.paste(seen, mask=seen)

    def paste(self, sprite: Image.Image, view: Homography, pose: Pose, reach: complex) -> None:
        """Put a sprite on a plane, about a pose. It hides what was there."""
        self._paste(sprite, view @ Homography.of(pose), reach, 0)

    def slab(self, plane: Plane, reach: complex, thickness: float, colour: Colour) -> None:
        """A board whose face is on the plane."""
        front, back = self.view(plane), self.view(plane.moved(0, -thickness))
        corners = rectangle(reach)
        if min(map(front.depth, corners)) > NEAREST:
            near = front if self.faces(plane) else back
            self._sides([*map(front, corners)], [*map(back, corners)], colour, 1.2)
            self._fill([*map(near, corners)], colour)

    def lay(self, rows: Sequence[Row], plane: Plane, zone: Zone, dazzled: float = 0) -> None:
        """Tiles with their backs on the plane. A share of them mirror a lamp past reading."""
        edition, top = self.edition, plane.moved(0, self.thickness)
        under, over = self.view(plane), self.view(top)
        numbered = [
            (n, laid) for row, n in zip(rows, self._rows[zone], strict=False) for laid in row
        ]
        tiles = [(row, laid) for row, laid in numbered if self._in_view(over, laid)]
        tiles.sort(key=lambda pair: -over.depth(pair[1].centre))
        reach = complex(1, edition.height) / 2
        outlines = [
            [laid.centre + laid.across * corner for corner in rectangle(0.97 * reach)]
            for _, laid in tiles
        ]
        self._shadows([[*map(under, outline)] for outline in outlines])
        for outline in outlines:
            self._sides([*map(over, outline)], [*map(under, outline)], edition.plastic, self._side)
        for row, (tile, centre, across) in tiles:
            if tile is None or not self.faces(top):
                tile, sprite = None, edition.back(self._backs_have_logos)
                self.decoys += [over(centre)] * self._backs_have_logos
            elif self.rng.random() < dazzled:
                tile, sprite = None, edition.dazzled()
            else:
                sprite = edition.face(tile)
            numeral = upright(centre + across * 1j * (edition.level - edition.height / 2), across)
            self._labels.append(Label(tile, over.pose(numeral), zone, row))
            owner = len(self._labels) * self.faces(top)
            self._paste(sprite, over @ Homography.of(upright(centre, across)), reach, owner)

    def defocus(self, strength: float, sharp_at: float) -> None:
        """Blur the table by its distance from the depth `sharp_at`, and most at its far side."""
        a, b, c = self.view(leaning()).inverse().matrix[2]
        y, x = np.mgrid[: self.picture.height : 16, : self.picture.width : 16]
        blur = np.abs(np.maximum(a * x + b * y + c, 0) * sharp_at - 1)
        blur /= max(blur.max(), 0.2)
        sharp = self.picture.copy()
        for low, high in (0, 0.5), (0.5, 1):
            share = Image.fromarray((np.clip((blur - low) * 2, 0, 1) * 255).astype(np.uint8))
            blurred = sharp.filter(ImageFilter.GaussianBlur(strength * high))
            self.picture.paste(blurred, mask=share.resize(sharp.size, Image.Resampling.BILINEAR))

    def labels(self) -> list[Label]:
        """Those of the tiles that are still in sight, row by row."""
        owners, (width, height) = np.asarray(self._owners), self.picture.size

        def share(number: int, pose: Pose, points: list[complex]) -> float:
            spots = pairs([*map(pose.at, points)])
            inside = [(int(y), int(x)) for x, y in spots if 0 <= x < width and 0 <= y < height]
            return sum(int(owners[spot]) == number for spot in inside) / len(points)

        labels = []
        for number, label in enumerate(self._labels, 1):
            shown = share(number, label.pose, NUMERAL)
            if shown >= HIDDEN:
                labels.append(label._replace(shown=shown))
            elif share(number, label.pose, RIM) > 0.3:
                labels.append(label._replace(tile=None, shown=shown))
        return sorted(labels, key=lambda label: label.row)

    def _in_view(self, view: Homography, laid: Laid) -> bool:
        if view.depth(laid.centre) < NEAREST:
            return False
        pose = view.pose(upright(laid.centre, laid.across))
        (x, y), (width, height), edge = pairs([pose.centre])[0], self.picture.size, pose.width
        return pose.size > 3 and -edge < x < width + edge and -edge < y < height + edge

    def _fill(self, outline: list[complex], colour: Colour) -> None:
        ImageDraw.Draw(self.picture).polygon(pairs(outline), colour)
        ImageDraw.Draw(self._owners).polygon(pairs(outline), 0)

    def _sides(
        self, top: list[complex], bottom: list[complex], colour: Colour, light: float
    ) -> None:
        for a, b in (0, 1), (1, 2), (3, 0), (2, 3):
            side = [top[a], top[b], bottom[b], bottom[a]]
            self._fill(side, shaded(colour, light * (0.85 if a % 2 else 1)))

    def _shadows(self, outlines: list[list[complex]]) -> None:
        if not outlines:
            return
        rng, unit = self.rng, abs(outlines[0][1] - outlines[0][0])
        darkness, fall = rng.randint(10, 190), scatter(rng, 0.09 * unit)
        points, margin = np.array(pairs([*chain(*outlines)])), unit / 2 + 6
        low = np.maximum(points.min(axis=0) - margin, 0).astype(int)
        width, height = (np.minimum(points.max(axis=0) + margin, self.picture.size) - low) // 3
        if min(width, height) < 1:
            return
        mask, fall = Image.new("L", (int(width), int(height))), fall - complex(*low)
        for outline in outlines:
            ImageDraw.Draw(mask).polygon(pairs([(at + fall) / 3 for at in outline]), darkness)
        mask = mask.filter(ImageFilter.BoxBlur(unit * rng.uniform(0.01, 0.05)))
        mask = mask.resize((3 * mask.width, 3 * mask.height), Image.Resampling.BILINEAR)
        self.picture.paste(0, tuple(low.tolist()), mask)

    def _paste(self, sprite: Image.Image, view: Homography, reach: complex, owner: int) -> None:
        if min(map(view.depth, rectangle(reach))) < view.depth(0) / 3 or view.depth(0) <= 0:
            return
        corners = [*map(view, rectangle(reach))]
        xs, ys = zip(*pairs(corners), strict=True)
        left, top = max(0, int(min(xs))), max(0, int(min(ys)))
        right, bottom = map(min, (int(max(xs)) + 1, int(max(ys)) + 1), self.picture.size)
        if right <= left or bottom <= top:
            return
        wide, tall = (1.2 * abs(corners[side] - corners[0]) for side in (1, 3))
        if wide < sprite.width or tall < sprite.height:  # warping alone would alias
            sprite = stretched(sprite, min(wide, sprite.width), min(tall, sprite.height))
        steps = sprite.width / reach.real / 2, 1j * sprite.height / reach.imag / 2
        padded = sprite.crop((-2, -2, sprite.width + 2, sprite.height + 2))  # for a smooth edge
        pixels = Homography.of(Pose(complex(*padded.size) / 2, *steps)) @ view.inverse()
        pixels @= Homography.of(upright(complex(left, top), 1))
        seen = warped(padded, pixels, (right - left, bottom - top))
        self.picture.paste(seen, (left, top), seen)
        self._owners.paste(
            owner, (left, top), seen.getchannel("A").convert("1", dither=Image.Dither.NONE)
        )
