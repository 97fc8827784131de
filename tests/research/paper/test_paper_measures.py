import numpy as np
import pytest
from scipy import stats

from muddypoint.learning.corpus.records import Colour, Highlight
from muddypoint.research.evaluation.measures import Prf, colour_matching, purity, rouge
from muddypoint.research.evaluation.records import Score
from muddypoint.research.evaluation.statistics import paired_tests


def topic(supporters, *highlights):
    marked = [Highlight(student=student, start=start, end=end) for student, start, end in highlights]
    return Colour(phrase="", supporters=supporters, highlights=marked)


def test_the_papers_worked_example():
    texts = {"1": "central limit theorem", "2": "CLT", "3": "Q-q plot", "4": "sampling distributions"}
    texts |= {"5": "Normal approximation to binomial", "6": "Last problem about normalization"}
    colours = [(12, "12"), (9, "3"), (6, "4"), (5, "5"), (3, "6")]
    topics = [topic(count, *((s, 0, len(texts[s])) for s in students)) for count, students in colours]
    bullets = [("q-q plot", 17), (texts["1"], 11), (texts["5"], 7), (texts["4"], 7), ("clt", 3)]
    result = colour_matching(bullets, topics, texts)
    assert result.shared == 32
    assert result.values() == pytest.approx({"P": 0.711, "R": 0.914, "F": 0.8}, abs=5e-4)


@pytest.mark.parametrize("phrase", ["never written", "plo", "was hard", "?!"])
def test_a_phrase_outside_the_highlights_costs_precision(phrase):
    result = colour_matching([("plot", 2), (phrase, 2)], [topic(4, ("1", 0, 4))], {"1": "plot was hard"})
    assert result == (2, 4, 4)


# The expected values are the P and R that ROUGE-1.5.5.pl gives with -m -n 2 -2 4 -u.
@pytest.mark.parametrize(
    ("ours", "theirs", "expected", "lost"),
    [
        (
            "Q-Q plots of the sampling distributions",
            "the q q plot of a sampling distribution example",
            [1, 0.77778, 0.66667, 0.5, 0.76923, 0.52632],
            1,
        ),
        (
            "the mean of the means of the samples in the last problem",
            "the sample mean and the mean of the population",
            [0.58333, 0.77778, 0.36364, 0.5, 0.39286, 0.57895],
            0,
        ),
        (
            "type 1 error vs type 2 errors",
            "type 2 error rates",
            [0.42857, 0.75, 0.33333, 0.66667, 0.23077, 0.66667],
            0,
        ),
        (
            "normal approximation to binomial",
            "approximating binomials with normal curves",
            [0.75, 0.6, 0, 0, 0.33333, 0.21429],
            1,
        ),
    ],
)
def test_rouge_agrees_with_the_original_script(ours, theirs, expected, lost):
    """Its SU4 drops each text's last unigram, and with them `lost` matches."""
    one, two, skip = (rouge(kind, [ours], [theirs]) for kind in ("R-1", "R-2", "R-SU4"))
    skip = Prf(skip.shared - lost, skip.ours - 1, skip.theirs - 1)
    found = [result.values()[name] for result in (one, two, skip) for name in "PR"]
    assert found == pytest.approx(expected, abs=1e-5)


def test_rouge_stems_and_keeps_bullets_apart():
    assert rouge("R-1", ["Q-Q Plots"], ["q q plot"]).values()["F"] == 1
    assert rouge("R-2", ["mean", "plot"], ["mean plot"]).values() == {"P": 0, "R": 0, "F": 0}


def test_purity():
    assert purity([[0, 1, 2], [3]], np.array([0, 0, 1, 1])) == 0.75


def test_t_tests_are_paired_by_group():
    values = {"a": [0.5, 0.7, 0.2, 0.9], "b": [0.4, 0.5, 0.25, 0.6], "c": [0.5, 0.7, 0.2, 0.9]}
    scores = [Score("colour", s, "F", "C", str(n), "", 0, v) for s in values for n, v in enumerate(values[s])]
    tests = {(t.system, t.baseline): t for t in paired_tests(sorted(scores, key=lambda score: score.value))}
    expected = stats.ttest_rel(values["a"], values["b"])
    assert (tests["a", "b"].t, tests["a", "b"].p) == pytest.approx((expected.statistic, expected.pvalue))
    assert tests["a", "c"].p is None and tests["a", "b"].p_courses is None
