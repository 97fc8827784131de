"""Settings that keep things out, dry runs, and what a run says without saying too much."""

from dataclasses import replace

import pytest
from click.testing import CliRunner

from muddypoint import updating
from muddypoint.cli.main import cli

pytestmark = pytest.mark.usefixtures("quick")

HEADER = "course,What was confusing?,Anything private?"


def export(centre, course, header=HEADER):
    answers = {
        "why we divide by n-1": "I am ill",
        "box plots": "my secret is debt",
        "Nothing": "we moved house",
    }
    rows = [f"{course},{muddy},{private} in {course}" for muddy, private in answers.items()]
    return centre.write(f"{course}.csv", header, *rows)


@pytest.mark.parametrize(
    ("table", "column", "nearest"),
    [
        ("STATS 101", "Anything private?", "STAT 101"),
        ("Statistics", "Anything private?", "STAT 101"),
        ("STAT 110", "Anything private?", "STAT 101"),
        ("STAT 101", "Anything privte?", "Anything private?"),
        ("STAT 101", "Any personal or private things", "Anything private?"),
    ],
)
def test_a_setting_that_misses_stops_that_course_alone(centre, table, column, nearest):
    export(centre, "STAT 101")
    export(centre, "BIO 101")
    centre.configure(f'[courses."{table}"]\nignore_columns = "{column}"')
    result = centre.command("nightly")
    assert result.exit_code == 3 and repr(nearest) in result.stderr
    assert {row["course"] for row in centre.rows("responses")} == {"BIO 101"}
    assert "in stat 101" not in centre.everything()


def test_a_course_with_no_files_yet_or_a_week_without_the_question_stops_nothing(centre):
    centre.write("A.csv", "course,What was confusing?", "STAT 101,box plots")
    export(centre, "STAT 101")
    export(centre, "CHEM 102")
    tables = (f'[courses."{name}"]\nignore_columns = "Anything private?"' for name in ("STAT101", "CHEM 103"))
    centre.configure("\n".join(tables))
    assert centre.night().status == "done"
    assert "in stat 101" not in centre.everything() and "in chem 102" in centre.everything()


def test_a_table_that_fits_no_course_is_told_of_when_its_question_is_published(centre):
    export(centre, "STAT 101")
    centre.configure('[courses."Data literacy"]\nignore_columns = "Anything private?"')
    [notice] = centre.night().notices
    assert "Data literacy" in notice


def test_a_column_that_is_ignored_later_leaves_the_store(centre):
    export(centre, "STAT 101")
    centre.night()
    centre.configure('ignore_columns = "Anything private?"')
    assert centre.night().withdrawn == 3
    assert "secret" not in centre.everything()


def test_a_course_filter_that_matches_nothing_is_an_error(centre):
    export(centre, "STAT 101")
    for dry in ([], ["--dry-run"], []):
        result = centre.command("backfill", "--course", "STAT 10", *dry)
        assert result.exit_code == 1 and "STAT 10" in result.stderr


@pytest.mark.parametrize("flag", ["--dry-run", "--dry_run"])
@pytest.mark.parametrize("command", ["nightly", "backfill", "summarize"])
def test_a_dry_run_writes_nothing(centre, command, flag):
    def dry_run():
        words = [centre.inbox, "--out", centre.store] if command == "summarize" else [centre.config]
        return CliRunner().invoke(cli, [command, *map(str, words), flag], catch_exceptions=False).stdout

    path = export(centre, "STAT 101")
    assert "STAT 101: 6 responses in 2 groups" in dry_run()
    assert not centre.store.exists()
    centre.night()
    before = centre.everything()
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    assert "2 rows withdrawn" in dry_run()
    assert centre.everything() == before


def test_concerns_are_counted_and_never_shown(centre, monkeypatch):
    first_answer = updating.load_system(None)

    class Flagging(type(first_answer)):
        def summarize(self, group):
            flagged = frozenset({group.responses[-1].response_id})
            return replace(first_answer.summarize(group), concern_ids=flagged)

    monkeypatch.setattr(updating, "load_system", lambda settings: Flagging())
    centre.export("a.csv", [("c", "1", "ann", "box plots"), ("c", "1", "bo", "unsafe at home")])
    printed = centre.command("nightly").output
    printed += CliRunner().invoke(cli, ["summarize", str(centre.inbox), "--out", str(centre.store)]).output
    assert printed.count("1 answer flagged") == 2 and "unsafe" not in printed + repr(centre.records())
    assert centre.records()[-1]["concerns"] == 1


def test_no_absolute_path_or_student_s_file_name_is_stored(centre):
    centre.config.write_text('inputs = ["inbox", "absent"]\nstore = "store"')
    centre.write("bio/week 1/leeann_48213_9912_reflection.txt", "osmosis")
    centre.write("bio/week 1/chenbo_48214_9913_reflection.txt")
    centre.write("bio/bad.csv", "height,weight", "1,2")
    assert centre.night().status == "partial"
    stored = centre.everything()
    assert [word for word in (str(centre.folder.parent).lower(), "leeann", "chenbo") if word in stored] == []


def test_students_own_files_with_the_same_words_all_count(centre):
    for week in (1, 2):
        names = (
            f"bio/week {week}/{name}_4821{n}_99{week}{n}_note.txt" for n, name in enumerate(("lee", "chen"))
        )
        files = [centre.write(name, "Nothing was confusing this week at all") for name in names]
        centre.night()
        for file in files:
            file.unlink()
    assert sorted(centre.sizes().values()) == [2, 2]
