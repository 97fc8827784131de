import pytest

from muddypoint.summarizer.default import DefaultSystem

WEEK_1 = [("stats", "1", "", "Nothing")] * 5 + [("stats", "1", "", "central limit theorem")]
WEEK_2 = [("stats", "2", "ann", "confidence intervals"), ("bio", "2", "bo", "osmosis")]


def test_a_semester_gives_the_tables_and_pages_of_one_fresh_run(centre, read_tables, file_stamps):
    assert centre.night().status == "done"
    centre.export("week1.csv", WEEK_1)
    assert centre.night().groups_summarized == 1
    centre.export("week2.csv", WEEK_1 + WEEK_2)
    second = centre.night()
    assert (second.files_read, second.groups_summarized, second.repeats) == (1, 2, 6)
    centre.export("late.csv", [("stats", "2", "cy", "confidence intervals")])
    centre.export("week2.csv", [*WEEK_1, WEEK_2[0], ("bio", "2", "bo", "diffusion")])
    assert centre.night().groups_summarized == 2
    assert centre.sizes() == {"stats 1": 6, "stats 2": 2, "bio 2": 1}
    fresh = centre.fresh()
    assert read_tables(centre.store) == read_tables(fresh)
    assert centre.pages() == centre.pages(fresh)

    before = file_stamps(centre.store)
    result = centre.command("nightly")
    assert (result.exit_code, result.stdout.splitlines()[0]) == (0, "Nothing new in 3 files.")
    assert file_stamps(centre.store) == before
    assert [record["files_read"] for record in centre.records()] == [0, 1, 1, 2, 0]


def test_a_vanished_input_deletes_nothing_and_still_follows_new_settings(centre):
    path = centre.export("a.csv", WEEK_1 + WEEK_2)
    centre.night()
    path.unlink()
    centre.configure("bullets = 1")
    assert centre.night().groups_summarized == 3
    centre.inbox.rmdir()
    result = centre.command("nightly")
    assert (result.exit_code, "no such file" in result.stderr) == (3, True)
    assert centre.sizes().total() == 8


def test_a_bad_file_or_group_stops_nothing_else_and_is_tried_again(centre, monkeypatch, read_tables):
    extract = DefaultSystem.start

    def fail_on_bio(system, group):
        if group.key.course == "bio":
            raise ValueError(group.responses[0].text)
        return extract(system, group)

    centre.export("a.csv", WEEK_2)
    (centre.inbox / "bad.parquet").write_bytes(b"PAR1\0\0 cut short")
    with monkeypatch.context() as patch:
        patch.setattr(DefaultSystem, "start", fail_on_bio)
        result = centre.command("nightly")
    assert result.exit_code == 3
    assert "bad.parquet" in result.stderr and "bio / 2" in result.stderr and "osmosis" not in result.output
    assert [row["course"] for row in centre.rows("summaries")] == ["stats"]
    assert [row["course"] for row in centre.rows("failures")] == ["bio"]
    assert centre.records()[-1]["status"] == "partial"

    again = centre.night()
    assert (again.groups_summarized, again.failures, len(again.problems)) == (1, [], 1)
    assert read_tables(centre.store) == read_tables(centre.fresh())


def test_a_failed_run_leaves_its_cause(centre):
    centre.configure('model = "absent"')
    assert centre.command("nightly").exit_code == 1
    [record] = centre.records()
    assert record["status"] == "failed" and "absent" in record["error"]


def test_new_reading_options_move_answers_and_leave_no_old_group(centre):
    centre.export("a.csv", WEEK_2)
    centre.night()
    centre.configure('course = "seminar"\nlecture = "all"')
    assert centre.night().groups_removed == 2
    assert centre.sizes() == {"seminar all": 2}
    assert len(centre.pages()) == 2


def lecture(name, texts, day=None, course="stats", named=True):
    times = [(f"2026-03-{day:02}T10:{n:02}:00Z",) if day else () for n in range(len(texts))]
    return [(course, name, f"s{n}" * named, text, *times[n]) for n, text in enumerate(texts)]


ONE = ["central limit theorem", "sample variance", "Q-Q plots", "Nothing"]
TWO = ["p-values", "type 1 error", "Nothing"]
LATE = ("stats", "1", "zed", "standard error")
VERSIONS = {
    "next week": (
        lecture("1", ONE, named=False),
        lecture("2", TWO, named=False),
        {"stats 1": 4, "stats 2": 3},
    ),
    "next week, alike": (lecture("1", ONE, 2), lecture("2", ONE, 9), {"stats 1": 4, "stats 2": 4}),
    "next week and a late answer": (
        lecture("1", ONE),
        [LATE, *lecture("2", TWO)],
        {"stats 1": 5, "stats 2": 3},
    ),
    "next week and a second answer": (
        lecture("1", ONE),
        lecture("1", ["standard error"]) + lecture("2", TWO),
        {"stats 1": 5, "stats 2": 3},
    ),
    "a row reworded and most taken out": (
        lecture("1", ONE + TWO[:1]) + lecture("2", TWO),
        lecture("1", [ONE[0], "variance"]) + lecture("2", TWO),
        {"stats 1": 2, "stats 2": 3},
    ),
    "only later answers": (
        lecture("1", ONE, 2, named=False),
        lecture("1", TWO, 3, named=False),
        {"stats 1": 7},
    ),
    "rows taken out": (
        lecture("1", ONE, 2),
        lecture("1", ONE[:1], 2) + lecture("2", TWO, 9),
        {"stats 1": 1, "stats 2": 3},
    ),
    "all reworded": (lecture("1", ONE), lecture("1", TWO), {"stats 1": 3}),
    "lecture renamed": (lecture("1", ONE), lecture("01", ONE), {"stats 01": 4}),
    "course renamed": (lecture("1", ONE, course="stast"), lecture("1", ONE), {"stats 1": 4}),
}


@pytest.mark.parametrize(("first", "second", "sizes"), VERSIONS.values(), ids=VERSIONS)
def test_a_file_saved_over_another_corrects_it_or_adds_to_it(centre, quick, first, second, sizes):
    for rows in (first, second):
        centre.export("export.csv", rows)
        centre.night()
    assert centre.sizes() == sizes
    centre.export("export.csv", second)
    assert (centre.night().groups_summarized, centre.sizes()) == (0, sizes)


def test_a_late_answer_in_next_week_s_download_leaves_last_week_s_lecture(centre, quick):
    week_2 = lecture("2", TWO, named=False)
    for rows in (lecture("1", ONE, named=False), week_2, [*week_2, ("stats", "1", "", "standard error")]):
        centre.export("export.csv", rows)
        centre.night()
    assert centre.sizes() == {"stats 1": 5, "stats 2": 3}


def test_a_lecture_whose_date_later_rows_settle_counts_once(centre, quick, read_tables):
    def export(name, course, days, texts):
        rows = [f"{course},{day}/03/2026 14:4{n}:00,{text}\n" for day in days for n, text in enumerate(texts)]
        (centre.inbox / name).write_text("course,submitted,response\n" + "".join(rows))

    export("a.csv", "stats", ["02"], ONE)
    export("section.csv", "stats", ["02"], TWO)
    export("tiny.csv", "bio", ["02"], ["osmosis"])
    centre.night()
    assert centre.sizes() == {"stats 02/03/2026": 7, "bio 02/03/2026": 1}
    export("a (1).csv", "stats", ["02", "16"], ONE)
    export("tiny.csv", "bio", ["02", "16"], ["osmosis"])
    centre.night()
    settled = {"stats 2026-03-02": 4, "stats 2026-03-16": 4, "bio 2026-03-02": 1, "bio 2026-03-16": 1}
    assert centre.sizes() == {**settled, "stats 02/03/2026": len(TWO)}
    assert read_tables(centre.store) == read_tables(centre.fresh())


def test_a_file_that_was_read_half_written_leaves_nothing_of_that(centre, quick):
    whole = "response,course,lecture\nosmosis,bio,12\nmitosis,bio,12\n"
    for content in (whole[:-2], whole):
        (centre.inbox / "a.csv").write_text(content)
        centre.night()
    assert centre.sizes() == {"bio 12": 2}


@pytest.mark.parametrize("sizes", [(9, 16), (16, 9)])
def test_an_answer_that_a_fuller_export_places_elsewhere_counts_once(centre, quick, read_tables, sizes):
    times = [f"2026-03-{day:02}T10:0{n}:00Z" for day in (2, 4) for n in range(8)]
    lines = [f"{time},why step {n} of the proof holds" for n, time in enumerate(times)]
    alone = {9: {"stat101 2026-03-02": 9}, 16: {"stat101 2026-03-02": 8, "stat101 2026-03-04": 8}}
    for size, expected in zip(sizes, (alone[sizes[0]], alone[16]), strict=True):
        centre.write(f"stat101 ({size}).csv", "Timestamp,response", *lines[:size])
        centre.night()
        assert centre.sizes() == expected
    assert read_tables(centre.store) == read_tables(centre.fresh())


def test_a_course_s_schedule_regroups_its_answers(centre, quick):
    (centre.inbox / "a.csv").write_text(
        "Timestamp,response\n2026-03-02 10:00,osmosis\n2026-03-02 15:00,ATP\n"
    )
    centre.night()
    centre.configure(
        '[courses.bio]\nfiles = "a.csv"\ntimezone = "Asia/Tokyo"\n'
        "schedule = { am = 2026-03-02 09:00:00, pm = 2026-03-02 14:00:00 }"
    )
    centre.night()
    assert centre.sizes() == {"bio am": 1, "bio pm": 1}


def test_a_new_time_zone_does_not_double_a_vanished_export_s_rows(centre, quick):
    rows = [("stats", "1", f"s{n}", f"topic {n}", f"2026-03-03 14:0{n}:00") for n in range(3)]
    first = centre.export("first.csv", rows)
    centre.night()
    first.unlink()
    centre.configure('timezone = "America/Chicago"')
    centre.export("again.csv", rows)
    centre.night()
    assert centre.sizes() == {"stats 1": 3}
