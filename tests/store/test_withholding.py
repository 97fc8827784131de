"""Settings that keep things out, dry runs, and what a run says without saying too much."""

import pytest
from click.testing import CliRunner

from muddypoint import updating
from muddypoint.cli.main import cli
from muddypoint.summarizer import systems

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


def test_a_name_that_fits_in_one_course_must_fit_in_each_that_gives_it(centre):
    export(centre, "BIO 101")
    export(centre, "STAT 101", "course,What was confusing?,Other personal matters")
    tables = (f'[courses."{name}"]\nignore_columns = "Anything private?"' for name in ("BIO 101", "STAT 101"))
    centre.configure("\n".join(tables))
    assert centre.night().status == "partial"
    assert "secret" not in centre.everything() and centre.sizes().total() == 3


def test_the_ignored_questions_of_the_config_a_course_and_a_flag_add_up(centre):
    header = f"{HEADER},Any complaints?,What did you like?"
    centre.write("a.csv", header, "STAT 101,box plots,my secret is debt,the room is cold,the coin demo")
    centre.configure('ignore_columns = "private"\n[courses."STAT 101"]\nignore_columns = "complaints"')
    centre.night()
    assert sorted(row["text"] for row in centre.rows("responses")) == ["box plots", "the coin demo"]
    words = [centre.inbox, "--out", centre.store, "--config", centre.config, "--ignore-column", "you like"]
    assert CliRunner().invoke(cli, ["summarize", *map(str, words)]).exit_code == 0
    assert [row["text"] for row in centre.rows("responses")] == ["box plots"]


def test_a_course_with_no_files_yet_or_a_week_without_the_question_stops_nothing(centre):
    centre.write("A.csv", "course,What was confusing?", "STAT 101,box plots")
    export(centre, "STAT 101")
    export(centre, "CHEM 102")
    tables = (f'[courses."{name}"]\nignore_columns = "Anything private?"' for name in ("STAT101", "CHEM 103"))
    centre.configure("\n".join(tables))
    assert centre.night().status == "done"
    assert "in stat 101" not in centre.everything() and "in chem 102" in centre.everything()


def test_a_table_that_fits_no_course_keeps_its_question_out_until_it_does(centre):
    export(centre, "STAT 101")
    centre.configure('[courses."Data literacy"]\nignore_columns = "Anything private?"')
    [notice] = centre.night().notices
    assert "Data literacy" in notice and "STAT 101" in notice
    assert len(centre.rows("responses")) == 3 and "secret" not in centre.everything()
    export(centre, "Data literacy")
    assert not centre.night().notices
    assert "in stat 101" in centre.everything() and "in data literacy" not in centre.everything()


@pytest.mark.parametrize("table", ["", '[courses."stat101"]'])
@pytest.mark.parametrize("later", [None, ["course,What was confusing?", "STAT 101,skew"], ["height", ""]])
def test_a_question_that_is_ignored_later_leaves_the_tables_though_its_file_has_gone(centre, table, later):
    path = export(centre, "STAT 101")
    centre.write("other.csv", HEADER, "STAT 101,residuals,no")
    centre.night()
    centre.write(path.name, *later) if later else path.unlink()
    centre.night()
    before = centre.rows("responses")
    centre.configure(f'{table}\nignore_columns = "Anything private?"')
    centre.night()
    public = [row["text"] for row in before if "private" not in row["prompt"]]
    assert [row["text"] for row in centre.rows("responses")] == public and len(public) < len(before)
    centre.configure()
    centre.night()
    assert centre.rows("responses") == before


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
    monkeypatch.setattr(updating, "prepare", systems.prepare)
    monkeypatch.setattr(updating, "load_system", systems.load_system)
    centre.export("a.csv", [("c", "1", "ann", "box plots"), ("c", "1", "bo", "I just want to kill myself")])
    printed = centre.command("nightly").output
    printed += CliRunner().invoke(cli, ["summarize", str(centre.inbox), "--out", str(centre.store)]).output
    assert printed.count("1 answer flagged") == 2 and "myself" not in printed + repr(centre.records())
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
