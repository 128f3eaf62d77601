"""Ending the processes that a bot started."""

import subprocess
import sys
import threading

import psutil
import pytest

from kibitz.arena import supervisor

PARENT = """
import subprocess, sys
child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(100)"])
print(child.pid, flush=True)
sys.stdin.read()
child.kill()
child.wait()
"""


@pytest.fixture
def family():
    """A process and its child, which stays a zombie once it is killed."""
    command = [sys.executable, "-S", "-c", PARENT]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        yield parent, psutil.Process(int(parent.stdout.readline()))


def test_a_process_that_is_slow_to_end_is_awaited_even_if_it_drops_from_sight(family, monkeypatch):
    parent, child = family
    kill, walks = psutil.Process.kill, iter([[child]])
    monkeypatch.setattr(psutil.Process, "kill", lambda it: threading.Timer(0.2, kill, [it]).start())
    monkeypatch.setattr(psutil.Process, "children", lambda *_, **__: next(walks, []))
    supervisor.kill_descendants(parent.pid)
    assert child.status() == psutil.STATUS_ZOMBIE


def test_a_process_that_cannot_be_killed_is_given_up(family, monkeypatch):
    parent, child = family
    monkeypatch.setattr(psutil.Process, "kill", lambda _: None)
    monkeypatch.setattr(supervisor, "LONGEST_WAIT", 0.05)
    supervisor.kill_descendants(parent.pid)
    assert supervisor.descendants(parent.pid) == [child]
