import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from muddypoint.cli.main import cli
from muddypoint.query import batches, evidence
from muddypoint.store.opening import open_store
from muddypoint.store.tables import GROUPS, RESPONSES, GroupRow, ResponseRow

ANSWERS = {
    ("STAT", "2"): [
        ("ann", "The standard error was confusing."),
        ("ann", "Still lost on standard errors"),
        ("bo", "the standard error was really confusing"),
        ("cy", "Lunch was late. Why does the standard error shrink with sample size?"),
        ("di", "standard deviation"),
        ("ed", "qq plots"),
    ],
    ("STAT", "10"): [("ann", "standard error of a slope"), ("bo", "residuals"), ("cy", "leverage")],
    ("CS", "9"): [("fa", "recursion"), ("gi", "\x1b[2J pointers \u202e in C++ (a.*b)")],
    ("CS", "10"): [("fa", "recursion"), ("gi", "a function that calls itself")],
    ("BIO", "1"): [("ha", "How plants turn sunlight into sugar"), ("io", "the exam date")],
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ask") / "store"
    with open_store(folder, "key") as opened:
        for course in {course for course, _ in ANSWERS}:
            rows = [
                ResponseRow(course, lecture, "Muddy?", f"id{n}", student, text, None, "file", False, [])
                for (owner, lecture), answers in ANSWERS.items()
                for n, (student, text) in enumerate(answers)
                if owner == course
            ]
            opened.write(RESPONSES, course, rows)
    return folder


def ask(*words):
    return CliRunner().invoke(cli, ["ask", *map(str, words)], catch_exceptions=False)


def results(*words):
    return json.loads(ask(*words, "--json").stdout)["results"]


def names(*words):
    return [(result["course"], result["lecture"]) for result in results(*words)]


def test_the_slides_query_has_their_seven_terms(store):
    terms = json.loads(ask(store, "how is water supplied to mojave desert region", "--json").stdout)["terms"]
    words = ["water supplied", "mojave desert region", "water", "supplied", "mojave", "desert", "region"]
    assert [(term["term"], term["weight"]) for term in terms] == list(
        zip(words, range(7, 0, -1), strict=True)
    )


def test_groups_are_ranked_and_each_student_counts_once(store):
    found = results(store, "how is the standard error different from the sd")
    counts = [(r["lecture"], r["matching"], r["partly"], r["students"]) for r in found]
    assert counts == [("2", 4, 0, 5), ("10", 1, 0, 3)]


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("the sd", "Standard deviations. A sampling distribution. The SD.", ["SD", "Standard deviations"]),
        ("SDs", "The standard deviaton.", ["standard deviaton"]),
        ("df", "Degrees of freedom.", ["Degrees of freedom"]),
        ("CLT", "The Central Limit Theorem. Come later today.", ["Central Limit Theorem"]),
        ("UDFs", "A user-defined function.", ["user-defined function"]),
        ("fbd", "Free body diagram. Four blue dogs. Free body diagram.", ["Free body diagram"]),
        ("fbd", "Free body diagram. Four blue dogs.", []),
        ("ica", "Ice cream afterwards. " + "The ICA. " * 5, ["ICA"]),
        ("ph", "Pressure head. More pressure head. The pH.", ["pH"]),
        ("sampling distribution", "The SD.", []),
        ("pivot table", "Ask the PT.", []),
        ("standard deviation", "The SD.", ["SD"]),
    ],
)
def test_acronyms(tmp_path, query, text, marked):
    (tmp_path / "notes.txt").write_text(text)
    summary = [sentence for result in results(tmp_path, query) for sentence in result["summary"]]
    assert sorted({s["text"][start:end] for s in summary for start, end in s["marks"]}) == marked


def test_what_an_acronym_was_taken_for_is_shown(store):
    assert '"sd" also finds "standard deviation"' in ask(store, "sd").stdout
    assert json.loads(ask(store, "sd", "--json").stdout)["acronyms"] == {"sd": "standard deviation"}


def test_a_summary_has_marked_sentences_and_no_near_duplicates(store):
    summary = results(store, "standard error", "--sentences", 9)[0]["summary"]
    assert len(summary) == 2
    assert summary[0]["text"] == "Why does the standard error shrink with sample size?"
    assert summary[0]["response_id"] == "id3"
    assert [summary[0]["text"][a:b] for a, b in summary[0]["marks"]] == ["standard error"]
    assert "Why does the **standard error** shrink" in ask(store, "standard error").stdout


def test_filters_and_orders(store):
    assert names(store, "recursion or slopes", "--course", "CS") == [("CS", "9"), ("CS", "10")]
    assert names(store, "recursion", "--lecture", "10") == [("CS", "10")]
    assert names(store, "slope or standard error", "--top", 1) == [("STAT", "10")]
    assert names(store, "slope or standard error", "--by-lecture") == [("STAT", "2"), ("STAT", "10")]


def test_results_do_not_depend_on_how_courses_are_batched(store, monkeypatch):
    together = results(store, "recursion and standard errors")
    monkeypatch.setattr(batches, "_BATCH_TEXTS", 1)
    assert len(together) == 4
    assert results(store, "recursion and standard errors") == together


def test_no_match_and_partial_matches_say_so(store):
    result = ask(store, "mitochondria")
    assert (result.exit_code, "No match in 5 groups" in result.stdout) == (0, True)
    assert results(store, "mitochondria") == []
    nearly = ask(store, "tail recursion").stdout
    assert "No student matches in full" in nearly
    assert "Not found anywhere: tail" in nearly


@pytest.mark.parametrize("query", ["r.*n", "re.ursion", "[q-s]ecursion", "rec%", "(zz", "zz\\", "r.c|zz"])
def test_a_query_is_never_a_pattern(store, query):
    assert results(store, query) == []


def test_students_text_cannot_drive_the_terminal(store):
    printed = ask(store, "c++").stdout
    assert "�[2J pointers � in **C++** (a.*b)" in printed


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["how is the"], "only stop words"),
        ([".*"], "only stop words"),
        ([""], "only stop words"),
        (["caf\udcc3\udca9"], "UTF-8"),
        (["x" * 501], "the limit is 500"),
        (["slope", "--course", "stat"], "no course 'stat' to search; the nearest are 'STAT'"),
        (["slope", "--lecture", "02"], "no lecture '02'"),
        (["standard", "error"], "quotation marks"),
    ],
)
def test_bad_questions_are_explained(store, words, message):
    result = ask(store, *words)
    assert result.exit_code == 1
    assert message in result.stderr


def test_meaning_adds_answers_in_other_words(store, monkeypatch):
    assert results(store, "photosynthesis") == []
    (found,) = results(store, "photosynthesis", "--meaning")
    assert found["matching"] == 1
    assert [sentence["text"] for sentence in found["summary"]] == ["How plants turn sunlight into sugar"]
    monkeypatch.setattr(evidence, "MAX_ENCODED_TEXTS", 5)
    assert "narrow the search" in ask(store, "photosynthesis", "--meaning").stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_files_are_summarized(tmp_path, encoding):
    page = "Deserts\r\n\r\nIt is dry. Water is supplied to the Mojave\r\ndesert region, e.g. to cafés. Bye."
    (tmp_path / "page.txt").write_bytes(page.encode(encoding))
    (tmp_path / "other.md").write_text("Tea needs water.")
    (tmp_path / "empty.txt").write_text("")
    found = results(tmp_path, "how is water supplied to mojave desert region")[0]
    assert (found["file"], found["sentences"], found["matching"]) == (str(tmp_path / "page.txt"), 4, 1)
    assert found["summary"][0]["text"] == "Water is supplied to the Mojave\ndesert region, e.g. to cafés."


def test_an_earlier_term_outweighs_a_later_one(tmp_path):
    (tmp_path / "page.txt").write_text("Rivers run. Canals run.")
    for query, first in [("rivers or canals", "Rivers run."), ("canals or rivers", "Canals run.")]:
        assert results(tmp_path / "page.txt", query)[0]["summary"][0]["text"] == first


def test_a_run_on_is_cut_around_its_match(tmp_path):
    (tmp_path / "page.txt").write_text("and so on " * 500 + "the aquifer " + "and so on " * 500)
    (sentence,) = results(tmp_path / "page.txt", "aquifers")[0]["summary"]
    assert sentence["cut"] and len(sentence["text"]) <= 320
    assert [sentence["text"][a:b] for a, b in sentence["marks"]] == ["aquifer"]


def test_what_is_not_text_is_refused(tmp_path):
    assert "not a muddypoint store" in ask(tmp_path, "water").stderr
    assert "no store or file" in ask(tmp_path / "gone", "water").stderr
    (tmp_path / "page.docx").write_bytes(b"PK\x03\x04\x00\x00" + bytes(range(255)))
    assert "not plain text" in ask(tmp_path / "page.docx", "water").stderr


def test_asking_loads_nothing_heavy_and_writes_nothing(store, file_stamps):
    before = file_stamps(store)
    command = [sys.executable, "-v", "-m", "muddypoint", "ask", str(store), "recursion"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "1 of 2 students matches" in done.stdout
    assert not [n for n in ("apache_beam", "onnxruntime", "scipy") if f"import '{n}'" in done.stderr]
    assert file_stamps(store) == before


@pytest.mark.parametrize("narrowed", [[], ["--course", "BIO"]])
def test_concerns_and_left_out_lectures_are_not_searched(tmp_path, narrowed):
    answers = [("1", "the lab report", False), ("1", "harassed in the lab", True), ("2", "lab test", False)]
    rows = [
        ResponseRow("BIO", lecture, "Muddy?", text, text, text, None, "file", False, [], concern)
        for lecture, text, concern in answers
    ]
    with open_store(tmp_path, "key") as opened:
        opened.write(RESPONSES, "BIO", rows)
        opened.write(
            GROUPS, "BIO", [GroupRow("BIO", "2", "Muddy?", 1, 1, 0, 0, "", "", "", [], left_out=True)]
        )
        opened.write_bytes("corrections/log.json", b"")
    assert names(tmp_path, "lab", *narrowed) == [("BIO", "1")]
    assert "harassed" not in ask(tmp_path, "lab", *narrowed).output
    assert names(tmp_path, "lab", "--lecture", "2", *narrowed) == [("BIO", "2")]
