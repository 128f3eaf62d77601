"""Timing a whole command."""

import json
import os
import subprocess
import sys
import tempfile
import time

MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


def measure(*arguments):
    """The answer of `kibitz ARGUMENTS --json` with nothing stored, its seconds, and its memory."""
    command = [sys.executable, "-m", "kibitz", *map(str, arguments), "--json"]
    with tempfile.TemporaryDirectory() as home:
        settings, began = os.environ | {"KIBITZ_HOME": home}, time.perf_counter()
        with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE) as child:
            answer = json.load(child.stdout)
            memory = os.wait4(child.pid, 0)[2].ru_maxrss * MAXRSS_UNIT
        return answer, time.perf_counter() - began, memory
