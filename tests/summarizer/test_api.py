"""muddypoint.summarize: its inputs, its edges, and what is always true of its result."""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from muddypoint import MuddypointError, summarize


def counts(answers, **options):
    return [(bullet.phrase, bullet.supporters) for bullet in summarize(answers, **options).bullets]


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ([], []),
        (["", "  ", None], []),
        (["I did not understand recursion."], [("recursion", 1)]),
        (["recursion", "Recursion!"], [("recursion", 2)]),
        (["recursion", "hash tables", "the hash tables"], [("hash tables", 2), ("recursion", 1)]),
        (["big O notation"] * 30, [("big O notation", 30)]),
        (["the", "it is", "and so"], []),
        (["😕", "🤷‍♀️", "👍👍"], []),
        (
            ["No entendí la derivada", "la derivada", "Las integrales"],
            [("la derivada", 2), ("Las integrales", 1)],
        ),
        (["中心极限定理", "中心极限定理", "方差"], [("中心极限定理", 2), ("方差", 1)]),
        (["O(n) please", "why O(n)?"], [("O(n)", 2)]),
    ],
)
def test_small_and_odd_groups(answers, expected):
    assert counts(answers) == expected


def test_a_very_long_answer_is_read_to_its_end():
    rambling = "I was thinking about it and I was not so sure. " * 400 + "Eigenvalues."
    assert counts([rambling, "eigenvalues", "the eigenvalues"]) == [("eigenvalues", 3)]


def test_a_pandas_column_or_its_records():
    frame = pd.DataFrame({"student": [1, 1, 2, 3], "response": ["loops", "loops", "loops", None]})
    assert counts(frame.response) == [("loops", 3)]
    assert counts(frame.to_dict("records")) == [("loops", 2)]


def test_students_are_counted_as_in_files():
    students = ["Ann", "ann ", "anonymous", "anonymous"]
    assert counts([{"Email": student, "Response": "loops"} for student in students]) == [("loops", 3)]


def test_the_number_of_bullets():
    topics = ["osmosis", "sonnets", "inflation", "recursion", "feudalism", "eigenvalues", "volcanoes"]
    assert [len(counts(topics * 3, bullets=most)) for most in (2, 5, 7)] == [2, 5, 7]


@pytest.mark.parametrize(
    ("answers", "options", "message"),
    [
        ("one string", {}, "must be a list"),
        ([{"comment": "loops"}], {}, "response, text, answer"),
        ([["loops"]], {}, "must be text"),
        ([{"text": "loops", "lecture": 1}, {"text": "loops", "lecture": 2}], {}, "2 groups"),
        (["x" * 20_001], {}, "20,000 characters"),
        (["loops"], {"bullets": 0}, "at least 1; got 0"),
        (["loops"], {"system": "gpt"}, "got 'gpt'"),
        (["loops"], {"model": "nowhere"}, "nowhere is not a model"),
        (["loops"], {"encoder": "nowhere"}, "has no model_quantized.onnx"),
    ],
)
def test_bad_arguments_are_named(answers, options, message):
    with pytest.raises(MuddypointError, match=message):
        summarize(answers, **options)


def test_neither_beam_nor_scikit_learn_is_imported():
    script = "import muddypoint, sys; muddypoint.summarize(['loops']); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert {"apache_beam", "sklearn", "nltk"}.isdisjoint(modules.split())
    assert "onnxruntime" in modules.split()


WORDS = (
    "the of and , . ( ) nothing not CLT central limit theorem type 1 2 error q-q plot É 😕 \n confusing why"
)
TEXTS = st.lists(st.sampled_from(WORDS.split(" ")), max_size=10).map(" ".join) | st.text(max_size=20)


@settings(max_examples=150)
@given(st.lists(st.fixed_dictionaries({"student": st.sampled_from("abcdef"), "text": TEXTS}), max_size=12))
def test_what_is_always_true(answers):
    summary = summarize(answers)
    texts = {response.response_id: response.text for response in summary.group.responses}
    assert len(texts) == sum(bool(answer["text"].strip()) for answer in answers)
    assert [bullet.rank for bullet in summary.bullets] == list(range(1, len(summary.bullets) + 1))
    assert summary.nothing + summary.covered <= summary.group.students
    for bullet in summary.bullets:
        assert bullet.phrase.strip() and bullet.supporters
        assert any(bullet.phrase in " ".join(text.split()) for text in texts.values())
        assert all(any(quote in text for text in texts.values()) for quote in bullet.quotes)
        assert all(m.text and m.text == texts[m.response_id][m.start : m.end] for m in bullet.mentions)

    def outcome(summary):
        return [
            (b.phrase, b.quotes, sorted((m.student, m.text) for m in b.mentions)) for b in summary.bullets
        ]

    assert outcome(summarize(random.Random(0).sample(answers, len(answers)))) == outcome(summary)


def test_calls_from_several_threads_agree_and_leave_the_blas_threads_as_they_were():
    with threadpool_limits(2), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        assert list(pool.map(counts, [["loops", "the loops"]] * 12)) == [[("loops", 2)]] * 12
        assert threadpool_info() == before
