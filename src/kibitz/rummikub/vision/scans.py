"""What was read from a photo."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from typing_extensions import TypedDict

if TYPE_CHECKING:
    from PIL.Image import Image

Subject = Literal["table", "rack"]


class ScannedTileJson(TypedDict):
    tile: str
    confidence: float
    doubtful: bool
    alternatives: Sequence[str]
    row: int
    corners: Sequence[Sequence[float]]


class ScanJson(TypedDict):
    rows: Sequence[Sequence[str]]
    tiles: Sequence[ScannedTileJson]
    not_melds: Sequence[int]
    missing: Sequence[str]
    warnings: Sequence[str]
    width: int
    height: int


@dataclass(frozen=True)
class ScannedTile:
    """One tile of a photo: its name, how sure that is, and where it lies."""

    tile: str
    confidence: float
    doubtful: bool  # worth a look
    alternatives: tuple[str, ...]  # the next likeliest names, best first
    row: int
    corners: tuple[tuple[float, float], ...]  # clockwise from its top left, in the photo's pixels

    def to_json(self) -> ScannedTileJson:
        return {
            "tile": self.tile,
            "confidence": self.confidence,
            "doubtful": self.doubtful,
            "alternatives": list(self.alternatives),
            "row": self.row,
            "corners": [list(corner) for corner in self.corners],
        }


@dataclass(frozen=True)
class Scan:
    """The tiles of a photo. As text it is a rack or a table that `Position` reads."""

    subject: Subject
    tiles: tuple[ScannedTile, ...]  # row by row
    not_melds: tuple[int, ...]  # the rows of a table that are no meld
    missing: tuple[str, ...]  # the tiles of last turn's table that were not seen
    warnings: tuple[str, ...]
    size: tuple[int, int]  # of the photo, upright
    picture: "Image" = field(repr=False, compare=False)  # the photo, upright and perhaps shrunk

    @property
    def rows(self) -> list[list[str]]:
        count = self.tiles[-1].row + 1
        return [[tile.tile for tile in self.tiles if tile.row == row] for row in range(count)]

    def __str__(self) -> str:
        return (", " if self.subject == "table" else " ").join(map(" ".join, self.rows))

    def to_json(self) -> ScanJson:
        return {
            "rows": self.rows,
            "tiles": [tile.to_json() for tile in self.tiles],
            "not_melds": list(self.not_melds),
            "missing": list(self.missing),
            "warnings": list(self.warnings),
            "width": self.size[0],
            "height": self.size[1],
        }
