"""A whole scene, and the truth about it."""

import cmath
import io
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Literal, NamedTuple

from PIL import Image, ImageDraw, ImageFilter

from kibitz.rummikub.rules.tiles import NAMES, Tile
from kibitz.rummikub.vision.poses import Pose, pairs, resample, upright
from kibitz.rummikub.vision.synthetic import layouts
from kibitz.rummikub.vision.synthetic.camera import photograph
from kibitz.rummikub.vision.synthetic.editions import INKS, Edition, Inks
from kibitz.rummikub.vision.synthetic.paint import (
    SYMBOLS,
    any_colour,
    direction,
    hsv,
    log_uniform,
    scatter,
    shaded,
)
from kibitz.rummikub.vision.synthetic.surfaces import clutter, surface

Kind = Literal["table", "rack", "heap", "empty"]


class Scene(NamedTuple):
    jpeg: bytes
    rows: list[list[tuple[Tile, Pose]]]
    decoys: list[complex]  # where there is something that might pass for a numeral

    @property
    def tiles(self) -> list[tuple[Tile, Pose]]:
        return [tile for row in self.rows for tile in row]


def draw_scene(
    seed: int | str,
    kind: Kind,
    fonts: Sequence[Path],
    size: tuple[int, int] = (800, 600),
    tile_width: float = 48,
    inks: Inks = INKS,
    jokers: int = 2,
    margin: float = 0.6,
) -> Scene:
    """Numerals keep `margin` tile widths from the edges. Below 0, some are cut off."""
    rng = Random(seed)
    edition = Edition(rng, fonts, inks, round(tile_width * 1.3))
    stage = _Stage(rng, edition, size, tile_width, kind, margin)
    bag = layouts.Bag(rng, jokers)
    for _ in range(rng.choice((0, 0, 2, 5)) + 6 * (kind == "empty")):
        stage.drop(clutter(rng, fonts))
    if kind == "rack":
        stage.rack(bag)
    elif kind != "empty":
        layout = layouts.table if kind == "table" else layouts.heap
        stage.lay(layout(rng, bag, stage.reach, edition.height))
    jpeg = io.BytesIO()
    photograph(rng, stage.picture, tile_width).save(jpeg, "JPEG", quality=rng.randint(55, 95))
    return Scene(jpeg.getvalue(), stage.rows, stage.decoys)


def draw_plainly(rows: Sequence[Sequence[str]], seed: int = 0) -> Image.Image:
    """These rows of named tiles, one under another, seen from straight above in even light."""
    rng, width = Random(seed), 60
    size = width * (max(map(len, rows)) + 3), width * (2 * len(rows) + 2)
    stage = _Stage(rng, Edition(rng, [SYMBOLS], INKS, width), size, width, "table", margin=0)
    stage.squash, stage.recession, stage.turn = 1, 0, 1
    stage.picture.paste((110, 75, 50), (0, 0, *size))
    for number, row in enumerate(rows):
        first = complex((1 - len(row)) / 2, 2 * number + 1 - len(rows))
        stage.lay(
            [[layouts.Laid(NAMES.index(name), first + 1.02 * n, 1) for n, name in enumerate(row)]]
        )
    return stage.picture


class _Stage:
    """The picture so far, and the camera's view of the table, whose unit is a tile's width."""

    def __init__(
        self,
        rng: Random,
        edition: Edition,
        size: tuple[int, int],
        tile_width: float,
        kind: Kind,
        margin: float,
    ) -> None:
        self.rng, self.edition, self.scale, self.margin = rng, edition, tile_width, margin
        self.picture = surface(rng, size)
        self.rows: list[list[tuple[Tile, Pose]]] = []
        self.decoys: list[complex] = []
        self.middle = complex(*size) / 2
        self.reach = self.middle / tile_width * 1.15
        slant = rng.triangular(0, 0.75 if kind == "rack" else 1.05, 0.15)
        self.squash = cmath.cos(slant).real
        self.recession = cmath.sin(slant).real * rng.uniform(0.15, 0.4) / abs(self.reach)
        level = kind == "rack" or rng.random() < 0.6
        self.turn = cmath.rect(1, rng.gauss(0, 0.08)) if level else direction(rng)
        self.thickness = rng.uniform(0.1, 0.3)
        self.side = shaded(edition.plastic, rng.uniform(0.6, 0.95))
        self.backs_have_logos = rng.random() < 0.4

    def project(self, point: complex) -> complex:
        point *= self.turn
        seen = complex(point.real, point.imag * self.squash) / (1 - point.imag * self.recession)
        return self.middle + seen * self.scale

    def pose(self, centre: complex, across: complex) -> Pose:
        a, b, c, d = (self.project(centre + across * 1j**side / 2) for side in range(4))
        return Pose(self.project(centre), a - c, b - d)

    def drop(self, thing: Image.Image) -> None:
        rng = self.rng
        centre = complex(rng.uniform(-1, 1) * self.reach.real, rng.uniform(-1, 1) * self.reach.imag)
        pose = self.pose(centre, direction(rng) * log_uniform(rng, 0.7, 1.4))
        self._paste(thing, pose, 32)
        self.decoys += [pose.at(scatter(rng, thing.width / 128)) for _ in range(2)]

    def lay(self, rows: list[layouts.Row]) -> None:
        """Draw those of the rows that are in view, farthest first."""
        rng, edition = self.rng, self.edition
        rows = [row for row in rows if all(map(self._in_view, row))]
        tiles = [(laid, self.pose(laid.centre, laid.across)) for row in rows for laid in row]
        self._shadows([pose for _, pose in tiles])
        draw = ImageDraw.Draw(self.picture)
        for _, pose in tiles:  # the camera sees the sides that face it
            lean = 1j * (1 - self.squash**2) ** 0.5 + (self.middle - pose.centre) / (
                3 * abs(self.middle)
            )
            top = self._outline(pose, 0.485)
            for a, b in zip(top, [*top[1:], top[0]], strict=True):
                drop = lean * self.thickness * pose.width
                draw.polygon(pairs([a, b, b + drop, a + drop]), self.side)
        for laid, pose in sorted(tiles, key=lambda pair: pair[1].centre.imag):
            if laid.tile is None:
                self._paste(edition.back(self.backs_have_logos), pose, edition.pixels)
                self.decoys.append(pose.at(-0.2j))
            else:
                self._paste(edition.face(laid.tile), pose, edition.pixels)
                if rng.random() < 0.15:
                    self.decoys.append(pose.at(1j * (edition.height / 2 - 0.25)))
        faces = ([(t.tile, self._numeral(t)) for t in row if t.tile is not None] for row in rows)
        self.rows += filter(None, faces)

    def rack(self, bag: layouts.Bag) -> None:
        """Tiers from the back to the front, each of which may hide the feet of the last."""
        rng, edition = self.rng, self.edition
        shades = [((0, 360), (0, 0.4), (0.03, 0.25)), ((15, 42), (0.3, 0.7), (0.3, 0.9))]
        colour = hsv(rng, *rng.choice(shades)) if rng.random() < 0.7 else any_colour(rng)
        shown = min(edition.height + 0.2, edition.foot + rng.triangular(-0.07, 1.1, 0.1))
        pitch = shown + rng.choice((0, 0, rng.uniform(0, 0.4)))
        tiers, half = rng.choice((2, 2, 3)), self.reach.real * rng.uniform(0.6, 0.85)
        upside_down = 0.1 if shown > edition.height - edition.level + edition.type.height / 2 else 0
        top = -tiers * pitch / 2 + rng.uniform(-1, 1)
        self._board(top + rng.uniform(-0.3, 0.6), top + pitch, half, colour)
        for _ in range(tiers):
            self.lay(layouts.tier(rng, bag, top + edition.height / 2, half, upside_down))
            depth = max(pitch, edition.height - shown + 0.2) + 0.3
            self._board(top + shown, top + shown + depth, half, colour)
            top += pitch

    def _board(self, top: float, bottom: float, half: float, colour: tuple[int, int, int]) -> None:
        draw, half = ImageDraw.Draw(self.picture), half + 0.3
        for end, light in ((bottom, self.rng.uniform(0.8, 1.1)), (top + 0.07, 1.35)):
            corners = [-half + top * 1j, half + top * 1j, half + end * 1j, -half + end * 1j]
            draw.polygon(pairs(list(map(self.project, corners))), shaded(colour, light))

    def _numeral(self, laid: layouts.Laid) -> Pose:
        rise = self.edition.level - self.edition.height / 2
        return self.pose(laid.centre + laid.across * 1j * rise, laid.across)

    def _in_view(self, laid: layouts.Laid) -> bool:
        pose = self._numeral(laid)
        offset, margin = pose.centre - self.middle, self.margin * pose.width
        return (
            abs(offset.real) < self.middle.real - margin
            and abs(offset.imag) < self.middle.imag - margin
        )

    def _outline(self, pose: Pose, half: float) -> list[complex]:
        corners = (-1, -1), (1, -1), (1, 1), (-1, 1)
        return [pose.at(complex(x, y * self.edition.height) * half) for x, y in corners]

    def _shadows(self, poses: list[Pose]) -> None:
        rng, (width, height) = self.rng, self.picture.size
        mask = Image.new("L", (width // 3, height // 3))
        draw, darkness = ImageDraw.Draw(mask), rng.randint(10, 170)
        fall = scatter(rng, 0.08 * self.scale)
        for pose in poses:
            draw.polygon(pairs([(p + fall) / 3 for p in self._outline(pose, 0.52)]), darkness)
        mask = mask.filter(ImageFilter.BoxBlur(self.scale * rng.uniform(0.005, 0.04)))
        self.picture.paste(0, mask=mask.resize(self.picture.size, Image.Resampling.BILINEAR))

    def _paste(self, sprite: Image.Image, pose: Pose, pixels: float) -> None:
        """Put a sprite's middle at a pose, with so many of its `pixels` to a tile's width."""
        padded = sprite.crop((-2, -2, sprite.width + 2, sprite.height + 2))  # for a smooth edge
        frame = pose.outer(upright(-complex(*padded.size) / 2 / pixels, 1 / pixels))
        corners = [frame.at(complex(x, y)) for x in (0, padded.width) for y in (0, padded.height)]
        xs, ys = zip(*pairs(corners), strict=True)
        left, top = int(min(xs)), int(min(ys))
        size = int(max(xs)) - left + 1, int(max(ys)) - top + 1
        seen = resample(padded, frame.inner(upright(complex(left, top), 1)), size)
        self.picture.paste(seen, (left, top), seen)
