from itertools import pairwise

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import cohen_kappa_score

from muddypoint.errors import MuddypointError
from muddypoint.essays.agreement import qwk, stratified
from muddypoint.essays.components import read_components
from muddypoint.essays.documents import parse
from muddypoint.essays.forest import Forest
from muddypoint.essays.reading import read_essays
from muddypoint.essays.text_files import read_source


@pytest.mark.parametrize(
    ("text", "examples"),
    [
        ("A tourist rented it.", 1),
        ("Torists like a canoe.", 1),
        ("The kids swim.", 1),
        ("Tourists and tourists.", 0),
        ("Tourists a b c d e f canoes", 1),
        ("Tourists a b c d e f g canoes", 0),
        ("I saw tourists. Canoes float.", 0),
        ("I saw tourists\nin canoes.", 1),
    ],
)
def test_two_words_in_a_window_of_one_sentence(analyse, text, examples):
    assert analyse(text)[0].features.spc == [0, 0, 0, examples, 0]


def test_length_alone_earns_nothing(analyse):
    assert analyse("I play football with my friends after school, and then we eat pizza. " * 9)[0].score == 1


def test_the_rubrics_features(analyse):
    two = "Tourists hire canoes. Tourists hire canoes, and one dam blocks salmon."
    concentrated, spread = (analysis.features for analysis in analyse(two, f"{two} Nine tons!"))
    assert concentrated[1:5] == (2, 1, [0, 1, 0, 1, 0], 11)
    assert spread[1:5] == (3, 0, [0, 1, 1, 1, 0], 13)


WORDS = st.sampled_from(
    ["dam", "salmon", "Fish-ladder", "the", ".", "\n", "tons", "trash", "é", "😀", "(mill)"]
)


@given(
    st.lists(
        st.lists(WORDS, max_size=70).map(lambda words: " ".join([*words, "end"])), min_size=1, max_size=3
    )
)
def test_an_analysis_is_its_essays_alone(analyse, texts):
    for text, analysis in zip(texts, analyse(*texts), strict=True):
        assert analysis == analyse(text)[0]
        assert all(row.text == text[row.start : row.end] != "" for row in analysis.evidence)
        assert analysis.features.npe == len(analysis.features.topics_used)
        uses = sorted(span for span, _ in analysis.feedback.uses)
        assert all(first[0] <= second[0] and first[1] <= second[1] for first, second in pairwise(uses))
        assert analysis.feedback.topics.isdisjoint(analysis.feedback.advice)


@given(st.text(max_size=200))
def test_sentences_cover_the_words(text):
    document = parse(text)
    assert [i for sentence in document.sentences for i in sentence] == list(range(len(document.words)))


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=40))
def test_qwk_is_scikit_learns(pairs):
    truth, given = np.array([(0, 1), (4, 4), *pairs]).T
    assert qwk(truth, given) == pytest.approx(
        cohen_kappa_score(truth, given, labels=range(5), weights="quadratic")
    )


@given(st.lists(st.integers(0, 4), min_size=1, max_size=80).map(np.array), st.integers(0, 99))
def test_splits_are_stratified(scores, seed):
    rest, taken = stratified(scores, 0.4, seed)
    assert sorted([*rest, *taken]) == list(range(len(scores)))
    assert all(abs((scores[taken] == s).sum() - 0.4 * (scores == s).sum()) <= 1 for s in set(scores))


def test_a_stored_forest_is_scikit_learns():
    table = np.random.default_rng(0).integers(0, 9, (64, 5)).astype(np.float32)
    scores = table[:, 0] + table[:, 1] * table[:, 2]
    stored = Forest.model_validate_json(Forest.fit(table, scores, 3, trees=5).model_dump_json())
    own = RandomForestRegressor(5, min_samples_leaf=2, max_features=0.4, random_state=3).fit(table, scores)
    assert stored.estimate(table) == pytest.approx(own.predict(table), abs=1e-3)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'essay_id,text,score\n007,"Café, yes",2.5\n8,No,\n'.encode()),
        (
            "a.csv",
            "Period 3\r\n\r\nScore;Essay ID;Essay\r\n2,5;007;Café, yes\r\n;;\r\nN/A;8;No\r\n".encode(
                "utf-8-sig"
            ),
        ),
        ("a.txt", "ID\tText\tGrade\n007\tCafé, yes\t2.5/4\n8\tNo\t\n".encode("utf-16")),
        ("a.txt", "essay_id\tessay\tdomain1_score\n007\tCafé, yes\t2.5\n8\tNo\t\n".encode()),
        ("a.jsonl", '{"id": "007", "text": "Café, yes", "score": 2.5}\n{"id": 8, "text": "No"}'.encode()),
    ],
)
def test_tables_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    essays = read_essays(str(tmp_path / name))
    assert [(e.essay_id, e.text, e.score) for e in essays.usable] == [
        ("007", "Café, yes", 2.5),
        ("8", "No", None),
    ]


def test_a_students_name_is_no_id_and_no_essay_is_cut(tmp_path):
    (tmp_path / "a.csv").write_text("name,text\nAda,Yes\nBo,First, second\nCy,No\n")
    essays = read_essays(str(tmp_path / "a.csv"))
    assert [essay.essay_id for essay in essays.usable] == ["1", "3"]
    assert "more cells than the header" in essays.rejects[0].reason


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
@pytest.mark.parametrize("header", ["essay", "full_text", "text"])
def test_one_column_keeps_its_commas(tmp_path, name, header):
    (tmp_path / name).write_text(f'{header}\nFirst, second, third\n"Yes, quoted"\nIt is; really, 1,000\n')
    texts = [essay.text for essay in read_essays(str(tmp_path / name)).usable]
    assert texts == ["First, second, third", "Yes, quoted", "It is; really, 1,000"]


@pytest.mark.parametrize(
    ("content", "ids", "rejected"),
    [
        ('text\nA.\n\nC.\n""\nE.\nF.\n\n', ["1", "3", "5", "6"], ["2", "4"]),
        ("text\n\nB.\nC.\n", ["2", "3"], ["1"]),
        ("text\n\nA.\n\nB.\n\nC.\n", ["1", "2", "3"], []),
    ],
)
def test_an_empty_essay_in_one_column_keeps_its_number(tmp_path, content, ids, rejected):
    (tmp_path / "a.csv").write_text(content)
    essays = read_essays(str(tmp_path / "a.csv"))
    assert ([e.essay_id for e in essays.usable], [r.essay_id for r in essays.rejects]) == (ids, rejected)


def test_an_essay_is_not_cut_at_an_unnamed_column(tmp_path):
    (tmp_path / "a.csv").write_text("id,text,,\n1,First, second,\n2,Whole,late,\n")
    essays = read_essays(str(tmp_path / "a.csv"))
    assert ([e.text for e in essays.usable], [r.row for r in essays.rejects]) == (["Whole"], [2])


def test_no_sheet_of_essays_is_passed_over(tmp_path):
    book, file = openpyxl.Workbook(), str(tmp_path / "a.xlsx")
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    sheet.append(["essay"])
    sheet.append(["Otters left."])
    book.save(file)
    assert [essay.text for essay in read_essays(file).usable] == ["Otters left."]
    book.copy_worksheet(sheet)
    book.save(file)
    with pytest.raises(MuddypointError, match="2 sheets hold essays"):
        read_essays(file)


def test_lists_as_people_type_them(tmp_path):
    (tmp_path / "topics.txt").write_text(
        'money, $5,cost;  pay ,\r\n\r\n# later\r\nhealth, health, care\nfish: “salmon, eggs”, "at 5:30"'
    )
    (tmp_path / "examples.txt").write_text("20,000 kids a day, nets cost $5")
    components = read_components(str(tmp_path))
    assert components.topics == (
        ("money", "$5", "cost", "pay"),
        ("health", "care"),
        ("fish", "“salmon, eggs”", '"at 5:30"'),
    )
    assert components.categories == (("20,000 kids a day", "nets cost $5"),)


@pytest.mark.parametrize(("content", "message"), [(b"", "fewer than 20"), (b"%PDF-1.7", "plain text")])
def test_unusable_sources(tmp_path, content, message):
    (tmp_path / "source.txt").write_bytes(content)
    with pytest.raises(MuddypointError, match=message):
        read_source(str(tmp_path / "source.txt"))


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("1. snake", ("snake",)),
        ("- snake, hills", ("snake", "hills")),
        ("b) Heat: sun", ("Heat", "sun")),
        ("snake or diamondback / large reptile", ("snake", "diamondback", "large reptile")),
        ("'battery acid', 1/2 mile", ('"battery acid"', "1/2 mile")),
        ('"hot or cold"', ('"hot or cold"',)),
        ("When I tried a drop or two", ("When I tried a drop or two",)),
    ],
)
def test_list_marks_and_alternatives(tmp_path, typed, line):
    (tmp_path / "topics.txt").write_text(typed)
    assert read_components(str(tmp_path)).topics == (line,)
