"""Compiling ahead, for a made-up game whose `warm_up` goes on until it is stopped."""

import sys
import threading
from importlib import import_module

import pytest

from kibitz.catalog import GAMES
from kibitz.core.native import jit
from kibitz.core.runtime.ahead import compiling_ahead

WARM_UP = """
import threading
import time
from kibitz.core.native.jit import kernel
from kibitz.core.runtime import progress

compiled = threading.Event()

@kernel
def double(n):
    return 2 * n

def warm_up():
    double(1)
    compiled.set()
    with progress.task("Warming up") as advance:
        while True:
            advance(time.sleep(0.01))
"""


@pytest.fixture
def game(tmp_path, monkeypatch):
    (tmp_path / "dice").mkdir()
    (tmp_path / "dice" / "warm_up.py").write_text(WARM_UP)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("KIBITZ_CACHE", str(tmp_path / "cache"))
    yield import_module("dice.warm_up")
    del sys.modules["dice"], sys.modules["dice.warm_up"]


def test_kernels_are_loaded_unasked_and_the_warm_up_ends_with_the_block(game):
    with compiling_ahead("dice"):
        assert game.compiled.wait(120)
        assert game.double.loaded
        assert jit.compiling_ahead == {"dice.warm_up"}
    assert not jit.compiling_ahead
    assert not any("_warm_up" in thread.name for thread in threading.enumerate())


@pytest.mark.parametrize("name", GAMES)
def test_each_game_warms_up_and_stores_nothing(name, home):
    import_module(f"kibitz.{name}.warm_up").warm_up()
    assert not any(home.iterdir())
