"""Learning which word vectors end up in labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.linear_model import LogisticRegression

from muddypoint.arrays import Flags, Floats, mean_by, unit
from muddypoint.learning.training.gold import Gold
from muddypoint.learning.training.networks import require_contrast
from muddypoint.summarizer.encoding.encoder import DIMENSIONS
from muddypoint.summarizer.phrases.content import Content

_INNER_FOLDS = 4


@dataclass(frozen=True, slots=True)
class TermSample:
    """A group's terms: each one's vector and how widely it is used, and whether a label has it."""

    course: str
    features: Floats
    labelled: Flags

    @classmethod
    def of(cls, content: Content, golds: Sequence[Gold]) -> Self:
        users = content.term_students
        vectors = unit(mean_by(content.term, content.word_vectors, len(users)))
        use = np.stack([np.log(users), users / users.max(), np.log(users / content.answers.students)], axis=1)
        labelled = np.isin(np.arange(len(users)), [term for gold in golds for term in gold.label_terms()])
        return cls(content.answers.group.key.course, np.hstack([vectors, use], dtype=np.float32), labelled)


def train_probe(samples: Sequence[TermSample]) -> Floats:
    """Use is in the regression so that the vectors' weights say what is special about a word."""
    labelled = np.concatenate([sample.labelled for sample in samples])
    require_contrast(labelled)
    features = np.concatenate([sample.features for sample in samples])
    return LogisticRegression(C=0.3, max_iter=200).fit(features, labelled).coef_[0, :DIMENSIONS]


def unseen_probes(samples: Sequence[TermSample]) -> list[Floats]:
    """For each group, a probe learned from other courses, as a user's group will have."""
    courses = sorted({sample.course for sample in samples})
    if len(courses) > 1:
        folds = [courses.index(sample.course) * _INNER_FOLDS // len(courses) for sample in samples]
    else:
        folds = [number * _INNER_FOLDS // len(samples) for number in range(len(samples))]
    probes = {
        fold: train_probe([sample for sample, other in zip(samples, folds, strict=True) if other != fold])
        for fold in set(folds)
    }
    return [probes[fold] for fold in folds]
