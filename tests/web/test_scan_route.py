import base64
import io

import pytest
from PIL import Image

from kibitz.rummikub.vision.synthetic.scenes import draw_plainly

TABLE = [["r7", "r8", "j"], ["k2", "b5"]]


@pytest.fixture
def photo():
    """Larger than any other route would take."""
    file = io.BytesIO()
    draw_plainly(TABLE).resize((1800, 1800)).save(file, "PNG", compress_level=0)
    return file.getvalue()


def test_a_photo_is_read_and_not_stored(client, photo, home):
    before = set(home.rglob("*"))
    answer = client.post("/rummikub/scan", params={"previous": "r6-8"}, content=photo).json()
    assert (answer["rows"], answer["not_melds"], answer["missing"]) == (TABLE, [1], ["r6"])
    assert (answer["width"], answer["height"]) == (1800, 1800)
    assert Image.open(io.BytesIO(base64.b64decode(answer["preview"]))).size == (1600, 1600)
    assert client.post("/rummikub/scan?as=rack", content=photo).json()["not_melds"] == []
    assert set(home.rglob("*")) == before


@pytest.mark.parametrize(("query", "complaint"), [("", "not a JPEG"), ("?as=hand", "rack")])
def test_refusals(client, query, complaint):
    answer = client.post(f"/rummikub/scan{query}", content=b"r1 r2 r3")
    assert answer.status_code == 400
    assert complaint in answer.json()["error"]
