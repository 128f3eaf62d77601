"""A real Dask scheduler and worker processes, on loopback."""

import json
import os
import subprocess
import sys
import time


class Dask:
    def __init__(self, folder):
        self.folder, self.processes, contact = folder, [], folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", 0, "--scheduler-file", contact)
        for _ in range(1200):
            if contact.exists() and contact.read_text().rstrip().endswith("}"):
                break
            time.sleep(0.1)
        self.address = json.loads(contact.read_text())["address"]

    def worker(self, *options, **environment):
        options = "--no-nanny", "--nthreads", 1, "--local-directory", self.folder, *options
        return self._start("worker", self.address, *options, **environment)

    def keep(self, count):
        """Kill all processes but the first so many."""
        while len(self.processes) > count:
            self.processes[-1].kill()
            self.processes.pop().wait()

    def _start(self, *arguments, **environment):
        command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1"]
        command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        inherited = {key: value for key, value in os.environ.items() if key != "KIBITZ_THREADS"}
        self.processes.append(
            subprocess.Popen(
                command, stderr=subprocess.DEVNULL, cwd=self.folder, env=inherited | environment
            )
        )
        return self.processes[-1]
