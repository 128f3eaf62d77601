"""The one way in which a child process ends with its parent, however that ends.

It watches the parent's id. A thread that read a pipe instead would hang Windows while NumPy loads.
"""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

POLL_INTERVAL = 0.1  # seconds


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def end_with(parent: int, last_act: Callable[[], None] = lambda: None) -> None:
    def watch() -> None:
        with suppress(psutil.Error):
            process = psutil.Process(parent)
            while is_alive(process):
                time.sleep(POLL_INTERVAL)
        last_act()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
