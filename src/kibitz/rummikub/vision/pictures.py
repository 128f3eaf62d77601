"""A photo's bytes, as an upright picture of the size that the networks want."""

import io
import os
import warnings
from pathlib import Path
from typing import NamedTuple

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from kibitz.core.errors import KibitzError, TooLargeError, quote
from kibitz.core.files.storage import reporting
from kibitz.rummikub.vision import MOST_BYTES, MOST_PIXELS

LONGEST_SIDE = 2048  # a whole set, laid out, then has over 40 pixels to a tile
FORMATS = "JPEG", "PNG", "WEBP", "HEIF"


class Picture(NamedTuple):
    image: Image.Image
    size: tuple[int, int]  # of the photo, upright, before it was shrunk


def open_picture(photo: str | os.PathLike[str] | bytes) -> Picture:
    import pi_heif

    pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    name = "the photo" if isinstance(photo, bytes) else quote(os.fspath(photo))
    content = photo if isinstance(photo, bytes) else _read(Path(photo))
    if len(content) > MOST_BYTES:
        raise TooLargeError(f"{name} is over the limit of {MOST_BYTES >> 20} MiB")
    try:
        with warnings.catch_warnings(action="ignore"):  # of odd metadata, or a size that we refuse
            image = Image.open(io.BytesIO(content), formats=FORMATS)
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            return _upright(image)
    except Image.DecompressionBombError:
        raise TooLargeError(
            f"{name} is over the limit of {MOST_PIXELS // 10**6} megapixels; "
            "take it at the camera's ordinary size"
        ) from None
    except UnidentifiedImageError:
        raise KibitzError(
            f"{name} is not a JPEG, PNG, WebP or HEIC picture, or is cut off"
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):  # each decoder has its own
        raise KibitzError(f"{name} is cut off or damaged; copy or take it again") from None


def _read(path: Path) -> bytes:
    with reporting("read", path), path.open("rb") as file:
        return file.read(MOST_BYTES + 1)


def _upright(image: Image.Image) -> Picture:
    width, height = image.size
    scale = min(1, 0.75 * LONGEST_SIDE / max(width, height))
    image.draft("RGB", (max(1, int(width * scale)), max(1, int(height * scale))))
    if image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8):
        width, height = height, width
    if image.mode != "RGB":
        image = image.convert("RGB")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BILINEAR, reducing_gap=1)
    return Picture(ImageOps.exif_transpose(image), (width, height))
