"""What was read from a photo, or from several."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING, Literal, cast

from typing_extensions import TypedDict

if TYPE_CHECKING:
    from PIL.Image import Image

Subject = Literal["table", "rack", "both"]
Part = Literal["table", "rack"]
Corners = tuple[tuple[float, float], ...]  # clockwise from a tile's top left, in a photo's pixels


class ScannedTileJson(TypedDict):
    tile: str
    confidence: float
    doubtful: bool
    alternatives: Sequence[str]
    row: int
    corners: Sequence[Sequence[float]]
    ink: int | None
    stray: bool
    new: bool
    photo: int
    seen: Sequence[Sequence[int]]


class UnreadJson(TypedDict):
    corners: Sequence[Sequence[float]]
    zone: Part
    row: int
    index: int
    photo: int


class ChoiceJson(TypedDict):
    text: str
    rows: Sequence[Sequence[str]]


class JoinQuestionJson(TypedDict):
    text: str
    choices: Sequence[ChoiceJson]


class ScanJson(TypedDict):
    rows: Sequence[Sequence[str]]
    tiles: Sequence[ScannedTileJson]
    rack: Sequence[str]
    rack_tiles: Sequence[ScannedTileJson]
    left_out: Sequence[ScannedTileJson]
    unread: Sequence[UnreadJson]
    not_melds: Sequence[int]
    missing: Sequence[str]
    warnings: Sequence[str]
    question: JoinQuestionJson | None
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
    corners: Corners
    ink: int | None = None  # the same for the tiles of one photo whose inks look alike
    stray: bool = False  # the doubt is not of its name, but whether it is a tile and belongs here
    new: bool = False  # last turn's table was given, and did not have it
    photo: int = 0  # the one that `corners` are in
    seen: tuple[tuple[int, int], ...] = ()  # each joined photo that has it, and its index there

    def to_json(self) -> ScannedTileJson:
        lists = {
            "alternatives": list(self.alternatives),
            "corners": _lists(self.corners),
            "seen": _lists(self.seen),
        }
        return cast(ScannedTileJson, vars(self) | lists)


@dataclass(frozen=True)
class Unread:
    """A place that holds a tile which could not be read. It comes before `index` in its `row`."""

    corners: Corners
    zone: Part
    row: int
    index: int
    photo: int = 0

    def to_json(self) -> UnreadJson:
        return cast(UnreadJson, asdict(self) | {"corners": _lists(self.corners)})


@dataclass(frozen=True)
class Choice:
    text: str
    scan: "Scan"  # what was read, if this is the answer

    @property
    def rows(self) -> list[list[str]]:
        return self.scan.rows


@dataclass(frozen=True)
class JoinQuestion:
    """Photos that fit together in more than one way. The first choice is the likeliest."""

    text: str
    choices: tuple[Choice, ...]

    def to_json(self) -> JoinQuestionJson:
        choices: list[ChoiceJson] = [{"text": one.text, "rows": one.rows} for one in self.choices]
        return {"text": self.text, "choices": choices}


@dataclass(frozen=True)
class Scan:
    """The tiles of a photo. As text it is a rack or a table that `Position` reads."""

    subject: Subject
    size: tuple[int, int]  # of the first photo, upright
    tiles: tuple[ScannedTile, ...]  # row by row; for `both`, those of the table
    rack_tiles: tuple[ScannedTile, ...] = ()  # for `both`
    left_out: tuple[ScannedTile, ...] = ()  # seen, but no part of the subject
    unread: tuple[Unread, ...] = ()
    not_melds: tuple[int, ...] = ()  # the rows of a table that are no meld
    missing: tuple[str, ...] = ()  # the tiles that were expected, and not seen
    warnings: tuple[str, ...] = ()
    question: JoinQuestion | None = None
    # The photos, upright and perhaps shrunk, each with its full size.
    pictures: "tuple[tuple[Image, tuple[int, int]], ...]" = field(
        default=(), repr=False, compare=False
    )

    @property
    def rows(self) -> list[list[str]]:
        return rows_of(self.tiles)

    @property
    def rack(self) -> list[str]:
        """The rack's tiles, if the subject is `both`."""
        return [tile.tile for tile in self.rack_tiles]

    @property
    def doubts(self) -> list[str]:
        """A sentence for all that a person should check."""
        sentences = [
            sentence
            for tiles in (self.tiles, self.rack_tiles)
            for _, row in groupby(tiles, lambda tile: tile.row)
            for sentence in _doubts([*row])
        ]
        if question := self.question:
            return [
                *sentences,
                *self.warnings,
                f"{question.text} Taken: {question.choices[0].text}",
            ]
        return [*sentences, *self.warnings]

    def __str__(self) -> str:
        return write_rows(self.rows, self.subject)

    def to_json(self) -> ScanJson:
        return {
            "rows": self.rows,
            "tiles": [tile.to_json() for tile in self.tiles],
            "rack": self.rack,
            "rack_tiles": [tile.to_json() for tile in self.rack_tiles],
            "left_out": [tile.to_json() for tile in self.left_out],
            "unread": [place.to_json() for place in self.unread],
            "not_melds": list(self.not_melds),
            "missing": list(self.missing),
            "warnings": list(self.warnings),
            "question": self.question.to_json() if self.question else None,
            "width": self.size[0],
            "height": self.size[1],
        }


def _doubts(row: Sequence[ScannedTile]) -> Iterator[str]:
    def named(tiles: Sequence[ScannedTile]) -> str:
        some, whole = (" ".join(tile.tile for tile in part) for part in (tiles, row))
        return some if some == whole else f"{some} in {whole}"

    if strays := [tile for tile in row if tile.stray]:
        yield f"Check {named(strays)}, which may not belong there."
    for tile in row:
        if tile.doubtful and not tile.stray:
            other = "".join(f", or else {other}" for other in tile.alternatives[:1])
            yield f"Check {named([tile])}: {tile.confidence:.0%} sure{other}."


def rows_of(tiles: Sequence[ScannedTile]) -> list[list[str]]:
    return [[tile.tile for tile in row] for _, row in groupby(tiles, lambda tile: tile.row)]


def write_rows(rows: Sequence[Sequence[str]], subject: Subject = "table") -> str:
    return (" " if subject == "rack" else ", ").join(map(" ".join, rows))


def _lists(pairs: Sequence[Sequence[float]]) -> list[list[float]]:
    return [list(pair) for pair in pairs]
