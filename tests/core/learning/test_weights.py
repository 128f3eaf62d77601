import json
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from kibitz import KibitzError
from kibitz.core.files.formats import Format
from kibitz.core.learning.weights import JsonWeights, NpyWeights

WEIGHTS = {"layer": np.float32([[1, -0.5, 0.25], [0, 2, 3]])}
FORMAT = Format("toy-network", 1, "a toy network")


@pytest.fixture(params=[NpyWeights, partial(JsonWeights, format=FORMAT)], ids=["npy", "json"])
def store(request, tmp_path):
    return request.param(game="toy", shipped=tmp_path, features="ab", shapes={"layer": (2, 3)})


def test_trained_weights_come_back(store):
    with pytest.raises(KibitzError, match="run: train it"):
        store.load("net", "trained", "train it")
    store.write(store.trained_path("net"), WEIGHTS)
    assert (store.load("net", "trained", "")["layer"] == WEIGHTS["layer"]).all()


@pytest.mark.parametrize("change", [{"features": "ba"}, {"shapes": {"layer": (3, 2)}}])
def test_weights_for_another_network_are_refused_though_they_fit(store, change, tmp_path):
    store.write(tmp_path / "net", WEIGHTS)
    with pytest.raises(KibitzError, match="for another network"):
        replace(store, **change).read(tmp_path / "net")


def test_a_file_without_a_hash_loads_until_the_network_changes(store, tmp_path):
    path = tmp_path / "net.npy"
    if isinstance(store, NpyWeights):
        np.save(path, WEIGHTS["layer"].astype("<f2"))
    else:
        path.write_text(json.dumps(FORMAT.wrap({"layer": WEIGHTS["layer"].ravel().tolist()})))
    released = replace(store, unhashed=store.hash)
    assert (released.read(path)["layer"] == WEIGHTS["layer"]).all()
    with pytest.raises(KibitzError, match="for another network"):
        replace(released, features="ac").read(path)


def test_damage_is_named(store, tmp_path):
    path = tmp_path / "net"
    store.write(path, {"layer": WEIGHTS["layer"] * 1000})
    with pytest.raises(KibitzError, match="weights over"):
        store.read(path)
    store.write(path, WEIGHTS)
    content = path.read_bytes()
    for length in range(len(content) - 1):
        path.write_bytes(content[:length])
        with pytest.raises(KibitzError):
            store.read(path)
