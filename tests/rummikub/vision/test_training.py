"""Runs that stop and go on. These need the `train` dependency group."""

import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("onnx")

from kibitz import KibitzError  # noqa: E402
from kibitz.rummikub.vision.networks import SHIPPED, Networks  # noqa: E402
from kibitz.rummikub.vision.pictures import open_picture  # noqa: E402
from kibitz.rummikub.vision.sightings import look_at  # noqa: E402
from kibitz.rummikub.vision.synthetic.paint import SYMBOLS  # noqa: E402
from kibitz.rummikub.vision.synthetic.scenes import draw_plainly  # noqa: E402
from kibitz.rummikub.vision.training import pipeline  # noqa: E402
from kibitz.rummikub.vision.training.trainer import NETWORKS, Trainer  # noqa: E402

pytestmark = pytest.mark.slow


@pytest.fixture
def train(tmp_path, monkeypatch):
    """Trains for four epochs of two steps, and gives the epochs that it ran."""
    (tmp_path / "train").mkdir()
    draw_plainly([["r7"]]).save(tmp_path / "train" / "one.jpg")
    (tmp_path / "train" / "one.txt").write_text("0 .375 .32 .625 .32 .625 .68 .375 .68")
    (tmp_path / "classes.txt").write_text("red_7")
    monkeypatch.setattr(pipeline, "STEPS_PER_EPOCH", 2)
    monkeypatch.setattr(pipeline, "FIRST_LOTS", 1)
    monkeypatch.setattr(pipeline, "TRAINED", SYMBOLS.stem)

    def run(start=None):
        notes = []
        monkeypatch.setattr(pipeline.progress, "note", notes.append)
        pipeline.train(tmp_path, SYMBOLS.parent, tmp_path / "run", 0, 4, start)
        return [int(note.split(":")[0].split()[-1]) for note in notes]

    return run


def tiles_read(weights, photo):
    return len(look_at(open_picture(photo).image, Networks(weights), "table"))


def run_of_the_release(folder, **last_epochs):
    """As ef7c592 left it, with the shipped weights for what it had learned."""
    folder.mkdir()
    (folder / "options.txt").write_text("--seed 0 --epochs 4")
    for name, epoch in last_epochs.items():
        trainer = Trainer(NETWORKS[name])
        trainer.adopt(SHIPPED / f"{name}.onnx")
        state = {part: trainer.state()[part] for part in ("model", "adam")}
        torch.save({"epoch": epoch, "momenta": [], **state}, folder / f"{name}.pt")


def test_a_run_begins_from_the_shipped_weights_and_ends_once(train, tmp_path):
    assert train(SHIPPED) == [1, 2, 3, 4]
    assert tiles_read(tmp_path / "run", tmp_path / "train" / "one.jpg") == 1
    assert train(SHIPPED) == []


@pytest.mark.parametrize(("detector", "classifier", "left"), [(3, 2, [3, 4]), (3, 3, [4])])
def test_a_stopped_run_of_the_release_goes_on(train, tmp_path, detector, classifier, left):
    run_of_the_release(tmp_path / "run", detector=detector, classifier=classifier)
    assert train() == left
    assert tiles_read(tmp_path / "run", tmp_path / "train" / "one.jpg") == 1


def test_a_finished_run_of_the_release_is_left_alone(train, tmp_path):
    run_of_the_release(tmp_path / "run", detector=3, classifier=3)
    for name in "detector", "classifier":
        (tmp_path / "run" / f"{name}.onnx").write_bytes((SHIPPED / f"{name}.onnx").read_bytes())
    assert train() == []
    assert tiles_read(tmp_path / "run", tmp_path / "train" / "one.jpg") == 1


def test_a_start_that_is_not_there_is_refused(train, tmp_path):
    with pytest.raises(KibitzError, match=r"detector\.onnx"):
        train(tmp_path / "elsewhere")
