"""The executor against a real Dask scheduler and worker processes, on loopback."""

import json
import socket
import subprocess
import sys
import time
from contextlib import nullcontext

import pytest

from kibitz import KibitzError, arena, load_game
from kibitz.core.runtime import executor, progress


@pytest.fixture
def cluster(tmp_path):
    def dask(*arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1"]
        command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        processes.append(subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path))

    processes, contact = [], tmp_path / "scheduler.json"
    try:
        dask("scheduler", "--port", 0, "--scheduler-file", contact)
        for _ in range(1200):
            if contact.exists() and contact.read_text().rstrip().endswith("}"):
                break
            time.sleep(0.1)
        address = json.loads(contact.read_text())["address"]
        for _ in range(2):
            dask("worker", address, "--no-nanny", "--nthreads", 1, "--local-directory", tmp_path)
        from distributed import Client

        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_result(cluster):
    address, worker = cluster
    counted = []

    class Saboteur(progress.Listener):
        def task(self, title, total):
            def advance(games):
                counted.append(games)
                if len(counted) == 3:
                    worker.kill()

            return nullcontext(advance)

    game, bots = load_game("rummikub"), ["random", "random"]
    with progress.listening(Saboteur()):
        remote = arena.run(game, bots, 40, seed=1, scheduler=address)
    assert worker.poll() is not None
    assert sum(counted[:3]) < 40
    assert remote == arena.run(game, bots, 40, seed=1)


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(executor, "CONNECT_TIMEOUT", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, but not listening
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(KibitzError, match=f"cannot reach a Dask scheduler at '{address}'"):
            list(executor.distribute(abs, [1], scheduler=address))


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(KibitzError, match=r'pip install "\.\[dask\]"'):
        list(executor.distribute(abs, [1], scheduler="unused"))
