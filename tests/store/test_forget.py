import pytest

from muddypoint.pipelines.summarize import summarize_files
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.store.updating import Update

QUILLON = "quillon@example.edu"
OTHERS = [("stats", "1", "bo", "sample variance"), ("botany", "1", "bo", "osmosis")]
THEIRS = [("stats", "1", QUILLON, "heteroscedastic residuals"), ("botany", "2", QUILLON, "xylem vessels")]


def traces(centre):
    pseudonyms = [Pseudonymizer.load().student(course, QUILLON) for course in ("stats", "botany")]
    return [
        word for word in ("quillon", "heteroscedastic", "xylem", *pseudonyms) if word in centre.everything()
    ]


def test_a_student_leaves_no_trace_and_stays_out_of_old_and_new_courses(centre, read_tables):
    centre.export("a.csv", OTHERS + THEIRS)
    centre.night()
    assert "heteroscedastic" in traces(centre)
    result = centre.command("forget", "--student", QUILLON.upper())
    assert "Removed 2 responses from 2 courses" in result.stdout
    assert traces(centre) == []

    centre.export("b.csv", [*THEIRS, ("trees", "1", QUILLON, "xylem again")])
    assert centre.night().forgotten == 3
    assert summarize_files(centre.inbox, centre.store).forgotten == 5
    assert traces(centre) == []

    (centre.inbox / "b.csv").unlink()
    centre.export("a.csv", OTHERS)
    fresh = centre.fresh()
    assert read_tables(centre.store) == read_tables(fresh)
    assert centre.pages() == centre.pages(fresh)


def test_a_course_leaves_no_trace_until_the_request_is_lifted(centre):
    centre.export("both.csv", OTHERS)
    centre.export("botany.csv", THEIRS[1:])
    centre.night()
    assert centre.command("forget", "--course", "botany").exit_code == 0
    assert "botany" not in centre.everything()
    centre.export("botany.csv", THEIRS[1:] * 2)
    centre.night()
    assert "botany" not in centre.everything()
    assert centre.command("forget", "--course", "botany", "--undo").exit_code == 0
    centre.night()
    assert centre.sizes() == {"stats 1": 1, "botany 1": 1, "botany 2": 2}


def test_one_course_of_a_student_is_finished_by_the_next_night_if_stopped(centre, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    centre.export("a.csv", OTHERS + THEIRS)
    centre.night()
    with monkeypatch.context() as patch:
        patch.setattr(Update, "derive", stop)
        assert centre.command("forget", "--course", "stats", "--student", QUILLON).exit_code == 1
    centre.night()
    assert "heteroscedastic" not in traces(centre) and "xylem" in traces(centre)


def test_a_mistyped_request_changes_nothing(centre):
    assert "no store" in centre.command("forget", "--course", "stats").stderr
    centre.night()
    before = centre.everything()
    for words, status in [
        (["--course", "stast"], 1),
        (["--student", QUILLON], 1),
        ([], 2),
        (["--course", ""], 2),
    ]:
        result = centre.command("forget", *words)
        assert result.exit_code == status and "quillon" not in result.output
    assert centre.everything() == before


def test_a_course_stays_out_when_folders_of_the_same_name_change_what_it_is_called(centre):
    def lecture(department):
        (centre.inbox / department / "intro").mkdir(parents=True)
        (centre.inbox / department / "intro/l1.csv").write_text(f"response\nwhy {department}\n")

    lecture("physics")
    centre.night()
    assert centre.command("forget", "--course", "intro").exit_code == 0
    lecture("maths")
    centre.night()
    assert "physics" not in centre.everything()
    assert summarize_files(centre.inbox, centre.store).forgotten == 1
    assert centre.sizes() == {"maths/intro l1": 1}

    assert centre.command("forget", "--course", "intro", "--undo").exit_code == 0
    assert centre.command("forget", "--course", "maths/intro").exit_code == 0
    centre.night()
    assert centre.sizes() == {"physics/intro l1": 1}
    (centre.inbox / "physics/intro/l1.csv").unlink()
    centre.night()
    assert centre.sizes() == {"physics/intro l1": 1}


CLASS = {"ann": "why water moves to the salty side", "bo": "the sodium pump", "cy": "Nothing", "di": "ATP"}
WEEK = ["username,response", *(f"{student},{text}" for student, text in CLASS.items())]


def texts(centre):
    return sorted(row["text"] for row in centre.rows("responses"))


def test_each_student_of_several_is_forgotten(centre, quick):
    centre.write("intro/week1.csv", *WEEK)
    centre.night()
    assert "Removed 2" in centre.command("forget", "--student", "ann", "--student", "bo").stdout
    assert texts(centre) == ["ATP", "Nothing"]


RENAMINGS = {
    "its folder": lambda centre: (centre.inbox / "x/intro").rename(centre.inbox / "x/INTRO 100"),
    "its case": lambda centre: (centre.inbox / "x/intro").rename(centre.inbox / "x/INTRO"),
    "the config": lambda centre: centre.configure('[courses.X]\nfiles = "intro/*"'),
    "a second folder": lambda centre: centre.write("y/intro/week1.csv", "username,response"),
    "no student column": lambda centre: centre.configure('student_column = "none"\ncourse = "all"'),
}


@pytest.mark.parametrize("rename", RENAMINGS.values(), ids=RENAMINGS)
@pytest.mark.parametrize(("words", "left"), [(["--student", "ann"], 3), ([], 0)])
def test_what_is_forgotten_returns_under_no_name(centre, quick, rename, words, left):
    centre.write("x/intro/week1.csv", *WEEK)
    centre.night()
    assert centre.command("forget", "--course", "intro", *words).exit_code == 0
    rename(centre)
    centre.night()
    assert len(texts(centre)) == left and "salty" not in centre.everything()


def test_a_request_for_one_course_follows_it_and_leaves_the_others(centre, quick):
    centre.write("intro/week1.csv", *WEEK)
    centre.write("chem/week1.csv", *WEEK)
    centre.night()
    centre.command("forget", "--course", "intro", "--student", "ann")
    (centre.inbox / "intro").rename(centre.inbox / "biology")
    centre.write("biology/a week2.csv", "username,response", "ann,mitosis", "bo,meiosis")
    centre.write("chem/week1.csv", *WEEK, "ed,moles")
    centre.night()
    assert centre.sizes() == {"biology week1": 3, "biology a week2": 1, "chem week1": 5}


def test_the_links_that_files_give_are_followed_but_not_to_a_namesake(centre, quick):
    centre.write("bio/1.csv", "Student ID,Email,Name,response", f"448192,{QUILLON},Ann Lee,xylem")
    centre.write("art/1.csv", "Student ID,response", "448192,vanishing points", "550071,shading")
    centre.write("law/1.csv", "Student ID,Name,response", "990013,Ann Lee,estoppel")
    centre.night()
    assert "Removed 2" in centre.command("forget", "--student", QUILLON).stdout
    centre.write("art/2.csv", "Student ID,response", "448192,colour wheels")
    centre.night()
    assert texts(centre) == ["estoppel", "shading"]


def test_a_link_that_comes_later_reaches_the_answers_already_stored(centre, quick):
    centre.write("art/1.csv", "Student ID,response", "448192,vanishing points", "550071,shading")
    centre.night()
    assert centre.command("forget", "--student", QUILLON, typed="n\n").exit_code == 1
    assert centre.command("forget", "--student", QUILLON, typed="y\n").exit_code == 0
    centre.write("bio/1.csv", "Student ID,Email,response", f"448192,{QUILLON},xylem")
    centre.night()
    assert texts(centre) == ["shading"] and "vanishing" not in centre.everything()


def test_requests_can_be_made_before_a_new_store_s_first_run(centre, quick):
    centre.write("intro/week1.csv", *WEEK)
    assert centre.command("forget", "--student", "ann", "--yes").exit_code == 0
    assert (centre.night().forgotten, len(texts(centre))) == (1, 3)


def test_a_wrong_upload_goes_after_its_file_has(centre, quick):
    centre.write("intro/week1.csv", *WEEK)
    wrong = centre.write("intro/grievances.csv", "response", "the grading was unfair to me", "late feedback")
    centre.night()
    content = wrong.read_text()
    wrong.unlink()
    assert "grievances" in centre.command("forget", "--file", "grievance.csv").stderr
    assert "Removed 2" in centre.command("forget", "--file", wrong).stdout
    assert "grievances" not in centre.everything() and "unfair" not in centre.everything()
    centre.write("intro/again.csv", content)
    assert (centre.night().forgotten, centre.sizes()) == (2, {"intro week1": 4})
    centre.command("forget", "--file", "grievances.csv", "--undo")
    centre.night()
    assert centre.sizes().total() == 6


def test_only_the_latest_version_of_a_file_can_go_and_a_copy_takes_nothing(centre, quick):
    for lines in (WEEK, ["username,response", "ann,an answer for another course", "bo,and another"]):
        centre.write("intro/ticket.csv", *lines)
        centre.night()
    centre.command("forget", "--file", "ticket.csv", "--latest")
    centre.write("intro/ticket (1).csv", *WEEK)
    centre.configure("timezone = 'UTC'")
    centre.night()
    assert "Removed 0" in centre.command("forget", "--file", "ticket (1).csv").stdout
    assert texts(centre) == sorted(CLASS.values())


def test_another_course_that_comes_to_have_a_forgotten_name_keeps_its_answers(centre, quick):
    forgotten = centre.write("physics/intro/l1.csv", *WEEK)
    centre.night()
    centre.command("forget", "--course", "intro")
    centre.write("maths/intro/l1.csv", "response", "limits")
    centre.night()
    forgotten.unlink()
    centre.night()
    assert centre.sizes() == {"maths/intro l1": 1}


def test_files_of_one_name_in_two_courses_are_separate_requests(centre, quick):
    centre.write("intro/week1.csv", *WEEK)
    centre.write("chem/week1.csv", "response", "moles", "titration curves")
    centre.night()
    assert centre.command("forget", "--file", "intro/week1.csv").exit_code == 0
    assert centre.command("forget", "--file", "chm/week1.csv").exit_code == 1
    assert centre.command("forget", "--file", "chem/week1.csv").exit_code == 0
    assert "give its folder" in centre.command("forget", "--file", "week1.csv", "--undo").stderr
    centre.command("forget", "--file", "chem/week1.csv", "--undo")
    centre.night()
    assert centre.sizes() == {"chem week1": 2}


@pytest.mark.parametrize(("words", "left"), [(["--student", "ann"], 3), ([], 0)])
def test_a_course_may_be_typed_in_another_case(centre, quick, words, left):
    centre.write("intro/week1.csv", *WEEK)
    centre.night()
    centre.command("forget", "--course", "INTRO", "--yes", *words)
    assert len(texts(centre)) == left


@pytest.mark.parametrize("course", ["bio101", "BIO 110"])
def test_one_term_of_a_file_stays_out_and_keeps_no_other_term_out(centre, quick, course):
    def export(course, *lectures):
        rows = (
            (course, lecture, student, f"{text} in {year}", f"{year}-09-0{lecture} 10:00")
            for year, lecture in lectures
            for student, text in CLASS.items()
        )
        centre.export("all.csv", list(rows))
        centre.night()

    export("bio101", (2025, 1), (2026, 1))
    result = centre.command("forget", "--course", "bio101 (2025-09)")
    assert "Removed 4 responses from 1 course" in result.stdout
    export(course, (2025, 1), (2026, 1), (2026, 2))
    export(course, (2025, 1), (2026, 1), (2026, 2), (2026, 3))
    assert centre.sizes() == {f"{course} {lecture}": 4 for lecture in (1, 2, 3)}
    assert "in 2025" not in centre.everything()


@pytest.mark.parametrize(
    ("header", "other_id"), [("Student ID", "4481{}"), ("Email", "s{}@example.edu")], ids=["zeros", "address"]
)
def test_an_answer_stays_out_when_its_class_comes_again_with_other_ids(centre, quick, header, other_id):
    def export(header, pattern):
        rows = (f"{pattern.format(n)},{text}" for n, text in enumerate(CLASS.values()))
        centre.write("intro/week1.csv", f"{header},response", *rows)
        centre.night()

    export("Student ID", "004481{}")
    centre.command("forget", "--student", "0044810")
    export(header, other_id)
    assert "salty" not in centre.everything() and "ATP" in texts(centre)


def test_no_run_goes_on_without_the_requests(centre, quick):
    centre.write("intro/week1.csv", *WEEK)
    centre.night()
    centre.command("forget", "--student", "ann")
    (centre.store / "readings/forgotten.json").unlink()
    centre.write("intro/week1.csv", *WEEK, "ed,mitosis")
    assert "forgotten.json is missing" in centre.command("nightly").stderr
    centre.command("forget", "--student", "ann", "--yes")
    assert (centre.night().forgotten, len(texts(centre))) == (1, 4)
