"""Run by .ci/steps/browser.sh."""

import csv
import io
import re

import pytest

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def url(essays_command, rubric_model, sample, sample_rows, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    essays = [(number, row[1]) for number, row in enumerate(sample_rows[::4], 1)]
    essays += [
        (14, (sample / "source.txt").read_text("utf-8")),
        ("<b>7", "<script>x()</script>" + "long" * 60),
    ]
    with (folder / "class.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("student_id", "text"), *essays])
    essays_command("score", rubric_model, folder / "class.csv", "--out", folder / "out")
    return (folder / "out/report/index.html").as_uri()


def listed(page):
    return page.locator("#list tbody tr:visible bdi").all_inner_texts()


def printed(page):
    """The students named on each sheet of paper."""
    from pypdf import PdfReader

    return [
        re.findall(r"Student (\S+)", paper.extract_text())
        for paper in PdfReader(io.BytesIO(page.pdf())).pages
    ]


@pytest.mark.parametrize(("width", "theme"), [(1280, "light"), (390, "dark")])
def test_the_class_and_its_sheets_are_accessible_and_fit(open_page, axe_findings, url, width, theme):
    page = open_page(url, width, color_scheme=theme)
    page.click("#source summary")
    for student in (None, "14", "13", "<b>7"):
        if student:
            page.get_by_role("link", name=f"Student {student}", exact=True).click()
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert axe_findings(page) == []
        if student:
            page.go_back()


def test_the_list_sorts_filters_and_searches(open_page, url):
    page = open_page(url)
    scores = page.locator("#list td[data-value]").all_inner_texts()
    assert scores == sorted(scores) and (scores[0], scores[-1]) == ("1 of 4", "4 of 4")
    page.get_by_role("button", name="Essay").click()
    assert listed(page)[1:] == [str(number) for number in range(1, 15)]
    page.fill("#search", "4")
    assert listed(page) == ["4"]
    page.fill("#search", "somebody has to KEEP watching it.")
    assert "14" in listed(page) and len(listed(page)) < 4
    for line in page.locator(".line").all():
        line.get_by_role("button").click()
        assert f"{len(listed(page))} of 15 " in line.inner_text()
    page.select_option("#filter", label="Mostly copied")
    assert listed(page) == ["14"]


def test_a_sheet_by_keyboard(open_page, url):
    page = open_page(url)
    *_, before, last = listed(page)
    page.locator("#list a").last.press("Enter")
    sheet = page.locator(".sheet:focus")
    assert sheet.locator("h1").inner_text() == f"Student {last}" and not page.is_visible("#list")
    count = sheet.locator("mark.use").count()
    assert f"Evidence you used: {count} passages" in sheet.inner_text()
    assert (
        sheet.locator("mark.use + .label").all_inner_texts() == sheet.locator("li .label").all_inner_texts()
    )
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    page.locator(".sheet:focus", has_text=f"Student {before}").wait_for()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert page.locator("#list a:focus").inner_text() == f"Student {before}"


def test_a_large_class_without_scores(open_page, axe_findings, essays_command, sample, essay_file, tmp_path):
    file = essay_file([(number, "The otters left.", "") for number in range(1, 203)])
    essays_command(
        "topics", sample / "source.txt", file, "--topics", sample / "topics", "--out", tmp_path / "o"
    )
    page = open_page((tmp_path / "o/report/index.html").as_uri())
    page.fill("#search", "201")
    assert axe_findings(page) == []
    page = open_page(page.get_by_role("link", name="Essay 201").evaluate("link => link.href.split('#')[0]"))
    page.evaluate("location.hash = 'sheet-201'")
    page.get_by_role("button", name="Next").click()
    page.locator(".sheet:focus", has_text="Essay 202").wait_for()
    assert page.get_by_role("link", name="Class list").get_attribute("href") == "index.html#row-202"


def test_no_two_students_share_a_sheet_of_paper(open_page, url):
    page = open_page(url)
    everyone = listed(page)
    assert [paper for paper in printed(page) if len(paper) == 1][-15:] == [[student] for student in everyone]
    page.select_option("#filter", label="Score 4 of 4")
    page.evaluate("window.print = () => {}; null")
    page.get_by_role("button", name="Print these sheets").click()
    assert printed(page) == [[student] for student in listed(page)] != []
    page.select_option("#filter", label="Everyone")
    page.get_by_role("link", name="Student 4", exact=True).click()
    assert printed(page) == [["4"]]
