import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import apache_beam as beam
import lxml.html
import pyarrow.parquet as pq
import pytest
from apache_beam.testing.util import assert_that, equal_to
from hypothesis import given
from hypothesis import strategies as st

from muddypoint import report
from muddypoint.report.course import Answer, Span
from muddypoint.store.folder import Store
from muddypoint.store.tables import GROUPS
from muddypoint.transforms.reporting import WriteReport

SMALL = {"1": [("osmosis is odd", "osmosis")]}


def page_of(store, course):
    return lxml.html.parse(report.page_path(store, course)).getroot()


def texts(node, xpath):
    return [" ".join(found.text_content().split()) for found in node.xpath(xpath)]


def listed(store):
    return texts(lxml.html.parse(report.index_path(store)), "//main//a")


def stamps(store):
    return {path: path.stat().st_ino for path in [*store.glob("report/*"), *store.glob("themes/*")]}


@pytest.fixture
def store(tmp_path, fill_store, statistics):
    store = fill_store(tmp_path / "store", {"STAT 10": statistics, "STAT 9": SMALL})
    report.refresh(store, ["STAT 10", "STAT 9"])
    return store


def test_the_page_leads_with_what_to_go_over(store):
    page = page_of(store, "STAT 10")
    assert texts(page, "//*[@id='next']//li") == [
        "central limit theorem I am lost on central limit theorem, take 0 3 of 9 students · 33% "
        "Persists: 3 lectures in a row",
        "standard error I am lost on standard error, take 0 2 of 9 students · 22% "
        "Came back: last in Lecture 2",
    ]
    assert texts(page, "//*[contains(@class, 'name') and @dir]") == [f"Lecture {n}" for n in (10, 9, 2, 1)]
    assert texts(page, "//p[contains(@class, 'tally')]")[0] == (
        "9 students answered: 5 in the bullets, 2 in no bullet, 2 with nothing to raise"
    )


def test_every_answer_is_on_the_page_with_its_highlights(store):
    page = page_of(store, "STAT 10")
    responses = pq.read_table(store / "responses", filters=[("course", "=", "STAT 10")])
    assert set(texts(page, "//ul[@class='answers']/li")) == set(responses["text"].to_pylist())
    marks = page.xpath("//*[@id='lecture-4-1-3']//mark")
    assert [(m.text, m.get("data-rank")) for m in marks] == [("p-values", "3"), ("standard error", "2")]
    assert page.xpath("//*[@id='lecture-4-1-nothing']//li/@data-times") == ["2"]


def test_every_link_has_a_target_and_every_chart_row_is_full(store):
    page = page_of(store, "STAT 10")
    assert {href[1:] for href in page.xpath("//a/@href")} <= set(page.xpath("//@id"))
    assert {sum(int(cell.get("colspan", 1)) for cell in row) for row in page.xpath("//tr")} == {5}
    assert [text.split()[-1] for text in texts(page, "//tr[@class='turnout']/td")] == ["9", "9", "6", "9"]


def test_a_page_holds_no_pseudonym_source_or_other_course(store):
    for path in (report.page_path(store, "STAT 10"), report.index_path(store)):
        content = Path(path).read_text()
        assert not [word for word in ("pseudonym0", "response0", "secret-file", "://") if word in content]
    assert "osmosis" not in Path(report.page_path(store, "STAT 10")).read_text()


def test_refreshing_again_writes_nothing(store):
    before = stamps(store)
    report.refresh(store, ["STAT 9", "STAT 10"])
    assert stamps(store) == before


def test_refreshing_one_course_reads_no_other(store, fill_store):
    for path in store.glob("[gmrs]*/*.parquet"):
        path.write_bytes(b"not Parquet")
    report.refresh(fill_store(store, {"BIO 1": SMALL}), ["BIO 1"])
    assert listed(store) == ["BIO 1", "STAT 9", "STAT 10"]


def test_a_lost_list_of_courses_is_made_again(store):
    (store / "report/.index.json").unlink()
    report.refresh(store, ["STAT 9"])
    assert listed(store) == ["STAT 9", "STAT 10"]


@pytest.mark.parametrize("emptied", [True, False])
def test_a_removed_course_leaves_nothing(store, fill_store, emptied):
    if emptied:
        report.refresh(fill_store(store, {"STAT 9": {}}), ["STAT 9"])
    else:
        report.remove(store, "STAT 9")
    assert listed(store) == ["STAT 10"]
    assert not [path for path in store.glob("report/*") if "osmosis" in path.read_text()]
    assert set(pq.read_table(store / "themes")["course"].to_pylist()) == {"STAT 10"}


def test_any_course_name_gets_its_own_page_inside_the_store(tmp_path, fill_store):
    names = ["../x", "/x", "x", "X", "index", "CON", "..", "数学", "a" * 400, "a?b#c"]
    store = fill_store(tmp_path / "store", dict.fromkeys(names, SMALL))
    report.refresh(store, names)
    assert [path.name for path in tmp_path.iterdir()] == ["store"]
    for link in lxml.html.parse(report.index_path(store)).xpath("//main//a"):
        assert texts(lxml.html.parse(store / "report" / link.get("href")), "//h1") == [link.text]
    assert sorted(listed(store)) == sorted(names)


def test_lectures_go_by_their_positions(tmp_path, fill_store):
    times = {
        name: datetime(2026, 3, day, tzinfo=UTC) for day, name in enumerate(["Limits", "Derivatives"], 1)
    }
    report.refresh(fill_store(tmp_path, {"M": dict.fromkeys(times, SMALL["1"])}, times), ["M"])
    assert texts(page_of(tmp_path, "M"), "//thead//a") == ["Limits", "Derivatives"]


def test_what_students_liked_is_not_something_to_go_over(tmp_path, fill_store):
    report.refresh(fill_store(tmp_path, {"M": {("1", "What did you enjoy?"): SMALL["1"]}}), ["M"])
    assert texts(page_of(tmp_path, "M"), "//*[@id='next']//h2") == ["Raised most"]


def test_an_unfinished_summary_is_no_all_clear(tmp_path, fill_store):
    store = Store(fill_store(tmp_path, {"M": {"1": ["entropy", "nothing"]}}))
    report.refresh(store, ["M"])
    assert "No two students were confused" in page_of(store, "M").text_content()
    store.write(GROUPS, "M", [row._replace(fingerprint=None) for row in store.read(GROUPS, "M")])
    report.refresh(store, ["M"])
    assert texts(page_of(store, "M"), "//*[@id='next']/p") == [
        "The summary is not finished. Every answer is below."
    ]


def test_the_transform_writes_the_same_files(store, tmp_path, fill_store, statistics):
    other = fill_store(tmp_path / "other", {"STAT 10": statistics, "STAT 9": SMALL})
    with beam.Pipeline("FnApiRunner") as pipeline:
        paths = pipeline | beam.Create(["STAT 9", "STAT 10", "STAT 9", "gone"]) | WriteReport(other)
        assert_that(paths, equal_to([report.page_path(other, name) for name in ("STAT 9", "STAT 10")]))
    for path in stamps(store):
        assert (other / path.relative_to(store)).read_bytes() == path.read_bytes()


def test_importing_the_package_is_light():
    code = "import sys, muddypoint.report; print({'jinja2', 'pyarrow', 'apache_beam'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@given(st.text(min_size=12), st.lists(st.tuples(st.integers(0, 8), st.integers(1, 4), st.integers(1, 3))))
def test_highlights_never_change_an_answer(text, spans):
    answer = Answer(text, tuple(Span(start, start + length, rank) for start, length, rank in spans), 1)
    pieces = answer.pieces(2)
    assert "".join(piece for piece, _ in pieces) == text
    assert any(rank == 2 for _, rank in pieces) == any(rank == 2 for *_, rank in spans)
