"""Whatever is derived can be lost, and the readings give it again."""

import shutil

import pytest

from muddypoint import updating
from muddypoint.store.folder import part_name
from muddypoint.store.tables import SUMMARIES

ROWS = [(course, "1", student, "sample variance") for course in ("stats", "bio") for student in ("ann", "bo")]


def test_lost_and_damaged_files_come_back_without_their_inputs(centre, read_tables):
    path = centre.export("a.csv", ROWS)
    centre.night()
    path.unlink()
    tables, pages = read_tables(centre.store), centre.pages()
    (centre.store / part_name(SUMMARIES, "stats")).unlink()
    (centre.store / "report/index.html").unlink()
    for table in ("groups", "themes", "responses", "files"):
        for file in (centre.store / table).glob("[0-9a-f]" * 3 + "*"):
            file.write_bytes(file.read_bytes()[:-20])
    result = centre.command("nightly")
    assert (result.exit_code, "Rebuilt the tables of 2 courses" in result.stdout) == (0, True)
    assert (read_tables(centre.store), centre.pages(), len(centre.rows("files"))) == (tables, pages, 1)


@pytest.mark.parametrize("lost", ["all but the readings", "the history"])
def test_the_readings_or_the_tables_are_enough(centre, quick, read_tables, lost):
    path = centre.export("a.csv", ROWS)
    centre.night()
    centre.command("forget", "--student", "bo")
    tables = read_tables(centre.store, without=("source", "sources", "copies"))
    if lost == "the history":
        (centre.store / "readings/history.json").unlink()
    else:
        path.unlink()
        old = centre.store.rename(centre.folder / "old")
        shutil.copytree(old / "readings", centre.store / "readings")
        (centre.store / "corrections").mkdir()
    assert centre.night().status == "done"
    assert read_tables(centre.store, without=("source", "sources", "copies")) == tables


def test_a_damaged_reading_stops_its_own_course_until_its_file_is_read_again(centre, quick):
    centre.export("a.csv", ROWS[:2])
    centre.night()
    for reading in (centre.store / "readings").glob("*.parquet"):
        reading.write_bytes(b"damaged")
    centre.export("b.csv", [("stats", "2", "ann", "skew"), *ROWS[2:]])
    assert (centre.night().status, centre.sizes()) == ("partial", {"stats 1": 2, "bio 1": 2})
    assert (centre.night().status, centre.sizes().total()) == ("done", 5)


def test_an_upload_stays_when_its_file_has_gone_and_follows_the_last_settings(centre, quick, tmp_path):
    centre.configure("bullets = 1")
    centre.export("a.csv", ROWS)
    centre.night()
    (upload := tmp_path / "pasted.csv").write_text("course,lecture,response\nstats,2,skew\n")
    assert updating.add_upload(str(centre.store), upload).courses == ["stats"]
    upload.unlink()
    night = centre.night()
    assert (night.groups_summarized, night.notices, centre.sizes()["stats 2"]) == (0, [], 1)
