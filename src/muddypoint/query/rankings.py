"""How texts and documents are scored: by Query Terms Collocation, and by the two usual baselines."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from muddypoint.arrays import Flags, Floats, Ints, max_by, sum_by
from muddypoint.query.evidence import UNRELATED, Evidence, rarity
from muddypoint.query.terms import Query, bag_of_words, parse_query

# These were tuned on the courses that benchmarks/ask.py does not report.
_OFF_TOPIC_WEIGHT = 0.3
_MEANING_WEIGHT = 2.0
_SAME_MEANING = 0.55
_BREADTH_FLOOR = 0.3


class Ranking(Protocol):
    @property
    def by_meaning(self) -> bool: ...

    @property
    def lenient(self) -> bool:
        """Whether other spellings match, and not stems alone."""

    def parse(self, question: str) -> Query: ...

    def score_texts(
        self, query: Query, evidence: Evidence, counts: Ints, lengths: Ints, cosines: Floats
    ) -> Floats:
        """For the evidence's own texts, or for sentences of them."""

    def score_documents(self, query: Query, evidence: Evidence, text_scores: Floats) -> Floats: ...


@dataclass(frozen=True, slots=True)
class Collocation:
    by_meaning: bool = False
    lenient: bool = True

    def parse(self, question: str) -> Query:
        return parse_query(question)

    def score_texts(
        self, query: Query, evidence: Evidence, counts: Ints, lengths: Ints, cosines: Floats
    ) -> Floats:
        worth = _weights(query) * evidence.rarity
        by_words = _saturated(counts, lengths / evidence.usual_length, k=0.3, b=0.5) @ worth
        by_words /= ((counts > 0) @ worth).max(initial=1e-9)
        return by_words + _MEANING_WEIGHT * np.maximum(cosines - UNRELATED, 0)

    def score_documents(self, query: Query, evidence: Evidence, text_scores: Floats) -> Floats:
        """Combine breadth (the document has every term) and depth (single writers use several terms)."""
        users = np.stack([evidence.writers_of(column > 0) for column in evidence.counts.T], axis=1)
        sizes = np.maximum(evidence.sizes, 1)
        breadth = _saturated(users, sizes / sizes.mean()) @ (_weights(query) * rarity(users, len(sizes)))
        _, firsts, writers = np.unique(evidence.writers, return_index=True, return_inverse=True)
        best = max_by(writers, text_scores, len(firsts))
        depth = np.cbrt(np.bincount(evidence.documents[firsts], best**3, len(sizes)) / np.sqrt(sizes))
        return np.sqrt((_BREADTH_FLOOR + breadth / breadth.max(initial=1e-9)) * depth)


class _Baseline:
    by_meaning = False
    lenient = False

    def parse(self, question: str) -> Query:
        return bag_of_words(question)


class TermFrequency(_Baseline):
    def score_texts(
        self, query: Query, evidence: Evidence, counts: Ints, lengths: Ints, cosines: Floats
    ) -> Floats:
        return counts.sum(axis=1, dtype=float)

    def score_documents(self, query: Query, evidence: Evidence, text_scores: Floats) -> Floats:
        return sum_by(evidence.documents, text_scores, len(evidence.names))


class BM25(_Baseline):
    def score_texts(
        self, query: Query, evidence: Evidence, counts: Ints, lengths: Ints, cosines: Floats
    ) -> Floats:
        return _saturated(counts, lengths / evidence.usual_length) @ evidence.rarity

    def score_documents(self, query: Query, evidence: Evidence, text_scores: Floats) -> Floats:
        counts = sum_by(evidence.documents, evidence.counts, len(evidence.names))
        lengths = evidence.document_lengths
        return _saturated(counts, lengths / lengths.mean()) @ rarity(counts, len(lengths))


RANKINGS: dict[str, Ranking] = {
    "qtc": Collocation(),
    "meaning": Collocation(by_meaning=True),
    "bm25": BM25(),
    "tf": TermFrequency(),
}


def matches(query: Query, counts: Ints, cosines: Floats) -> Flags:
    """Texts with more than half of the topical words of one phrase, or with the query's meaning."""
    found = cosines >= _SAME_MEANING
    for phrase in query.phrases:
        columns = [query.column((word,)) for word in phrase if word.topical]
        found |= np.count_nonzero(counts[:, columns], axis=1) > len(columns) / 2
    return found


def matches_in_part(query: Query, counts: Ints, cosines: Floats) -> Flags:
    """Texts that match, or hold any topical term."""
    return counts[:, [term.topical for term in query.terms]].any(axis=1) | (cosines >= _SAME_MEANING)


def _weights(query: Query) -> Floats:
    """Square roots keep the terms' order, without letting a long question's first word outweigh its last."""
    return np.array([term.weight**0.5 * (1 if term.topical else _OFF_TOPIC_WEIGHT) for term in query.terms])


def _saturated(counts: np.ndarray, relative_lengths: np.ndarray, k: float = 1.2, b: float = 0.75) -> Floats:
    """BM25's term frequency: repeats add less and less, and a long text's count for less."""
    return counts * (k + 1) / (counts + k * (1 - b + b * relative_lengths)[:, None])
