"""The command as a process of its own, on the embedded engine."""

import signal
import sys
import time

import pytest

from muddypoint.config import load_config
from muddypoint.store.inbox import list_inputs
from muddypoint.store.settling import Settling

FIRST = [("stats", "2", "ann", "confidence intervals")]
LATE = [("stats", "1", "ann", "sample variance"), ("stats", "2", "bo", "confidence intervals")]


@pytest.fixture
def watch(centre, start_muddypoint):
    centre.configure("settle_seconds = 0.1")
    processes = []

    def start():
        processes.append(process := start_muddypoint("watch", centre.config))
        assert process.stdout.readline().startswith("Watching"), process.stderr.read()
        return process

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def test_files_that_arrive_grow_or_wait_for_a_restart_count_once(centre, watch, read_tables):
    process = watch()
    path = centre.export("b.csv", FIRST)
    assert "1 group summarized" in process.stdout.readline()
    assert "confidence intervals" in repr(centre.pages())
    with path.open("a") as file:
        file.write("stats,2,cy,confid")
        file.flush()
        time.sleep(1 if sys.platform == "linux" else 0)
        file.write("ence intervals\n")
    assert "2 responses in 1 file" in process.stdout.readline()
    assert [row["supporters"] for row in centre.rows("summaries")] == [2]
    assert centre.night().files_read == 0

    process.kill()
    centre.export("a.csv", FIRST + LATE)
    process = watch()
    assert "3 responses in 1 file" in process.stdout.readline()
    process.send_signal(signal.SIGTERM)
    assert (*process.communicate(), process.returncode) == ("Stopped.\n", "", 0)
    assert [record["status"] for record in centre.records()] == ["running", "done", "done"]
    fresh = centre.fresh()
    assert read_tables(centre.store) == read_tables(fresh)
    assert centre.pages() == centre.pages(fresh)


def test_a_file_is_given_once_at_rest_and_later_if_it_stops_in_mid_line(centre):
    settling = Settling(seconds=1)

    def settled(now):
        files = settling.settled(list_inputs(load_config(centre.config)).files, now)
        return [file.source.rpartition("/")[2] for file in files]

    path = centre.export("whole.csv", FIRST)
    (centre.inbox / "open.csv").write_text("response\nosmo")
    (centre.inbox / "coming.csv.crdownload").write_text("response\nosmosis\n")
    assert [settled(now) for now in (0, 0.5, 1, 2, 3, 9)] == [[], [], ["whole.csv"], [], ["open.csv"], []]
    path.write_text("response\nmitosis\n")
    assert [settled(now) for now in (10, 11)] == [[], ["whole.csv"]]
