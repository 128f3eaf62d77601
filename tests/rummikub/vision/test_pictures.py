import io
import struct
import zlib
from contextlib import suppress
from pathlib import Path
from random import Random

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from kibitz import KibitzError
from kibitz.rummikub.vision import MOST_BYTES
from kibitz.rummikub.vision.pictures import LONGEST_SIDE, open_picture

HEIC = Path(__file__).with_name("turned.heic")  # a drawn table, stored on its side


def encoded(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def speckled():
    return Image.fromarray(np.random.default_rng(0).integers(256, size=(90, 120, 3), dtype="u1"))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF"])
def test_a_photo_is_turned_by_its_exif(kind):
    stored, exif = Image.new("RGB", (60, 40)), Image.Exif()
    stored.paste("white", (0, 0, 30, 40))
    exif[ExifTags.Base.Orientation] = 6
    picture = open_picture(encoded(stored, kind, exif=exif))
    assert picture.size == picture.image.size == (40, 60)
    assert picture.image.getpixel((20, 10))[0] > 240 > 15 > picture.image.getpixel((20, 50))[0]


@pytest.mark.parametrize("orientation", range(10))
def test_every_orientation_is_turned_as_pillow_turns_it(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    photo = encoded(speckled(), "PNG", exif=exif)
    expected = ImageOps.exif_transpose(Image.open(io.BytesIO(photo)))
    picture = open_picture(photo)
    assert (picture.size, picture.image.tobytes()) == (expected.size, expected.tobytes())


def exif_with(tag, kind):
    """A quarter turn, and one other tag that is stored as some kind of value."""
    entries = struct.pack("<HHII", 0x112, 3, 1, 6) + struct.pack("<HHI4s", tag, kind, 1, b"8")
    return b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + entries + bytes(4)


@pytest.mark.parametrize("tag", ["XResolution", "Make", "ExifOffset", "GPSInfo", "ResolutionUnit"])
def test_a_mistyped_tag_does_no_harm(tag):
    for kind in range(14):
        photo = encoded(speckled(), "JPEG", exif=exif_with(ExifTags.Base[tag], kind))
        assert open_picture(photo).size == (90, 120)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "HEIC"])
def test_a_damaged_header_is_read_or_refused(kind):
    exif, rng, opened = exif_with(ExifTags.Base.Make, 2), Random(kind), 0
    whole = HEIC.read_bytes() if kind == "HEIC" else encoded(speckled(), kind, exif=exif)
    for _ in range(40):
        damaged = bytearray(whole)
        damaged[rng.randrange(500)] = rng.randrange(256)
        with suppress(KibitzError):
            opened += open_picture(bytes(damaged)).image.mode == "RGB"
    assert opened or kind == "PNG"  # only a PNG has checksums


@pytest.mark.parametrize("size", [(1, 64_000_000), (64_000_000, 1), (2000, 30_000)])
def test_a_sliver_is_refused_by_its_header(size):
    """The file holds one pixel, so decoding it would end in another refusal."""
    photo, header = encoded(Image.new("L", (1, 1)), "PNG"), b"IHDR" + struct.pack(">II", *size)
    header += photo[24:29]
    with pytest.raises(KibitzError, match="20,000 pixels a side"):
        open_picture(photo[:12] + header + struct.pack(">I", zlib.crc32(header)) + photo[33:])


def test_heic_is_turned_once():
    picture = open_picture(HEIC)
    assert picture.size == picture.image.size == (360, 480)


@pytest.mark.parametrize("mode", ["L", "P", "RGBA", "I;16"])
def test_any_mode_opens(mode):
    assert open_picture(encoded(Image.new(mode, (9, 9)), "PNG")).image.mode == "RGB"


def test_a_large_photo_is_shrunk_but_keeps_its_size():
    picture = open_picture(encoded(Image.new("RGB", (5000, 300)), "JPEG"))
    assert (picture.size, picture.image.width) == ((5000, 300), LONGEST_SIDE)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "HEIC"])
@pytest.mark.parametrize("share", [0.1, 0.7])
def test_a_cut_off_file_is_refused(kind, share):
    whole = HEIC.read_bytes() if kind == "HEIC" else encoded(speckled(), kind)
    with pytest.raises(KibitzError, match="cut off"):
        open_picture(whole[: int(len(whole) * share)])


@pytest.mark.parametrize("content", [b"", b"r1 r2 r3", encoded(speckled(), "GIF")], ids=len)
def test_what_is_no_photo_is_refused(content):
    with pytest.raises(KibitzError, match="not a JPEG, PNG, WebP, HEIC or AVIF"):
        open_picture(content)


def test_the_limits(tmp_path):
    with pytest.raises(KibitzError, match="65 megapixels"):
        open_picture(encoded(Image.new("1", (9000, 8000)), "PNG"))
    with (tmp_path / "big.jpg").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with pytest.raises(KibitzError, match="100 MiB"):
        open_picture(tmp_path / "big.jpg")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(KibitzError, match=r"cannot read .*gone\.jpg"):
        open_picture(tmp_path / "gone.jpg")
