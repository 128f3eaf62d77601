"""Training, and the files of weights."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from kibitz import StorageError
from kibitz.ludo import Position, Rules, advise, train
from kibitz.ludo.learned.weights import load_weights, trained_path
from tests.ludo.samples import win_rate

RELEASED = Path(__file__).parents[2] / "promises" / "samples" / "madn-2.v1.npy"


def test_training_is_seeded_and_learns(home):
    rules = Rules.read("madn,players=2")
    first, again, other = (train(rules, 40, seed).path.read_bytes() for seed in (1, 1, 2))
    assert first == again != other
    train(rules, 500)
    assert win_rate(rules, "best:effort=0:weights=trained", "random", 600) > 0.7


def test_weights_are_plain_arrays_and_damage_is_reported():
    rules = Rules.read("english,players=2")
    path = train(rules, 1).path
    assert (np.load(path, allow_pickle=False) == load_weights(rules, "trained")).all()
    whole = path.read_bytes()
    for content in b"", whole[:-17], whole + b"0", whole[:-20] + b"\xff" * 4 + whole[-16:]:
        path.write_bytes(content)
        with pytest.raises(StorageError, match=r"damaged|another network"):
            load_weights(rules, "trained")


def test_training_goes_on_from_the_shipped_weights():
    rules = Rules.read("madn,teams")
    assert train(rules, 3, start="shipped").path.name == "madn-4-teams.v1.npy"
    assert 0 < abs(load_weights(rules, "trained") - load_weights(rules)).max() < 0.1


def test_plain_weights_stand_in_for_those_of_teams_and_places():
    train("madn", 1)
    plain = load_weights(Rules.read("madn"), "trained")
    for spec in "madn,teams", "madn,scoring=places":
        assert (load_weights(Rules.read(spec), "trained") == plain).all()


@pytest.mark.parametrize(
    ("options", "chance"),
    [("", 0.68154), ("three_tries", 0.703336), ("no_goal_jumping,scoring=figures", 0.691886)],
)
def test_weights_of_the_first_release_give_what_they_gave_then(options, chance):
    rules = Rules.read(f"madn,players=2,figures_each=2,{options}")
    trained_path(rules).parent.mkdir()
    shutil.copy(RELEASED, trained_path(rules).with_name(RELEASED.name))
    advice = advise(Position("5 20 / 3 y", rules), 3, bot="best:weights=trained:effort=0")
    assert {c.move.action: c.chance for c in advice.moves}["5>8"] == pytest.approx(chance, abs=1e-5)
