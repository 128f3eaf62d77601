"""Fixtures for the tests and the doctests alike."""

import io
import json
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from kibitz.cli.main import run
from kibitz.core.native import jit

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def both_ways(monkeypatch):
    """`both_ways(work, *arguments)` gives what it returns compiled, and then interpreted."""

    def answers(work, *arguments):
        with monkeypatch.context() as patch:
            patch.setattr(jit, "ALWAYS_COMPILE", True)
            compiled = work(*arguments)
            patch.setattr(jit, "NEVER_COMPILE", True)
            return compiled, work(*arguments)

    return answers


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the user's tables and games, or another test's."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("KIBITZ_HOME", str(folder))
    return folder


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def kibitz(capsys, monkeypatch):
    """Runs the command in this process: `kibitz("shed", "solve", 5, stdin="")`."""

    def command(*arguments, stdin=""):
        content = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(content))))
        capsys.readouterr()
        status = run([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return command
