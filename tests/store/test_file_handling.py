"""What people do to their files every week, and what the tables hold afterwards."""

import shutil

import pytest

from muddypoint.config import load_config
from muddypoint.pipelines.summarize import summarize_files

pytestmark = pytest.mark.usefixtures("quick")

TOPICS = [
    [
        "why we divide by n-1",
        "the central limit theorem",
        "reading Q-Q plots",
        "Nothing",
        "skew",
        "box plots",
    ],
    ["what a p-value means", "type 1 error", "one tail or two", "Nothing", "power", "choosing alpha"],
    ["least squares by hand", "residual plots", "what R squared tells", "leverage", "Nothing", "outliers"],
    ["degrees of freedom again", "the F statistic", "when ANOVA applies", "Nothing", "Tukey", "blocks"],
]
ONE, TWO = TOPICS[:2]


def anonymous(texts):
    return ["response", *texts]


def named(texts):
    return ["username,response", *(f"user{n},{text}" for n, text in enumerate(texts))]


def stated(texts):
    return ["lecture,response", *(f"1,{text}" for text in texts)]


def timed(*days, year=2026, clock="14:{:02}:17-05:00"):
    rows = zip(days, TOPICS, strict=False)
    lines = (f"{year}-03-{day:02} {clock.format(n)},{t}" for day, texts in rows for n, t in enumerate(texts))
    return ["Timestamp,response", *lines]


@pytest.fixture(params=["nightly", "summarize"])
def run(request, centre):
    def run():
        if request.param == "nightly":
            return centre.night()
        return summarize_files(centre.inbox, centre.store, options=load_config(centre.config).reading).run

    return run


@pytest.fixture
def save(centre, run):
    def save(name, lines):
        centre.write(f"stat101/{name}", *lines)
        return run()

    return save


def texts(centre):
    return sorted(row["text"] for row in centre.rows("responses"))


@pytest.mark.parametrize("layout", [named, anonymous])
def test_next_week_saved_over_a_file_with_no_times_is_another_lecture(centre, save, layout):
    save("exit_ticket.csv", layout(ONE))
    [notice] = save("exit_ticket.csv", layout(TWO)).notices
    assert centre.sizes() == {"stat101 exit_ticket": 6, "stat101 exit_ticket #2": 6}
    assert "a new lecture" in notice and "--prune" in notice
    save("exit_ticket.csv", layout([*TWO[:5], "choosing the alpha"]))
    assert texts(centre) == sorted([*ONE, *TWO[:5], "choosing the alpha"])
    assert summarize_files(centre.inbox, centre.store, prune=True).run.withdrawn == 6
    assert centre.sizes() == {"stat101 exit_ticket": 6}


@pytest.mark.parametrize(("layout", "lecture"), [(anonymous, "week1"), (stated, "1")])
def test_a_section_saved_over_another_adds_to_it(centre, save, layout, lecture):
    save("week1.csv", layout(ONE))
    assert save("week1.csv", layout(TWO)).withdrawn == 0
    assert [(group["lecture"], group["students"]) for group in centre.rows("groups")] == [(lecture, 12)]


@pytest.mark.parametrize("name", ["week1 (1)", "week1 - Copy", "week1_final", "Copy of week1", "Quiz report"])
@pytest.mark.parametrize("late", [[], ["a late question on skew"]])
def test_a_second_download_is_the_same_lecture(centre, save, name, late):
    save("week1.csv", named(ONE))
    save(f"{name}.csv", named(ONE + late))
    assert centre.sizes() == {"stat101 week1": 6 + len(late)}


def test_a_second_download_is_the_same_course_where_the_file_names_it(centre):
    for name in ("osmosis.csv", "osmosis (1).csv"):
        centre.write(f"Downloads/{name}", *anonymous(ONE))
        centre.night()
    assert centre.sizes() == {"osmosis osmosis": 6}


def test_a_growing_form_saved_each_friday_counts_each_answer_once(centre, save):
    save("week1.csv", timed(3, 5))
    save("week2.csv", timed(3, 5, 10, 12))
    assert centre.sizes() == {f"stat101 2026-03-{day:02}": 6 for day in (3, 5, 10, 12)}


@pytest.mark.parametrize("order", [(1, 2, 3), (3, 1, 2), (2, 3, 1)])
def test_so_does_one_with_no_times_in_any_order(centre, save, order):
    for week in order:
        save(f"week{week}.csv", anonymous(text for texts in TOPICS[:week] for text in texts))
    assert centre.sizes() == {f"stat101 week{week}": 6 for week in order}


def test_last_week_s_file_may_be_deleted_when_the_growing_form_is_saved(centre, save):
    save("week1.csv", anonymous(ONE))
    (centre.inbox / "stat101/week1.csv").unlink()
    save("week2.csv", anonymous(ONE + TWO))
    assert centre.sizes() == {"stat101 week1": 6, "stat101 week2": 6}


def test_renaming_a_file_or_folder_renames_the_lecture_or_course(centre, save, run):
    save("wek1.csv", named(ONE))
    save("week2.csv", named(TWO))
    (centre.inbox / "stat101/wek1.csv").rename(centre.inbox / "stat101/week1.csv")
    (centre.inbox / "stat101/week2.csv").unlink()
    run()
    assert centre.sizes() == {"stat101 week1": 6, "stat101 week2": 6}
    (centre.inbox / "stat101").rename(centre.inbox / "STAT 101")
    assert run().withdrawn == 0
    assert centre.sizes() == {"STAT 101 week1": 6, "STAT 101 week2": 6}
    assert len({row["student"] for row in centre.rows("responses")}) == 6
    assert "wek1" not in repr(centre.rows("files"))


def test_a_file_in_the_wrong_folder_takes_no_other_with_it(centre, save, run):
    save("week1.csv", named(ONE))
    save("week2.csv", named(TWO))
    (centre.inbox / "stat101/week1.csv").unlink()
    (centre.inbox / "bio110").mkdir()
    (centre.inbox / "stat101/week2.csv").rename(centre.inbox / "bio110/week2.csv")
    run()
    assert centre.sizes() == {"stat101 week1": 6, "bio110 week2": 6}


@pytest.mark.parametrize("new_weeks", [(2, 1, 3), (2, 3, 4), (1, 3, 4), (3, 1, 2)])
def test_weeks_can_be_swapped_or_renumbered(centre, save, run, new_weeks):
    for week in (1, 2, 3):
        save(f"week{week}.csv", anonymous(TOPICS[week][: 3 + week]))
        (centre.inbox / f"stat101/week{week}.csv").rename(centre.folder / f"{week}.csv")
    for week, new in enumerate(new_weeks, 1):
        (centre.folder / f"{week}.csv").rename(centre.inbox / f"stat101/week{new}.csv")
    assert run().withdrawn == 0
    assert centre.sizes() == {f"stat101 week{new}": 3 + week for week, new in enumerate(new_weeks, 1)}


@pytest.mark.parametrize("handle", [shutil.move, shutil.copy])
@pytest.mark.parametrize(("layout", "lecture"), [(anonymous, "week1"), (stated, "1")])
def test_a_file_put_away_in_a_subfolder_stays_in_its_course(centre, save, run, handle, layout, lecture):
    save("week1.csv", layout(ONE))
    (centre.inbox / "stat101/old").mkdir()
    handle(centre.inbox / "stat101/week1.csv", centre.inbox / "stat101/old")
    for config in ("", "timezone = 'UTC'"):
        centre.configure(config)
        run()
        assert centre.sizes() == {f"stat101 {lecture}": 6}


@pytest.mark.parametrize("name", ["{0}_4821{1}_99{2}{1}_note.txt", "{0}_4821{1}_99{1}_note.txt"])
def test_a_folder_of_students_files_is_renamed_as_one_and_repeats_no_other_week(centre, run, name):
    for week, answers in ((1, ["Nothing", *ONE[:2]]), (2, ["Nothing", *TWO[:2]])):
        for n, (student, text) in enumerate(zip(("leeann", "chenbo", "raydi"), answers, strict=True)):
            centre.write(f"stat101/week {week}/{name.format(student, n, week)}", text)
    run()
    (centre.inbox / "stat101/week 2").rename(centre.inbox / "stat101/week 3")
    run()
    assert centre.sizes() == {"stat101 week 1": 3, "stat101 week 3": 3}


@pytest.mark.parametrize("name", ["week1.csv", "week1 (1).csv"])
def test_ids_that_lost_their_leading_zeros_are_the_same_students(centre, save, name):
    for file, zeros in (("week1.csv", "00"), (name, "")):
        save(file, ["Student ID,response", *(f"{zeros}4481{n},{text}" for n, text in enumerate(ONE))])
    assert [group["students"] for group in centre.rows("groups")] == [6]


def test_a_growing_form_may_reword_its_question(centre, save):
    save("week1.csv", ["What was muddy?", *ONE])
    save("week2.csv", ["What was least clear?", *ONE, *TWO])
    assert centre.sizes() == {"stat101 week1": 6, "stat101 week2": 6}


def test_a_class_that_mostly_writes_nothing_loses_no_week(centre, save):
    habits = ["Nothing", "N/A", "All clear"] * 3
    for answers in (["skew", "outliers"], ["power", "alpha"]):
        save("ticket.csv", named(habits + answers))
    assert centre.sizes() == {"stat101 ticket": 11, "stat101 ticket #2": 11}


def test_a_correction_that_replaces_answers_says_so(save):
    save("week1.csv", named(ONE))
    [notice] = save("week1.csv", named([*ONE[:5], "histograms"])).notices
    assert "withdraws 1 answer" in notice and "--keep" in notice


def test_a_long_answer_that_is_deleted_does_not_hide_a_correction(centre, save):
    save("week1.csv", named([*ONE[:4], "I was lost " * 30]))
    save("week1.csv", named(["histograms", *ONE[1:4]]))
    assert centre.sizes() == {"stat101 week1": 4}


def test_terse_rows_can_be_sorted_and_one_deleted(centre, save):
    words = ["skew", "power", "alpha", "Nothing", "odds", "bias", "slope", "tails", "means", "Nothing"]
    save("week1.csv", anonymous(words))
    save("week1.csv", anonymous(sorted(words)[:-1]))
    assert centre.sizes() == {"stat101 week1": 9}


def test_a_later_section_with_the_same_short_answers_is_no_shift_of_time_zone(centre, save):
    for clock in ("14:{:02}:17", "16:{:02}:42"):
        save("form.csv", timed(3, clock=clock))
    assert centre.sizes().total() == 12


@pytest.mark.parametrize("with_store", [True, False])
def test_a_moved_file_can_still_be_corrected(centre, tmp_path_factory, with_store):
    centre.write("stat101/week1.csv", *anonymous(ONE))
    centre.night()
    moved = tmp_path_factory.mktemp("moved")
    centre.inbox = shutil.move(centre.inbox, moved / "inbox")
    centre.store = shutil.move(centre.store, moved / "store") if with_store else centre.store
    centre.write("stat101/week1.csv", *anonymous(["a new wording", *ONE[1:5]]))
    run = summarize_files(centre.inbox, centre.store).run
    assert (texts(centre), run.withdrawn) == (sorted(["a new wording", *ONE[1:5]]), 2)
    assert "--keep" in run.notices[0]
    summarize_files(centre.inbox, centre.store, keep=True)
    assert texts(centre) == sorted(["a new wording", *ONE])


@pytest.mark.parametrize("clock", ["14:{:02}", "14:{:02}:17", "19:{:02}"])
@pytest.mark.parametrize("name", ["form.csv", "opened in Excel.csv"])
def test_a_copy_that_lost_its_seconds_or_zone_adds_nobody(centre, save, name, clock):
    save("form.csv", timed(3))
    save(name, timed(3, clock=clock))
    assert [group["students"] for group in centre.rows("groups")] == [6]


@pytest.mark.parametrize("mistyped", [1, 4])
def test_a_typo_in_the_course_column_is_mended(centre, run, mistyped):
    for typos in (mistyped, 0):
        courses = ["STAT 11"] * typos + ["STAT 101"] * (4 - typos)
        centre.export("a.csv", [(course, "1", f"s{n}", ONE[n]) for n, course in enumerate(courses)])
        run()
    assert centre.sizes() == {"STAT 101 1": 4}


@pytest.mark.parametrize("reworded", [1, 3, 4])
def test_rewording_anonymous_answers_and_adding_a_lecture_doubles_nothing(centre, save, reworded):
    save("all.csv", stated(ONE))
    now = ONE[: 6 - reworded] + TOPICS[2][:reworded]
    save("all.csv", [*stated(now), "2,power"])
    assert texts(centre) == sorted([*now, "power"])


def test_a_corrected_copy_replaces_the_wording_and_takes_nothing_out(centre, save):
    save("week1.csv", anonymous(ONE))
    save("week1_final.csv", anonymous(["why we divide by n - 1", *ONE[1:5]]))
    assert texts(centre) == sorted(["why we divide by n - 1", *ONE[1:]])


def test_an_export_of_the_last_few_days_withdraws_nothing(centre, save):
    save("form.csv", timed(3))
    later = timed(3, 10)
    assert save("form.csv", [later[0], *later[4:]]).withdrawn == 0
    assert centre.sizes() == {"stat101 2026-03-03": 6, "stat101 2026-03-10": 6}


@pytest.mark.parametrize("told_by", ["folder", "column", "times", "times in one file"])
def test_two_terms_stay_apart(centre, run, told_by):
    for year, answers in ((2025, ONE), (2026, TWO)):
        header, extra = {"folder": ("room", "B12"), "column": ("term", f"Fall {year}")}.get(
            told_by, ("submitted_at", f"{year}-09-02 10:00")
        )
        name = {"folder": f"Fall{year}/export.csv", "times in one file": "all.csv"}.get(
            told_by, f"{year}.csv"
        )
        before = (centre.inbox / name).read_text().splitlines()[1:] if (centre.inbox / name).exists() else []
        centre.write(
            name, f"course,lecture,{header},response", *before, *(f"STAT 101,1,{extra},{t}" for t in answers)
        )
        assert run().withdrawn == 0
    groups = sorted((group["course"], group["responses"]) for group in centre.rows("groups"))
    assert [
        (name[:10], year in name, size) for (name, size), year in zip(groups, ("2025", "2026"), strict=True)
    ] == [("STAT 101 (", True, 6)] * 2


@pytest.mark.parametrize("name", ["all.csv", "late.csv"])
def test_answers_made_up_at_the_end_of_term_begin_no_term(centre, name):
    rows = [("c", "1", f"s{n}", text, "2026-01-12 10:00") for n, text in enumerate(ONE)]
    late = [("c", "1", f"t{n}", text, "2026-05-08 10:00") for n, text in enumerate(TWO[:2])]
    centre.export("all.csv", rows)
    centre.export(name, rows + late if name == "all.csv" else late)
    centre.night()
    assert centre.sizes() == {"c 1": 8}


def test_an_empty_export_a_vanished_course_and_an_unusable_file_are_told(centre):
    centre.write("stat101/week1.csv", *named(ONE))
    centre.write("bio110/week1.csv", *named(TWO))
    centre.night()
    shutil.rmtree(centre.inbox / "bio110")
    centre.write("stat101/week2.csv", "username,response")
    bad = centre.write("stat101/week3.csv", "height,weight", "1,2")
    empty, gone = centre.night().notices
    assert "week2.csv has no answers" in empty and "bio110 have gone" in gone
    assert [(row["course"], row["source"]) for row in centre.rows("notices")] == [
        ("stat101", "stat101/week3.csv")
    ]
    bad.unlink()
    assert (centre.night().notices, centre.rows("notices"), centre.sizes().total()) == ([], [], 12)


@pytest.mark.parametrize(
    "lectures",
    [
        ["Lecture 1", "Lecture 2", "Midterm review", "Lecture 4", "Lecture 10"],
        ["Week 2 Mon", "Week 2 Wed", "Week 2 Fri"],
        ["11/20/2025", "12/4/2025", "1/15/2026"],
        ["Dec 2", "Dec 9", "Jan 6"],
        ["Sampling", "Intervals", "Regression"],
    ],
)
def test_groups_have_their_lecture_s_position(centre, lectures):
    is_told_by_names = lectures[0][0] in "W1D"
    centre.export(
        "a.csv", [("c", name, "ann", "skew") for name in lectures[:: -1 if is_told_by_names else 1]]
    )
    centre.night()
    groups = sorted(centre.rows("groups"), key=lambda group: group["position"])
    assert [group["lecture"] for group in groups] == lectures


def test_groups_have_their_lecture_s_local_date(centre):
    centre.configure('timezone = "America/Chicago"')
    centre.export("a.csv", [("c", "1", "ann", "skew", "2026-03-04T02:00:00Z")])
    centre.night()
    assert [str(group["date"]) for group in centre.rows("groups")] == ["2026-03-03"]
