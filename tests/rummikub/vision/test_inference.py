"""From tiles as they were seen to a scan, with no network."""

import numpy as np
import pytest
from PIL import Image

from kibitz.rummikub.rules.tiles import NAMES
from kibitz.rummikub.vision.checks import checked
from kibitz.rummikub.vision.colours import inks_among
from kibitz.rummikub.vision.decoding import normalised
from kibitz.rummikub.vision.detection import Detection
from kibitz.rummikub.vision.inference import read_sightings
from kibitz.rummikub.vision.pictures import Picture
from kibitz.rummikub.vision.poses import upright
from kibitz.rummikub.vision.scanning import known_of
from kibitz.rummikub.vision.sightings import Sighting, stood_alike

TABLE, RACK, ASIDE = 0.998 * np.eye(3) + 0.001


def row(names, line, zones=TABLE, left=0, hue=0):
    """A `?` is a tile whose numeral cannot be seen."""
    sightings = []
    for number, name in enumerate(names.split()):
        looks = normalised(np.array([1 if name == other else 1e-6 for other in NAMES]))
        pose = upright(40 * complex(1 + left + number, 1 + 2 * line), 40)
        sightings.append(Sighting(pose, 1, looks, zones, np.array([hue, 0, 0]), name == "?"))
    return sightings


def read(sightings, subject="table", previous="", held=""):
    known, picture = (
        known_of(subject, None, previous, held),
        Picture(Image.new("1", (900, 900)), (900, 900)),
    )
    return checked(read_sightings(sightings, picture, subject, known), known)


GAME = row("r1 r2 r3", 0) + row("k7 b7 o7", 1, ASIDE, left=9) + row("b9 j", 3, RACK)


def test_each_subject_takes_only_what_belongs_to_it():
    table, rack, both = (read(GAME, subject) for subject in ("table", "rack", "both"))
    assert table.rows == both.rows == [["r1", "r2", "r3"]]
    assert rack.rows == [both.rack] == [["b9", "j"]]
    assert [len(scan.left_out) for scan in (table, rack, both)] == [5, 6, 3]
    assert table.doubts == rack.doubts == both.doubts == []


def test_with_no_rack_in_the_picture_the_tiles_on_the_table_are_the_rack():
    flat = row("r1 k5", 0)
    assert (read(flat, "rack").rows, read(flat, "rack").doubts) == ([["r1", "k5"]], [])
    assert "Found no rack" in read(flat, "both").warnings[-1]


def test_a_rack_alone_is_beside_an_empty_table_or_else_is_taken_for_the_table():
    rack = row("r1 r2 r3", 0, RACK)
    assert (read(rack, "both").rows, read(rack, "both").doubts) == ([], [])
    assert read(rack, "table").rows == [["r1", "r2", "r3"]]


@pytest.mark.parametrize("on_rack", [0.25, 0.7])
def test_a_tile_that_may_be_on_the_rack_is_never_taken_or_left_in_silence(on_rack):
    unsure = row("k4", 1, np.array([1 - on_rack, on_rack, 1e-6]))
    (doubt,) = read(GAME[-2:] + unsure, "rack").doubts
    assert "k4" in doubt


def test_a_place_that_could_not_be_read_is_marked_in_its_row():
    scan = read(
        row("? r2 r3 r4", 0) + row("k1 k2 ? k4", 1) + row("?", 2) + row("b9 ?", 4, RACK), "both"
    )
    assert scan.rows == [["r2", "r3", "r4"], ["k1", "k2", "k4"]]
    places = [(place.zone, place.row, place.index) for place in scan.unread]
    assert places == [("table", 0, 0), ("table", 1, 2), ("rack", 0, 1)]
    assert "A tile on the table could not be read: ? r2 r3 r4." in scan.warnings


def test_tiles_are_counted_against_the_game():
    scan = read(GAME, "both", previous="r2-4", held="r1 b9 j k13")
    assert scan.missing == ("r4", "k13")
    assert [tile.new for tile in scan.tiles] == [True, False, False]


def test_like_inks_have_one_number():
    scan = read(row("r1 r2 j", 0) + row("r5 r6 r7", 1, hue=0.3) + row("r8 k8 b8", 2))
    assert [tile.ink for tile in scan.tiles] == [0, 0, None, 1, 1, 1, 0, 2, 3]


def test_melds_that_touch_are_parted_and_a_jumble_is_not():
    melds = "r1 r2 r3", "k9 b9 o9", "b4 b5 b6 b7", "o12 r12 k12"
    assert [" ".join(meld) for meld in read(row(" ".join(melds), 0)).rows] == [*melds]
    assert len(read(row("r1 k5 b9 o2 r13 k7 b3 o11", 0)).rows) == 1


def test_a_gap_tells_which_meld_a_tile_that_fits_both_is_in():
    assert read(row("r1 r2 r3", 0) + row("r4 k4 b4 o4", 0, left=3.1)).rows[0] == ["r1", "r2", "r3"]
    assert read(row("r1 r2 r3 r4", 0) + row("k4 b4 o4", 0, left=4.1)).rows[1] == ["k4", "b4", "o4"]


@pytest.mark.parametrize(("sureness", "rank"), [(0.6, 9), (0.99, 6)])
def test_a_tile_stands_as_its_neighbours_do_unless_it_plainly_does_not(sureness, rank):
    def six(number, across=40, up=0.999):
        pose = upright(complex(40 + 40 * number, 40), across)
        return Detection(pose, 1e4, up, np.eye(14)[[5, 8]], np.ones(4) / 4)

    middle = stood_alike([six(0), six(1, -40, sureness), six(2)])[1]
    assert middle.ranks[0].argmax() + 1 == rank
    assert middle.pose.across == (40 if rank == 9 else -40)


def test_a_six_that_lies_apart_stands_as_the_photos_other_tiles_do():
    def tile(centre, across, up, ranks):
        return Detection(upright(centre, across), 1e4, up, np.eye(14)[ranks], np.ones(4) / 4)

    six = tile(900j, -40, 0.9, [8, 5])
    tidy = [tile(40 * number, 40, 0.999, [1, 1]) for number in range(20)]
    assert stood_alike([six])[0].ranks[0].argmax() + 1 == 9
    assert stood_alike([six, *tidy])[0].ranks[0].argmax() + 1 == 6


def inks(*tiles):
    """Each tile is what its ink takes out of white, and the colour that it seems alone."""
    hues = np.array([hue for hue, _ in tiles])
    alone = np.array([np.eye(4)["kbor".index(colour)] * 0.99 + 0.0025 for _, colour in tiles])
    chances = inks_among(hues / np.linalg.norm(hues, axis=1)[:, None], alone, np.ones(len(tiles)))
    return "".join("kbor"[row.argmax()] if row.max() > 0.9 else "?" for row in chances)


RED, DARK_ORANGE, ORANGE, BLACK = (0.2, 0.9, 0.85), (0.1, 0.62, 0.85), (0.02, 0.45, 0.9), (1, 1, 1)


def test_the_redder_of_two_inks_is_red_and_one_that_could_be_either_is_doubted():
    assert inks(*[(RED, "r")] * 4, *[(DARK_ORANGE, "r")] * 4) == "rrrroooo"
    assert inks(*[(DARK_ORANGE, "r")] * 4) == "????"
    assert inks(*[(RED, "r")] * 4) + inks((ORANGE, "o")) == "rrrro"


def test_an_ink_that_is_unlike_the_others_of_its_name_is_doubted():
    assert inks(*[(BLACK, "k"), (ORANGE, "o")] * 3, ((0.4, 0.5, 0.62), "o")) == "kokoko?"
    assert inks(*[((0.9, 0.6, 0.25), "b"), ((0.9, 0.35, 0.8), "b")] * 3) == "b?b?b?"


def test_tiles_in_the_box_are_read_if_the_photo_shows_no_others():
    assert read(row("k7 b2", 0, ASIDE), "rack").rows == [["k7", "b2"]]


def test_in_a_game_the_tile_that_spoils_a_meld_is_doubted_however_plain():
    def doubted(*rows):
        scan = read([tile for line, names in enumerate(rows) for tile in row(names, line)])
        return [(tile.tile, tile.alternatives[0]) for tile in scan.tiles if tile.doubtful]

    assert doubted("r4 r5 r9 r7", "k1 k2 k3", "b8 o8 r8") == [("r9", "r6")]
    assert doubted("r4 r5 r9 r7", "k1 o5 b9", "b8 o2 r11") == []


def test_a_tier_is_not_left_out_for_a_rack_that_may_not_be_there():
    upper, lower = np.array([0.45, 0.55, 0]), np.array([1.0, 0, 0])
    scan = read(row("r1 k5", 0, upper) + row("b9 o2", 1, lower), "rack")
    assert [tile.tile for tile in scan.tiles if tile.doubtful] == ["b9", "o2"]
    assert scan.doubts == ["Check b9 o2, which may not belong there."]
