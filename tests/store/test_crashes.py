"""Real processes that are killed, run out of room, or write at once."""

import resource
import signal
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

BEFORE = [("stats", "1", "ann", "sample variance"), ("stats", "1", "bo", "Nothing")]
AFTER = [BEFORE[0], ("stats", "1", "bo", "sample variance"), ("bio", "1", "cy", "osmosis")]

# The command, which kills itself just before it puts its first file of a folder in place.
DYING = """
import os, signal, sys
from muddypoint.cli.main import main
folder = sys.argv.pop(1)
def die(event, arguments):
    if event == "os.rename" and f"/store/{folder}" in str(arguments[1]):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(die)
main()
"""


@pytest.fixture
def converges(centre, read_tables):
    centre.export("a.csv", BEFORE)
    centre.night()
    centre.export("a.csv", AFTER)

    def check():
        for path in centre.store.rglob("*.parquet"):
            pq.read_table(path)
        assert centre.night().status == "done"
        fresh = centre.fresh()
        assert read_tables(centre.store) == read_tables(fresh)
        assert centre.pages() == centre.pages(fresh)
        assert centre.night().courses == []

    return check


@pytest.mark.parametrize("folder", ["summaries", "report"])
def test_the_night_after_a_kill_gives_the_clean_result(centre, converges, folder):
    killed = subprocess.run([sys.executable, "-c", DYING, folder, "nightly", centre.config])
    assert killed.returncode == -signal.SIGKILL
    assert centre.records()[-1]["status"] == "running"
    converges()


def test_a_write_that_finds_no_room_is_one_line_and_loses_nothing(centre, converges, start_muddypoint):
    def room_for_tables_but_not_pages():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8_000, 8_000))

    process = start_muddypoint("nightly", centre.config, preexec_fn=room_for_tables_but_not_pages)
    _, errors = process.communicate()
    assert (process.returncode, errors) == (
        1,
        f"Error: cannot use the store {centre.store}: File too large\n",
    )
    assert centre.records()[-1]["status"] == "failed"
    converges()


def test_two_writers_at_once_do_the_work_once(centre, converges, start_muddypoint):
    writers = [start_muddypoint(command, centre.config) for command in ("nightly", "backfill")]
    assert [(writer.communicate(), writer.returncode)[1] for writer in writers] == [0, 0]
    assert sorted(record["groups_summarized"] for record in centre.records()[1:]) == [0, 2]
    converges()


def test_a_commit_that_the_runner_repeats_changes_nothing(centre, converges, monkeypatch):

    from muddypoint.transforms import storing

    def twice(step):
        return lambda *arguments: [step(*arguments), step(*arguments)][1]

    with monkeypatch.context() as patch:
        patch.setattr(storing, "commit_course", twice(storing.commit_course))
        patch.setattr(storing, "plan_course", twice(storing.plan_course))
        assert centre.night().groups_summarized == 2
    converges()


@pytest.mark.parametrize("words", [["nightly"], ["backfill", "--dry-run"], ["forget", "--course", "stats"]])
def test_a_newer_store_is_refused_by_its_format(centre, words):
    centre.store.mkdir()
    (centre.store / "muddypoint.json").write_text('{"format": 99}')
    result = centre.command(*words)
    assert result.exit_code == 1 and "store format 99" in result.stderr
    assert [path.name for path in centre.store.iterdir()] == ["muddypoint.json"]
