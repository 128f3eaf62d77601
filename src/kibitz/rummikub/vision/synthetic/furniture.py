"""Racks, the box, stacks of tiles and hands, put on a stage."""

import math
from random import Random

from kibitz.rummikub.vision.poses import upright
from kibitz.rummikub.vision.synthetic import layouts
from kibitz.rummikub.vision.synthetic.paint import (
    Colour,
    any_colour,
    direction,
    hsv,
    scatter,
    shaded,
)
from kibitz.rummikub.vision.synthetic.stage import Plane, Stage, leaning, rectangle
from kibitz.rummikub.vision.synthetic.surfaces import hand, wood
from kibitz.rummikub.vision.zones import Zone

RACK_SHADES = [
    ((0, 360), (0, 0.4), (0.03, 0.22)),
    ((0, 360), (0, 0.4), (0.03, 0.22)),
    ((205, 235), (0.4, 0.9), (0.15, 0.7)),  # blue
    ((15, 42), (0.3, 0.7), (0.25, 0.9)),  # wood
    ((30, 60), (0, 0.25), (0.6, 0.95)),  # cream
]


class Rack:
    """A design of rack. Its tiers lean back, and each may hide the feet of the one behind."""

    def __init__(self, rng: Random, stage: Stage, half: float) -> None:
        edition = stage.edition
        self.stage, self.half = stage, half
        self.colour = hsv(rng, *rng.choice(RACK_SHADES)) if rng.random() < 0.85 else any_colour(rng)
        self.grain = wood(rng, 96).convert("RGBA") if rng.random() < 0.2 else None
        self.lean = math.radians(rng.triangular(30, 80, 62))
        self.tiers = rng.choice((1, 2, 2, 2, 2, 2, 3, 3))
        self.pitch = min(edition.height + 0.35, edition.foot + rng.uniform(0, 1.2))
        self.step = stage.thickness + rng.choice((0.04, rng.uniform(0.05, 0.5)))
        self.headroom = rng.uniform(-0.8, 0.25)  # of its back, over the tiles' tops
        self.lip = rng.uniform(0, min(0.45, edition.height - edition.foot))
        self.base = rng.uniform(0.15, 0.8)
        self.height = (self.tiers - 1) * self.pitch + edition.height + self.base

    def put(
        self, rng: Random, bag: layouts.Bag, place: complex, across: complex, zone: Zone
    ) -> None:
        stage, tall = self.stage, self.stage.edition.height
        front = leaning(place, across, self.lean)
        shadow = leaning(place - across * 0.8j, across)
        if rng.random() < 0.6:
            stage.slab(shadow, complex(self.half, 1), 0, shaded(self.colour, 0.5))
        upside_down = 0.06 * (self.pitch > tall and self.lip < 0.15)
        order = range(self.tiers) if stage.faces(front) else reversed(range(self.tiers))
        melds, used = rng.choice((0, 0.2, 0.4, 0.9)), rng.choice((1, 1, rng.uniform(0.2, 0.8)))
        for tier in order:
            behind = self.tiers - 1 - tier
            plane = front.moved(
                -1j * (behind * self.pitch + self.base + tall / 2), -behind * self.step
            )
            empty = tier > 0 and rng.random() < 0.12
            half = max(1.1, self.half * used)
            rows = [] if empty else layouts.tier(rng, bag, half, upside_down, melds)
            rows = layouts.moved(rows, rng.uniform(-1, 1) * (self.half - half))
            top = -tall / 2 - (self.headroom if tier == 0 else min(self.headroom, -0.1))
            if not stage.faces(front):
                stage.lay(rows, plane, zone)
            self._board(plane, top, tall / 2 + self.base)
            if stage.faces(front):
                stage.lay(rows, plane, zone, dazzled=0.008)
                self._board(
                    plane.moved(0, stage.thickness + 0.03),
                    tall / 2 - self.lip,
                    tall / 2 + self.base,
                )

    def _board(self, plane: Plane, top: float, bottom: float) -> None:
        stage, reach = self.stage, complex(self.half + 0.2, (bottom - top) / 2)
        plane = plane.moved(1j * (top + bottom) / 2)
        stage.slab(
            plane,
            reach,
            stage.rng.uniform(0.05, 0.2),
            shaded(self.colour, stage.rng.uniform(0.8, 1.2)),
        )
        if self.grain:
            stage.paste(self.grain, stage.view(plane), upright(0, 1), reach)


def put_box(rng: Random, stage: Stage, place: complex) -> None:
    """An open box, with the tiles that are not in play."""
    reach, across = complex(rng.uniform(2.5, 6), rng.uniform(2, 3.5)), direction(rng)
    colour: Colour = rng.choice((any_colour(rng), (30, 60, 150), (225, 220, 210), (25, 25, 28)))
    floor, deep = leaning(place, across).moved(0, 0.05), rng.uniform(0.6, 1.6)
    stage.slab(floor, reach, 0.05, shaded(colour, rng.uniform(0.4, 1)))
    walls = []
    for a, b in zip(rectangle(reach), [*rectangle(reach)[1:], -reach], strict=True):
        wall = leaning(place + across * (a + b) / 2, across * (b - a) / abs(b - a), math.pi / 2)
        walls.append((wall.moved(-0.5j * deep), complex(abs(b - a), deep) / 2))
    for inner in True, False:
        for wall, size in walls:
            if stage.faces(wall) == inner:
                stage.slab(wall, size, 0.08, shaded(colour, rng.uniform(0.6, 1.1)))
        for layer in range(rng.randint(1, 2) * inner):
            fill = rng.choice((layouts.packed, layouts.heap))
            rows = fill(rng, layouts.Bag(rng, 2), reach - 0.6 - 0.6j, stage.edition.height)
            stage.lay(rows, floor.moved(0, layer * stage.thickness), "aside")


def put_mat(rng: Random, stage: Stage, place: complex, reach: complex) -> None:
    """A mat or a board that the game is played on, which is not to be taken for a box."""
    stage.slab(leaning(place), reach, rng.uniform(0.02, 0.4), any_colour(rng))


def put_stack(rng: Random, stage: Stage, place: complex) -> None:
    """Tiles of the pool, face down on each other."""
    across = direction(rng)
    for layer in range(rng.randint(2, 7)):
        back = layouts.Laid(None, place + scatter(rng, 0.04), across)
        stage.lay([[back]], leaning().moved(0, layer * stage.thickness), "aside")


def put_hand(rng: Random, stage: Stage, fingertip: complex) -> None:
    sprite, across = hand(rng), direction(rng) * rng.uniform(0.9, 1.25)
    reach = complex(*sprite.size) / 64
    pose = upright(fingertip + across * 1j * (reach.imag - 0.7), across)
    shadow = sprite.point([0] * 768 + [level // 3 for level in range(256)])
    stage.paste(shadow, stage.view(leaning(scatter(rng, 0.6))), pose, reach)
    stage.paste(sprite, stage.view(leaning().moved(0, 0.6)), pose, reach)
