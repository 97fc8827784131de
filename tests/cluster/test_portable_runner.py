"""The jobs on a portable runner, with workers in other processes and the data in S3."""

import json
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import apache_beam as beam
import pytest

from muddypoint.errors import MuddypointError
from muddypoint.pipelines.running import finish, new_pipeline, run, start

SAMPLE = Path(__file__).parents[2] / "sample_data/responses"

WATCHED_LAUNCHER = """
import atexit, json, sys
from muddypoint.cli.main import main
opened = set()
sys.addaudithook(lambda event, arguments: event == "open" and opened.add(str(arguments[0])))
loaded = lambda: "onnxruntime" in sys.modules
atexit.register(lambda: print(json.dumps({"opened": sorted(opened), "encoder": loaded()})))
main()
"""


@pytest.mark.server
def test_workers_summarize_and_write_a_local_runs_tables(cluster, same_as_local, tmp_path):
    out = tmp_path / "out"
    command = [sys.executable, "-c", WATCHED_LAUNCHER, "summarize", SAMPLE, "--out", out, *cluster]
    launcher = subprocess.run(command, capture_output=True, text=True)
    assert launcher.returncode == 0, launcher.stderr
    same_as_local(str(out))

    did = json.loads(launcher.stdout.splitlines()[-1])
    assert str(out / "muddypoint.json") in did["opened"]
    assert not did["encoder"]


@pytest.mark.server
@pytest.mark.parametrize("job", ["nightly", "backfill"])
def test_a_job_on_s3_gives_a_local_runs_tables(job, cluster, s3, upload, succeed, same_as_local, tmp_path):
    config = tmp_path / "muddypoint.toml"
    config.write_text(f'inputs = ["{upload(SAMPLE, f"{s3}/inbox")}"]\nstore = "{s3}/{job}"')
    succeed(job, config, *cluster)
    same_as_local(f"{s3}/{job}")


@pytest.mark.server
def test_counters_come_back_even_at_zero(cluster):
    pipeline = new_pipeline(cluster)
    pipeline | beam.Create([0, 2]) | beam.Map(lambda n: beam.metrics.Metrics.counter("test", str(n)).inc(n))
    assert run(pipeline, "test") == Counter({"2": 2})


@pytest.mark.server
def test_watch_takes_in_files_as_they_arrive(cluster, watch_the_sample, same_as_local, tmp_path):
    (tmp_path / "inbox").mkdir()
    same_as_local(watch_the_sample(tmp_path, *cluster))


@pytest.mark.server
@pytest.mark.parametrize(
    ("kind", "message"),
    [(MuddypointError, "^on a worker: what a student wrote$"), (ValueError, "^the job failed")],
)
def test_a_workers_failure_is_shown_only_if_it_is_ours(cluster, kind, message):

    def fail(text):
        raise kind(text)

    pipeline = new_pipeline(cluster)
    pipeline | beam.Create(["what a student wrote"]) | beam.Map(fail)
    with pytest.raises(MuddypointError, match=message):
        run(pipeline, "")


@pytest.mark.server
def test_ctrl_c_cancels_the_job(cluster):
    pipeline = new_pipeline(cluster)
    pipeline | beam.Create([600]) | beam.Map(lambda seconds: time.sleep(seconds))
    job = start(pipeline)
    threading.Timer(2, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        finish(job)
    assert job.state in ("CANCELLING", "CANCELLED")


def test_a_job_server_that_is_down_is_named(closed_endpoint):
    flags = ["--runner=PortableRunner", "--environment_type=LOOPBACK", "--job_server_timeout=1"]
    with pytest.raises(MuddypointError, match="the job server did not answer"):
        run(new_pipeline([*flags, f"--job_endpoint={closed_endpoint}"]), "")
