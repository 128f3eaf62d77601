"""The screen of an invented Rummikub app: a table, a rack, and buttons that look like tiles."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random

from PIL import ImageDraw, ImageOps

from kibitz.rummikub.rules.tiles import Tile
from kibitz.rummikub.vision.poses import pairs, upright
from kibitz.rummikub.vision.synthetic import layouts
from kibitz.rummikub.vision.synthetic.paint import (
    SYMBOLS,
    Colour,
    any_colour,
    clouds,
    hsv,
    lettering,
    shaded,
    stretched,
)
from kibitz.rummikub.vision.synthetic.stage import Stage, leaning, rectangle
from kibitz.rummikub.vision.synthetic.surfaces import surface, wood
from kibitz.rummikub.vision.zones import Zone

CAPTIONS = ["789", "777", "123", "+", "Sort", "Draw", "Undo", "End turn", "Player 2", "0:12", "OK"]
WORDS = ["Your", "turn", "Play", "tiles", "points", "Bob", "Pool:", "good", "left", "(8)", "16%"]
ICONS = "↺↻✓✗☰⚙★♛☺✚⇄?"
BACKGROUNDS = [
    ((195, 235), (0.5, 1), (0.25, 0.8)),
    ((100, 170), (0.4, 1), (0.2, 0.6)),
    ((0, 360), (0, 0.1), (0.8, 1)),
    ((0, 360), (0, 1), (0.05, 0.7)),
]


def draw_screen(rng: Random, stage: Stage, fonts: Sequence[Path], bag: layouts.Bag) -> None:
    """The stage looks straight down."""
    screen = _Screen(rng, stage, fonts)
    reach, tall = screen.reach, stage.edition.height
    left, right = (rng.choice((0.1, rng.uniform(1.5, 3))) for _ in range(2))
    header, footer = rng.choice((0.2, rng.uniform(1, 2))), rng.choice((0, 0, rng.uniform(1, 2)))
    tiers = rng.choice((1, 2, 2, 2, 3))
    zoom = min(rng.choice((1, rng.uniform(0.9, 1.9))), 0.8 * reach.imag / (tiers * tall))
    pitch = tall * rng.choice((rng.uniform(1.02, 1.25), rng.uniform(0.85, 1.1)))
    rack = complex(
        (reach.real - max(left, right)) * rng.uniform(0.7, 1), (tiers * pitch + 0.3) * zoom / 2
    )
    between = rng.choice((0.1, rng.uniform(0.1, 1.6)))
    table = reach - complex(left + right, header + footer + between + 2 * rack.imag) / 2
    table_at = complex((left - right) / 2, header - reach.imag + table.imag)
    rack_at = 1j * (reach.imag - footer - rack.imag)
    if rng.random() < 0.08:  # the rack is over the table
        rack_at, table_at = (
            1j * (header - reach.imag + rack.imag),
            table_at + 1j * (2 * rack.imag + between),
        )

    if rng.random() < 0.4:
        screen.panel(table_at, table, shaded(screen.colour, rng.uniform(0.7, 1.3)))
    for _ in range(rng.choice((0, 2, 5))):
        screen.note(complex(rng.uniform(-1, 0.8) * reach.real, rng.uniform(-1, 1) * reach.imag))
    screen.table(bag, table_at, table)
    screen.rack(bag, rack_at, rack, tiers, pitch, zoom)
    for side, room in (-1, left), (1, right):
        for step in range(int(2 * table.imag / 2.2) * (room > 1)):
            screen.control(
                complex(
                    side * (reach.real - room / 2), table_at.imag - table.imag + 1 + 2.2 * step
                ),
                room,
            )
        if (room := reach.real - rack.real) > 1.2:
            for half in -0.5, 0.5:
                screen.control(
                    rack_at + complex(side * (reach.real - room / 2), half * rack.imag),
                    min(room, rack.imag * 1.3),
                )
    for level, room in (header / 2 - reach.imag, header), (reach.imag - footer / 2, footer):
        for step in range(int(reach.real / 1.4) * (room > 0.9)):
            screen.control(complex(1.4 + 2.8 * step - reach.real, level), room)


class _Screen:
    def __init__(self, rng: Random, stage: Stage, fonts: Sequence[Path]) -> None:
        self.rng, self.stage, self.font = rng, stage, rng.choice(fonts)
        stage.thickness = 0.01
        self.view, size = stage.view(leaning()), stage.picture.size
        self.unit = abs(self.view(1) - self.view(0))
        self.reach = complex(*size) / 2 / self.unit
        self.colour = hsv(rng, *rng.choice(BACKGROUNDS))
        self.spacing = rng.choice((1.0, rng.uniform(1, 1.2)))
        self.slots = rng.random() < 0.3
        dark = shaded(self.colour, rng.choice((1, rng.uniform(0.4, 1))))
        ground = ImageOps.colorize(clouds(rng, size, 3, 3), dark, self.colour)
        stage.picture = surface(rng, 300).resize(size) if rng.random() < 0.15 else ground

    def panel(
        self, centre: complex, reach: complex, colour: Colour | None, round_by: float = 0.15
    ) -> None:
        low, _, high, _ = map(
            self.view, rectangle(complex(abs(reach.real), abs(reach.imag)), centre)
        )
        edge = shaded(colour or self.colour, self.rng.choice((0.6, 1, 1.4)) if colour else 0.75)
        draw = ImageDraw.Draw(self.stage.picture)
        radius = min(round_by * self.unit, (high - low).real / 2 - 3, (high - low).imag / 2 - 3)
        draw.rounded_rectangle(pairs([low, high]), max(0, int(radius)), colour, edge, 2)

    def table(self, bag: layouts.Bag, centre: complex, reach: complex) -> None:
        rng, pitch = self.rng, self.stage.edition.height * self.rng.uniform(1.03, 1.5)
        columns, busy = int(2 * reach.real / self.spacing), rng.choice((0, 0.15, 0.3, 0.6, 1, 1))
        for line in range(int(2 * reach.imag / pitch)):
            first = centre - reach + complex(0.5 * self.spacing, (line + 0.5) * pitch)
            self._line(
                first, columns, 1, "table", lambda: bag.meld() if rng.random() < busy else []
            )

    def rack(
        self,
        bag: layouts.Bag,
        centre: complex,
        reach: complex,
        tiers: int,
        pitch: float,
        zoom: float,
    ) -> None:
        rng = self.rng
        colour = rng.choice(
            (
                hsv(rng, (10, 40), (0.4, 0.9), (0.2, 0.8)),
                any_colour(rng),
                shaded(self.colour, 0.6),
                None,
            )
        )
        self.panel(centre, reach, colour)
        if rng.random() < 0.3:
            self.stage.paste(wood(rng, 128).convert("RGBA"), self.view, upright(centre, 1), reach)
        columns = int(2 * reach.real / zoom / self.spacing - 0.3)
        for tier in range(tiers):
            first = centre + zoom * complex(
                (1 - columns) / 2 * self.spacing, (tier - (tiers - 1) / 2) * pitch
            )
            if tier and colour:
                self.panel(
                    complex(centre.real, first.imag - pitch * zoom / 2),
                    complex(reach.real, 0.05),
                    shaded(colour, 0.6),
                    0,
                )
            used = rng.randint(0 if tier else 3, max(3, columns))
            self._line(first, used, zoom, "rack", partial(self._sorted_tiles, bag, used))

    def _sorted_tiles(self, bag: layouts.Bag, most: int) -> list[Tile]:
        rng = self.rng
        return bag.meld() if rng.random() < 0.3 else sorted(bag.tiles(rng.randint(0, most)))

    def note(self, corner: complex) -> None:
        """A few lines of words and numbers, as names, scores and messages are."""
        rng, stage, tall = self.rng, self.stage, self.rng.uniform(0.22, 0.6)
        lines, ink = rng.randint(1, 3), rng.choice(((255, 255, 255), (20, 20, 20), any_colour(rng)))
        if rng.random() < 0.5:
            reach, ink = complex(6, 0.75 * lines) * tall, rng.choice(stage.edition.inks)
            self.panel(corner + reach, reach * 1.1, (250, 250, 248))
        for line in range(lines):
            words = (rng.choice((rng.choice(WORDS), str(rng.randint(0, 30)))) for _ in range(4))
            mask = lettering(self.font, " ".join(words))
            mask = stretched(mask, mask.width * tall * self.unit / mask.height, tall * self.unit)
            start = self.view(corner + 1.5j * tall * line)
            stage.picture.paste(ink, (round(start.real), round(start.imag)), mask)
            middles = (complex(rng.random() * mask.width, mask.height / 2) for _ in range(2))
            stage.decoys += [start + middle for middle in middles]

    def control(self, centre: complex, room: float) -> None:
        """A button, a counter or a player's picture, or nothing."""
        rng, stage = self.rng, self.stage
        if rng.random() < 0.3:
            return
        reach = complex(rng.uniform(0.45, 1.2), rng.uniform(0.35, 0.8))
        reach *= min(1, room / 2.1 / max(reach.real, reach.imag))
        colour = rng.choice((any_colour(rng), any_colour(rng), stage.edition.plastic, None))
        self.panel(centre, reach, colour, rng.choice((0.1, 0.2, 2)))
        stage.decoys.append(self.view(centre))
        if rng.random() < 0.2:  # a button that sorts the rack shows three small tiles
            tiles = rng.choice(((45, 46, 47), (6, 19, 45), (13, 14, 15)))
            row = [layouts.Laid(tile, n - 1, 1) for n, tile in enumerate(tiles)]
            stage.lay([row], leaning(centre, min(reach.real / 1.6, 0.6)), "aside")
            return
        number = str(rng.randint(0, rng.choice((14, 80))))
        font, text = rng.choice(
            ((self.font, rng.choice(CAPTIONS)), (self.font, number), (SYMBOLS, rng.choice(ICONS)))
        )
        mask = lettering(font, text, rng.randint(0, 2))
        scale = (
            self.unit
            * rng.uniform(0.9, 1.7)
            * min(reach.real / mask.width, reach.imag / mask.height)
        )
        mask = stretched(mask, mask.width * scale, mask.height * scale)
        corner = self.view(centre) - complex(*mask.size) / 2
        ink = rng.choice(((255, 255, 255), (20, 20, 20), any_colour(rng), *stage.edition.inks[1:]))
        stage.picture.paste(ink, (round(corner.real), round(corner.imag)), mask)

    def _line(
        self, first: complex, columns: int, zoom: float, zone: Zone, deal: Callable[[], list[Tile]]
    ) -> None:
        """A line of slots, with the rows that are `deal`t for as long as they fit."""
        slot = complex(0.48, 0.48 * self.stage.edition.height) * zoom
        for column in range(columns * self.slots):
            self.panel(first + column * self.spacing * zoom, slot, None, 0.08)
        rows, column = [], self.rng.choice((0, 0, 1, 2)) * (zone == "table")
        while column + len(tiles := deal()) <= columns:
            rows.append(
                [layouts.Laid(tile, (column + n) * self.spacing, 1) for n, tile in enumerate(tiles)]
            )
            column += len(tiles) + self.rng.choice((1, 1, 1, 2, 3))
        self.stage.lay(rows, leaning(first, zoom), zone)
