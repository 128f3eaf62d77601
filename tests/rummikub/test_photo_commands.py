"""Photos where the commands take tiles."""

import json

import pytest

from kibitz import rummikub
from kibitz.rummikub.vision.synthetic.scenes import draw_plainly

TABLE = [["r6", "r7", "r8"], ["k11", "b11", "o11"]]


@pytest.fixture
def photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    draw_plainly(TABLE).save("my table.JPG")
    draw_plainly([["r9", "k2", "b5"]]).save("5h.png")  # a card's name, but a photo
    draw_plainly([["r6", "r7", "r9"], ["k1", "k2", "k3"]]).save("wrong.jpg")


@pytest.mark.usefixtures("photos")
def test_a_photo_stands_for_its_tiles(kibitz):
    assert rummikub.scan("my table.JPG").rows == TABLE
    position = "--rack", "5h.png", "--table", "my table.JPG"
    assert "Add r9 to r6 r7 r8" in kibitz("rummikub", "solve", *position).out
    assert "Rack   s2 l5 r9" in kibitz("rummikub", "hint", *position, "--colours", "s,l,g,r").out
    line = json.dumps({"rack": "5h.png", "table": "my table.JPG", "effort": 1})
    (advice,) = kibitz("rummikub", "advise", "--batch", "-", stdin=line).lines
    assert ["r9"] in [move["played"] for move in advice["moves"]]


@pytest.mark.usefixtures("photos")
def test_assist_takes_a_photo_as_the_opponents_turn(kibitz):
    lines = "rack 5h.png", "draw o1", "table 'my table.JPG'"
    out = kibitz("rummikub", "assist", stdin="\n".join(lines)).out
    assert "P2 laid k11 b11 o11 r6 r7 r8." in out


@pytest.mark.usefixtures("photos")
def test_a_photo_that_will_not_do_is_refused_with_what_to_do(kibitz):
    ran = kibitz("rummikub", "solve", "--rack", "r1", "--table", "wrong.jpg")
    assert (ran.status, ran.out) == (2, "")
    assert 'give it as the table: "r6 r7 r9, k1 k2 k3"' in ran.err
    assert "No such file" in kibitz("rummikub", "solve", "--rack", "lost.jpg").err
    assert "the run lacks r8" in kibitz("rummikub", "check", "--table", "wrong.jpg").out
