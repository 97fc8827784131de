"""A store of format 1, as the first release wrote it, with its inbox and config.

In it, stat101/week2.csv was deleted, bio110/export.csv was saved over, and the course art200 and one student
of stat101 were forgotten.
"""

import itertools
import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from muddypoint.cli.main import cli
from muddypoint.pipelines.summarize import summarize_files
from muddypoint.store.folder import Store

SIZES = {"stat101 week1": 4, "stat101 week2": 5, "bio110 1": 3, "bio110 2": 3}


@pytest.fixture
def old(centre):
    shutil.unpack_archive(Path(__file__).with_name("format1.zip"), centre.folder)
    assert centre.sizes() == SIZES
    return centre


def people(centre):
    return sorted((row["course"], row["lecture"], row["student"]) for row in centre.rows("responses"))


def test_it_opens_whole_and_gets_the_masks_and_columns(old):
    before = [one for one in people(old) if one[1] != "week1"]
    assert "hannah" in old.everything() and "4481923" in old.everything()
    assert old.command("nightly").exit_code == 0
    assert old.sizes() == SIZES
    assert [one for one in people(old) if one[1] != "week1"] == before
    stored = old.everything()
    assert [
        word for word in ("hannah", "4481923", "/tmp/", "heteroscedastic", "art200") if word in stored
    ] == []
    assert {row["concern"] for row in old.rows("responses")} == {False}
    assert sorted(row["position"] for row in old.rows("groups")) == [1, 1, 2, 2]
    assert [row["source"] for row in old.rows("rejects")] == ["bio110/export.csv"]
    assert json.loads((old.store / "muddypoint.json").read_text())["format"] == 2
    assert old.night().groups_summarized == 0


def test_its_requests_to_forget_hold_under_new_names(old, quick):
    old.night()
    for name, new in (("stat101", "STAT 101"), ("art200", "drawing")):
        (old.inbox / name).rename(old.inbox / new)
    old.night()
    assert old.sizes() == {name.replace("stat101", "STAT 101"): size for name, size in SIZES.items()}


def test_forget_as_the_first_run_does_not_count_the_rows_that_are_masked(old, quick):
    assert "Removed 6 responses from 1 course" in old.command("forget", "--course", "bio110").stdout


def test_a_dry_run_and_a_digest_leave_it_as_it_is(old):
    before = old.everything()
    assert "4 groups summarized" in old.command("nightly", "--dry-run").stdout
    assert "central limit" in CliRunner().invoke(cli, ["report", str(old.store), "--format", "md"]).stdout
    assert old.everything() == before


def test_answers_whose_files_are_all_gone_stay(old, quick):
    shutil.rmtree(old.inbox)
    summarize_files(old.write("chem100/week1.csv", "response", "moles"), old.store)
    assert old.sizes() == {**SIZES, "chem100 week1": 1}
    assert {row["system"] for row in old.rows("groups")} == {"first"}


@pytest.mark.parametrize("writes", range(0, 45, 3))
def test_a_kill_at_any_write_loses_nothing(old, quick, monkeypatch, writes):
    write, left = Store.write_bytes, itertools.count(writes, -1)

    def write_or_die(*arguments):
        if next(left) <= 0:
            raise KeyboardInterrupt
        write(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Store, "write_bytes", write_or_die)
        old.night()
    assert (old.night().status, old.sizes()) == ("done", SIZES)
    for published in ("report", "themes"):
        shutil.rmtree(old.store / published)
    assert "hannah" not in old.everything() and "/tmp/" not in old.everything()
