"""The shipped networks, on scenes drawn here."""

import io
import math
import re
from collections import Counter
from itertools import chain
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from kibitz import KibitzError
from kibitz.rummikub import Position
from kibitz.rummikub.rules.tiles import NAMES
from kibitz.rummikub.vision.networks import SHIPPED
from kibitz.rummikub.vision.planes import Homography, warped
from kibitz.rummikub.vision.poses import upright
from kibitz.rummikub.vision.scanning import scan
from kibitz.rummikub.vision.synthetic.paint import SYMBOLS
from kibitz.rummikub.vision.synthetic.scenes import draw_plainly, draw_scene

UNSEEN_FONTS = [SYMBOLS.with_name("STIXGeneralBol.ttf"), SYMBOLS.with_name("cmss10.ttf")]
TABLE = [["r6", "r7", "r8", "r9"], ["k11", "j", "o11"], ["b1", "b2", "b3"]]
RACK = ["r10", "k2", "b5", "o13", "b11"]


def jpeg(image):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=90)
    return file.getvalue()


@pytest.fixture
def photo(tmp_path):
    draw_plainly(TABLE).save(tmp_path / "table.jpg")
    return tmp_path / "table.jpg"


@pytest.mark.parametrize("degrees", [0, 35, 90, 180, 250])
def test_a_table_is_read_at_any_angle(degrees):
    read = scan(jpeg(draw_plainly(TABLE).rotate(degrees, Image.Resampling.BICUBIC, expand=True)))
    assert sorted(read.rows) == sorted(TABLE)
    assert not read.warnings


def share_read(scenes, subject, zone):
    right = total = found = 0
    for scene in scenes:
        labels = [label for label in scene.labels if label.zone == zone and label.tile is not None]
        read = scan(scene.jpeg, subject)
        names = Counter(read.rack if (subject, zone) == ("both", "rack") else chain(*read.rows))
        right += (Counter(NAMES[label.tile] for label in labels) & names).total()
        total, found = total + len(labels), found + names.total()
    assert total > 30
    return right / max(total, found)


@pytest.mark.parametrize(
    ("kind", "subject", "zone", "size", "least"),
    [
        ("table", "table", "table", (640, 480), 0.9),
        ("rack", "rack", "rack", (640, 400), 0.85),
        pytest.param("screen", "both", "rack", (1100, 600), 0.9, marks=pytest.mark.slow),
        pytest.param("both", "both", "rack", (1000, 750), 0.85, marks=pytest.mark.slow),
    ],
)
def test_scenes_in_typefaces_that_were_never_trained_on(kind, subject, zone, size, least):
    scenes = [draw_scene(seed, kind, UNSEEN_FONTS, size, 44) for seed in range(5)]
    assert share_read(scenes, subject, zone) >= least


def from_a_seat(image, degrees):
    """A picture that lies on the table, as a camera so many degrees above the table sees it."""
    squash, middle = math.sin(math.radians(degrees)), complex(*image.size) / 2
    tilt = Homography([[1, 0, 0], [0, squash, 0], [0, -(1 - squash) / image.width, 1]])
    centred = Homography.of(upright(middle, 1))
    return warped(image, centred @ tilt.inverse() @ centred.inverse(), image.size)


def test_a_table_is_read_from_a_seat():
    rows = [*TABLE, ["o3", "o4", "o5", "o6", "o7", "o8"], ["k13", "r13", "b13"]]
    assert scan(jpeg(from_a_seat(draw_plainly(rows), 27))).rows == rows


def test_a_sharp_photo_from_very_low_is_read_as_far_as_it_can_be():
    rows = [*TABLE, ["o3", "o4", "o5", "o6", "o7", "o8"], ["k13", "r13", "b13"]]
    assert scan(jpeg(from_a_seat(draw_plainly(rows), 13))).rows[-3:] == rows[-3:]


def test_a_tile_whose_numeral_is_lost_is_marked():
    picture = draw_plainly([["r1", "r2", "r3", "r4"]])
    picture.paste(picture.getpixel((95, 120)), (93, 84, 143, 150))
    read = scan(jpeg(picture))
    assert read.rows == [["r2", "r3", "r4"]]
    assert read.warnings == ("A tile on the table could not be read: ? r2 r3 r4.",)


def test_each_of_two_lost_numerals_is_marked():
    picture = draw_plainly([["r1", "r2", "r3", "r4", "r5"]])
    for left in 93, 154:
        picture.paste(picture.getpixel((95, 120)), (left, 84, left + 50, 150))
    assert [place.index for place in scan(jpeg(picture)).unread] == [0, 0]


def test_a_photo_with_no_colour_is_refused():
    with pytest.raises(KibitzError, match="black and white"):
        scan(jpeg(draw_plainly(TABLE).convert("L")))


def screenshot():
    """A table on blue, a rack on brown, and a button with three small tiles."""
    screen = Image.new("RGB", (900, 620), (30, 70, 150))
    for rows, corner, zoom in (TABLE[:2], (0, -20), 1), ([["r7", "r8", "r9"]], (740, 480), 0.4):
        part = draw_plainly(rows)
        part = part.resize((round(part.width * zoom), round(part.height * zoom)))
        tiles = part.point(lambda level: 255 * (level != 75)).getchannel("G")
        screen.paste(part, corner, tiles)
    screen.paste(draw_plainly([RACK]).crop((40, 50, 500, 190)), (200, 460))
    return screen


def test_one_screenshot_gives_the_rack_and_the_table(kibitz, tmp_path):
    screenshot().save(path := tmp_path / "screen.png")
    answer = kibitz("rummikub", "scan", path, "--as", "both", "--json").json
    assert (answer["rows"], answer["rack"], answer["warnings"]) == (TABLE[:2], RACK, [])
    printed = kibitz("rummikub", "scan", path, "--as", "both").out
    assert printed == "Table  r6 r7 r8 r9, k11 j o11\nRack   r10 k2 b5 o13 b11\n"
    assert "r10" in kibitz("rummikub", "solve", "--rack", path, "--table", path).out


def test_the_words_on_a_screen_are_no_tiles():
    screen = screenshot()
    ImageDraw.Draw(screen).rectangle((440, 40, 890, 300), "white")
    words = "Play 9 tiles\nCy laid 6 6 6\nWins 34%, 11 left\nUndo  Draw  Hint"
    ImageDraw.Draw(screen).text(
        (460, 60), words, "black", ImageFont.truetype(SYMBOLS, 24), spacing=24
    )
    read = scan(jpeg(screen), "both")
    assert (read.rows, read.rack) == (TABLE[:2], RACK)


def test_the_command_joins_photos(kibitz, tmp_path):
    rows = [*TABLE, ["o3", "o4", "o5", "o6"], ["b2", "b3", "b4"]]
    whole, paths = draw_plainly(rows), [tmp_path / "far side.jpg", tmp_path / "near.jpg"]
    whole.crop((0, 0, 420, 540)).save(paths[0])
    whole.crop((0, 180, 420, 720)).rotate(180).save(paths[1])
    ran = kibitz("rummikub", "scan", *paths, "--draw", tmp_path / "marked.jpg")
    assert ([line.split() for line in ran.out.splitlines()], ran.err) == (rows, "")
    both = f"'{paths[0]}' {paths[1]}"
    assert "o3 o4 o5 o6" in kibitz("rummikub", "solve", "--rack", "o7", "--table", both).out
    paths[1].write_bytes(jpeg(Image.new("RGB", (99, 99))))
    assert "near.jpg" in kibitz("rummikub", "scan", *paths).err


def test_a_tile_that_fills_a_large_photo_is_marked_in_the_photos_pixels():
    read = scan(jpeg(draw_plainly([["o12"]]).crop((60, 60, 180, 180)).resize((3000, 3000))), "rack")
    assert read.rows == [["o12"]]
    left, top = read.tiles[0].corners[0]
    assert (left, top) == (pytest.approx(750, abs=150), pytest.approx(450, abs=300))


def test_a_wrong_meld_is_flagged_and_never_mended():
    rows = [["r4", "r5", "r9"], ["k2", "k3", "k4"], ["b8", "o8", "b8"]]
    read = scan(jpeg(draw_plainly(rows)))
    assert (read.rows, read.not_melds) == (rows, (0, 2))
    assert read.warnings[1] == "b8 o8 b8 is not a meld: it holds b8 twice."
    assert scan(jpeg(draw_plainly(rows)), "rack").warnings == ()


def test_too_many_of_a_tile_and_tiles_that_have_gone_are_told(photo):
    assert "Too many copies of 'k5'" in scan(jpeg(draw_plainly([["k5"] * 3])), "rack").warnings[0]
    assert scan(photo, previous="r6-9, b1-4").missing == ("b4",)
    assert scan(photo, rules="mini-rummy", previous="r6-9, b1-4").missing == ()


@pytest.mark.parametrize("seed", range(4))
def test_clutter_is_no_table(seed):
    with pytest.raises(KibitzError, match="no tiles"):
        scan(draw_scene(seed, "empty", UNSEEN_FONTS, (480, 360), 40).jpeg)


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (200, 200)])
def test_a_blank_is_no_table(size):
    with pytest.raises(KibitzError, match="no tiles"):
        scan(jpeg(Image.new("RGB", size)))


def test_a_photo_that_cannot_be_read_says_what_to_do():
    table = draw_plainly(TABLE)
    with pytest.raises(KibitzError, match=r"blurred.*hold still"):
        scan(jpeg(table.filter(ImageFilter.GaussianBlur(9))))
    with pytest.raises(KibitzError, match=r"far away.*closer"):
        scan(jpeg(table.reduce(6)))


def test_heic():
    read = scan(Path(__file__).with_name("turned.heic"))
    assert read.rows == [["r7", "r8", "j"], ["k9", "b9", "o9"], ["b1", "b2", "b3"]]


def test_the_weights_are_small():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.iterdir()) < 10**7


def test_the_commands_text_is_a_table(kibitz, photo):
    table = Position(rack="k1", table="r6-9, k11 j o11, b1-3").table
    assert Position(rack="k1", table=kibitz("rummikub", "scan", photo).out).table == table
    assert Position(rack="k1", table=str(scan(photo))).table == table


def test_the_commands_json_and_drawing(kibitz, photo, tmp_path):
    marked = tmp_path / "marked.png"
    answer = kibitz("rummikub", "scan", photo, "--as", "Rack", "--json", "--draw", marked).json
    assert answer["rows"] == TABLE
    assert [tile["row"] for tile in answer["tiles"]] == [0] * 4 + [1] * 3 + [2] * 3
    assert all(0.5 < tile["confidence"] <= 1 for tile in answer["tiles"])
    with Image.open(marked) as drawing:
        assert drawing.size == (answer["width"], answer["height"])
        assert (0x0B, 0x7A, 0x3B) in {colour for _, colour in drawing.getcolors(10**6)}


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--as", "hand"], "'hand'"),
        (["--rules", "standrad"], "'standard'"),
        (["--draw", "marked.txt"], r"\.png"),
        (["--draw", "table.jpg"], "would replace the photo"),
        (["--previous", "x9"], "x9"),
        (["--as", "rack", "--previous", "r1-3"], "not a rack"),
    ],
)
def test_the_command_refuses(kibitz, photo, monkeypatch, arguments, complaint):
    monkeypatch.chdir(photo.parent)
    ran = kibitz("rummikub", "scan", photo, *arguments)
    assert (ran.status, ran.out) == (2, "")
    assert re.search(complaint, ran.err)


@pytest.mark.parametrize("seed", range(3))
def test_two_digits_side_by_side_are_two_tiles_and_a_number_is_one(seed):
    rows = [["r1", "r2", "r3"], ["k1", "b1", "o1"], ["b11", "b12", "b13"]]
    assert scan(jpeg(draw_plainly(rows, seed))).rows == rows
