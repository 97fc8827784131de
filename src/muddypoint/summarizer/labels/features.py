"""What is known of a community's words and of its candidate labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from muddypoint.arrays import Features, Floats, unit
from muddypoint.summarizer.communities.support import Community
from muddypoint.summarizer.labels.candidates import Candidate, candidates_in
from muddypoint.summarizer.labels.teachers import teachers_words
from muddypoint.summarizer.phrases.clauses import Clause
from muddypoint.summarizer.phrases.words import terms_of
from muddypoint.text.languages import dictionary, stop_words

_SOURCES = 10
_COUNTED = 40


@dataclass(frozen=True, slots=True)
class Setting:
    """What a label is read against: the prompt, and the words of the whole class."""

    language: str
    prompt_terms: set[str]
    uses: Counter[str]
    answers: int
    teachers: set[str]

    @classmethod
    def of(cls, clauses: Sequence[Clause], prompt: str, language: str) -> Self:
        used = {(clause.answer, term) for clause in clauses for terms in clause.terms for term in terms}
        answers = len({answer for answer, _ in used})
        uses, teachers = Counter(term for _, term in used), teachers_words({one.text for one in clauses})
        return cls(language, terms_of(prompt, language), uses, answers, teachers)

    def is_teacher(self, clause: Clause, words: slice = slice(None)) -> bool:
        """Whether those words are a teacher's name and no more."""
        pairs = zip(clause.lower[words], clause.terms[words], strict=True)
        return self.teachers.issuperset(word for word, terms in pairs if terms)

    def content(self, clause: Clause, words: slice = slice(None)) -> list[str]:
        """The terms of the words that are not stop words."""
        stop = stop_words(self.language)
        pairs = zip(clause.lower[words], clause.terms[words], strict=True)
        return [term for word, terms in pairs if word not in stop for term in terms]


@dataclass(frozen=True, slots=True)
class Options:
    """`used` has a row per supporter and `holds` a row per candidate. Both have a column per term."""

    setting: Setting
    community: Community
    candidates: list[Candidate]
    sources: list[int]
    terms: dict[str, int]
    used: Floats
    holds: Floats

    @classmethod
    def of(cls, community: Community, setting: Setting) -> Self:
        clauses = community.clauses[:_COUNTED]
        stop = stop_words(setting.language)
        found = [
            (n, one) for n, clause in enumerate(clauses[:_SOURCES]) for one in candidates_in(clause, stop)
        ]
        contents = [setting.content(clause) for clause in clauses]
        terms = {term: n for n, term in enumerate(dict.fromkeys(term for own in contents for term in own))}
        used = _incidence(contents, terms)
        holds = _incidence([setting.content(one.clause, one.words) for _, one in found], terms)
        return cls(setting, community, [one for _, one in found], [n for n, _ in found], terms, used, holds)

    def term_features(self) -> Features:
        clauses, setting = self.community.clauses[:_COUNTED], self.setting
        marked = np.zeros((3, *self.used.shape), np.float32)
        commonness = np.zeros(len(self.terms))
        known = dictionary(setting.language)
        for row, clause in enumerate(clauses):
            columns = zip(
                clause.lower,
                clause.terms,
                clause.marks.key.tolist(),
                clause.marks.inside.tolist(),
                strict=True,
            )
            for word, terms, key, inside in columns:
                for term in terms:
                    if (column := self.terms.get(term)) is not None:
                        marked[0, row, column], marked[1, row, column] = key, inside
                        commonness[column] = known.get(word, 0)
        keys, users = marked[0], self.used.sum(axis=0)
        typical = self.community.typicality[:_COUNTED] / (self.community.typicality[:_COUNTED].sum() + 1e-6)
        in_class = np.array([setting.uses[term] for term in self.terms])
        weight = keys.mean(axis=0)
        return {
            "users": np.log(users),
            "share": users / len(clauses),
            "typical_share": typical @ self.used,
            "mean_key": keys.sum(axis=0) / users,
            "best_key": keys.max(axis=0),
            "weight": weight,
            "of_best_weight": weight / (weight.max(initial=0) + 1e-3),
            "weight_rank": np.log1p((weight[:, None] < weight).sum(axis=1)),
            "part_of_clause": (keys / (keys.sum(axis=1, keepdims=True) + 0.1)).sum(axis=0) / users,
            "in_phrase": marked[1].sum(axis=0) / users,
            "outside": np.maximum(in_class / max(setting.answers, 1) - users / len(clauses) * self._share, 0),
            "own": np.minimum(
                users / len(clauses) * len(self.community.clauses) / np.maximum(in_class, 1), 1
            ),
            "in_prompt": [term in setting.prompt_terms for term in self.terms],
            "commonness": np.log1p(commonness) / 10,
            "size": np.log(len(clauses)),
            "community_share": self._share,
        }

    def label_features(self, wanted: Floats) -> Features:
        """`wanted` has each term's chance of being in a good label."""
        sizes, matched = self.holds.sum(axis=1), self.holds @ wanted
        clauses = self.community.clauses[:_COUNTED]
        covered = (self.holds * wanted) @ self.used.T / (matched[:, None] + 1e-3)
        centre = unit(np.mean([clause.vectors[1] for clause in clauses], axis=0))
        likeness = np.array([clause.vectors[1] @ centre for clause in clauses])
        whole = np.array([one.whole for one in self.candidates])
        expected = 2 * matched / (sizes + wanted.sum() + 0.5)
        stance = np.mean([clause.stance for clause in clauses], axis=0)
        return {
            "expected": expected,
            "under_best": expected - expected.max(),
            "precision": matched / (sizes + 0.1),
            "recall": matched / (wanted.sum() + 0.1),
            "best_term": (self.holds * wanted).max(axis=1, initial=0),
            "terms": sizes,
            "one_term": sizes < 2,
            "covered": covered.mean(axis=1),
            "repeated": np.log1p((self.holds @ self.used.T == sizes[:, None]).sum(axis=1)),
            "whole": np.maximum(whole, -12) / 4,
            "edges[]": [self._edges(one) for one in self.candidates],
            "typicality": self.community.typicality[self.sources],
            "likeness": likeness[self.sources],
            "same_stance": np.array([clause.stance @ stance for clause in clauses])[self.sources],
            "stance[]": stance,
            "size": np.log(len(clauses)),
        }

    @property
    def _share(self) -> float:
        return min(len(self.community.clauses) / max(self.setting.answers, 1), 1)

    def _edges(self, candidate: Candidate) -> Sequence[float]:
        clause, words = candidate.clause, candidate.words
        first, last, stop = words.start, words.stop - 1, stop_words(self.setting.language)
        return (
            (words.stop - first) / 4,
            clause.marks.begins[first],
            clause.marks.ends[last],
            clause.lower[first] in stop,
            clause.lower[last] in stop,
            not all(clause.terms[words]),
        )


def _incidence(rows: Sequence[Sequence[str]], columns: dict[str, int]) -> Floats:
    table = np.zeros((len(rows), len(columns)), np.float32)
    table[
        [row for row, own in enumerate(rows) for _ in own], [columns[term] for own in rows for term in own]
    ] = 1
    return table
