"""Reading a photo. It stays in memory, and is gone when the answer has been sent."""

import base64
import io
import threading
from typing import Annotated

from fastapi import APIRouter, Query, Request

from kibitz.rummikub.vision import MOST_BYTES
from kibitz.rummikub.vision.scans import ScanJson, Subject
from kibitz.web.guard import takes_up_to
from kibitz.web.jobs import Run
from kibitz.web.reply import Reply

PREVIEW_SIDE = 1600
PHOTO = {
    "required": True,
    "content": {"image/*": {"schema": {"type": "string", "format": "binary"}}},
}

router = APIRouter()
_one_at_a_time = threading.Lock()  # a large photo takes hundreds of megabytes to open


class PreviewedScanJson(ScanJson):
    preview: str


@router.post("/scan", openapi_extra={"requestBody": PHOTO})
@takes_up_to(MOST_BYTES)
async def scan_photo(
    request: Request,
    run: Run,
    subject: Annotated[Subject, Query(alias="as")] = "table",
    rules: str = "",
    previous: str = "",
) -> Reply[PreviewedScanJson]:
    """What `kibitz rummikub scan --json` prints, for the photo that is the request's body.

    `preview` is the photo as an upright JPEG in base64, since few browsers can show HEIC.
    """
    photo = await request.body()
    return await run(lambda: _read(photo, subject, rules, previous))


def _read(photo: bytes, subject: Subject, rules: str, previous: str) -> PreviewedScanJson:
    from kibitz.rummikub.vision.scanning import scan

    with _one_at_a_time:
        read = scan(photo, subject, rules, previous)
    preview = io.BytesIO()
    read.picture.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
    read.picture.save(preview, "JPEG", quality=80)
    return {**read.to_json(), "preview": base64.b64encode(preview.getvalue()).decode()}
