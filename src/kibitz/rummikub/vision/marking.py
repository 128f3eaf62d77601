"""What was read, drawn on the photo."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from kibitz.core.errors import KibitzError, quote
from kibitz.core.files.storage import check_writable, replacing
from kibitz.rummikub.vision.poses import pairs
from kibitz.rummikub.vision.scans import Scan

FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG", ".webp": "WEBP"}
SURE, DOUBTFUL, NO_MELD = "#0b7a3b", "#c2007a", "#c25a00"


def mark(scan: Scan) -> Image.Image:
    """Each tile outlined and named: green, magenta with `?` in doubt, or orange in a wrong row."""
    picture = scan.picture.copy()
    draw, scale = ImageDraw.Draw(picture), picture.width / scan.size[0]
    for tile in sorted(scan.tiles, key=lambda tile: tile.doubtful):
        corners = [complex(*corner) * scale for corner in tile.corners]
        width, middle = abs(corners[1] - corners[0]), sum(corners) / 4
        colour = DOUBTFUL if tile.doubtful else NO_MELD if tile.row in scan.not_melds else SURE
        outline = pairs([middle + (corner - middle) * 0.94 for corner in corners])
        draw.line([*outline, *outline[:2]], colour, max(1, round(width / 22)), "curve")
        down = corners[3] - corners[0]
        foot = pairs([middle + down * (min(1, 1.05 * width / abs(down)) - 0.5)])[0]
        font = ImageFont.load_default(max(9, round(width * 0.32)))
        label = tile.tile + "?" * tile.doubtful
        left, top, right, bottom = draw.textbbox(foot, label, font, "mm")
        draw.rounded_rectangle((left - 3, top - 3, right + 3, bottom + 3), 3, colour)
        draw.text(foot, label, "white", font, "mm")
    return picture


def check_output(path: Path, photo: Path) -> None:
    if path.resolve() == photo.resolve():
        raise KibitzError(f"drawing on {quote(path.name)} would replace the photo; name a new file")
    if path.suffix.lower() not in FORMATS:
        raise KibitzError(f"a picture's name ends in .jpg, .png or .webp, not {quote(path.name)}")
    check_writable(path)


def save_marked(scan: Scan, path: Path) -> None:
    with replacing(path) as file:
        mark(scan).save(file, FORMATS[path.suffix.lower()], quality=90)
