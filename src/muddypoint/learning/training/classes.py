"""Groups as clauses with their true issues, for the parts that compare clauses."""

import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np

from muddypoint.arrays import Flags
from muddypoint.learning.training.lessons import Lesson
from muddypoint.summarizer.phrases.clauses import Clause
from muddypoint.summarizer.similarity.scoring import SAMPLE

_SMALL_SIZES = (2, 3, 3, 4, 5, 6, 8, 12)
_KEPT_SIZES = (1, 1, 1, 2, 3, 8)


@dataclass(frozen=True, slots=True, repr=False)
class Solved:
    """`raises` has a row per clause and a column per issue."""

    lesson: Lesson
    clauses: Sequence[Clause]
    raises: Flags

    @classmethod
    def of(cls, lesson: Lesson, clauses: Sequence[Clause]) -> Self:
        clauses = clauses[:SAMPLE]
        raises, marked = _by_likeness(lesson, clauses), {one.answer for one in lesson.marked}
        for row, clause in enumerate(clauses):
            if clause.answer in marked:
                issue = lesson.highlighted_issue(lesson.words.between(clause.answer, *clause.span))
                raises[row] = np.arange(raises.shape[1]) == issue
        return cls(lesson, clauses, raises)

    def smaller(self, generator: random.Random) -> Self:
        """A few of its answers, as in a seminar or in a class that agrees."""
        share = generator.choice((0.4, 1, 1))
        issues = [issue for issue in range(self.raises.shape[1]) if generator.random() < share]
        rows = np.flatnonzero(self.raises[:, issues].any(axis=1)).tolist()
        raisers = {self.clauses[row].answer for row in rows}
        return self._only(
            generator.sample(sorted(raisers), min(len(raisers), generator.choice(_SMALL_SIZES)))
        )

    def scattered(self, generator: random.Random) -> Self:
        """With most issues left to one or two students, as in a class that has little in common."""
        dropped = set()
        for members in self.raises.T:
            raisers = sorted({clause.answer for clause in compress(self.clauses, members)})
            dropped.update(generator.sample(raisers, max(len(raisers) - generator.choice(_KEPT_SIZES), 0)))
        return self._only({clause.answer for clause in self.clauses} - dropped)

    def _only(self, answers: Collection[int]) -> Self:
        rows = [row for row, clause in enumerate(self.clauses) if clause.answer in answers]
        return replace(self, clauses=[self.clauses[row] for row in rows], raises=self.raises[rows])


def with_smaller(classes: Sequence[Solved], seed: int) -> Iterator[Solved]:
    generator = random.Random(seed)
    for solved in classes:
        yield from (
            one
            for one in (solved, solved.smaller(generator), solved.scattered(generator))
            if len(one.clauses) > 1
        )


def _by_likeness(lesson: Lesson, clauses: Sequence[Clause]) -> Flags:
    """Without highlights, a reference says which issues an answer raises, but not in which of its clauses."""
    may = np.array(
        [[issue in lesson.issues[c.answer] for issue in range(len(lesson.labels))] for c in clauses], bool
    )
    if not may.any():
        return may
    answers = np.array([clause.answer for clause in clauses])
    vectors = np.stack([clause.vectors[1] for clause in clauses])
    vectors -= vectors.mean(axis=0)
    others = (answers[:, None] != answers) * (vectors @ vectors.T)
    said = [{term for terms in clause.terms for term in terms} for clause in clauses]
    named = [[len(label & own) / max(len(label), 1) for label in lesson.labels] for own in said]
    fit = np.where(may, others @ may / np.maximum(may.sum(axis=0), 1) + 0.3 * np.array(named), -np.inf)
    best_in_answer = np.stack([fit[answers == answer].max(axis=0) for answer in answers])
    is_clause_best = fit == fit.max(axis=1, keepdims=True)
    return may & ((fit == best_in_answer) | (is_clause_best & (fit > 0.03)))
