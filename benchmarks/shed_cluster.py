"""One Shed solve on Dask workers, which this starts on loopback, beside the same solve without.

A larger one, alone; with --home the table is kept, and a run that was stopped goes on:

    python -m benchmarks.shed_cluster 21:outcome --memory 5 --home FOLDER
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil
from distributed import Client, LocalCluster

from benchmarks.processes import MAXRSS_UNIT
from kibitz.core.runtime.machine import size_text

REPORT_INTERVAL = 30
HEADING = (
    *("Workers × threads", "Limit of each", "Time", "Their processor time", "Peak of one"),
    *("The caller's", "Spilled", "Traffic", "Restarts"),
)


def beside_one_machine(quick):
    yield "Deck", "Start", "Local time", "Local memory", *HEADING
    for case, halved in [("11", False)] if quick else [("17", False), ("19:outcome", True)]:
        build(warm_up(case))
        expected, seconds, memory = build(case)
        answer, *cells = on_cluster(case, 2, 1, memory / 2 if halved else None)
        assert answer == expected, (case, answer, expected)
        yield f"`{case}`", answer, f"{seconds:.1f} s", size_text(memory), *cells


def warm_up(case):
    """The smallest solve with the same kernels."""
    return "13:outcome" if ":" in case else str(min(int(case), 16))


def build(case, *options, home=None, watch=lambda: None):
    """The start's value, the whole command's seconds, and its peak memory."""
    deck, _, outcome = case.partition(":")
    command = [sys.executable, "-m", "kibitz", "shed", "tables", "build", deck, "--json", *options]
    command += ["--outcome-only"] * bool(outcome)
    with tempfile.TemporaryDirectory() as empty:
        settings, began = os.environ | {"KIBITZ_HOME": home or empty}, time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=settings) as child:
            while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
                watch()
                time.sleep(0.1)
            seconds = time.perf_counter() - began
            if ended[1]:
                raise RuntimeError(f"the solve of {case} failed")
            value = json.load(child.stdout)
    answer = value["result"] + (f" in {value['distance']}" if value["distance"] else "")
    return answer, seconds, ended[2].ru_maxrss * MAXRSS_UNIT


def totals(dask_worker):
    """On a worker: its seconds, and the bytes that it has written to disk and sent."""
    digests = dask_worker.digests_total.items()
    spilled = sum(size for key, size in digests if key[-2:] == ("disk-write", "bytes"))
    return time.process_time(), spilled, dask_worker.transfer_outgoing_bytes_total


class Watch:
    """Follows the workers' memory, and says every so often how far they are."""

    def __init__(self, cluster, client):
        self.cluster, self.client, self.before = cluster, client, client.run(totals)
        self.began, self.reports, self.memory, self.processes = time.monotonic(), 0, 0, set()

    def __call__(self):
        for nanny in self.cluster.workers.values():
            with suppress(psutil.Error):  # it is being restarted
                self.memory = max(self.memory, psutil.Process(nanny.pid).memory_info().rss)
                self.processes.add(nanny.pid)
        if (seconds := time.monotonic() - self.began) // REPORT_INTERVAL > self.reports:
            self.reports += 1
            print(
                "{:.0f} s: processor {}, peak {}, spilled {}, traffic {}".format(
                    seconds, *self.cells()
                ),
                file=sys.stderr,
                flush=True,
            )

    def cells(self):
        now = self.client.run(totals, on_error="ignore").items()
        seconds, *sizes = (
            sum(each[at] - self.before.get(worker, (0, 0, 0))[at] for worker, each in now)
            for at in range(3)
        )
        return f"{seconds:.0f} s", *map(size_text, (self.memory, *sizes))


def on_cluster(case, workers, threads, memory, home=None):
    """The start's value, and then a cell for each of `HEADING`."""
    limit = int(memory or psutil.virtual_memory().total / workers)
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(
            n_workers=workers,
            threads_per_worker=threads,
            memory_limit=limit,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            local_directory=folder,
            silence_logs="ERROR",
        ) as cluster,
        Client(cluster) as client,
    ):
        scheduler = "--scheduler", cluster.scheduler_address
        build(warm_up(case), *scheduler)
        watch = Watch(cluster, client)
        answer, seconds, caller = build(case, *scheduler, home=home, watch=watch)
        processor, peak, spilled, traffic = watch.cells()
    cells = answer, f"{workers} × {threads}", size_text(limit), f"{seconds:.1f} s", processor, peak
    return *cells, size_text(caller), spilled, traffic, len(watch.processes) - workers


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("case", help="such as 17 or 21:outcome")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--threads", type=int, default=1, help="of each worker")
    parser.add_argument("--memory", type=float, default=0, help="each worker's limit, in GB")
    parser.add_argument("--home", help="where to keep the table")
    asked = parser.parse_args()
    cells = on_cluster(asked.case, asked.workers, asked.threads, asked.memory * 1e9, asked.home)
    for name, cell in zip(("Start", *HEADING), cells, strict=True):
        print(f"{name}: {cell}")


if __name__ == "__main__":
    os.environ["KIBITZ_COMPILE"] = "1"
    main()
