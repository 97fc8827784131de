import csv
import io
import shutil
from pathlib import Path

import lxml.html
import openpyxl
import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from muddypoint.cli.main import cli
from muddypoint.report import page_path


def run(*words):
    return CliRunner().invoke(cli, ["report", *map(str, words)], catch_exceptions=False)


def csv_rows(store, **dialect):
    return list(
        csv.reader(io.StringIO(run(store, "--format=csv").stdout_bytes.decode("utf-8-sig")), **dialect)
    )


@pytest.fixture
def store(tmp_path, fill_store, statistics):
    return fill_store(tmp_path / "store", {"STAT": statistics, "BIO": {"1": ["nothing"]}})


@pytest.fixture
def tricky(tmp_path, fill_store, tricky_texts):
    answers = [(text, text) for text in [*tricky_texts, "red \x1b[31m\u202e\n# text"]]
    return fill_store(tmp_path / "tricky", {"=A1": {("*1*", "<i>Muddy?</i>"): answers}})


def test_it_rebuilds_the_same_pages_and_drops_those_of_gone_courses(store, fill_store):
    assert run(store).output == f"Report on 2 courses: {store}/report/index.html\n"
    page = Path(page_path(store, "STAT"))
    content = page.read_bytes()
    shutil.rmtree(store / "report")
    assert run(store, "--course", "STAT").output == f"Report on 1 course: {page}\n"
    assert page.read_bytes() == content
    run(fill_store(store, {"STAT": {}}))
    assert not page.exists()


def test_an_announcement(store):
    assert run(store, "--format=md", "--course=STAT", "--lecture=9").output == (
        "## STAT: Lecture 9\n\n### What was confusing?\n\n"
        "- **homework**: 3 students (50%)\n- **CLT**: 2 students (33%)\n\n"
        "6 students answered: 5 covered above, 0 in no bullet, 1 with nothing to raise.\n\n"
        "### What I’ll do about it\n\n- …\n"
    )
    latest = run(store, "--format=md", "--lecture=latest").output.splitlines()
    assert [line for line in latest if line.startswith("## ")] == ["## BIO: Lecture 1", "## STAT: Lecture 10"]


def test_the_spreadsheets_agree_and_overwrite_nothing_unasked(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("digest.xlsx").write_text("mine")
    assert run(store, "--format=xlsx").output == f"Digest: {tmp_path}/digest-2.xlsx\n"
    rows = list(openpyxl.load_workbook("digest-2.xlsx").active.values)
    assert rows[1][:10] == ("BIO", "1", "What was confusing?", None, None, None, None, 1, 0, 1)
    assert rows[2][3:12] == (
        1,
        "central limit theorem",
        3,
        0.333,
        9,
        5,
        2,
        "central limit theorem",
        "persists",
    )
    assert [["" if cell is None else str(cell) for cell in row] for row in rows[:5]] == csv_rows(store)[:5]


def test_text_stays_text_in_markdown(tricky, tricky_texts):
    output = run(tricky, "--format=md").output
    page = lxml.html.fromstring(MarkdownIt().enable("strikethrough").render(output))
    assert [label.text for label in page.iter("strong")] == [*tricky_texts, "red \ufffd[31m\ufffd # text"]
    assert {node.tag for node in page.iterdescendants()} == {"h2", "h3", "ul", "li", "strong", "p"}


def test_text_stays_text_in_spreadsheets(tricky, tricky_texts, tmp_path):
    for delimiter in ",;":
        cells = [cell for row in csv_rows(tricky, delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@")) or "\x1b" in cell]
    run(tricky, "--out", tmp_path / "d.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "d.xlsx").active
    assert [cell.value for cell in sheet["E"]][1:-1] == tricky_texts
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--course=stat"], "no course 'stat'. It has 'BIO', 'STAT'."),
        (["--format=md", "--lecture=3"], "no lecture '3'. The lectures are '1', '2', '9', '10'."),
        (["--lecture=1"], "are for a digest"),
        (["--out=no/such/folder.md"], "cannot write no/such/folder.md"),
    ],
)
def test_mistakes_are_explained(store, words, message):
    result = run(store, *words)
    assert result.exit_code and message in result.output


def test_a_mistyped_store_is_not_created(tmp_path):
    result = run(tmp_path / "typo")
    assert result.exit_code == 1 and "not a muddypoint store" in result.output
    assert not list(tmp_path.iterdir())
