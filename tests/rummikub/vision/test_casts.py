from random import Random

import numpy as np
import pytest
from PIL import Image

from kibitz.rummikub.rules.tiles import NAMES
from kibitz.rummikub.vision.poses import upright
from kibitz.rummikub.vision.synthetic.casts import PIXELS, casts_of
from kibitz.rummikub.vision.synthetic.editions import INKS, Edition
from kibitz.rummikub.vision.synthetic.paint import SYMBOLS
from tests.rummikub.vision.test_scanning import jpeg


def casts_of_a_bar(ink):
    """The photo's one tile has an upright bar for its 7."""
    photo = Image.new("RGB", (300, 300), (230, 220, 200))
    photo.paste(ink, (140, 125, 160, 175))
    return casts_of([(jpeg(photo), [(NAMES.index("r7"), upright(150 + 150j, 100))])])


def test_a_cast_is_the_print_alone_and_is_printed_in_any_ink():
    casts = casts_of_a_bar((200, 30, 30))
    assert casts["7"][0].ink.size == pytest.approx((0.2 * PIXELS, 0.5 * PIXELS), abs=3)
    edition = Edition(Random(0), [SYMBOLS], INKS, 100, worn=False, casts=casts)
    middle = np.asarray(edition.face(NAMES.index("b7")))[round(100 * edition.level), 50, :3]
    assert middle == pytest.approx(edition.inks[1], rel=0.1, abs=3)


def test_faint_print_is_not_lifted():
    assert casts_of_a_bar((210, 190, 170)) == {}
