"""Teaching which communities are whole issues."""

from collections.abc import Sequence

import numpy as np

from muddypoint.arrays import Floats
from muddypoint.learning.training.classes import Solved
from muddypoint.learning.training.lessons import Lesson
from muddypoint.learning.training.networks import Table, fit_network
from muddypoint.summarizer.communities.hierarchy import Hierarchy
from muddypoint.summarizer.model.network import Network
from muddypoint.summarizer.similarity.scoring import Pairs


def train_issues(classes: Sequence[Solved], scored: Sequence[Pairs], seed: int) -> Network:
    table = Table()
    for solved, pairs in zip(classes, scored, strict=True):
        if solved.raises.any():
            hierarchy = Hierarchy.of(pairs)
            is_shared = hierarchy.students > 1
            weights = np.sqrt(np.minimum(hierarchy.students[is_shared], 60)) / 2
            table.add(hierarchy.features(), _rightly_placed(hierarchy, solved.lesson), is_shared, weights)
    return fit_network(table, seed, hidden=(32,), members=5, passes=10)


def _rightly_placed(hierarchy: Hierarchy, lesson: Lesson) -> Floats:
    """Per node, the share of its students who raise its issue. A fragment of an issue earns less."""
    issues = range(len(lesson.labels))
    raisers = np.array(
        [[issue in lesson.issues[answer] for issue in issues] for answer in hierarchy.answers], int
    )
    shared, sizes, students = hierarchy.has_answer @ raisers, raisers.sum(axis=0), hierarchy.students
    best = (shared / (students[:, None] + sizes)).argmax(axis=1)
    right = shared[np.arange(len(shared)), best]
    return right / students * np.clip((right / np.maximum(sizes[best], 1) - 0.2) / 0.4, 0, 1) * (right > 1)
