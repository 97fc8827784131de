"""The whole app but its socket: guard, routes, reader, summarizer and store."""

import io
import json
import shutil
from pathlib import Path

import lxml.html
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner
from werkzeug.test import Client

from muddypoint.app.guarding import Guard
from muddypoint.app.routes import create_app
from muddypoint.app.uploads import Choices, Upload
from muddypoint.app.workspace import Workspace
from muddypoint.cli.main import cli
from muddypoint.reading import ReadOptions
from muddypoint.report import page_name, page_path

QUESTION = "What was confusing?"
ORIGIN = "http://127.0.0.1:8000"
EXPORT = b"Email,Mood,What was confusing?,Anything private?\n" + b"".join(
    b"s%d@example.edu,%d,I did not follow the proof of step %d,my landlord is at it again %d\n"
    % (n, n % 3, n, n)
    for n in range(6)
)


class Browser:
    def __init__(self, store, course="C"):
        self.store, self.page = store, page_name(course)
        self.guard = Guard(create_app(Workspace(store)))

    def open(self, address="", method="GET", **options):
        options = {"base_url": ORIGIN} | options
        return Client(self.guard).open(f"/{self.guard.secret}/{address}", method=method, **options)

    def upload(self, address, content, name="week 1.csv", **choices):
        data = {"file": (io.BytesIO(content), name), "choices": json.dumps(choices)}
        return self.open(address, "POST", data=data)

    def paste(self, answers, lecture="1"):
        choices = json.dumps({"course": "C", "lecture": lecture})
        return self.open(
            "add", "POST", data={"answers": "\n".join(answers), "question": QUESTION, "choices": choices}
        )

    def read(self, xpath):
        return lxml.html.fromstring(self.open(self.page).data).xpath(xpath)

    def bullet(self, word):
        return next(json.loads(one) for one in self.read("//@data-bullet") if word in one)

    def correct(self, kind, lecture="1", **fields):
        entries = self.read("//@data-entries")[0]
        request = {"kind": kind, "lecture": lecture, "prompt": QUESTION, "entries": entries, **fields}
        return self.open(self.page, "POST", json=request)

    def table(self, name, *columns):
        return [
            tuple(row.values()) for row in pq.read_table(self.store / name, columns=list(columns)).to_pylist()
        ]


@pytest.fixture(scope="module")
def filled(tmp_path_factory, answers):
    store = tmp_path_factory.mktemp("app") / "store"
    assert Browser(store).paste(answers).json["page"] == page_name("C")
    return store


@pytest.fixture
def app(filled, tmp_path):
    return Browser(shutil.copytree(filled, tmp_path / "store"))


def run(*words):
    result = CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def files_in(store):
    return {path: path.read_bytes() for path in store.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "options",
    [
        {"headers": {"Host": "example.com:8000"}},
        {"headers": {"Origin": "http://example.com"}},
        {"headers": {"Origin": "http://127.0.0.1:9000"}},
        {"headers": {"Origin": "null"}},
        {"headers": {"Sec-Fetch-Site": "same-site"}},
    ],
)
def test_other_sites_and_host_names_are_refused_even_with_the_secret(app, options):
    assert app.open(app.page, **options).status_code == 403
    assert app.open(app.page, headers={"Origin": ORIGIN, "Sec-Fetch-Site": "same-origin"}).status_code == 200


def test_the_secret_is_needed_and_the_browsers_ticket_works_once(app):
    client, ticket = Client(app.guard), app.guard.ticket
    assert client.get(f"/{ticket}", base_url=ORIGIN).location == f"/{app.guard.secret}/"
    for address in ("/", f"/{app.page}", f"/{ticket}", "/é/", f"/{app.guard.secret[:-1]}/"):
        reply = client.get(address, base_url=ORIGIN)
        assert reply.status_code == 403 and app.guard.secret not in reply.text


def test_a_file_is_shown_then_stored_with_the_roles_that_the_user_chose(tmp_path):
    app = Browser(tmp_path / "store")
    shown = app.upload("read", EXPORT).text
    assert "12 answers" in shown and "example.edu" not in shown and not app.store.exists()
    app.upload(
        "add", EXPORT, "../../x.csv", course="C", lecture="Limits", roles={"Anything private?": "ignore"}
    )
    assert app.table("groups", "course", "lecture", "prompt", "students") == [("C", "Limits", QUESTION, 6)]
    assert [path.name for path in tmp_path.iterdir()] == ["store"]


def test_a_course_that_is_only_guessed_from_the_files_name_is_pointed_out(app):
    assert "starts a new course" in app.upload("read", EXPORT).text
    assert "starts a new course" not in app.upload("read", EXPORT, course="D").text


def test_a_course_typed_another_way_is_the_same_course(app):
    assert app.upload("add", EXPORT, course="c.", lecture="2").json["page"] == app.page


def test_a_file_of_several_courses_tells_of_its_concerns(app):
    rows = b"course,lecture,response\nA,1,heaps\nA,1,I want to kill myself\nB,1,tries\n"
    (note,) = app.upload("add", rows).json["notes"]
    assert note.startswith("1 answer flagged") and "kill" not in note


def test_a_second_file_of_the_same_name_is_kept_and_explained_without_options(app):
    app.upload("add", EXPORT, "export.csv", course="C")
    other = EXPORT.replace(b"follow the proof of", b"see a use for").replace(
        b"landlord is at it", b"bus was late"
    )
    assert app.upload("add", other, "export.csv", course="C").json["notes"] == [
        "export.csv was taken as a new lecture, 'export #2'."
    ]


@pytest.mark.parametrize("name", ["week 1.csv", "export.csv", "BIO 110 week 1.csv"])
def test_a_temporary_folder_never_names_a_course(monkeypatch, name):
    def course():
        return Upload.of_file(name, EXPORT, Choices()).read(ReadOptions()).named("course")

    usual = course()
    monkeypatch.setattr("tempfile.template", "stat101_")
    assert course() == usual and usual in name


@pytest.mark.parametrize(
    ("content", "choices", "message"),
    [
        (b"", {}, "the file is empty"),
        (b"<html>Sign in</html>", {}, "a web page or document"),
        (b"a,b\n1,2\n3,4\n", {}, "column of answers with “Header of the answers’ column”"),
        (EXPORT, {"timezone": "Mars"}, "must be a time zone"),
        (EXPORT, {"roles": {"Email": "course", "Mood": "course"}}, "Only one column"),
    ],
)
def test_a_bad_file_gets_the_readers_message_and_changes_nothing(app, content, choices, message):
    before = files_in(app.store)
    assert message in app.upload("read", content, **choices).text
    reply = app.upload("add", content, **choices)
    assert reply.status_code == 400 and message in reply.text
    assert files_in(app.store) == before


def test_a_correction_reaches_tables_pages_and_digests_and_can_be_undone(app):
    before = app.table("summaries", "phrase", "supporters", "edited")
    app.correct("merge", bullet=app.bullet("French"), into=app.bullet("photo"))
    assert "&lt;b&gt;Mine" in app.correct("rename", bullet=app.bullet("photo"), label="<b>Mine").text
    assert app.table("summaries", "phrase", "supporters", "edited") == [("<b>Mine", 7, True), before[0]]
    assert "&lt;b&gt;Mine" in Path(page_path(app.store, "C")).read_text()
    assert "Mine**: 7 students (58%), edited" in app.open(f"{app.page}/md").text
    for entry in (1, 0):
        app.correct("undo", entry=entry)
    assert app.table("summaries", "phrase", "supporters", "edited") == before


def test_the_instructor_decides_what_is_a_confusion(app):
    app.correct("rename", bullet=app.bullet("chain"), label="Assignment", stance="unclear")
    app.correct("rename", bullet=app.bullet("French"), label="Revolutions", stance="logistics")
    assert app.read("//*[@class='issue']/text()")[0] == "Assignment"
    assert app.read("//*[@id='about-class']//bdi/text()") == ["Revolutions"]


def test_the_log_holds_no_students_words(app):
    key = app.read("//li[contains(., 'French')]/@data-key")[0]
    app.correct("move", answer=key, bullet=app.bullet("French"), nothing=True)
    app.correct("hide", bullet=app.bullet("chain"))
    assert app.table("groups", "covered", "nothing", "edited") == [(6, 1, True)]
    (log,) = (app.store / "corrections").iterdir()
    assert not [word for word in ("French", "chain", "understand") if word in log.read_text()]


def test_a_click_on_a_page_that_is_out_of_date_changes_nothing(app):
    hidden = app.bullet("chain")
    app.correct("hide", bullet=hidden)
    before = files_in(app.store)
    for reply in (app.correct("hide", bullet=hidden), app.correct("undo", entry=0, entries=2)):
        assert reply.status_code == 400 and "Reload" in reply.text
    assert files_in(app.store) == before


@pytest.mark.parametrize(
    "lines",
    [
        [
            "What is a heap?",
            "What is a trie?",
            "",
            "How does heapify work?",
            "heapify",
            "",
            "Why trees?",
            "trees",
        ],
        ["limits:", "limits", "", "Week 2", "#3 on the homework", "# of roots", "Friday", "  series"],
        ["heaps, trees", "heaps, stacks", "queues, heaps"],
    ],
)
def test_every_pasted_line_is_an_answer_to_the_question(lines):
    reading = Upload.of_paste("\n".join(lines), QUESTION, Choices(course="C", lecture="1")).read(
        ReadOptions()
    )
    assert {key: [one.text for one in found] for key, found in reading.groups.items()} == {
        ("C", "1", QUESTION): [line.strip() for line in lines if line]
    }


@pytest.mark.parametrize(
    "pasted",
    [
        "Ann Lee: heaps\nJohn Diaz: tries\nMaria Ito: stacks",
        "What was the muddiest point today?\nheaps\ntries\nstacks",
        "".join(f"14:01:02 From Ann Lee to Everyone:\n\t{text}\n" for text in ("heaps", "tries", "stacks")),
    ],
)
def test_names_and_a_header_that_are_pasted_along_are_no_answers(pasted):
    reading = Upload.of_paste(pasted, QUESTION, Choices(course="C", lecture="1")).read(ReadOptions())
    assert [[one.text for one in found] for found in reading.groups.values()] == [
        ["heaps", "tries", "stacks"]
    ]


def test_lectures_are_reordered_and_left_out_and_the_glossary_applies_to_later_ones(app, answers):
    app.correct("glossary", terms=["photosynthesis", "French Revolution"])
    app.paste(answers[5:], "2")
    assert app.table("summaries", "lecture", "supporters") == [("1", 7), ("1", 5), ("2", 7)]
    app.correct("reorder", "2")
    assert app.table("groups", "lecture", "position") == [("1", 2), ("2", 1)]
    app.correct("leave out", "1")
    assert app.read("//*[contains(@class, 'name')]/text()") == ["Lecture 2"]
    assert "Lecture 1" not in run("report", app.store, "--format=md")
    assert "at least one lecture" in app.correct("leave out", "2").text


def test_corrections_survive_late_answers_renaming_and_another_model(tmp_path, answers):
    def export(path, texts):
        path.parent.mkdir(parents=True, exist_ok=True)
        rows = [f"student_id,{QUESTION}", *(f's{n},"{text}"' for n, text in enumerate(texts))]
        path.write_text("\n".join(rows))

    config = tmp_path / "config.toml"
    config.write_text('inputs = "in"\nstore = "store"\n')
    export(tmp_path / "in/stat101/wek1.csv", answers)
    run("nightly", config)
    app = Browser(tmp_path / "store", "stat101")
    app.correct("rename", "wek1", bullet=app.bullet("French"), label="Mine")

    shutil.rmtree(tmp_path / "in/stat101")
    export(tmp_path / "in/STAT 101/week1.csv", [*answers, "I did not understand the French Revolution?"])
    run("nightly", config)
    assert ("STAT 101", "week1", "Mine", 4) in app.table(
        "summaries", "course", "lecture", "phrase", "supporters"
    )

    config.write_text('inputs = "in"\nstore = "store"\nbullets = 1\n')
    run("nightly", config)
    assert app.table("summaries", "phrase", "supporters")[1] == ("Mine", 3)


def test_a_glossary_in_the_config_applies_without_new_files(tmp_path, answers, write_csv):
    write_csv(tmp_path / "in.csv", [("C 1", "1", f"s{n}", text) for n, text in enumerate(answers)])
    config, keys = tmp_path / "config.toml", 'inputs = "in.csv"\nstore = "store"\n'
    glossary = '[courses."c1"]\nglossary = [["chain rule", "photosynthesis"]]'
    for text, counts in [(keys, [5, 4, 3]), (keys + glossary, [9, 3]), (keys, [5, 4, 3])]:
        config.write_text(text)
        run("nightly", config)
        assert pq.read_table(tmp_path / "store/summaries")["supporters"].to_pylist() == counts
