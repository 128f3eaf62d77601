"""Which detections are tiles, with no network."""

import numpy as np
import pytest

from kibitz.rummikub.vision.detection import Detection
from kibitz.rummikub.vision.filtering import sift
from kibitz.rummikub.vision.poses import Pose, upright


def seen(pose, odds=1e5):
    return Detection(pose, odds, 1, np.zeros((2, 14)), np.zeros(4))


def row(first, width, odds=1e5, tiles=4):
    return [seen(upright(first + 1.02 * width * n, width), odds) for n in range(tiles)]


def kept(detections):
    return {one.pose for one in sift(detections)}


@pytest.mark.parametrize(("way_up", "odds"), [(-1, 1000), (1, 100)])
def test_the_dot_under_each_numeral_is_no_tile(way_up, odds):
    tiles = row(0, 40)
    dots = [seen(upright(tile.pose.centre + 24j, 38 * way_up), odds) for tile in tiles]
    assert kept(tiles + dots) == kept(tiles) == {tile.pose for tile in tiles}


def test_a_tier_may_hide_the_feet_of_the_one_behind():
    assert len(kept(row(0, 40) + row(28j, 40) + row(56j, 40, tiles=1))) == 9


def test_a_faint_row_far_away_is_kept_and_print_of_its_size_near_by_is_not():
    near = [tile for y in (900, 800, 700) for tile in row(y * 1j, y / 15)]
    far, print_ = row(450j, 30, odds=15), row(400 + 850j, 30, odds=15)
    assert kept(near + far + print_) == {tile.pose for tile in near + far}


def test_the_digits_of_a_number_are_not_two_narrow_tiles():
    number = seen(upright(164, 40), 200)
    digits = [seen(Pose(164 + side, 20, 40j), 290) for side in (-10, 10)]
    assert kept([*row(0, 40), number, *digits]) == kept([*row(0, 40), number])
