import pyarrow.parquet as pq
import pytest

from muddypoint import report
from muddypoint.report.prompts import asks_for_trouble


@pytest.fixture
def themes_of(tmp_path, fill_store):
    def themes(lectures):
        report.refresh(fill_store(tmp_path, {"C": lectures}), ["C"])
        return pq.read_table(tmp_path / "themes").to_pylist()

    return themes


def in_turn(*answers):
    """A lecture per answer. A bare label is its own answer."""
    return {str(n): [(one, one) if isinstance(one, str) else one] for n, one in enumerate(answers)}


def test_each_bullet_has_a_theme_and_a_status(themes_of, statistics):
    rows = themes_of(statistics)
    assert len(rows) == 13
    assert {(row["label"], row["status"], row["lectures"]) for row in rows} == {
        ("central limit theorem", "persists", 3),
        ("standard error", "came back", 3),
        ("p-values", "new", 1),
        ("the dice game", "new", 1),
        ("skew", "fading", 1),
        ("box plots", "went away", 1),
        ("homework", "generic", 1),
    }


@pytest.mark.parametrize(
    "labels",
    [
        ("Q-Q plots", "qq plot"),
        ("user defined functions", "UDF"),
        ("constraints and criteria", "criteria vs constraints"),
        ("assignment 6", "A06"),
        ("HW3", "homework #3"),
        ("type II error", "type 2 errors"),
        ("LZW", "LZW compression"),
        ("integrals", "integration"),
        ("for loops", "for loop"),
        ("Newton’s second law", "Newton's 2nd law"),
        ("intégrales", "Intégrales"),
        ("derivatives", "the derivative"),
        ("sorting", "Sorting"),
        ("projections", "projection"),
        ("the mean", "mean"),
    ],
)
def test_rewordings_are_linked(themes_of, labels):
    assert [row["lectures"] for row in themes_of(in_turn(*labels))] == [2, 2]


@pytest.mark.parametrize(
    "answers",
    [
        ("homework", "homework"),
        ("in class activity", "in class activity"),
        ("question 3", "question 3"),
        ("last example", "last example"),
        ("group work", "group work"),
        ("recursion homework", "pointer homework"),
        ("homework 3", "homework 4"),
        ("type 1 error", "type 2 error"),
        ("electric field", "magnetic field"),
        ("for loops", "while loops"),
        ("mitosis", "meiosis"),
        (("installing Excel", "Excel"), ("pivot tables in Excel", "Excel")),
        (("plots in the MATLAB demo", "MATLAB demo"), ("MATLAB demo of loops", "MATLAB demo")),
        ("standard error", ("type 2 error and the standard test", "type 2 error")),
        (("data in the survey", "data"), ("data from the sensor", "data")),
    ],
)
def test_other_issues_are_not(themes_of, answers):
    assert len({row["theme"] for row in themes_of(in_turn(*answers))}) == 2


def test_a_broad_label_links_by_its_answers_and_chains_nothing(themes_of):
    answers = [
        ("force, drag and magnetic, on the sphere", "force"),
        ("drag force on the sphere", "drag force"),
        ("magnetic force on the sphere", "magnetic force"),
    ]
    broad, drag, magnetic = (row["theme"] for row in themes_of(in_turn(*answers)))
    assert broad == drag != magnetic


def test_stray_answers_do_not_link_a_bullet_to_their_issue(themes_of):
    boxes = ["whiskers of box plots", "outliers on box plots", "box plots"]
    strays = ["the Q-q plot at the end", "the axis of a Q-q plot", "reading a Q-q plot"]
    first = [(text, "box plots") for text in boxes + strays]
    rows = themes_of({"1": first, "2": [(text, "Q-q plot") for text in strays]})
    assert len({row["theme"] for row in rows}) == 2


def test_confusion_is_followed_across_wordings_and_apart_from_interest(themes_of):
    said = [("osmosis", "osmosis")]
    rows = themes_of({"1": said, ("2", "What did you enjoy?"): said, ("3", "Muddiest point"): said})
    assert [row["status"] for row in rows] == ["persists", "new", "persists"]


def test_prompts_about_trouble_are_told_from_others():
    trouble = ["What questions do you still have?", "What didn't you understand?", "What was least clear?"]
    trouble += ["¿Qué no entendiste?", "¿Qué dudas tienes?", "Was war unklar?"]
    others = ["What did you learn?", "What was clearest?", "Describe what was most interesting", "response"]
    assert [prompt for prompt in trouble + others if asks_for_trouble(prompt)] == trouble


def test_silence_from_one_student_shows_nothing(themes_of, said):
    first = [*said("entropy", 20), *["nothing"] * 10]
    assert [row["status"] for row in themes_of({"1": first, "2": ["nothing"]})] == ["too few answers"]
    assert [row["status"] for row in themes_of({"1": first, "2": ["nothing"] * 12})] == ["went away"]


@pytest.mark.parametrize(
    ("one", "other", "linked"),
    [
        ("LZW compression", "LZW expansion", True),
        ("how to set up the flux integral", "setting up flux integrals for a cube", True),
        ("why the CLT needs large samples", "when the central limit theorem applies", True),
        ("no entendí la regla de la cadena", "cuándo se usa la regla de la cadena", True),
        ("la diferencia entre las mitocondrias", "la diferencia entre los ribosomas", False),
        ("细胞呼吸", "细胞呼吸的过程", True),
        ("direction of the electric field", "direction of the magnetic field", False),
    ],
)
def test_labels_of_several_words_in_any_language(themes_of, one, other, linked):
    assert (len({row["theme"] for row in themes_of(in_turn(one, other))}) == 1) == linked


def test_one_word_of_a_label_does_not_keep_it_fading(themes_of):
    first = [("std error", "std error"), *((f"standard error {n}", "standard error") for n in range(3))]
    later = ["type 1 error", "type 2 error", *["nothing"] * 5]
    assert {row["status"] for row in themes_of({"1": first, "2": later})} == {"went away"}
