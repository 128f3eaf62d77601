import numpy as np
import pytest
from PIL import Image

from kibitz.rummikub.vision.detection import Detection
from kibitz.rummikub.vision.neighbours import inked_alike, stood_alike
from kibitz.rummikub.vision.poses import Pyramid, upright

SIX_OR_NINE = np.eye(14)[[5, 8]]


def detection(number, across=40, up=0.999, red=0.999):
    pose = upright(complex(40 + 40 * number, 40), across)
    return Detection(pose, 1e4, up, SIX_OR_NINE, np.array([0, 0, 1 - red, red]))


@pytest.mark.parametrize(("sureness", "rank"), [(0.6, 9), (0.99, 6)])
def test_a_tile_stands_as_its_neighbours_do_unless_it_plainly_does_not(sureness, rank):
    middle = stood_alike([detection(0), detection(1, -40, sureness), detection(2)])[1]
    assert middle.ranks[0].argmax() + 1 == rank
    assert middle.pose.across == (40 if rank == 9 else -40)


def test_a_colour_in_doubt_is_that_of_the_tiles_with_the_same_ink():
    picture = Image.new("RGB", (200, 80), "ivory")
    for number, ink in enumerate(["orangered", "gold", "orangered", "gold"]):
        picture.paste(ink, (35 + 40 * number, 30, 45 + 40 * number, 50))
    row = [detection(number, red=red) for number, red in enumerate([0.99, 0.01, 0.4, 0.6])]
    assert inked_alike(Pyramid(picture), row).argmax(axis=1).tolist() == [3, 2, 3, 2]
