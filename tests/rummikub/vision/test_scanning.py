"""The shipped networks, on scenes drawn here."""

import io
import re
from collections import Counter
from pathlib import Path

import pytest
from PIL import Image, ImageFilter

from kibitz import KibitzError
from kibitz.rummikub import Position
from kibitz.rummikub.rules.tiles import NAMES
from kibitz.rummikub.vision.networks import SHIPPED
from kibitz.rummikub.vision.scanning import scan
from kibitz.rummikub.vision.synthetic.paint import SYMBOLS
from kibitz.rummikub.vision.synthetic.scenes import draw_plainly, draw_scene

UNSEEN_FONTS = [SYMBOLS.with_name("STIXGeneralBol.ttf"), SYMBOLS.with_name("cmss10.ttf")]
TABLE = [["r6", "r7", "r8", "r9"], ["k11", "j", "o11"], ["b1", "b2", "b3"]]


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


@pytest.mark.parametrize("kind", ["table", "rack"])
def test_scenes_in_typefaces_that_were_never_trained_on(kind):
    right = total = found = 0
    for seed in range(6):
        scene = draw_scene(seed, kind, UNSEEN_FONTS, (640, 480), 44)
        true = Counter(NAMES[tile] for tile, _ in scene.tiles)
        read = Counter(tile.tile for tile in scan(scene.jpeg, kind).tiles)
        right += (true & read).total()
        total, found = total + true.total(), found + read.total()
    assert right >= 0.95 * max(total, found) > 50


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
