import cmath
from random import Random

import numpy as np
import pytest
from PIL import Image

from kibitz.rummikub.vision.poses import Pose, Pyramid, upright
from kibitz.rummikub.vision.rows import find_rows, steadied
from kibitz.rummikub.vision.synthetic.paint import SYMBOLS
from kibitz.rummikub.vision.synthetic.scenes import draw_scene


def line(*lefts, turn=1, level=0):
    return [upright(40 * turn * complex(left, level), 40 * turn) for left in lefts]


def test_inner_undoes_outer():
    frame, pose = Pose(5 + 7j, 3 + 1j, -1 + 2j), Pose(0.2 - 1j, 0.9 + 0.1j, 1.2j)
    assert frame.inner(frame.outer(pose)) == pytest.approx(pose)


@pytest.mark.parametrize("width", [20, 100, 300])
def test_a_crop_is_upright_at_any_size(width):
    picture = Image.new("L", (800, 800))
    picture.paste(255, (400, 0, 800, 400))
    crop = np.asarray(Pyramid(picture).crop(upright(400 + 400j, width * 1j), 1, 16))
    assert [crop[3, 3], crop[3, 12], crop[12, 3], crop[12, 12]] == [255, 0, 0, 0]


@pytest.mark.parametrize("degrees", range(0, 360, 45))
def test_a_row_reads_as_its_tiles_stand(degrees):
    poses = line(2, 0, 1.1, 4, 5, turn=cmath.rect(1, np.radians(degrees)))
    assert sorted(find_rows(poses)) == [[1, 2, 0], [3, 4]]


def test_rows_go_down_the_picture_and_tiers_stay_apart():
    poses = line(0, 1, level=0.8) + line(4, 5) + line(0.3, 1.3, level=0.05)
    assert find_rows(poses) == [[4, 5], [2, 3], [0, 1]]


def test_a_tile_that_is_upside_down_stays_in_its_row():
    assert find_rows([*line(0, 2), upright(40 + 16j, -40)]) == [[0, 2, 1]]


def test_the_cost_of_a_row_settles_only_the_gaps_in_doubt():
    def threes(row):
        return 0 if len(row) == 3 else 4.6

    assert find_rows(line(0, 1, 2.6), threes) == [[0, 1, 2]]
    assert find_rows(line(0, 1, 2.6)) == [[0, 1], [2]]
    assert find_rows(line(0, 1, 2, 3.1, 4.1, 5.1), threes) == [[0, 1, 2], [3, 4, 5]]
    assert find_rows(line(0, 1, 2, 3), threes) == [[0, 1, 2, 3]]
    assert find_rows(line(0, 1, 3.5), threes) == [[0, 1], [2]]


@pytest.mark.parametrize("seed", range(4))
def test_the_true_poses_of_a_rack_give_its_rows(seed):
    labels = draw_scene(seed, "rack", [SYMBOLS], (400, 260), 24).labels
    labels = [label for label in labels if label.zone == "rack"]
    Random(seed).shuffle(labels)
    found = find_rows([label.pose for label in labels])
    assert found
    numbers = [{labels[index].row for index in row} for row in found]
    assert sorted(map(list, numbers)) == [[row] for row in sorted({label.row for label in labels})]


def test_a_row_steadies_its_tiles_but_one_on_another_plane_is_left_alone():
    widths, beside = (40, -42, 38, 40), Pose(164, 40, 22j)
    poses = [*(upright(41 * n, width) for n, width in enumerate(widths)), beside]
    steady = steadied(poses)
    assert [pose.across for pose in steady[:4]] == pytest.approx([40, -40, 40, 40])
    assert steady[4] == beside
