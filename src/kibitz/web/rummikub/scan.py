"""Reading a photo. It stays in memory, and is gone when the answer has been sent."""

import base64
import io
import threading
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import AfterValidator, ConfigDict, Field

from kibitz.core.schema import Integer, Schema
from kibitz.rummikub.rules.tiles import NAMES
from kibitz.rummikub.vision import MOST_BYTES, MOST_PHOTOS, MOST_PIXELS_A_SIDE
from kibitz.rummikub.vision.scanning import known_of, scan
from kibitz.rummikub.vision.scans import Part, Scan, ScanJson, ScannedTile, Subject, Unread
from kibitz.web.guard import takes_up_to
from kibitz.web.jobs import Run
from kibitz.web.reply import Reply

PREVIEW_SIDE = 1600
PHOTO = {
    "required": True,
    "content": {"image/*": {"schema": {"type": "string", "format": "binary"}}},
}
MOST_TILES = 200  # in one photo


def _tile_name(name: str) -> str:
    if name not in NAMES:
        raise ValueError("a tile's name, such as r7 or j")  # which is what was wanted
    return name


Coordinate = Annotated[float, Field(ge=-MOST_PIXELS_A_SIDE, le=2 * MOST_PIXELS_A_SIDE)]
Point = tuple[Coordinate, Coordinate]
Name = Annotated[str, AfterValidator(_tile_name)]

router = APIRouter()
_one_at_a_time = threading.Lock()  # a large photo takes hundreds of megabytes to open


class PreviewedScanJson(ScanJson):
    preview: str


class Place(Schema):
    model_config = ConfigDict(extra="ignore")  # so that a scan can be sent back as it came
    corners: tuple[Point, Point, Point, Point]


class PlacedTile(Place):
    tile: Name
    confidence: Annotated[float, Field(ge=0, le=1)] = 1
    doubtful: bool = False
    alternatives: Annotated[tuple[Name, ...], Field(max_length=3)] = ()
    ink: Integer | None = None


class CorrectedScan(Schema):
    model_config = ConfigDict(extra="ignore")
    width: Annotated[Integer, Field(ge=1, le=MOST_PIXELS_A_SIDE)]
    height: Annotated[Integer, Field(ge=1, le=MOST_PIXELS_A_SIDE)]
    tiles: Annotated[list[PlacedTile], Field(max_length=MOST_TILES)]
    unread: Annotated[tuple[Place, ...], Field(max_length=MOST_TILES)] = ()


class Photos(Schema):
    photos: Annotated[list[CorrectedScan], Field(min_length=1, max_length=MOST_PHOTOS)]
    subject: Annotated[Part, Field(alias="as")] = "table"
    rules: str = ""
    previous: str = ""
    held: str = ""


@router.post("/scan", openapi_extra={"requestBody": PHOTO})
@takes_up_to(MOST_BYTES)
async def scan_photo(
    run: Run,
    subject: Annotated[Subject, Query(alias="as")] = "table",
    rules: str = "",
    previous: str = "",
    held: str = "",
) -> Reply[PreviewedScanJson]:
    """What `kibitz rummikub scan --json` prints, for the photo that is the request's body.

    `preview` is the photo as an upright JPEG in base64, since few browsers can show HEIC.
    """
    return await run.on_upload(lambda photo: _read(photo, subject, rules, previous, held))


@router.post("/join")
async def join_photos(body: Photos, run: Run) -> Reply[ScanJson]:
    """One scan from those of several photos, as a person has corrected them.

    The rows are found again from the tiles' corners, so it serves for one photo too.
    """
    return await run(lambda: _join(body))


def _read(
    photo: bytes, subject: Subject, rules: str, previous: str, held: str
) -> PreviewedScanJson:
    with _one_at_a_time:
        read = scan(photo, subject, rules, previous, held)
    preview, (picture, _) = io.BytesIO(), read.pictures[0]
    picture.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
    picture.save(preview, "JPEG", quality=80)
    return {**read.to_json(), "preview": base64.b64encode(preview.getvalue()).decode()}


def _join(body: Photos) -> ScanJson:
    from kibitz.rummikub.vision.joining import join

    known = known_of(body.subject, body.rules, body.previous, body.held)
    scans = [
        Scan(
            body.subject,
            (photo.width, photo.height),
            tuple(ScannedTile(row=0, **dict(tile)) for tile in photo.tiles),
            unread=tuple(Unread(place.corners, body.subject, 0, 0) for place in photo.unread),
        )
        for photo in body.photos
    ]
    return join(scans, body.subject, known).to_json()
