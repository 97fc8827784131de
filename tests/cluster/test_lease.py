"""Writers take turns on a bucket, as real processes."""

import os
import pickle
import signal
import subprocess
import sys
import time

import pytest

from muddypoint.errors import MuddypointError
from muddypoint.reading.buckets import Buckets
from muddypoint.store import lease
from muddypoint.store.folder import Store
from muddypoint.store.locking import locked
from muddypoint.store.opening import open_store

WRITER = """
import sys
from muddypoint.store import lease
from muddypoint.store.opening import open_store
lease.SECONDS = float(sys.argv[2])
"""
HOLD = """
with open_store(sys.argv[1], "key") as store:
    print(flush=True)
    input()
    store.write_bytes("page", b"first")
"""
COUNT = """
for _ in range(4):
    with open_store(sys.argv[1], "key") as store:
        store.write_bytes("count", (store.read_bytes("count") or b"") + b"|")
"""


@pytest.fixture
def start_writer():
    started = []

    def start(script, url, seconds):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        started.append(subprocess.Popen([sys.executable, "-c", WRITER + script, url, str(seconds)], **pipes))
        return started[-1]

    yield start
    for writer in started:
        with writer:
            writer.kill()


@pytest.mark.server
def test_racing_writers_lose_no_update(place, start_writer):
    writers = [start_writer(COUNT, place, 60) for _ in range(3)]
    assert [writer.communicate()[1] for writer in writers] == [b""] * 3
    assert Store(place).read_bytes("count") == b"|" * 12


@pytest.mark.server
def test_a_live_writer_keeps_its_lease_past_the_term(place, start_writer):
    first = start_writer(HOLD, place, 5)
    assert first.stdout.readline()
    second = start_writer(HOLD, place, 5)
    time.sleep(9)
    assert first.communicate(b"\n")[1] == b""
    assert second.communicate(b"\n")[1] == b""


@pytest.mark.server
def test_a_killed_writers_lease_runs_out(place, start_writer):
    writer, waits = start_writer(HOLD, place, 1), []
    assert writer.stdout.readline()
    writer.kill()
    with open_store(place, "key", lambda: waits.append(1)) as store:
        store.write_bytes("page", b"second")
    with open_store(place, "key", lambda: waits.append(2)):
        assert (waits, store.read_bytes("page")) == ([1], b"second")


@pytest.mark.server
def test_a_writer_that_slept_through_its_lease_writes_nothing(place, start_writer):
    writer = start_writer(HOLD, place, 1)
    assert writer.stdout.readline()
    os.kill(writer.pid, signal.SIGSTOP)
    with open_store(place, "key") as store:
        os.kill(writer.pid, signal.SIGCONT)
        assert b"does not hold the lock" in writer.communicate(b"\n")[1]
        assert store.read_bytes("page") is None
        store.write_bytes("page", b"the lease is still this run's")


@pytest.mark.server
def test_a_writer_that_stalls_in_mid_write_does_not_undo_its_successor(place, start_writer, monkeypatch):
    monkeypatch.setattr(lease, "SECONDS", 1)
    monkeypatch.setattr(lease._Lease, "renew_until", lambda *_: None)
    replace_version = Buckets.replace_version

    def stall(*arguments):
        assert start_writer(HOLD, place, 60).communicate(b"\n")[1] == b""
        replace_version(*arguments)

    with open_store(place, "key") as store, monkeypatch.context() as patch:
        patch.setattr(Buckets, "replace_version", stall)
        with pytest.raises(MuddypointError, match="does not hold the lock"):
            store.write_bytes("page", b"stale")
    assert store.read_bytes("page") == b"first"


@pytest.mark.server
def test_a_server_that_ignores_conditions_is_refused(s3, monkeypatch):
    monkeypatch.setattr(Buckets, "replace_version", lambda fs, path, content, _: fs.pipe_file(path, content))
    with pytest.raises(MuddypointError, match="ignores conditional writes"), locked(Store(f"{s3}/lax")):
        pass


def test_a_worker_writes_a_folder_only_while_its_launcher_holds_it(tmp_path):
    def work(store):
        script = "import pickle, sys; pickle.load(sys.stdin.buffer).write_bytes('page', b'')"
        command = [sys.executable, "-c", script]
        return subprocess.run(command, input=pickle.dumps(store), capture_output=True).stderr

    with open_store(tmp_path, "key") as store:
        assert work(store) == b""
    assert b"does not hold the lock" in work(store)
