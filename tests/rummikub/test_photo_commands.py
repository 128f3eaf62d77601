"""Photos where the commands take tiles."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from kibitz import rummikub
from kibitz.rummikub.following.game import FollowedGame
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
    lines = "rack 5h.png", "yes", "draw o1", "table 'my table.JPG'"
    out = kibitz("rummikub", "assist", stdin="\n".join(lines)).out
    assert "That is 3 tiles, but 14 are dealt." in out
    assert "P2 laid k11 b11 o11 r6 r7 r8." in out


@pytest.mark.usefixtures("photos")
def test_assist_infers_the_turns_from_one_photo_of_rack_and_table(kibitz, monkeypatch):
    both = replace(rummikub.scan("my table.JPG"), rack_tiles=rummikub.scan("5h.png", "rack").tiles)
    monkeypatch.setattr("kibitz.cli.rummikub.looking.read_photos", lambda *asked: both)
    lines = "rack r9 k2", "turn me", "photo both.jpg"
    out = kibitz("rummikub", "assist", stdin="\n".join(lines)).out
    assert "Assumed: You drew b5. P2 laid k11 b11 o11 r6 r7 r8." in out


@pytest.mark.usefixtures("photos")
@pytest.mark.parametrize(("answer", "table"), [("yes", 2), ("no", 3), ("show", 3)])
def test_assist_asks_before_it_takes_a_photo_that_does_not_fit(kibitz, answer, table):
    lines = "table r6-8, kbo11, k1-3", "table 'my table.JPG'", answer
    out = kibitz("rummikub", "assist", "--save", "game.json", stdin="\n".join(lines)).out
    assert "The table no longer shows k1 k2 k3" in out
    assert len(FollowedGame.load("game.json").now.position.table) == table


@pytest.mark.usefixtures("photos")
def test_a_photo_that_will_not_do_is_refused_with_what_to_do(kibitz):
    ran = kibitz("rummikub", "solve", "--rack", "r1", "--table", "wrong.jpg")
    assert (ran.status, ran.out) == (2, "")
    assert 'give it as the table: "r6 r7 r9, k1 k2 k3"' in ran.err
    assert "No such file" in kibitz("rummikub", "solve", "--rack", "lost.jpg").err
    assert "the run lacks r8" in kibitz("rummikub", "check", "--table", "wrong.jpg").out


@pytest.mark.usefixtures("photos")
def test_any_file_is_taken_for_a_photo_and_never_for_tiles(kibitz):
    draw_plainly([["r9", "k2", "b5"]]).save("x.avif")
    Path("x.download").write_bytes(Path("x.avif").read_bytes())
    draw_plainly([["r9"]]).save("x.gif")
    for name in "x.avif", "x.download":
        assert "r9" in kibitz("rummikub", "solve", "--rack", name, "--table", "r6-8").out
    assert "is not a JPEG" in kibitz("rummikub", "solve", "--rack", "x.gif").err
    assert "No such file" in kibitz("rummikub", "solve", "--rack", "lost.tiff").err


def run_python(program, **variables):
    """In a process that has nothing of this one's settings, as on a user's first day."""
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    command = [sys.executable, "-c", program]
    return subprocess.run(command, env=kept | variables, capture_output=True, text=True)


@pytest.mark.usefixtures("photos")
def test_reading_a_photo_leaves_no_device_id_and_no_queue_of_events(tmp_path):
    (home := tmp_path / "fresh").mkdir()
    program = "from kibitz import rummikub; print(rummikub.scan('5h.png', 'rack'))"
    assert run_python(program, HOME=str(home), TMPDIR=str(home)).stdout == "r9 k2 b5\n"
    assert list(home.rglob("*")) == []


@pytest.mark.usefixtures("photos")
def test_without_onnxruntime_only_photos_are_refused(tmp_path):
    def solve(rack):
        program = (
            "import sys; sys.modules['onnxruntime'] = None; import kibitz.web.rummikub.scan; "
            f"sys.argv = 'kibitz rummikub solve --table r6-8 --rack {rack}'.split(); "
            "from kibitz.__main__ import start; start()"
        )
        return run_python(program, HOME=str(tmp_path))

    assert "Add r9" in solve("r9").stdout
    refused = solve("5h.png")
    assert refused.returncode == 2
    assert "needs onnxruntime" in refused.stderr
    assert "Traceback" not in refused.stderr
