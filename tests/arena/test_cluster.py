"""The executor against a real Dask scheduler and worker processes, on loopback."""

import os
import shutil
import socket
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

import pytest

import kibitz
from kibitz import KibitzError, arena, load_game
from kibitz.core.runtime import cluster, progress
from kibitz.core.runtime.executor import distribute
from kibitz.core.runtime.machine import cores
from tests.dask_cluster import Dask


@pytest.fixture
def dask(tmp_path):
    started = Dask(tmp_path)
    yield started
    started.keep(0)


@pytest.mark.slow
def test_losing_the_last_worker_is_told_and_costs_only_time(dask):
    counted, notes = [], []

    class Saboteur(progress.Listener):
        def task(self, title, total):
            def advance(games):
                counted.append(games)
                if len(counted) == 1:
                    dask.keep(1)

            return nullcontext(advance)

        def note(self, text):
            notes.append((len(counted), text))
            dask.worker()

    game, bots = load_game("shed", "5"), ["random", "random"]
    with progress.listening(Saboteur()):
        remote = arena.run(game, bots, 40, seed=1, scheduler=dask.address)
    assert remote == arena.run(game, bots, 40, seed=1)
    assert [bool(answers) for answers, _ in notes] == [False, True]
    assert {text for _, text in notes} == {
        f"Waiting for a worker: run `dask worker {dask.address}`."
    }

    assert list(distribute(lambda task: cores(), [0], scheduler=dask.address)) == [1]
    with pytest.raises(FileNotFoundError):  # a task's own error is not the scheduler's
        list(distribute(os.stat, [dask.folder / "missing"], scheduler=dask.address))


def test_a_worker_with_other_code_is_refused(dask, tmp_path):
    changed, released = tmp_path / "changed" / "kibitz", tmp_path / "released" / "kibitz"
    shutil.copytree(Path(kibitz.__file__).parent, changed, ignore=shutil.ignore_patterns("*.pyc"))
    with (changed / "catalog.py").open("a") as file:
        file.write("# under the same version number\n")
    released.mkdir(parents=True)  # it knows nothing of the check
    (released / "__init__.py").write_text(f"__version__ = {kibitz.__version__!r}")
    for package in changed, released:
        dask.worker(PYTHONPATH=str(package.parent))
        with pytest.raises(KibitzError, match=r"worker at tcp://127\S+ has another version"):
            list(distribute(abs, [1], scheduler=dask.address))
        dask.keep(1)


@pytest.mark.parametrize("answers_first", [0, 1])
@pytest.mark.slow
def test_a_scheduler_that_dies_is_one_plain_message(dask, answers_first, monkeypatch, capfd):
    class Saboteur(progress.Listener):
        def note(self, text):
            dask.worker() if answers_first else dask.keep(0)

    monkeypatch.setattr(cluster, "CONNECT_TIMEOUT", 3)
    answers = distribute(abs, range(100), scheduler=dask.address)
    if answers_first:
        with progress.listening(Saboteur()):
            assert next(answers) == 0
        dask.keep(0)
    with progress.listening(Saboteur()), pytest.raises(KibitzError, match="lost the Dask sched"):
        list(answers)
    assert "Traceback" not in capfd.readouterr().err


@pytest.mark.slow
def test_a_worker_that_stays_paused_is_told_and_ends_the_wait(dask, monkeypatch):
    notes = []
    monkeypatch.setattr(cluster, "LONGEST_PAUSE", 1)
    monkeypatch.setattr(progress, "note", notes.append)
    dask.worker("--memory-limit", "10MB")
    with pytest.raises(KibitzError, match=r"worker at tcp://127\S+ stays paused"):
        list(distribute(time.sleep, [0.1] * 1000, scheduler=dask.address))
    assert sum("is paused" in note for note in notes) == 1


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /dev/shm")
def test_a_solve_that_would_spill_into_memory_is_refused(dask, kibitz):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        dask.worker("--memory-limit", "1GB", "--local-directory", folder)
        ran = kibitz("shed", "tables", "build", 19, "--outcome-only", "--scheduler", dask.address)
        dask.keep(1)
    assert ran.status == 2
    assert f"would spill to {folder}" in ran.err


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_TIMEOUT", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, but not listening
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(KibitzError, match=f"cannot reach a Dask scheduler at '{address}'"):
            list(distribute(abs, [1], scheduler=address))


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(KibitzError, match=r'pip install "\.\[dask\]"'):
        list(distribute(abs, [1], scheduler="unused"))
