import re

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from muddypoint.errors import MuddypointError
from muddypoint.query.matching import Matcher, _prefix_pattern
from muddypoint.query.terms import parse_query
from muddypoint.text.languages import dictionary
from muddypoint.text.sentences import sentences
from muddypoint.text.words import stem


def marked(query, text):
    matcher = Matcher(parse_query(query))
    marks = matcher.marks(text)
    assert len(matcher.count(pa.array([text])).rows) == bool(marks)
    return [text[start:end] for start, end in marks]


@pytest.mark.parametrize(
    ("query", "terms"),
    [
        ("Mean, median", ["mean", "median"]),
        ("standard error vs standard errors", ["standard error", "standard", "error"]),
        ('the "central limit"?', ["central limit", "central", "limit"]),
        ("why nested for loops", ["nested for loops", "nested", "for loops"]),
        ("type I error", ["type i error", "type i", "error"]),
        ("in class quiz on vitamin A", ["in class quiz", "vitamin a", "in class", "quiz"]),
        ("why don’t z-scores", ["z-scores"]),
    ],
)
def test_terms(query, terms):
    assert [term.text for term in parse_query(query).terms] == terms


@pytest.mark.parametrize(
    ("query", "text", "expected"),
    [
        ("supplied", "Supplies, supplying; supple", ["Supplies", "supplying"]),
        ("z score", "Z-scores and a zscore", ["Z-scores", "zscore"]),
        ("z-scores", "a z score, my score", ["z score"]),
        ("qq plot", "the Q-q plot", ["Q-q plot"]),
        ("boxplots", "a box plot in a box", ["box plot"]),
        ("central limit theorem", "the CLT", ["CLT"]),
        ("assignment 8", "A08, not A18 or a 9", ["A08"]),
        ("M3", "milestone 3", ["milestone 3"]),
        ("type I error", "a Type 1 error, type 2", ["Type 1 error"]),
        ("type 1 error", "a type I error", ["type I error"]),
        ("type 2 error", "type two errors", ["type two errors"]),
        ("normalization", "normalisation", ["normalisation"]),
        ("printf", "print", []),
        ("standard error", "the SE of a set", ["SE"]),
        ("meiosis 2", "Meiosis II", ["Meiosis II"]),
        ("part 1", "the part I missed", ["part"]),
        ("recursion", "recusion", ["recusion"]),
        ("alkyne", "alkene", []),
        ("schrodinger", "SCHRÖDINGER's cat", ["SCHRÖDINGER's"]),
        ("sqrt", "sqrt(x)", ["sqrt(x)"]),
        ("sd", "Wednesday, sdk", []),
        ("c++", "C or C# or c++", ["c++"]),
        ("while loops", "a while ago, while loops", ["while loops"]),
        ("0.05", "0.05 or 0x05 or 10.05", ["0.05"]),
    ],
)
def test_spellings(query, text, expected):
    assert marked(query, text) == expected


def test_a_phrase_needs_its_words_together_and_in_one_text():
    texts = [
        "standard errors, standard error",
        "error standard",
        "error",
        "standard. Error",
        "standard of error",
    ]
    counts = Matcher(parse_query("standard error")).count(pa.array(texts)).terms
    assert counts.tolist() == [[2, 2, 2], [0, 1, 1], [0, 0, 1], [0, 1, 1], [0, 1, 1]]


def test_the_prefilter_loses_no_english_word():
    changed = [word for word in dictionary("en") if word.isalpha() and not word.startswith(stem(word))]
    assert len(changed) > 1000
    assert [word for word in changed if not re.match(_prefix_pattern(stem(word)), word)] == []


WORDS = st.sampled_from(["error", "Errors", "z", "score", "z-score", "A08", "1st", "é", "c++", "f(x)", "the"])
TEXT = st.lists(WORDS | st.sampled_from([" ", " ", "\n"]) | st.characters(codec="utf-8"), max_size=10).map(
    "".join
)


@settings(max_examples=150)
@given(TEXT, st.lists(TEXT, max_size=5))
def test_counting_many_texts_agrees_with_marking_each(query, texts):
    try:
        matcher = Matcher(parse_query(query))
    except MuddypointError:
        return
    texts = [*texts, query]
    rows = matcher.count(pa.array(texts)).rows.tolist()
    assert rows == [row for row, text in enumerate(texts) if matcher.marks(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Mean vs. median, e.g. 0.05.", " ", "Why?"],
        ['He said "no."', " ", "then left"],
        ["Title", "\n", "A line that\nwraps."],
        ["1. first", "\n", "2. second"],
        ["one", "\n\n", "two"],
    ],
)
def test_sentences(expected):
    assert sentences("".join(expected)) == expected[::2]
