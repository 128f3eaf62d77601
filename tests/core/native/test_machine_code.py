"""What passes between Python and a kernel, and what happens when the compiler fails."""

import sys
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

import numpy as np
import psutil
import pytest

from kibitz import KibitzError
from kibitz.core.native import compiling
from kibitz.core.native.jit import kernel
from kibitz.core.runtime import progress


class Pair(NamedTuple):
    rows: object
    scale: float


@kernel
def describe(pair, text, flag, small, nothing):
    pair.rows[1, 1] += 1
    scaled = pair.rows[1, 0] * pair.scale
    return (pair.rows.shape, pair.rows.size), scaled, text[1], not flag, np.uint64(small), nothing


@kernel
def count(stop, step):
    return len(range(0, stop, step))


@kernel
def is_even(number: int) -> bool:
    return number == 0 or (is_even(number - 2) if number > 9 else is_odd(np.int8(number - 1)))


@kernel
def is_odd(number: int) -> bool:
    return number != 0 and is_even(number - 1)


@kernel
def allocate(size):
    return len(np.zeros(size))


@pytest.mark.parametrize("view", [np.s_[:], np.s_[::-1, ::2]], ids=["contiguous", "strided"])
def test_arguments_arrive_and_answers_return(view):
    rows = np.arange(12, dtype=np.int16).reshape(3, 4)[view]
    expected = (rows.shape, rows.size), rows[1, 0] * 0.5, ord("b"), False, 2**64 - 3, None
    before, references = rows[1, 1], sys.getrefcount(rows)
    answer = describe(Pair(rows, 0.5), b"abc", True, np.int8(-3), None)
    assert answer == expected
    assert [type(item) for item in answer[1:5]] == [float, int, bool, int]
    assert (rows[1, 1], sys.getrefcount(rows)) == (before + 1, references)


def test_an_error_in_a_kernel_is_raised():
    with pytest.raises(TypeError, match="bad argument"):
        count(10, 0)
    assert count(10, 3) == 4


def test_kernels_may_call_each_other_with_any_types():
    assert [is_even(number) for number in (0, 1, 20, 21)] == [True, False, True, False]


def test_a_kernel_that_does_not_compile_is_named():
    with pytest.raises(TypeError, match="allocate does not compile"):
        allocate(3)


class Waiting(progress.Listener):
    def __init__(self, then):
        self.then = then

    @contextmanager
    def task(self, title, total):
        yield lambda amount: self.then()


@pytest.fixture
def afresh(tmp_path, monkeypatch):
    monkeypatch.setenv("KIBITZ_CACHE", str(tmp_path))
    monkeypatch.setattr(compiling, "_compilers", cache(compiling._compilers.__wrapped__))
    return kernel(count.function)


def test_a_wait_for_the_compiler_can_be_cancelled(afresh):
    def cancel():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.listening(Waiting(cancel)):
        afresh(10, 3)
    assert afresh(10, 3) == 4


def test_a_wait_has_a_deadline_and_the_next_starts_another_compiler(afresh, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(compiling, "DEADLINE", 0)
        with pytest.raises(KibitzError, match="the compiler was stopped"):
            afresh(10, 3)
    assert afresh(10, 3) == 4


def test_an_idle_compiler_ends(afresh, monkeypatch):
    monkeypatch.setattr(compiling, "LONGEST_IDLE", 0)
    before, seen = set(psutil.Process().children()), set()
    with progress.listening(Waiting(lambda: seen.update(psutil.Process().children()))):
        afresh(10, 3)
    assert seen - before
    assert not psutil.wait_procs(seen - before, 60)[1]
