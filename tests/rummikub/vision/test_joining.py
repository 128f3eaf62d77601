"""Joining, on scans that are worked out from a known table and known cameras."""

import cmath
from dataclasses import replace
from random import Random

import pytest

from kibitz.rummikub.vision.joining import join
from kibitz.rummikub.vision.planes import Homography, from_above
from kibitz.rummikub.vision.poses import pairs, upright
from kibitz.rummikub.vision.scanning import known_of
from kibitz.rummikub.vision.scans import Scan, ScannedTile

SIZE = 1000, 700


def camera(middle, degrees=0, squash=1.0, tiles_across=14):
    """From the table to a picture. A squashed view is also in perspective."""
    turn = Homography.of(upright(middle, cmath.rect(1, degrees / 57.3))).inverse()
    tilt = Homography([[1, 0, 0], [0, squash, 0], [0, -(1 - squash) / 16, 1]])
    return Homography.of(upright(complex(*SIZE) / 2, SIZE[0] / tiles_across)) @ tilt @ turn


def seen(table, view, misread=None):
    """`table` gives each row by the place of its first tile."""
    rng, tiles = Random(0), []
    for first, row in table.items():
        for number, name in enumerate(row.split()):
            error = upright(complex(rng.gauss(0, 0.03), rng.gauss(0, 0.03)), rng.gauss(1, 0.03))
            pose = view.pose(upright(first + 1.03 * number, 1).outer(error))
            if 20 < pose.centre.real < SIZE[0] - 20 and 20 < pose.centre.imag < SIZE[1] - 20:
                name = (misread or {}).get(name, name)
                tiles.append(ScannedTile(name, 0.99, False, (), 0, tuple(pairs(pose.corners()))))
    return Scan("table", SIZE, tuple(tiles))


def joined(*scans, previous=""):
    return join(scans, "table", known_of("table", None, previous))


def rows(scan):
    return sorted(map(" ".join, scan.rows))


TABLE = {
    -10 - 3j: "o6 o7 o8 o9 o10",
    -10 + 0j: "b2 b3 b4 b5",
    -4 - 3j: "k1 k2 k3 k4 k5 k6 k7 k8 k9",
    -2 + 0j: "r12 b12 k12",
    -2 + 2j: "r1 r2 j",
    5 + 2j: "o6 o7 o8 o9 o10 o11",
    6 - 1j: "b4 b5 b6",
}


def test_the_plane_is_found_from_its_tiles():
    view = camera(0, 20, 0.5)
    poses = [view.pose(upright(complex(x, y), 1)) for x in range(-5, 6, 2) for y in range(-5, 6, 2)]
    above = from_above(poses)
    assert abs(above(view(-4 - 3j)) - above(view(4 + 3j))) == pytest.approx(10, rel=0.02)


@pytest.mark.parametrize(("degrees", "squash"), [(0, 1), (180, 0.6), (25, 0.5), (160, 0.8)])
def test_like_melds_are_told_apart_by_where_they_lie(degrees, squash):
    left, right = camera(-4.5), camera(5, degrees, squash, 17)
    scan = joined(seen(TABLE, left), seen(TABLE, right))
    assert rows(scan) == sorted(TABLE.values())
    assert (scan.question, scan.warnings) == (None, ())


def test_three_photos_join_in_any_order():
    scans = [seen(TABLE, camera(middle, tiles_across=12)) for middle in (-6, 6.5, 0)]
    assert rows(joined(*scans)) == sorted(TABLE.values())


def test_a_tile_that_two_photos_read_differently_is_one_tile_in_doubt():
    scan = joined(seen(TABLE, camera(-4.5)), seen(TABLE, camera(4), {"b12": "o12"}))
    assert len(scan.tiles) == len(" ".join(TABLE.values()).split())
    (tile,) = (tile for tile in scan.tiles if tile.doubtful)
    assert {tile.tile, *tile.alternatives} == {"b12", "o12"}


def test_a_doubtful_tile_is_matched_by_its_place_and_not_by_its_neighbours_name():
    table = {-5 - 2j: "r1 r2 r3", -5 + 0j: "k7 b7 o7", 1 + 3j: "o10 o11 o12 o13"}
    whole, edge = seen(table, camera(0)), seen(table, camera(-4.5, tiles_across=13))
    assert [tile.tile for tile in edge.tiles[6:]] == ["o10"]
    guess = replace(edge.tiles[6], tile="o11", confidence=0.5, doubtful=True)
    scan = joined(whole, replace(edge, tiles=(*edge.tiles[:6], guess)))
    assert [tile.tile for tile in scan.tiles if (1, 6) in tile.seen] == ["o10"]


def test_photos_with_no_tile_in_common_are_counted_apart_and_say_so():
    table = {-20: "b2 b3 b4 b5", -20 + 2j: "k1 k2 k3", 20: "b4 b5 b6", 20 + 2j: "r7 r8 r9"}
    scan = joined(seen(table, camera(-18)), seen(table, camera(21)))
    assert rows(scan) == sorted(table.values())
    assert "no tile in common" in scan.warnings[0]


def test_one_shared_meld_is_a_question_unless_last_turns_table_answers_it():
    table = {-9: "k1 k2 k3", -1: "o6 o7 o8 o9", 7: "r7 r8 r9"}
    scans = seen(table, camera(-3.5)), seen(table, camera(5))
    scan = joined(*scans)
    once, twice = scan.question.choices
    assert (once.text, twice.text) == ("o6 o7 o8 o9 once.", "o6 o7 o8 o9 twice.")
    assert (once.rows, len(twice.rows)) == (scan.rows, 4)
    assert joined(*scans, previous="k1-3, o6-9, r7-9").question is None
    assert len(joined(*scans, previous="k1-3, o6-9, o6-9, r7-9").rows) == 4


@pytest.mark.parametrize("seed", range(12))
def test_tiles_that_lie_anyhow_are_each_counted_once(seed):
    rng = Random(seed)

    def anywhere():
        centre = complex(
            rng.choice((0, 500, rng.uniform(0, 1000))), rng.choice((0, rng.uniform(0, 700)))
        )
        pose = upright(
            centre, cmath.rect(rng.choice((2, 40, 900)), rng.choice((0, rng.uniform(0, 7))))
        )
        return ScannedTile(
            rng.choice(("r1", "r2", "j")), 1, False, (), 0, tuple(pairs(pose.corners()))
        )

    counts = [rng.choice((0, 1, 2, 7)) for _ in range(3)]
    scan = joined(*(Scan("table", SIZE, tuple(anywhere() for _ in range(n))) for n in counts))
    places = sorted(place for tile in scan.tiles for place in tile.seen)
    assert places == [(photo, index) for photo, n in enumerate(counts) for index in range(n)]
