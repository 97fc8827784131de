import pytest

from muddypoint.config import load_config
from muddypoint.pipelines.nightly import nightly

ROWS = [
    ("STAT 1", "1", "ann", "sample variance", "2024-03-01T10:00:00Z"),
    ("STAT 1", "1", "bo", "sample variance", "2024-03-01T11:00:00Z"),
    ("STAT 1", "1", "cy", "Nothing", "2025-01-05T10:00:00Z"),
    ("STAT 2", "1", "ann", "p-values", "2025-03-01T10:00:00Z"),
    ("BIO", "1", "ann", "osmosis", "2024-03-01T10:00:00Z"),
]


def test_filters_take_whole_lectures_and_a_later_run_takes_the_rest(centre, read_tables):
    centre.export("all.csv", ROWS)
    centre.export("undated.csv", [("STAT 3", "1", "ann", "Q-Q plots")])
    filters = ("--course", "stat*", "--until", "2024-12-31")

    preview = centre.command("backfill", "--dry-run", *filters).stdout
    assert "STAT 1: 3 responses in 1 group" in preview and "1 left out for having no date" in preview
    assert not centre.store.exists()

    result = centre.command("backfill", *filters)
    assert (result.exit_code, centre.sizes()) == (0, {"STAT 1 1": 3})
    assert "100%" in result.stderr and "1 left out for having no date" in result.stdout
    assert "Nothing new" in centre.command("backfill", *filters).stdout
    assert centre.night().groups_summarized == 3
    assert read_tables(centre.store) == read_tables(centre.fresh())


def test_it_resumes_after_the_last_whole_batch(centre):
    centre.configure("batch_megabytes = 0.0001")
    for number, row in enumerate(ROWS[2:]):
        centre.export(f"{number}.csv", [row])

    def stop(record, done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        nightly(load_config(centre.config), backfill=True, on_batch=stop)
    assert centre.sizes().total() == 1
    assert "2 groups summarized" in centre.command("backfill", "--dry-run").stdout
    assert centre.command("backfill").exit_code == 0
    assert (centre.records()[-1]["groups_summarized"], centre.sizes().total()) == (2, 3)


def test_a_file_larger_than_a_batch_is_taken_some_courses_at_a_time(centre, read_tables):
    centre.configure("batch_megabytes = 0.00002")
    centre.export("all.csv", ROWS)
    taken = []
    record = nightly(load_config(centre.config), on_batch=lambda record, _: taken.append(len(record.courses)))
    assert taken == [1, 2, 3]
    assert (record.files_read, record.responses) == (1, len(ROWS))
    assert read_tables(centre.store) == read_tables(centre.fresh())
