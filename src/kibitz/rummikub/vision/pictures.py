"""A photo's bytes, as an upright picture of the size that the networks want."""

import io
import os
import warnings
from pathlib import Path
from typing import NamedTuple

import pillow_heif
from PIL import ExifTags, Image, UnidentifiedImageError

from kibitz.core.errors import KibitzError, TooLargeError, quote
from kibitz.core.files.storage import reporting
from kibitz.rummikub.vision import MOST_BYTES, MOST_PIXELS, MOST_PIXELS_A_SIDE

LONGEST_SIDE = 2048  # a whole set, laid out, then has over 40 pixels to a tile
FORMATS = "JPEG", "PNG", "WEBP", "AVIF", "HEIF"
# By EXIF orientation. Pillow's `exif_transpose` also writes the tags again, and fails on odd ones.
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


class Picture(NamedTuple):
    image: Image.Image
    size: tuple[int, int]  # of the photo, upright, before it was shrunk


def open_picture(photo: str | os.PathLike[str] | bytes) -> Picture:
    name = "the photo" if isinstance(photo, bytes) else quote(Path(photo).name)
    content = photo if isinstance(photo, bytes) else _read(Path(photo))
    if len(content) > MOST_BYTES:
        raise TooLargeError(f"{name} is over the limit of {MOST_BYTES >> 20} MiB")
    try:
        with warnings.catch_warnings(action="ignore"):  # of odd metadata, or a size that we refuse
            image = Image.open(io.BytesIO(content), formats=FORMATS)
            if image.width * image.height > MOST_PIXELS or max(image.size) > MOST_PIXELS_A_SIDE:
                raise Image.DecompressionBombError
            return _upright(image)
    except Image.DecompressionBombError:
        raise TooLargeError(
            f"{name} is over the limit of {MOST_PIXELS // 10**6} megapixels, or of "
            f"{MOST_PIXELS_A_SIDE:,} pixels a side; take it at the camera's ordinary size"
        ) from None
    except UnidentifiedImageError:
        raise KibitzError(
            f"{name} is not a JPEG, PNG, WebP, HEIC or AVIF picture, or is cut off"
        ) from None
    except Exception:  # the decoders raise errors of every kind on damaged files
        raise KibitzError(f"{name} is cut off or damaged; copy or take it again") from None


def _read(path: Path) -> bytes:
    with reporting("read", path), path.open("rb") as file:
        return file.read(MOST_BYTES + 1)


def _upright(image: Image.Image) -> Picture:
    width, height = image.size
    scale = min(1, 0.75 * LONGEST_SIDE / max(width, height))
    image.draft("RGB", (max(1, int(width * scale)), max(1, int(height * scale))))
    image.load()
    orientation = _orientation(image)
    if image.mode != "RGB":
        image = image.convert("RGB")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BILINEAR, reducing_gap=1)
    if orientation in TURNS:
        image = image.transpose(TURNS[orientation])
    return Picture(image, (height, width) if orientation in (5, 6, 7, 8) else (width, height))


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif()[ExifTags.Base.Orientation])
    except Exception:  # tiles are read at any angle, so tags that are missing or broken do no harm
        return 1
