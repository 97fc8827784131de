import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate.bleu_score import sentence_bleu

from muddypoint.learning.corpus.records import Annotation
from muddypoint.records import Group, GroupKey, Response
from muddypoint.research.paper.answers import Answers
from muddypoint.research.paper.kmedoids import kmedoids
from muddypoint.research.paper.lexrank import by_lexrank
from muddypoint.research.paper.similarity.lin import lin
from muddypoint.research.paper.similarity.overlap import bleu, cosine, lexical_overlap, simsum
from muddypoint.research.paper.similarity.wordnet import load_wordnet
from muddypoint.research.paper.training.highlights import merged_group
from muddypoint.research.paper.training.similarity import train_lsa


def answers(course, *texts):
    key = GroupKey(course, "1", "")
    return Answers.of(Group.of(key, [Response(*key, str(n), str(n), text) for n, text in enumerate(texts)]))


@pytest.mark.parametrize(
    ("metric", "expected"), [(lexical_overlap, 4 / 5), (cosine, 2 / math.sqrt(6)), (simsum, 2 * 3 / 9)]
)
def test_overlap_metrics(metric, expected):
    table = metric([("central", "limit", "theorem"), ("central", "limits"), ("plot",)])
    np.testing.assert_allclose(table, [[1, expected, 0], [expected, 1, 0], [0, 0, 1]], atol=1e-6)


@given(*[st.lists(st.sampled_from("abc"), min_size=4, max_size=8).map(tuple)] * 2)
def test_bleu_agrees_with_nltk(one, other):
    def add_one(precisions, **_):
        return [precisions[0], *((p.numerator + 1) / (p.denominator + 1) for p in precisions[1:])]

    both = [sentence_bleu([a], b, smoothing_function=add_one) for a, b in ((one, other), (other, one))]
    assert bleu([one, other])[0, 1] == pytest.approx(np.mean(both), abs=1e-5)


def test_lin_is_shared_information_over_held_information(wordnet):
    table = lin(load_wordnet(), [("dogs",), ("mice",), ("plot",), ("qq", "dog")])
    animal, dog, mouse = (math.log(16 / uses) for uses in (7, 4, 2))
    np.testing.assert_allclose(table[0], [1, 2 * animal / (dog + mouse), 0, (1 + 0.5) / 2], atol=1e-6)


def test_lsa_relates_words_that_are_used_together_and_keeps_rare_ones_out():
    groups = [
        answers(course, "hash table", "tables for hashing", "recursion", f"zq{course}") for course in "abc"
    ]
    lsa = train_lsa(groups, min_courses=3, seed=0)
    assert lsa.stems == ("hash", "recurs", "tabl")
    table = lsa.compare([("hash",), ("table",), ("recursion",), ("zqa",), ("zqa", "zqb")])
    np.testing.assert_allclose([*table[0], table[3, 4]], [1, 1, 0, 0, 0, math.sqrt(0.5)], atol=1e-2)


@given(st.lists(st.integers(0, 30), min_size=1, max_size=25), st.integers(1, 6))
def test_kmedoids_gives_each_row_to_its_nearest_medoid(points, k):
    distances = np.abs(np.subtract.outer(points, points)).astype(float)
    clusters = kmedoids(distances, k)
    assert sorted(row for cluster in clusters for row in cluster) == list(range(len(points)))
    assert len(clusters) == min(k, len(set(points)))
    nearest = distances[[cluster[0] for cluster in clusters]].min(axis=0)
    assert all((distances[cluster[0], cluster] == nearest[cluster]).all() for cluster in clusters)


def test_lexrank_agrees_with_pagerank():
    random = np.random.default_rng(0).random((12, 12)) ** 4
    similarity = np.maximum(random + random.T, np.eye(12))
    ranks = nx.pagerank(nx.from_numpy_array(similarity), tol=1e-12, max_iter=1000)
    assert by_lexrank(similarity).tolist() == sorted(ranks, key=ranks.get, reverse=True)


@pytest.mark.parametrize(
    ("first", "second", "instances"),
    [
        ([(0, 13)], [(0, 13)], ["BIOOO"]),
        ([(0, 13)], [], ["BIOOO"]),
        ([(0, 13)], [(0, 13), (18, 26)], ["BIOBI"]),
        ([(0, 13)], [(8, 13)], ["BIOOO", "OBOOO"]),
        ([], [], ["OOOOO"]),
    ],
)
def test_annotators_are_merged_as_in_section_4_1(first, second, instances):
    def annotation(spans):
        highlights = [{"student": "0", "start": start, "end": end} for start, end in spans]
        bullets = [{"phrase": "", "supporters": 1, "highlights": highlights}]
        return Annotation(course="A", lecture="1", prompt="", annotator="", bullets=bullets)

    group = merged_group(answers("A", "central limit and qq plots"), [annotation(first), annotation(second)])
    assert group.taggings == [instances]
