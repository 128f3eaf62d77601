"""What was read, drawn on the photo."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from kibitz.core.errors import KibitzError, quote
from kibitz.core.files.storage import check_writable, replacing
from kibitz.rummikub.vision.poses import pairs
from kibitz.rummikub.vision.scans import Scan, ScannedTile, Unread

FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG", ".webp": "WEBP"}
SURE, DOUBTFUL, NO_MELD = "#0b7a3b", "#c2007a", "#c25a00"
ON_RACK, LEFT_OUT = "#1456b8", "#666666"


def mark(scan: Scan) -> Image.Image:
    """The photos side by side, with each tile outlined and named in the colour of its state."""
    pictures = [image.copy() for image, _ in scan.pictures]
    wrong = [tile for tile in scan.tiles if tile.row in scan.not_melds]
    marks: list[tuple[ScannedTile | Unread, str, str]] = [
        *((tile, tile.tile, LEFT_OUT) for tile in scan.left_out),
        *((tile, tile.tile, NO_MELD if tile in wrong else SURE) for tile in scan.tiles),
        *((tile, tile.tile, ON_RACK) for tile in scan.rack_tiles),
        *((t, f"{t.tile}?", DOUBTFUL) for t in (*scan.tiles, *scan.rack_tiles) if t.doubtful),
        *((place, "?", DOUBTFUL) for place in scan.unread),
    ]
    for place, label, colour in marks:
        picture, (width, _) = pictures[place.photo], scan.pictures[place.photo][1]
        corners = [complex(*corner) * picture.width / width for corner in place.corners]
        _draw(ImageDraw.Draw(picture), corners, label, colour)
    sheet = Image.new("RGB", (sum(p.width for p in pictures), max(p.height for p in pictures)))
    for number, picture in enumerate(pictures):
        sheet.paste(picture, (sum(p.width for p in pictures[:number]), 0))
    return sheet


def _draw(draw: ImageDraw.ImageDraw, corners: list[complex], label: str, colour: str) -> None:
    width, middle = abs(corners[1] - corners[0]), sum(corners) / 4
    outline = pairs([middle + (corner - middle) * 0.94 for corner in corners])
    draw.line([*outline, *outline[:2]], colour, max(1, round(width / 22)), "curve")
    down = corners[3] - corners[0]
    foot = pairs([middle + down * (min(1, 1.05 * width / abs(down)) - 0.5)])[0]
    font = ImageFont.load_default(max(9, round(width * 0.32)))
    left, top, right, bottom = draw.textbbox(foot, label, font, "mm")
    draw.rounded_rectangle((left - 3, top - 3, right + 3, bottom + 3), 3, colour)
    draw.text(foot, label, "white", font, "mm")


def check_output(path: Path, photos: Sequence[Path]) -> None:
    if path.resolve() in map(Path.resolve, photos):
        raise KibitzError(f"drawing on {quote(path.name)} would replace the photo; name a new file")
    if path.suffix.lower() not in FORMATS:
        raise KibitzError(f"a picture's name ends in .jpg, .png or .webp, not {quote(path.name)}")
    check_writable(path)


def save_marked(scan: Scan, path: Path) -> None:
    with replacing(path) as file:
        mark(scan).save(file, FORMATS[path.suffix.lower()], quality=90)
