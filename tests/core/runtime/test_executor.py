import os
from itertools import count, islice

import pytest

from kibitz import KibitzError
from kibitz.core.runtime.executor import distribute


@pytest.mark.parametrize("workers", [None, 1, 2])
def test_answers_keep_their_order_and_tasks_are_drawn_as_needed(workers):
    tasks = count(-20)
    answers = distribute(abs, tasks, workers)
    assert list(islice(answers, 30)) == [abs(n) for n in range(-20, 10)]
    answers.close()
    assert next(tasks) < 30


def test_a_worker_that_dies_is_reported():
    with pytest.raises(KibitzError, match="a worker process died"):
        list(distribute(os._exit, [1], workers=2))
