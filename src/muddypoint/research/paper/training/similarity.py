"""Training the paper's similarities: LSA on the answers, and the SVM on the colours of highlights."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from sklearn.utils.extmath import randomized_svd

from muddypoint.arrays import Flags, Floats, Ints, unit
from muddypoint.learning.corpus.records import Annotation
from muddypoint.learning.training.networks import require_contrast
from muddypoint.research.paper.answers import Answers
from muddypoint.research.paper.composed import check_size
from muddypoint.research.paper.phrases import Phrases, wording
from muddypoint.research.paper.similarity.ensemble import METRICS, FixedMetrics, Svm, Tables, with_lsa
from muddypoint.research.paper.similarity.lsa import Lsa
from muddypoint.research.paper.similarity.overlap import count_table, stemmed
from muddypoint.research.paper.training.highlights import highlighted_spans

_DIMENSIONS = 100


@dataclass(frozen=True, slots=True)
class Coloured:
    """One annotator's highlights of topics, as phrases. `fixed` is empty if no SVM will need it."""

    phrases: Phrases
    colours: Ints
    fixed: Tables

    @classmethod
    def all_of(
        cls, answers: Answers, annotations: Sequence[Annotation], metrics: FixedMetrics | None
    ) -> list[Self]:
        """One for each annotation that has a pair of highlights."""
        found = []
        for annotation in annotations:
            topics = enumerate(annotation.topics)
            colours = {span: n for n, topic in topics for span in highlighted_spans(answers, topic)}
            # In the answers' order: in the colours', clustering would break its ties the right way.
            phrases = Phrases.of(answers, sorted(colours, key=lambda span: (span.answer, span.tokens.start)))
            if len(phrases) > 1:
                check_size(phrases)
                fixed = metrics.measure(phrases.wordings) if metrics else {}
                found.append(cls(phrases, np.array([colours[span] for span in phrases.spans]), fixed))
        return found

    @property
    def pairs(self) -> tuple[Ints, ...]:
        return np.triu_indices(len(self.phrases), 1)

    @property
    def same_colour(self) -> Flags:
        first, second = self.pairs
        return self.colours[first] == self.colours[second]


def train_lsa(groups: Sequence[Answers], min_courses: int, seed: int) -> Lsa:
    """Each answer is a document. A stem from fewer than `min_courses` courses is left out."""
    documents = [(g.group.key.course, stemmed(wording(answer.words) for answer in g.tagged)) for g in groups]
    used = {(course, stem) for course, answers in documents for stems in answers for stem in stems}
    courses = Counter(stem for _, stem in used)
    bags = [[s for s in stems if courses[s] >= min_courses] for _, answers in documents for stems in answers]
    counts, stems = count_table(bags)
    if not stems:
        return Lsa(stems=(), vectors=np.zeros(0))
    rarity = np.log1p(len(bags) / (counts > 0).sum(axis=0)) / np.log1p(len(bags))
    weighted = normalize((counts * rarity).tocsr())
    _, strengths, directions = randomized_svd(weighted, min(_DIMENSIONS, *counts.shape), random_state=seed)
    vectors = unit(directions.T * strengths) * rarity[:, None]
    order = np.argsort(stems)  # The order of first use would spell out the first answers.
    return Lsa(stems=tuple(sorted(stems)), vectors=vectors[order].round(3))


def train_svm(samples: Sequence[Coloured], lsa: Lsa) -> Svm:
    """Two highlights of one colour are alike, and two of different colours are not."""
    same = np.concatenate([np.zeros(0, bool), *(sample.same_colour for sample in samples)])
    require_contrast(same)
    features = np.concatenate([_pair_features(sample, lsa) for sample in samples])
    svm = LinearSVC(dual=False).fit(features, same)
    # Platt's scaling without an intercept, which leaves the boundary where the SVM put it.
    platt = LogisticRegression(fit_intercept=False)
    scale = platt.fit(svm.decision_function(features)[:, None], same).coef_.item()
    weights = (scale * svm.coef_[0]).round(4).tolist()
    return Svm(weights=dict(zip(METRICS, weights, strict=True)), bias=round(scale * svm.intercept_[0], 4))


def _pair_features(sample: Coloured, lsa: Lsa) -> Floats:
    tables = with_lsa(sample.fixed, lsa, sample.phrases)
    first, second = (sample.phrases.wording_of[phrases] for phrases in sample.pairs)
    return np.stack([tables[name][first, second] for name in METRICS], axis=1)
