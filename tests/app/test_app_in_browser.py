"""`muddypoint serve` as an instructor uses it. Run by .ci/steps/browser.sh."""

from pathlib import Path

import pytest

from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.store.opening import open_store

pytestmark = pytest.mark.browser

EXPORT = Path(__file__).parents[1] / "reading/exports/google_forms_download.csv"


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


def paste(page, answers, lecture="1"):
    page.locator("#paste").get_by_label("Course").fill("C")
    page.get_by_label("Lecture").fill(lecture)
    page.get_by_label("Answers, one").fill("\n".join(answers))
    page.get_by_role("button", name="Summarize").click()
    page.wait_for_selector(".bullet")


def bullet(page, word):
    return page.locator(".bullet", has=page.locator(".phrase", has_text=word))


def test_drop_check_and_summarize(served, open_page, expect, axe_findings):
    page = open_page(served, width=390)
    assert axe_findings(page) == []
    page.locator("#file").set_input_files({"name": "x.csv", "mimeType": "text/csv", "buffer": b"<html>"})
    expect(page.locator("#reading .problem")).to_contain_text("a web page or document")
    expect(page.get_by_role("button", name="Summarize")).to_be_disabled()
    dropped = page.evaluate_handle(
        "text => { const one = new DataTransfer(); one.items.add(new File([text], 'x.csv')); return one; }",
        EXPORT.read_text(),
    )
    page.dispatch_event("#reading", "drop", {"dataTransfer": dropped})
    expect(page.locator("#reading h2")).to_contain_text("was read like this")
    assert axe_findings(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    prompts = page.locator("#reading select", has_text="As read: Answers")
    count = prompts.count()
    with page.expect_response("**/read"):
        prompts.last.select_option("ignore")
    page.locator("#reading").get_by_label("Course").fill("BIO 1")
    page.get_by_role("button", name="Summarize").click(delay=100)
    expect(page.locator("h1")).to_have_text("BIO 1")
    assert len(set(page.locator(".prompt h3").all_text_contents())) == count - 1
    page.get_by_role("link", name="Courses").click()
    expect(page.locator(".courses a")).to_have_text(["BIO 1"])


def test_paste_correct_and_undo(served, open_page, expect, axe_findings, answers):
    page = open_page(served, color_scheme="dark")
    paste(page, answers)
    counts = page.locator(".bullet .number b")

    bullet(page, "chain").get_by_role("button", name="Rename").click()
    assert axe_findings(page) == []
    page.keyboard.type("Derivatives <i>")
    page.keyboard.press("Enter")
    expect(page.locator(".bullet").first).to_contain_text("Derivatives <i> edited")

    bullet(page, "Derivatives").locator("summary").click()
    for place, expected in [("A new bullet", "4431"), ("Nothing to raise", "4331"), ("French", "4421")]:
        bullet(page, "Derivatives").get_by_role("button", name="Move").first.click()
        page.locator("dialog").get_by_label(place).check()
        if place == "A new bullet":
            page.get_by_label("Label").fill("Other")
        page.get_by_role("button", name="Save").click()
        expect(counts).to_have_text(list(expected))
    assert axe_findings(page) == []

    bullet(page, "French").get_by_role("button", name="Merge").click()
    page.locator("dialog").get_by_label("photo").check()
    page.get_by_role("button", name="Save").click()
    expect(counts).to_have_text(list("821"))
    bullet(page, "Other").get_by_role("button", name="Hide").click()
    expect(counts).to_have_text(list("82"))
    page.locator("#toast").get_by_role("button", name="Undo").click()
    expect(counts).to_have_text(list("821"))

    page.get_by_label("Terms that mean the same").fill("derivatives, photosynthesis")
    page.keyboard.press("Enter")
    expect(counts).to_have_text(["10", "1"])
    page.reload()
    page.get_by_role("searchbox").fill("chain rule")
    expect(page.locator("#found")).to_contain_text("5 answers")


def test_a_corrected_prompt_stays_where_it_was_on_the_screen(served, open_page, expect, answers):
    page = open_page(served, width=390)
    paste(page, answers)
    hide = bullet(page, "French").get_by_role("button", name="Hide")
    hide.evaluate("button => button.scrollIntoView({block: 'center'})")
    top = page.locator(".prompt").bounding_box()["y"]
    hide.click()
    expect(page.locator(".bullet")).to_have_count(2)
    assert page.locator(".prompt").bounding_box()["y"] == pytest.approx(top, abs=2)


def test_lectures_and_downloads(served, open_page, expect, answers):
    page = open_page(served)
    paste(page, answers)
    page.get_by_role("link", name="Add answers").click()
    paste(page, answers[5:], "2")
    page.get_by_role("button", name="Move Lecture 1 later").click()
    expect(page.locator("h2.name")).to_have_text("Lecture 1")
    page.get_by_role("button", name="Leave out Lecture 1").click()
    expect(page.locator("h2.name")).to_have_text("Lecture 2")
    with page.expect_download() as download:
        page.get_by_role("link", name="An announcement").click()
    assert Path(download.value.path()).read_text().startswith("## C: Lecture 2")


def test_a_correction_waits_for_another_run_and_says_so(served, open_page, expect, answers, tmp_path):
    page = open_page(served)
    paste(page, answers)
    with open_store(tmp_path / "store", Pseudonymizer.load().fingerprint):
        page.reload()
        bullet(page, "chain").get_by_role("button", name="Hide").click()
        expect(page.locator("#toast")).to_contain_text("Waiting for another run")
    expect(page.locator(".bullet")).to_have_count(2)
