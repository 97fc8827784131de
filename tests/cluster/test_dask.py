"""The commands on a real Dask scheduler, with two worker processes."""

import os
import socket
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import apache_beam as beam
import pytest

from muddypoint.errors import MuddypointError
from muddypoint.pipelines.running import finish, new_pipeline, start

pytestmark = pytest.mark.server
distributed = pytest.importorskip("distributed")

SAMPLE = Path(__file__).parents[2] / "sample_data/responses"

# Runs in each worker. It notes each group that it finishes, and the first to find the trap dies of it.
WATCHED_WORKER = """
import os, pathlib, signal
from muddypoint.store.kept import KeptSummary

folder = pathlib.Path(os.environ["NOTES"])
# Dask runs this file twice.
of = KeptSummary.unwatched = getattr(KeptSummary, "unwatched", KeptSummary.of)

def noting(summary, recipe):
    with (folder / "groups").open("a") as notes:
        print(os.getpid(), summary.group.key.course, sep="\\t", file=notes)
    if len((folder / "groups").read_text().splitlines()) > 3:
        try:
            (folder / "trap").unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        except FileNotFoundError:
            pass
    return of(summary, recipe)

KeptSummary.of = noting
"""


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """The flags for the cluster, the folder of its workers' notes, and those workers."""
    folder = tmp_path_factory.mktemp("dask")
    (folder / "watched.py").write_text(WATCHED_WORKER)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    address, local = f"tcp://127.0.0.1:{port}", ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0"]
    worker = ["worker", address, "--nthreads=1", "--no-nanny", f"--preload={folder / 'watched.py'}"]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *words, *local, "--no-dashboard"],
            env={**os.environ, "NOTES": str(folder)},
        )
        for words in (["scheduler", f"--port={port}"], worker, worker)
    ]
    try:
        with distributed.Client(address, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield ["--runner=DaskRunner", f"--dask_client_address={address}"], folder, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_both_workers_summarize_one_course_into_a_local_runs_tables(dask, succeed, same_as_local, tmp_path):
    flags, notes, _ = dask
    succeed("summarize", SAMPLE, "--out", tmp_path / "out", *flags)
    same_as_local(str(tmp_path / "out"))
    workers = defaultdict(set)
    for line in (notes / "groups").read_text().splitlines():
        workers[line.partition("\t")[2]].add(line.partition("\t")[0])
    assert max(map(len, workers.values())) == 2


def test_a_missing_cluster_or_a_wrong_number_of_partitions_is_refused(dask):
    with pytest.raises(MuddypointError, match="name the Dask cluster"):
        new_pipeline(["--runner=DaskRunner"])
    with pytest.raises(MuddypointError, match="must be positive"):
        new_pipeline([*dask[0], "--dask_npartitions=-1"])


def test_a_worker_s_failure_ends_the_job_and_quotes_no_student(dask):
    def fail(text):
        raise ValueError(text)

    pipeline = new_pipeline(dask[0])
    pipeline | beam.Create(["what a student wrote"]) | beam.Map(fail)
    with pytest.raises(MuddypointError, match=r"^the job failed"):
        finish(start(pipeline))


@pytest.mark.parametrize(("job", "is_one_killed"), [("backfill", False), ("nightly", True)])
def test_a_job_loses_nothing_even_with_a_worker(dask, succeed, same_as_local, tmp_path, job, is_one_killed):
    flags, notes, workers = dask
    (notes / "groups").write_text("")
    if is_one_killed:
        (notes / "trap").touch()
    (tmp_path / "centre.toml").write_text(f'inputs = "{SAMPLE}"\nstore = "out"')
    succeed(job, tmp_path / "centre.toml", *flags)
    assert sum(worker.poll() is not None for worker in workers) == is_one_killed
    same_as_local(str(tmp_path / "out"))
