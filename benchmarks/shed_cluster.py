"""One Shed solve on Dask workers, which this starts on loopback, beside the same solve without.

python benchmarks/shed_cluster.py                   17 cards; 19 with half the local solve's memory
python benchmarks/shed_cluster.py 21:outcome --memory 5 --alone --home FOLDER

Times are of the whole command, with the kernels compiled and the workers running. Memory is a
process's peak. Spill is the most that was on the workers' disks at once, and traffic is what they
fetched from each other. With `--home` the table is kept, and a run that was stopped goes on.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from distributed import Client, LocalCluster

from kibitz.core.runtime.machine import size_text

HALF = "half"
USUAL = [("17", None), ("19:outcome", HALF)]
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
REPORT_INTERVAL = 30


def build(case: str, home: str | Path, *options: str, watch: Callable[[], None] = lambda: None):
    """The start's value, the seconds, and the command's peak memory."""
    deck, _, outcome = case.partition(":")
    command = [sys.executable, "-m", "kibitz", "shed", "tables", "build", deck, "--json", *options]
    command += ["--outcome-only"] * bool(outcome)
    environment, began = os.environ | {"KIBITZ_HOME": str(home)}, time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as child:
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            watch()
            time.sleep(0.1)
        seconds = time.perf_counter() - began
        if ended[1]:
            sys.exit(f"the solve of {case} failed")
        value = json.load(child.stdout)
    answer = value["result"] + (f" in {value['distance']}" if value["distance"] else "")
    return answer, seconds, ended[2].ru_maxrss * MAXRSS_UNIT


def small(case: str) -> str:
    return "13" + case[len(case.partition(":")[0]) :]


def worker_totals(dask_worker) -> tuple[int, float]:
    return dask_worker.transfer_outgoing_bytes_total, time.process_time()


class Watch:
    def __init__(self, cluster: LocalCluster) -> None:
        self.cluster, self.began, self.reports = cluster, time.monotonic(), 0
        self.memory = self.spill = 0
        self.processes = set()

    def __call__(self) -> None:
        for nanny in self.cluster.workers.values():
            try:
                self.memory = max(self.memory, psutil.Process(nanny.pid).memory_info().rss)
                self.processes.add(nanny.pid)
            except psutil.Error:  # it is being restarted
                pass
        workers = list(self.cluster.scheduler.workers.values())
        self.spill = max(self.spill, sum(each.metrics["spilled_bytes"]["disk"] for each in workers))
        if (seconds := time.monotonic() - self.began) // REPORT_INTERVAL > self.reports:
            self.reports += 1
            sizes = f"memory {size_text(self.memory)}, spill {size_text(self.spill)}"
            print(f"{seconds:.0f} s: {sizes}", file=sys.stderr, flush=True)


def row(case: str, memory: float | str | None, options: argparse.Namespace) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder, local = Path(name), ["", ""]
        build(small(case), folder / "compile")
        if not options.alone:
            expected, local_seconds, local_memory = build(case, folder / "local")
            local = [f"{local_seconds:.1f} s", size_text(local_memory)]
            memory = local_memory / 2 if memory == HALF else memory
        limit = int(memory or psutil.virtual_memory().total / options.workers)
        with (
            LocalCluster(
                n_workers=options.workers,
                threads_per_worker=options.threads,
                memory_limit=limit,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                local_directory=name,
                silence_logs="ERROR",
            ) as cluster,
            Client(cluster) as client,
        ):
            scheduler = "--scheduler", cluster.scheduler_address
            build(small(case), folder / "warm", *scheduler)
            before, watch = client.run(worker_totals), Watch(cluster)
            home = options.home or folder / "cluster"
            answer, seconds, caller = build(case, home, *scheduler, watch=watch)
            after = client.run(worker_totals)
    assert options.alone or answer == expected, (answer, expected)
    traffic, processor = (
        sum(totals[at] - before.get(worker, (0, 0))[at] for worker, totals in after.items())
        for at in range(2)
    )
    cells = [
        *(f"`{case}`", answer, *local),
        f"{options.workers} × {options.threads}, {size_text(limit)}",
        *(f"{seconds:.1f} s", f"{processor:.0f} s"),
        *map(size_text, (watch.memory, caller, watch.spill, traffic)),
        str(len(watch.processes) - options.workers),
    ]
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", help="such as 17 or 19:outcome")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--threads", type=int, default=1, help="of each worker")
    parser.add_argument("--memory", help=f"each worker's limit in GB, or `{HALF}`")
    parser.add_argument("--alone", action="store_true", help="without the local solve")
    parser.add_argument("--home", help="where to keep the cluster's table")
    options = parser.parse_args()
    memory = options.memory if options.memory in (None, HALF) else float(options.memory) * 1e9
    print(
        "| deck | start | local time | local memory | workers × threads, limit | time "
        "| processor time | a worker's memory | the caller's | spill | traffic | restarts |"
    )
    print("|---" * 12 + "|")
    for case, limit in [(case, memory) for case in options.cases] or USUAL:
        print(row(case, limit, options), flush=True)


if __name__ == "__main__":
    main()
