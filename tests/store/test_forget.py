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
