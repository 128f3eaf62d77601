"""Compiling ahead, for a made-up game whose `warm_up` goes on when it is told to."""

import os
import sys
from contextlib import contextmanager
from importlib import import_module

import psutil
import pytest

from kibitz.catalog import GAMES
from kibitz.core.native import jit
from kibitz.core.runtime import progress
from kibitz.core.runtime.ahead import compiling_ahead

WARM_UP = """
import time
from pathlib import Path
from kibitz.core.native.jit import kernel

@kernel
def double(n):
    return 2 * n

def warm_up():
    while not Path(__file__).with_name("go").exists():
        time.sleep(0.01)
    double(1)
"""


@pytest.fixture
def game(tmp_path, monkeypatch):
    (folder := tmp_path / "games" / "dice").mkdir(parents=True)
    (folder / "warm_up.py").write_text(WARM_UP)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("KIBITZ_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(jit, "ALWAYS_COMPILE", False)
    monkeypatch.setattr(jit, "_spent", 0.0)
    yield import_module("games.dice.warm_up"), folder / "go"
    for name in "games", "games.dice", "games.dice.warm_up":
        del sys.modules[name]


class Waiting(progress.Listener):
    def __init__(self, then):
        self.titles, self.then = [], then

    @contextmanager
    def task(self, title, total):
        self.titles.append(title)
        yield lambda amount: self.then()


def test_small_work_goes_on_and_large_work_waits_for_the_child(game):
    module, go = game
    with compiling_ahead({"games.dice": "Dice"}), progress.listening(waiting := Waiting(go.touch)):
        with jit.small_work(0.1):
            assert (module.double(2), waiting.titles) == (4, [])
        assert module.double(3) == 6
    assert waiting.titles == ["Compiling Dice for this machine (first run only)"]
    assert module.double.compiled.stats.cache_hits
    assert jit.compiling_ahead is None


def test_a_wait_can_be_cancelled_and_no_child_is_left(game):
    def cancel():
        raise KeyboardInterrupt

    before = set(psutil.Process().children())
    with (
        pytest.raises(KeyboardInterrupt),
        compiling_ahead({"games.dice": "Dice"}),
        progress.listening(Waiting(cancel)),
    ):
        game[0].double(3)
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize("name", GAMES)
def test_each_game_warms_up_and_stores_nothing(name, home):
    import_module(f"kibitz.{name}.warm_up").warm_up()
    assert not any(home.iterdir())
