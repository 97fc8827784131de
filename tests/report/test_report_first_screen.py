from datetime import UTC, date, datetime
from pathlib import Path

import lxml.html
import pytest

from muddypoint import report
from muddypoint.report.digest import WRITERS
from muddypoint.report.selecting import select
from muddypoint.store.folder import Store
from muddypoint.store.tables import GROUPS, NOTICES, NoticeRow

CRY = "HELP, I have not eaten since Sunday"


@pytest.fixture
def read(tmp_path, fill_store):
    """Publish a course, and give a function from an XPath to the texts on its page."""

    def publish(lectures=None, times=None):
        if lectures:
            fill_store(tmp_path, {"C": lectures}, times)
        report.refresh(tmp_path, ["C"])
        page = lxml.html.parse(report.page_path(tmp_path, "C"))
        return lambda xpath: [" ".join(found.text_content().split()) for found in page.xpath(xpath)]

    return publish


def digest(store, kind):
    return WRITERS[kind](select(Store(store), [], None)).decode()


def test_cards_have_points_and_leave_out_logistics_and_lone_students(read, said):
    answers = [*said("pace:complaint", 5), *said("due date:logistics", 4), *said("heaps:unclear", 3)]
    texts = read({"1": [*answers, *said("tries:unclear", 1)]})
    assert texts("//*[@class='issue'] | //*[@class='issue']/../q") == ["heaps", "I am lost on heaps, take 2"]
    assert texts("//*[@id='about-class']//a") == ["pace", "due date"]


def test_a_stray_worry_among_highlights_does_not_displace_the_confusions(read, said):
    liked = [*said("dice:interest", 9), *said("tries:unclear", 2)]
    texts = read({"1": said("heaps:unclear", 6), ("2", "¿Qué te gustó?"): liked})
    assert texts("//*[@class='issue']") == ["heaps"]


def test_feedback_with_nothing_to_teach_leads_with_what_was_raised_most(read, said):
    texts = read({("1", "Comments"): [*said("pace:complaint", 5), *said("the labs:praise", 4)]})
    assert texts("//*[@id='next']//h2 | //*[@class='issue']") == ["Raised most", "the labs"]
    assert texts("//*[@id='about-class']//a") == ["pace"]


def test_coursework_is_no_confusion_whatever_its_stance(read, said):
    texts = read({"1": [*said("exam:unclear", 4), *said("group mates", 3), *said("osmosis", 2)]})
    assert texts("//*[@class='issue']") == ["osmosis"]
    assert texts("//*[@id='about-class']//a") == ["exam", "group mates"]


@pytest.mark.parametrize(
    "label",
    ["projections", "activation", "scheduling", "GROUP BY", "groups", "feedback", "m1 vs m2", "t-test"],
)
def test_a_topic_that_sounds_like_coursework_is_a_confusion(read, said, label):
    assert read({"1": said(f"{label}:unclear", 2)})("//*[@class='issue']") == [label]


def test_stances_keep_confusion_and_interest_apart_in_any_language(read, said):
    texts = read(
        {
            ("1", "A: ¿Qué te gustó?"): said("el vídeo:interest", 9),
            ("1", "B: ¿Y?"): said("la meiosis:unclear", 2),
        }
    )
    assert texts("//*[@id='next']//h2 | //*[@class='issue']") == ["Go over next lecture", "la meiosis"]
    assert texts("//article/h3") == ["B: ¿Y?", "A: ¿Qué te gustó?"]


def test_it_says_when_most_of_the_class_is_in_no_bullet(read, said):
    texts = read({"1": [*said("heaps", 2), *(f"topic {n}" for n in range(7))]})
    assert texts("//*[@id='next']/p") == [
        "Most of the class is in no bullet: 7 of 9 students. Read their answers"
    ]


@pytest.mark.parametrize(
    ("latest", "reason"),
    [
        ("2", "too few answers so far."),
        (("2", "What did you enjoy?"), "no answers about what was confusing."),
    ],
)
def test_cards_from_an_earlier_lecture_say_why(read, said, latest, reason):
    texts = read({"1": said("heaps", 20), latest: said("tries", 1)})
    assert texts("//*[@class='issue']") == ["heaps"]
    assert texts("//*[@id='next']/p") == [
        f"These are from Lecture 1, because the latest, Lecture 2, has {reason}"
    ]
    assert texts("//a[@href='#present-lecture-2']") == ["Present this lecture"]


def test_a_student_who_answers_twice_is_explained(read, said):
    texts = read({"1": [*said("heaps", 3), ("Also heaps in arrays", "heaps")]})
    assert texts("//*[contains(@class, 'who')]") == ["4 answers from 3 students"]


def test_a_dot_counts_the_distinct_students_of_its_theme(read, said):
    both = ("finding articulation points", "articulation points", "finding articulation")
    first = [*said("articulation points", 1), both, *said("finding articulation", 1)]
    assert read({"1": first, "2": said("heaps", 6)})("//tr[th/bdi[contains(., 'artic')]]//a") == ["3"]


def test_the_chart_has_a_row_for_a_repeated_complaint_and_claims_nothing_resolved(read, said):
    lectures = {"1": said("Quiz 1", 2), "2": said("heaps", 6), "3": said("in class quiz", 6)}
    texts = read(lectures)
    assert texts("//tbody[@class='about-class']//th[@scope='row']") == ["Quiz in 2 of 3 lectures"]
    assert texts("//tbody[@class='went-away']//*[contains(@class, 'badge')]") == ["Not raised since"]


@pytest.mark.parametrize(
    ("labels", "rows"),
    [
        (["the quiz", "new quiz rules:logistics", "Quiz 3"], ["Quiz in 3 of 3 lectures"]),
        (["the test", "hypothesis test", "test dates:logistics"], ["Test in 2 of 3 lectures"]),
        (["ICA", "the in class assignment", "In-class activity"], ["Classwork in 3 of 3 lectures"]),
        (["abelian groups", "cyclic groups", "group theory"], []),
        (["too fast:complaint", "heaps", "Too Fast:complaint"], ["Too fast in 2 of 3 lectures"]),
    ],
)
def test_a_complaint_is_one_row_however_it_is_worded(read, said, labels, rows):
    stanced = [label if ":" in label else f"{label}:unclear" for label in labels]
    texts = read({str(n): said(label, 2) for n, label in enumerate(stanced)})
    found = texts("//tbody[@class='about-class']//th[@scope='row']")
    assert [row.capitalize() for row in found] == rows


def test_a_concern_comes_first_and_is_nowhere_else(read, said, tmp_path):
    texts = read({"1": [*said("heaps", 2), CRY], "2": said("heaps", 5)})
    assert texts("//main//h2")[0] == "Read these yourself"
    assert texts("//*[@id='concerns']/details[not(@open)]//li") == [CRY]
    assert "no safety system" in texts("//*[@id='concerns']")[0]
    assert Path(report.page_path(tmp_path, "C")).read_text().count("eaten") == 1
    index = [path.read_text() for path in tmp_path.glob("report/*index*")]
    for text in (*index, digest(tmp_path, "md"), digest(tmp_path, "csv")):
        assert "eaten" not in text and "yourself" not in text


def test_a_page_with_no_concern_still_says_that_some_are_missed(read, said):
    texts = read({"1": said("heaps", 2)})
    assert not texts("//*[@id='concerns']")
    assert "can miss things, and is no safety system" in texts("//footer")[0]


def test_slides_have_labels_and_counts_and_no_students_words(read, said):
    texts = read(
        {"1": [*said("heaps:unclear", 3), *said("pace:complaint", 2), *said("tries:unclear", 1), CRY]}
    )
    assert texts("//*[@class='slide']/h2 | //*[@class='slide']//li") == [
        *("What was confusing?", "heaps 3"),
        *("About the class", "pace 2"),
    ]
    assert "lost" not in texts("//*[@id='decks']")[0]


def test_a_language_model_is_named(read, said, tmp_path):
    assert not read({"1": said("heaps", 2)})("//p[contains(., 'language model')]")
    store = Store(tmp_path)
    store.write(GROUPS, "C", [row._replace(system="llm", model="llama-9") for row in store.read(GROUPS, "C")])
    assert "llama-9 wrote these labels" in read()("//p[contains(., 'language model')]")[0]
    assert "llama-9" in digest(tmp_path, "md")


def test_the_page_and_the_index_have_dates(read, said, tmp_path):
    texts = read({"1": said("heaps", 2)}, {"1": datetime(2026, 3, 2, 12, tzinfo=UTC)})
    assert "2 Mar 2026" in texts("//*[@id='lecture-1']/div/p")[0]
    assert lxml.html.parse(report.index_path(tmp_path)).xpath("//li/time/text()") == ["2 Mar 2026"]


def test_a_page_keeps_its_date_until_it_changes(read, said, tmp_path):
    read({"1": said("heaps", 2)})
    page = Path(report.page_path(tmp_path, "C"))
    page.write_text(page.read_text().replace(str(date.today()), "2020-01-02"))
    read()
    assert 'datetime="2020-01-02"' in Path(report.index_path(tmp_path)).read_text()
    read({"1": said("heaps", 3)})
    assert f'id="updated" datetime="{date.today()}"' in page.read_text()


def test_an_unusable_file_is_named(read, said, tmp_path):
    read({"1": said("heaps", 2)})
    Store(tmp_path).write(NOTICES, "C", [NoticeRow("C", "week2.csv", "the file is empty")])
    assert "week2.csv cannot be used: the file is empty" in read()("//*[@id='notices']")[0]


def test_a_lecture_that_is_left_out_keeps_its_concerns_on_the_page(read, said, tmp_path):
    read({"1": said("heaps", 2), "2": [CRY, *said("tries", 2)]})
    store = Store(tmp_path)
    store.write(GROUPS, "C", [row._replace(left_out=row.lecture == "2") for row in store.read(GROUPS, "C")])
    assert read()("//*[@id='concerns']//li | //*[@class='issue']") == [CRY, "heaps"]
