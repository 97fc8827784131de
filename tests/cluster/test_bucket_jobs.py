"""The commands, with their inputs and store in a bucket."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from muddypoint.reading.filesystems import filesystem_for

pytestmark = pytest.mark.server

SAMPLE = Path(__file__).parents[2] / "sample_data/responses"

DIES_AMONG_THE_TABLES = """
import os, signal
from muddypoint.cli.main import main
from muddypoint.store import folder, lease
lease.SECONDS, write = 5, folder.write_object
def write_then_die(fs, path, *rest):
    write(fs, path, *rest)
    if "/mentions/" in path and "empty" not in path:
        os.kill(os.getpid(), signal.SIGKILL)
folder.write_object = write_then_die
main()
"""


def test_nights_on_a_bucket_give_a_local_runs_tables(place, upload, succeed, same_as_local, tmp_path):
    config = tmp_path / "muddypoint.toml"
    config.write_text(f'inputs = ["{upload(SAMPLE, f"{place}/inbox")}"]\nstore = "{place}/store"')
    succeed("nightly", config)
    same_as_local(f"{place}/store")

    fs, root = filesystem_for(f"{place}/store")
    before = {name: fs.version(name) for name in fs.find(f"{root}/summaries")}
    fs.pipe_file(
        f"{root.removesuffix('store')}inbox/late.csv", b"course,lecture,response\nArt,1,perspective\n"
    )
    succeed("nightly", config)
    after = {name: fs.version(name) for name in fs.find(f"{root}/summaries")}
    assert before.items() < after.items()
    assert len(after) == len(before) + 1


def test_watch_takes_in_objects_as_they_arrive(s3, watch_the_sample, same_as_local):
    same_as_local(watch_the_sample(f"{s3}/live"))


def test_the_night_after_a_kill_finishes_the_work(s3, upload, succeed, same_as_local, tmp_path):
    config = tmp_path / "muddypoint.toml"
    config.write_text(f'inputs = ["{upload(SAMPLE, f"{s3}/killed/inbox")}"]\nstore = "{s3}/killed/store"')
    killed = subprocess.run([sys.executable, "-c", DIES_AMONG_THE_TABLES, "nightly", config])
    assert killed.returncode == -signal.SIGKILL
    succeed("nightly", config)
    same_as_local(f"{s3}/killed/store")
