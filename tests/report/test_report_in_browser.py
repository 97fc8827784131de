"""Run by .ci/steps/browser.sh."""

import io
from pathlib import Path

import pytest

from muddypoint import report

pytestmark = pytest.mark.browser

OPEN_ALL = "document.querySelectorAll('details').forEach(details => details.open = true)"
ON_TOP = """node => {
    const box = node.getClientRects()[0];
    return node.contains(document.elementFromPoint(box.x + 5, box.y + box.height / 2));
}"""


@pytest.fixture
def visit(open_page, pages):
    """Open a course's page, or the index."""

    def open_course(course=None, **options):
        path = report.page_path(pages, course) if course else report.index_path(pages)
        return open_page(Path(path).as_uri(), **options)

    return open_course


def place(page):
    return page.evaluate("[Math.round(scrollY), document.activeElement.textContent]")


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (1280, "dark"), (320, "light")])
def test_axe_finds_nothing(visit, axe_findings, width, scheme):
    page = visit(width=width, color_scheme=scheme)
    assert axe_findings(page) == []
    for course in ("STAT", "full"):
        page = visit(course, width=width, color_scheme=scheme)
        page.evaluate(OPEN_ALL)
        assert axe_findings(page) == []
    page.get_by_role("searchbox").fill("heap")
    assert axe_findings(page) == []


def test_the_keyboard_opens_a_bullet_and_its_highlights_have_its_colour(visit):
    page = visit("STAT")
    for _ in range(8):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_selector("#lecture-4-1-2 summary:focus")
    mark = page.locator("#lecture-4-1-2 mark[data-rank='2']").first
    assert mark.is_visible()
    colour = "node => getComputedStyle(node).backgroundColor"
    own, other = (page.locator(f"#lecture-4-1-{rank} .rank").evaluate(colour) for rank in (2, 1))
    assert mark.evaluate(colour) == own != other
    page.keyboard.press("Enter")
    assert not mark.is_visible()


def test_a_dot_in_the_chart_opens_its_bullet_in_an_earlier_lecture(visit):
    page = visit("STAT")
    page.get_by_title("Standard errors: 4 of 9 students").click()
    assert page.locator("#lecture-2-1-1 mark").first.is_visible()


def test_search(visit):
    page = visit("STAT")
    page.keyboard.press("/")
    page.keyboard.type("CAFE skew")
    assert page.locator("#results li").all_inner_texts() == ["the café was loud, and what is skew?"]
    for query, count in [("standard error", "9 answers"), ("nothing", "3 answers"), ("(.*", "0 answers")]:
        page.get_by_role("searchbox").fill(query)
        assert page.locator("#found").inner_text() == f"{count} for “{query}”"
    for query, count in [("ske", "4 answers"), ("kew", "0 answers"), ("dard", "9 answers")]:
        page.get_by_role("searchbox").fill(query)
        assert page.locator("#found").inner_text() == f"{count} for “{query}”"
    page.keyboard.press("Escape")
    assert page.locator("#next").is_visible()
    page.get_by_role("searchbox").fill("box")
    page.get_by_role("link", name="Lecture 1 · box plots").click()
    assert page.locator("#lecture-1-1-2 mark").first.is_visible()


def test_a_phone_says_when_a_past_issue_was_raised(visit):
    assert visit("STAT", width=320).get_by_text("last in Lecture 1", exact=True).first.is_visible()


def test_a_long_list_of_matches_comes_in_parts(visit):
    page = visit("large")
    page.get_by_role("searchbox").fill("answer")
    page.get_by_role("button", name="Show more").click()
    assert len(set(page.locator("#results li").all_inner_texts())) == 250


def test_text_stays_text_and_fits_a_phone(visit, tricky_texts):
    page = visit(tricky_texts[1], width=320)
    page.evaluate(OPEN_ALL)
    assert page.title() == f"{tricky_texts[1]} · muddypoint"
    assert set(page.locator("mark").all_inner_texts()) == set(tricky_texts)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.get_by_role("searchbox").fill("window.ran")
    assert page.locator("#results li").count()
    assert page.evaluate("[window.ran, document.scripts.length, document.images.length]") == [None, 1, 0]


def test_it_works_without_scripts(visit):
    page = visit("STAT", java_script_enabled=False)
    page.get_by_text("In no bullet", exact=True).click()
    assert page.get_by_text("skew again").is_visible()
    assert not page.locator("#search").is_visible()


def test_the_latest_lecture_prints_on_one_sheet_without_concerns(visit):
    from pypdf import PdfReader

    for course in ("4 prompts", "6 prompts"):
        assert len(PdfReader(io.BytesIO(visit(course).pdf(format="Letter"))).pages) == 1
    page = visit("full", color_scheme="dark")
    page.get_by_text("Read these yourself").click()
    for paper in ("A4", "Letter"):
        (sheet,) = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
        assert "Go over next lecture" in sheet.extract_text() and "HELP" not in sheet.extract_text()
    page.get_by_label("Print this too").check()
    assert "The semester" in PdfReader(io.BytesIO(page.pdf())).pages[-1].extract_text()


@pytest.mark.parametrize("leave", ["Escape", "clear"])
def test_leaving_a_search_restores_the_place_and_focus(visit, leave):
    page = visit("full")
    page.locator("#lecture-2 > summary").click()
    before = place(page)
    page.get_by_role("searchbox").click()
    page.keyboard.type("heap")
    assert place(page)[0] == 0 < before[0]
    if leave == "clear":
        box = page.get_by_role("searchbox").bounding_box()
        page.mouse.click(box["x"] + box["width"] - 22, box["y"] + box["height"] / 2)
    else:
        page.keyboard.press(leave)
    assert place(page) == before


def test_back_returns_to_the_results_and_to_the_chart(visit):
    page = visit("full")
    page.get_by_role("searchbox").fill("heap")
    for link in (page.locator("#results a").last, page.locator(".chart td a").first):
        for _ in range(2):
            link.scroll_into_view_if_needed()
            link.focus()
            before = place(page)
            page.keyboard.press("Enter")
            page.wait_for_selector(".bullet summary:focus")
            page.go_back()
            page.wait_for_selector("a:focus")
            assert place(page) == before and link.is_visible()
        page.keyboard.press("Escape")


@pytest.mark.parametrize("width", [1280, 390])
def test_a_dot_leaves_its_lectures_name_in_view(visit, width):
    page = visit("full", width=width)
    page.locator(".chart a[href='#lecture-3-1-5']").click()
    for selector in ("#lecture-3 .name", "#lecture-3-1-5 .phrase"):
        assert page.locator(selector).evaluate(ON_TOP)


def test_accents_quotation_marks_and_hyphens_do_not_change_a_search(visit):
    page = visit("large")
    for queries, marks in [
        (["derivacion", "DERIVACIÓN"], ["derivación"]),
        (["red black", '"red black"', "red-black"], ["Red", "black", "red", "black"]),
    ]:
        for query in queries:
            page.get_by_role("searchbox").fill(query)
            assert page.locator("#results mark").all_inner_texts() == marks


def test_a_concern_is_folded_unsearched_and_off_the_projector(visit):
    page = visit("full")
    cry = page.get_by_text("not eaten")
    assert not cry.is_visible()
    page.get_by_role("searchbox").fill("eaten")
    assert page.locator("#found").inner_text().startswith("0 answers")
    page.keyboard.press("Escape")
    page.get_by_text("Read these yourself").click()
    assert cry.is_visible()
    page.get_by_role("link", name="Present", exact=True).click()
    shown = page.locator("body").inner_text()
    assert "heap" in shown and "HELP" not in shown and "I am lost" not in shown
    page.keyboard.press("ArrowRight")
    page.wait_for_function("() => document.querySelector('.deck:target').scrollTop >= innerHeight")
    page.keyboard.press("Escape")
    page.wait_for_selector("#next")
    assert not cry.is_visible()


def test_slides_work_without_scripts(visit):
    page = visit("full", java_script_enabled=False)
    page.get_by_role("link", name="Present", exact=True).click()
    assert not page.locator("#next").is_visible()
    page.get_by_role("link", name="Leave").click()
    assert page.locator("#next").is_visible()


def test_a_phone_has_section_links_and_whole_dates(visit):
    page = visit("full", width=390)
    page.get_by_role("link", name="Semester").click()
    assert page.locator("#semester h2").evaluate(ON_TOP)
    headings = page.locator("#semester > div thead a")
    assert headings.all_inner_texts()[:2] == ["2 Sep", "5 Sep"]
    assert headings.evaluate_all("all => all.every(a => a.offsetWidth <= a.parentElement.offsetWidth)")


def test_the_index_filters_and_orders_by_date(visit):
    page = visit()
    page.get_by_role("searchbox").fill("central limit")
    assert page.locator(".courses a:visible").all_inner_texts() == ["STAT"]
    page.get_by_role("searchbox").fill("")
    page.get_by_label("Latest first").check()
    # The others have no dates of their own, and so have today's.
    assert page.locator(".courses a").last.inner_text() == "full"
