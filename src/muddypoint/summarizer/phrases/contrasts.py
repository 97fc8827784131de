"""Names that look alike to an encoder and differ to a teacher.

Siblings are one word with different numbers ("type 1", "type 2"), one word with different modifiers ("left
ventricle", "right ventricle"), or words spelled almost alike ("alkane", "alkene").
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel, Prefix

from muddypoint.arrays import Flags
from muddypoint.summarizer.phrases.candidates import Candidates
from muddypoint.summarizer.phrases.content import Content

Name = tuple[int, ...]
_COMMONEST_TERMS = 100


@dataclass(frozen=True, slots=True)
class Contrasts:
    """`users` holds each name's answers. A name is contested if it and a sibling each have two students."""

    users: dict[Name, set[int]]
    siblings: dict[Name, set[Name]]
    contested: set[Name]

    @classmethod
    def of(cls, content: Content) -> Self:
        users, numbered, modified = _collect(content)
        writers = content.answers.writers.tolist()
        students = {name: len({writers[answer] for answer in answers}) for name, answers in users.items()}
        families = [*numbered.values(), *_look_alikes(content)]
        for head, names in modified.items():
            several = {name for name in names if students[name] >= max(3, students[head,] / 5)}
            if sum(students[name] for name in several) >= 0.75 * students[head,]:
                families.append(several)
        siblings: dict[Name, set[Name]] = defaultdict(set)
        for family in families:
            for name in family:
                siblings[name] |= family - {name}
        contested = {
            name
            for name, others in siblings.items()
            if students[name] > 1 and any(students[o] > 1 for o in others)
        }
        return cls({name: users[name] for name in siblings}, dict(siblings), contested)

    def within(self, key: Name) -> set[Name]:
        return {name for name in (*zip(key), *pairwise(key)) if self.siblings.get(name)}

    def rivals(self, names: set[Name]) -> set[Name]:
        return {sibling for name in names for sibling in self.siblings[name]} - names

    def answers(self, names: set[Name]) -> set[int]:
        return {answer for name in names for answer in self.users[name]}

    def blurred(self, candidates: Candidates, content: Content) -> Flags:
        """Candidates, like "error", whose users mostly mean one or the other of two contested names."""
        users: dict[int, set[int]] = defaultdict(set)
        for candidate, answer in zip(candidates.candidate, content.answer[candidates.first], strict=True):
            users[candidate].add(answer)
        blurs = np.zeros(len(candidates), bool)
        for candidate, answers in users.items() if self.contested else ():
            if not self.within(candidates.keys[candidate]) & self.contested:
                met = {name for name in self.contested if self._alone(name, answers) > 1}
                both = {name for name in met if self.siblings[name] & met}
                blurs[candidate] = 2 * len(answers & self.answers(both)) > len(answers)
        return blurs

    def _alone(self, name: Name, answers: set[int]) -> int:
        """How many of the answers have the name and none of its siblings."""
        found = answers & self.users[name]
        return len(found) if len(found) < 2 else len(found - self.answers(self.siblings[name]))


def _collect(content: Content) -> tuple[dict[Name, set[int]], dict[int, set[Name]], dict[int, set[Name]]]:
    """The answers of every term and adjacent pair, and each term's numbered and modified forms."""
    users: dict[Name, set[int]] = defaultdict(set)
    numbered: dict[int, set[Name]] = defaultdict(set)
    modified: dict[int, set[Name]] = defaultdict(set)
    terms, words = content.term.tolist(), content.words
    for i, (answer, gap) in enumerate(zip(content.answer.tolist(), content.gaps, strict=True)):
        users[terms[i],].add(answer)
        if gap in ((), ("#",)) and words[i].isalpha():
            name = terms[i], terms[i + 1]
            users[name].add(answer)
            is_number = words[i + 1][0].isdigit() or len(words[i + 1]) == 1
            (numbered[name[0]] if is_number else modified[name[1]]).add(name)
            if len(words[i]) == 1 and not is_number:
                numbered[~name[1]].add(name)  # The letter of "p value" is as good as a number.
    return users, numbered, modified


def _look_alikes(content: Content) -> Iterator[set[Name]]:
    """Pairs of terms that differ within; those that differ at the end are forms of one word."""
    students = content.term_students
    terms = [t for t in np.argsort(-students, kind="stable")[:_COMMONEST_TERMS].tolist() if students[t] > 1]
    stems = [content.stems[term] for term in terms]
    alike = process.cdist(stems, stems, scorer=Indel.normalized_similarity, score_cutoff=0.72)
    for i, j in zip(*np.nonzero(np.triu(alike, 1)), strict=True):
        shortest = min(len(stems[i]), len(stems[j]))
        if Prefix.similarity(stems[i], stems[j]) < min(shortest, 5) and shortest > 3:
            yield {(terms[i],), (terms[j],)}
