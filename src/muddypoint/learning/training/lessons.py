"""A group and its reference as targets for each distinct answer and each word."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from muddypoint.arrays import Flags, Ints
from muddypoint.learning.corpus.references import Reference
from muddypoint.records import Group
from muddypoint.summarizer.phrases.triage import FINE_STANCES
from muddypoint.summarizer.phrases.words import Words, terms_of
from muddypoint.text.languages import language_of, stop_words


class Marked(NamedTuple):
    """A highlight, as rows of the table of words."""

    answer: int
    rows: range
    issue: int


@dataclass(frozen=True, repr=False)
class Lesson:
    """`issues`, `nothing` and `copies` have an entry per distinct answer."""

    reference: Reference
    words: Words
    issues: Sequence[frozenset[int]]
    nothing: Flags
    copies: Sequence[int]
    marked: Sequence[Marked]

    @classmethod
    def of(cls, group: Group, reference: Reference) -> Self:
        copies = Counter(response.text for response in group.responses)
        words = Words.of(list(copies), language_of(list(copies), group.key.prompt))
        numbers = {text: number for number, text in enumerate(copies)}
        answer_of = {response.student: numbers[response.text] for response in group.responses}
        raisers = [{answer_of[student] for student in issue.students} for issue in reference.bullets]
        quiet = [answer_of[student] for student in reference.nothing or ()]
        marked = {
            Marked(answer_of[one.student], rows, number)
            for number, issue in enumerate(reference.bullets)
            for one in issue.highlights
            if (rows := words.between(answer_of[one.student], one.start, one.end))
        }
        return cls(
            reference,
            words,
            issues=[
                frozenset(n for n, own in enumerate(raisers) if answer in own) for answer in numbers.values()
            ],
            nothing=np.isin(np.arange(len(numbers)), quiet),
            copies=list(copies.values()),
            marked=sorted(marked, key=lambda one: (one.rows.start, one.rows.stop, one.issue)),
        )

    @property
    def course(self) -> str:
        return self.reference.course

    @cached_property
    def stances(self) -> list[int] | None:
        """Each issue's, as a place in FINE_STANCES. They can be learned only where highlights place them."""
        known = [FINE_STANCES.index(issue.stance) for issue in self.reference.bullets if issue.stance]
        return known if self.marked and len(known) == len(self.reference.bullets) else None

    @cached_property
    def labels(self) -> list[set[str]]:
        """The terms of each issue's label, without stop words."""
        language = self.words.language
        return [terms_of(issue.phrase, language, stop_words(language)) for issue in self.reference.bullets]

    def edges(self) -> tuple[Flags, Flags]:
        """Per word: whether a highlight begins there, holds it and ends there, and whether that is known.

        An answer without a highlight may just have been in no bullet.
        """
        edges, known = np.zeros((len(self.words), 3), bool), self.nothing & bool(self.marked)
        for answer, rows, _ in self.marked:
            edges[rows.start, 0] = edges[rows.start : rows.stop, 1] = edges[rows.stop - 1, 2] = known[
                answer
            ] = True
        return edges, known[self._answers]

    def keys(self) -> tuple[Flags, Flags]:
        """Per word: whether its issue's label uses it and the prompt does not, and whether that is known."""
        asked = terms_of(self.reference.prompt, self.words.language)
        wanted = [set().union(*(self.labels[issue] for issue in issues)) - asked for issues in self.issues]
        pairs = zip(self._answers.tolist(), self.words.terms, strict=True)
        is_key = np.array([not wanted[answer].isdisjoint(terms) for answer, terms in pairs])
        return is_key, ((np.bincount(self._answers, is_key) > 0) | self.nothing)[self._answers]

    def highlighted_issue(self, rows: range) -> int | None:
        """The issue whose highlight shares the most words with those."""
        shared = [(min(rows.stop, m.rows.stop) - max(rows.start, m.rows.start), m.issue) for m in self.marked]
        words, issue = max(shared)
        return issue if words > 0 else None

    @property
    def _answers(self) -> Ints:
        return self.words.answer_of_sentence[self.words.sentence]
