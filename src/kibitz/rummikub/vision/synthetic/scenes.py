"""A whole scene, and the truth about it."""

import cmath
import io
import math
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Literal, NamedTuple

from PIL import Image, ImageEnhance

from kibitz.rummikub.rules.tiles import NAMES, Tile
from kibitz.rummikub.vision.poses import Pose, upright
from kibitz.rummikub.vision.synthetic import furniture, layouts
from kibitz.rummikub.vision.synthetic.camera import photograph
from kibitz.rummikub.vision.synthetic.casts import Casts
from kibitz.rummikub.vision.synthetic.editions import INKS, Edition, Inks
from kibitz.rummikub.vision.synthetic.layouts import Bag
from kibitz.rummikub.vision.synthetic.paint import SYMBOLS, direction, log_uniform, scatter
from kibitz.rummikub.vision.synthetic.screens import draw_screen
from kibitz.rummikub.vision.synthetic.stage import Eye, Label, Stage, leaning
from kibitz.rummikub.vision.synthetic.surfaces import clutter, surface

# A `table` is seen from above and a `seat` is a table seen from low down. A `rack` fills the
# picture, and `both` is taken from behind one. A `screen` is an app's.
Kind = Literal["table", "seat", "rack", "both", "screen", "heap", "empty"]

ELEVATIONS: dict[Kind, tuple[int, int, int]] = {  # in degrees: lowest, highest and commonest
    "table": (55, 90, 85),
    "seat": (22, 55, 33),
    "rack": (8, 75, 35),
    "both": (25, 65, 40),
    "heap": (30, 90, 85),
    "empty": (25, 90, 70),
}


class Scene(NamedTuple):
    jpeg: bytes
    labels: list[Label]
    decoys: list[complex]  # where there is something that might pass for a numeral

    @property
    def tiles(self) -> list[tuple[Tile, Pose]]:
        """Those whose numerals are in sight."""
        return [
            (tile, pose) for tile, pose, _, _, shown in self.labels if tile is not None and shown
        ]


def draw_scene(
    seed: int | str,
    kind: Kind,
    fonts: Sequence[Path],
    size: tuple[int, int] = (800, 600),
    tile_width: float = 48,
    inks: Inks = INKS,
    jokers: int = 2,
    eye: Eye | None = None,
    casts: Casts | None = None,
) -> Scene:
    """A seed always lays the same table, so that another `eye` gives another view of it."""
    rng, bag = Random(seed), Bag(Random(f"{seed} bag"), jokers)
    edition = Edition(rng, fonts, inks, round(tile_width * 1.3), kind != "screen", casts)
    if kind == "screen":
        edition.highlighted = rng.choice((0, 0, 0.2))
        stage = Stage(rng, edition, size, tile_width, Eye(lens=100))
        draw_screen(rng, stage, fonts, bag)
        return Scene(compressed(rng, stage.picture), stage.labels(), stage.decoys)

    reach = complex(*size) / 2 / tile_width
    usual = any_eye(rng, kind)
    stage = Stage(rng, edition, size, tile_width, eye or usual)
    _set_table(Random(f"{seed} table"), stage, kind, fonts, bag, reach, usual)
    picture = photograph(rng, stage.picture, tile_width * 0.8)
    return Scene(compressed(rng, picture), stage.labels(), stage.decoys)


def draw_plainly(rows: Sequence[Sequence[str]], seed: int = 0) -> Image.Image:
    """These rows of named tiles, one under another, seen from straight above in even light."""
    rng, width = Random(seed), 60
    size = width * (max(map(len, rows)) + 3), width * (2 * len(rows) + 2)
    plain = tuple(shades[:1] for shades in INKS)
    edition = Edition(rng, [SYMBOLS], plain, width, worn=False)
    stage = Stage(rng, edition, size, width, Eye(lens=100))
    stage.picture.paste((110, 75, 50), (0, 0, *size))
    for number, row in enumerate(rows):
        first = complex((1 - len(row)) / 2, 2 * number + 1 - len(rows))
        laid = [layouts.Laid(NAMES.index(name), first + 1.02 * n, 1) for n, name in enumerate(row)]
        stage.lay([laid], leaning(), "table")
    return stage.picture


def any_eye(rng: Random, kind: Kind) -> Eye:
    facing = kind in ("rack", "both") or rng.random() < 0.65
    swing = rng.choice((0.05, 0.2, 0.4)) if kind in ("rack", "both") else 0.15
    return Eye(
        elevation=math.radians(rng.triangular(*ELEVATIONS[kind])),
        azimuth=max(-0.9, min(0.9, rng.gauss(0, swing))) if facing else rng.uniform(0, math.tau),
        roll=rng.gauss(0, 0.06) + (rng.random() < 0.04) * rng.randint(1, 3) * math.pi / 2,
        lens=rng.triangular(0.7, 2, 0.8),
    )


def compressed(rng: Random, picture: Image.Image) -> bytes:
    jpeg = io.BytesIO()
    picture.save(jpeg, "JPEG", quality=rng.randint(55, 95))
    return jpeg.getvalue()


def _set_table(
    rng: Random, stage: Stage, kind: Kind, fonts: Sequence[Path], bag: Bag, reach: complex, eye: Eye
) -> None:
    """Everything in the room, from the back to the front. `reach` is half the view from above."""
    half = min(rng.uniform(4.5, 8), reach.real * rng.uniform(0.55, 1.05))
    rack, tall = furniture.Rack(rng, stage, half), stage.edition.height
    foot, middle, spread = _plan(rng, kind, rack, reach, eye.elevation)

    _spread_cloth(rng, stage, middle, abs(spread) + abs(foot - middle) / 2)
    if rng.random() < 0.1:
        furniture.put_mat(rng, stage, middle, spread * rng.uniform(0.6, 1.1) + 1 + 1j)
    for _ in range(rng.choice((0, 0, 2, 5)) + 6 * (kind == "empty")):
        _drop(rng, stage, clutter(rng, fonts), middle + scatter(rng, abs(spread) / 2))
    facing = abs(eye.azimuth) < 0.7  # or else what stands around might be in front of the melds
    if kind not in ("heap", "empty") and (facing or eye.elevation > 1):
        _surround(Random(rng.random()), stage, rack, middle, spread)
    if kind == "heap" or (kind == "rack" and rng.random() < 0.15):
        loose = rng.choice((layouts.heap, layouts.lines))(rng, bag, spread, tall)
        stage.lay(layouts.moved(loose, middle), leaning(), "table")
    elif kind == "rack" and rng.random() < 0.45:
        if rng.random() < 0.4:
            furniture.put_box(rng, stage, foot + complex(rng.gauss(0, 4), -rng.uniform(6, 9)))
    elif kind != "empty":
        rows = layouts.moved(layouts.table(rng, bag, spread, tall), middle)
        stage.lay(rows, leaning(), "table", dazzled=0.008)
    if kind == "rack" and rng.random() < 0.15:  # tiles that lie in front of the rack
        rows = layouts.table(rng, bag, complex(reach.real, 0.7), tall)
        stage.lay(layouts.moved(rows, foot + 2.5j), leaning(), "table")
    if kind in ("rack", "both") and rng.random() < 0.3:  # and tiles that lie beside it
        deep = min(4, foot.imag - middle.imag - spread.imag)
        rows = layouts.table(rng, bag, complex(3, deep / 2 + 0.3), tall)
        beside = complex(rng.choice((-1, 1)) * (half + 4.2), 1.5 - deep / 2)
        stage.lay(layouts.moved(rows, foot + beside), leaning(), "table")
    for _ in range(rng.choice((0, 0, 0, 0, 1, 2))):
        furniture.put_hand(rng, stage, middle + scatter(rng, abs(spread) / 2))
    if eye.elevation < 1 and rng.random() < 0.7:
        unit = stage.view(leaning()).pose(upright(0, 1)).width
        stage.defocus(unit * rng.uniform(0.012, 0.055), stage.distance * rng.uniform(0.75, 1))
    if kind in ("rack", "both") or (kind == "seat" and facing and rng.random() < 0.3):
        rack.put(rng, bag, foot, cmath.rect(1, rng.gauss(0, 0.08)), "rack")
        if rng.random() < 0.1:
            furniture.put_hand(rng, stage, foot + complex(rng.choice((-1, 1)) * half, -2))


def _plan(
    rng: Random, kind: Kind, rack: furniture.Rack, reach: complex, elevation: float
) -> tuple[complex, complex, complex]:
    """Where the player's rack stands, and the middle and the reach of the melds."""
    deep = min(reach.imag / math.sin(elevation), 1.7 * reach.imag)
    filled = rng.choice((1, 1, rng.uniform(0.45, 0.9)))  # the rest of the view shows what is around
    if kind not in ("rack", "both"):
        middle, spread = -0.2j * deep * math.cos(elevation), complex(reach.real, deep) * 0.9
        return middle + 1j * (spread.imag + 2), middle, spread * filled
    hidden = rack.height * math.sin(rack.lean + elevation) / math.sin(elevation)
    near = hidden * rng.uniform(0.3, 0.7) if kind == "rack" else deep * rng.uniform(0.5, 0.8)
    near = min(near, 0.7 * max(reach.real, reach.imag))
    spread = complex(reach.real * 1.1, deep * 0.7) * filled
    clear = max(2, min(hidden, 5) * rng.uniform(0.5, 1))
    return complex(rng.gauss(0, 0.7), near), 1j * (near - clear - spread.imag - 0.5), spread


def _surround(
    rng: Random, stage: Stage, rack: furniture.Rack, middle: complex, spread: complex
) -> None:
    """Other players' racks, the box and the pool, around the melds."""
    for side in -1j, -1 + 0j, 1 + 0j:
        edge = middle + complex(side.real * spread.real, side.imag * spread.imag)
        if (chance := rng.random()) < 0.25:
            across = side / 1j * cmath.rect(1, rng.gauss(0, 0.2))
            rack.put(rng, Bag(rng, 2), edge + side * 4, across, "aside")
        elif chance < 0.4:
            furniture.put_box(rng, stage, edge + side * 5)
        elif chance < 0.52:
            for step in range(rng.randint(1, 6)):
                furniture.put_stack(rng, stage, edge + side * (2 + 1.8j * (step - 2)))


def _spread_cloth(rng: Random, stage: Stage, middle: complex, reach: float) -> None:
    """The table's top, and the room past its edge."""
    room = surface(rng, 96).resize(stage.picture.size, Image.Resampling.BILINEAR)
    stage.picture = ImageEnhance.Brightness(room).enhance(rng.uniform(0.3, 1))
    side, across = max(stage.picture.size) * 3 // 4, rng.choice((1, 1j, direction(rng)))
    top = stage.view(leaning(middle, across))
    stage.cover(surface(rng, side), top, side / reach / rng.uniform(1.9, 2.8))


def _drop(rng: Random, stage: Stage, thing: Image.Image, place: complex) -> None:
    view, pose = stage.view(leaning()), upright(place, direction(rng) * log_uniform(rng, 0.7, 1.4))
    stage.paste(thing, view, pose, complex(*thing.size) / 64)
    stage.decoys += [view(pose.at(scatter(rng, thing.width / 128))) for _ in range(2)]
