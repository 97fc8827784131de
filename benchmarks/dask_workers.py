"""A first night on a Dask cluster of two workers against one, with a core for each worker.

python benchmarks/dask_workers.py CORPUS [--courses 100]
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from distributed import Client, LocalCluster
from harness import muddypoint, verdict
from semester_scale import A_COURSE, write_inputs


def pin(cores, dask_worker):
    """Each thread has an affinity of its own, which the threads that it starts inherit."""
    for thread in Path("/proc/self/task").iterdir():
        os.sched_setaffinity(int(thread.name), {cores[dask_worker.name]})


def first_night(folder, workers):
    shutil.rmtree(folder / "store", ignore_errors=True)
    local = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=workers, threads_per_worker=1, **local) as cluster, Client(cluster) as client:
        client.run(pin, sorted(os.sched_getaffinity(0)))
        flags = ["--runner=DaskRunner", f"--dask_client_address={cluster.scheduler_address}"]
        cost = muddypoint("nightly", folder / "config.toml", *flags)
        used = sorted(round(sum(times[:2]), 1) for times in client.run(os.times).values())
    print(f"{workers} of them: {cost}; the workers' CPU seconds were {used}", flush=True)
    return cost.seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--courses", type=int, default=100, help=f"each has {A_COURSE:,} responses")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        write_inputs(args.corpus, Path(scratch), args.courses)
        with (folder := Path(scratch, "large")).joinpath("config.toml").open("a") as config:
            config.write("batch_megabytes = 20\n")
        ratio = first_night(folder, 1) / first_night(folder, 2)
    verdict("two workers against one", f"{ratio:.2f}x", "1.7x or more", ratio >= 1.7)


if __name__ == "__main__":
    main()
