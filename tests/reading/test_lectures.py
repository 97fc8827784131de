"""Where lectures and courses come from."""

import random
from collections import Counter
from datetime import datetime, timedelta

import pytest

from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import ReadOptions, read_file

MONDAY = datetime(2026, 3, 2, 14, 40)


def form(rows, written="{:%Y-%m-%d %H:%M:%S}", header="Submitted"):
    """Rows of (time, student)."""
    lines = [f"{written.format(time)},{student},idea {n}" for n, (time, student) in enumerate(rows)]
    return "\n".join([f"{header},Name,What was confusing?", *lines])


def rush(hours, students):
    return [(MONDAY + timedelta(hours=hours, minutes=n / 5), f"s{s}") for n, s in enumerate(students)]


def anonymous(rows):
    return [(time, "") for time, _ in rows]


@pytest.fixture
def sizes(read):
    def lecture_sizes(text, name="form.csv", **options):
        contents = read(text, name, **options)
        assert contents.report.error is None
        return dict(Counter(response.lecture for response in contents.responses))

    return lecture_sizes


@pytest.mark.parametrize("who", [list, anonymous])
@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (rush(9.3, range(20)), {"03-02": 20}),
        (rush(0, range(7)) + rush(18, range(7, 13)), {"03-02": 13}),
        (rush(0, range(20)) + rush(18, [3]) + rush(70, [21]), {"03-02": 22}),
        (rush(0, range(9)) + rush(24, range(8)) + rush(48, range(9)), {"03-02": 9, "03-03": 8, "03-04": 9}),
        (rush(0, range(9)) + rush(18, [9, 10]) + rush(24, range(8)), {"03-02": 11, "03-03": 8}),
        (rush(0, range(30)) + rush(42, [31]) + rush(48, range(20)), {"03-02": 31, "03-04": 20}),
        (rush(0, range(30)) + rush(168, [1]), {"03-02": 30, "03-09": 1}),
        (rush(0, [1, 2]) + rush(48, [3, 4]), {"03-02": 2, "03-04": 2}),
    ],
)
def test_lectures_from_times(sizes, who, rows, expected):
    assert sizes(form(who(rows))) == {f"2026-{day}": size for day, size in expected.items()}


def semester(seed, size, days):
    """Most answer in class. The rest trickle in over hours, and a few over days."""
    rng = random.Random(seed)
    rows = [
        (start + timedelta(hours=rng.expovariate(1 / mean)), f"s{student}", f"{start:%Y-%m-%d}")
        for week in range(4)
        for start in (MONDAY + timedelta(days=7 * week + day) for day in days)
        for student in rng.sample(range(size), int(size * rng.uniform(0.6, 0.9)))
        for mean in rng.choices([0.1, 5, 20], [75, 20, 5])
    ]
    return sorted(rows)


@pytest.mark.parametrize("who", [list, anonymous])
@pytest.mark.parametrize("size", [15, 60, 300])
@pytest.mark.parametrize("days", [(0,), (1, 3), (0, 2, 4), (0, 1, 2, 3)])
def test_a_semester_with_late_answers_splits_and_keeps_its_names(read, who, size, days):
    rows = semester(size, size, days)
    given = who([row[:2] for row in rows])
    found = [response.lecture for response in read(form(given), "form.csv").responses]
    assert set(found) == {row[2] for row in rows}
    assert sum(lecture == row[2] for lecture, row in zip(found, rows, strict=True)) > 0.95 * len(rows)
    for end in random.Random(0).sample(range(1, len(rows)), 3):
        assert {r.lecture for r in read(form(given[:end]), "form.csv").responses} <= set(found)


def test_a_time_zone_names_the_day_and_a_schedule_decides(read, sizes):
    text = form(rush(11, range(5)) + rush(30, range(5, 9)), "{:%Y-%m-%d %H:%M} UTC")
    assert sizes(text) == {"2026-03-03": 9}
    assert sizes(text, timezone="America/Chicago") == {"2026-03-02": 9}
    days = ["2026-03-02", "2026-03-03"]
    assert sizes(text, "week 1.csv", timezone="America/Chicago", schedule=days) == {days[0]: 5, days[1]: 4}
    assert sizes(text, schedule={"Limits": "2026-03-03 01:00", "Series": "2026-03-03 20:00"}) == {
        "Limits": 5,
        "Series": 4,
    }
    early = read(text, timezone="America/Chicago", schedule=days[1:])
    assert (len(early.responses), len(early.rejects)) == (4, 5)


def test_date_order(read, sizes):
    two = rush(0, range(3)) + rush(168, range(3))
    march = {"2026-03-02": 3, "2026-03-09": 3}
    assert "--date-order" in read(form(two, "{:%d/%m/%Y %H:%M}"), "form.csv").report.error
    assert sizes(form(two, "{:%d/%m/%Y %H:%M}"), date_order="dmy") == march
    assert sizes(form(two, "{:%d.%m.%Y %H:%M}")) == march
    assert sizes(form(two, "3/{0.day}/2026 {0:%H:%M}", "Timestamp")) == march
    assert sizes(form(two + rush(336, range(3)), "{:%m/%d/%y %H:%M}")) == march | {"2026-03-16": 3}
    one = read(form(two[:3], "{:%d/%m/%Y %H:%M}"), "form.csv")
    assert {response.lecture for response in one.responses} == {"02/03/2026"}
    assert "--date-order" in one.report.description


def test_a_file_named_for_a_lecture_is_that_lecture_unless_it_spans_weeks(sizes):
    assert sizes(form(rush(0, range(5)) + rush(48, range(5))), "Week 2.csv") == {"Week 2": 10}
    assert len(sizes(form(rush(0, range(5)) + rush(168, range(5))), "Week 2.csv")) == 2


def test_typed_lectures(sizes):
    assert sizes("Date,Session,Muddiest point\n2026-03-03,Morning,limits\n") == {"2026-03-03": 1}
    assert sizes("Week,Muddiest point\n1,limits\n,proofs\n2,series\n,sums\n") == {"1": 2, "2": 2}
    assert sizes("Name,Week 1,Week 2\nann,limits,series\nbo,,sums\n") == {"Week 1": 1, "Week 2": 2}
    assert sizes("Which lecture is this for?,Muddiest point\nL1,limits\nL2,series\n") == {"L1": 1, "L2": 1}


@pytest.mark.parametrize(
    ("path", "has", "course", "lecture"),
    [
        ("bio/osmosis.csv", "", "bio", "osmosis"),
        ("Downloads/osmosis.csv", "", "osmosis", "osmosis"),
        ("Desktop/week 3.csv", "", "week 3", "week 3"),
        ("data/osmosis.csv", "", "osmosis", "osmosis"),
        ("exports/week1.csv", "", "exports", "week1"),
        ("bio/Book1.csv", "lectures", "bio", "7"),
        ("bio/week1.csv", "times", "bio", "week1"),
        ("bio/Exit ticket (2).csv", "times", "bio", "2026-03-02"),
        ("stat101/week1/export.csv", "times", "stat101", "week1"),
        ("stat101/exports/form.csv", "times", "stat101", "2026-03-02"),
        ("2025/stat101/week1.csv", "", "2025/stat101", "week1"),
        ("stat101/Fall 2026/week1.csv", "", "stat101/Fall 2026", "week1"),
        ("Downloads/Genetics (Responses) (1).csv", "times", "Genetics", "2026-03-02"),
        ("organic/week1.csv", "lectures", "organic", "7"),
        ("Downloads/Genetics_March 10, 2026_14.40.csv", "times", "Genetics", "2026-03-02"),
        ("Downloads/CS 101 week 3.csv", "", "CS 101", "CS 101 week 3"),
        ("teaching/biology.csv", "lectures", "biology", "7"),
        ("biology/reflections.csv", "lectures", "biology", "7"),
    ],
)
def test_what_a_path_says(tmp_path, path, has, course, lecture):
    texts = {"": "text\nlimits\n", "times": form(rush(0, [1])), "lectures": "lecture,text\n7,limits\n"}
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text(texts[has])
    [response] = read_file(tmp_path / path, ReadOptions(), Pseudonymizer("k")).responses
    assert response.key[:2] == (course, lecture)


def spread(counts, seed):
    """So many answers on each day, at any hour from morning to night."""
    rng = random.Random(seed)
    hours = sorted(24 * day + rng.uniform(-6, 8) for day, count in enumerate(counts) for _ in range(count))
    return [(MONDAY + timedelta(hours=hour), f"s{n}") for n, hour in enumerate(hours)]


@pytest.mark.parametrize("who", [list, anonymous])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "counts",
    [
        (12, 7, 3, 2, 0, 1, 0, 9, 4, 1, 1, 0, 2),
        (2, 3, 1, 2, 0, 0, 3, 2, 1, 4, 2),
        (30, 9, 4, 1, 0, 2, 1, 3, 28, 6, 2),
    ],
)
def test_an_evaluation_that_stays_open_is_one_lecture_and_the_run_says_so(read, who, seed, counts):
    contents = read(form(who(spread(counts, seed))), "form.csv")
    assert {response.lecture for response in contents.responses} == {"2026-03-02"}
    assert "--schedule" in contents.report.description


def test_a_smaller_class_at_the_same_hour_next_day_is_a_lecture(read, sizes):
    text = form(anonymous(rush(0, range(20)) + rush(24, range(11))))
    assert sizes(text) == {"2026-03-02": 20, "2026-03-03": 11}
    assert not read(text, "form.csv").report.notes


def test_a_weekly_class_with_many_late_answers_is_not_one_evaluation(sizes):
    late = [row for day in (1, 2, 3, 5) for row in rush(24 * day + 5, [0])]
    assert list(sizes(form(anonymous(rush(0, range(16)) + late + rush(168, range(9))))).values()) == [20, 9]
