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


def test_corrected_scans_are_joined(client, photo):
    read = client.post("/rummikub/scan", content=photo).json()
    del read["preview"]
    read["tiles"][2] = {"tile": "r9", "corners": read["tiles"][2]["corners"], "row": None}
    body = {"photos": [read], "previous": "r7-9"}
    joined = client.post("/rummikub/join", json=body).json()
    assert (joined["rows"], joined["missing"]) == ([["r7", "r8", "r9"], TABLE[1]], [])
    assert [tile["new"] for tile in joined["tiles"]] == [False] * 3 + [True] * 2
    twice = client.post("/rummikub/join", json={"photos": [read, read]}).json()
    assert (twice["rows"], twice["tiles"][1]["seen"]) == (joined["rows"], [[0, 1], [1, 1]])
    nothing = client.post("/rummikub/join", json={"photos": [read | {"tiles": []}]}).json()
    assert nothing["rows"] == []


@pytest.mark.parametrize(
    ("tile", "complaint"),
    [
        ({"tile": "r14", "corners": [[0, 0], [9, 0], [9, 9], [0, 9]]}, "r7 or j"),
        ({"tile": "r1", "corners": [[0, 0]] * 4}, "clockwise"),
    ],
)
def test_a_join_refuses_what_is_no_tile(client, tile, complaint):
    photos = [{"width": 99, "height": 99, "tiles": [tile]}]
    answer = client.post("/rummikub/join", json={"photos": photos})
    assert answer.status_code == 400
    assert complaint in answer.json()["error"]
