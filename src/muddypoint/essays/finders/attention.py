"""Components from the co-attention scorer's attention (Zhang and Litman, 2020)."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from typing import ClassVar

import numpy as np

from muddypoint.arrays import Floats, Ints, unit
from muddypoint.essays.coattention import CoAttention
from muddypoint.essays.components import Components
from muddypoint.essays.finders.wording import Wording
from muddypoint.essays.material import Material
from muddypoint.research.paper.kmedoids import kmedoids

# K-medoids needs every pair's distance. Past this many phrases, medoids come from an even sample.
_MOST_CLUSTERED = 1200


class AttentionFinder:
    """`dropped` is the threshold on sentence attention, as the percentage of sentences below it."""

    GRID: ClassVar[Mapping[str, tuple[int, ...]]] = {
        "dropped": (25, 0, 50),
        "topics": (10, 6, 16),
        "examples": (5, 3, 10),
        "topic_words": (10, 6, 20),
        "example_words": (4, 3, 6),
    }

    def __init__(self, material: Material, network: CoAttention) -> None:
        lexicon = material.lexicon
        self._wording = Wording(material.source, lexicon)
        self._sentences = [set(sentence) for sentence in self._wording.sentences]
        in_source = set().union(*self._sentences)
        phrases = list(network.phrases(material.train.documents, lexicon))
        self._terms = [[t for t in map(lexicon.own_term, p.words) if t and t in in_source] for p in phrases]
        self._attention = np.array([phrase.attention for phrase in phrases])
        vectors = np.array([phrase.vector for phrase in phrases])
        self._vectors = unit(vectors - vectors.mean(axis=0))
        # Phrases x the source's sentences: how many words they share.
        self._shared = np.array(
            [[len(sentence.intersection(terms)) for sentence in self._sentences] for terms in self._terms],
            np.int8,
        )
        self._clusters = cache(self._topic_clusters)

    def __call__(
        self, dropped: int, topics: int, examples: int, topic_words: int, example_words: int
    ) -> Components:
        clusters = self._clusters(dropped, topics)
        counts = [self._count(cluster) for cluster in clusters]
        shares = [{term: n / count.total() for term, n in count.items()} for count in counts]
        owner = {t: max(range(len(shares)), key=lambda i: shares[i].get(t, 0)) for c in counts for t in c}
        taken: list[set[str]] = []
        return self._wording.components(
            [
                [term for term, _ in count.most_common() if owner[term] == index][:topic_words]
                for index, count in enumerate(counts)
            ],
            [
                [
                    self._example(part, example_words, taken)
                    for part in _cluster(self._vectors, cluster, examples)
                ]
                for cluster in clusters
            ],
        )

    def _topic_clusters(self, dropped: int, topics: int) -> list[Ints]:
        # A phrase that shares under two words with every sentence of the source is the student's own.
        is_attended = self._attention >= np.percentile(self._attention, dropped)
        kept = np.flatnonzero(is_attended & (self._shared.max(axis=1) > 1))
        return _cluster(self._vectors, kept, topics) if len(kept) else []

    def _example(self, phrases: Ints, words: int, taken: list[set[str]]) -> list[str]:
        """The commonest words that the phrases take from one sentence of the source, unless already taken.

        Words from several sentences would make an example that is nowhere in the source.
        """
        votes = np.maximum(self._shared[phrases] - 1, 0).sum(axis=0)
        for sentence in np.argsort(-votes, kind="stable")[: np.count_nonzero(votes)]:
            count = self._count(phrases[self._shared[phrases, sentence] > 1])
            terms = [term for term, _ in count.most_common() if term in self._sentences[sentence]][:words]
            if all(len(earlier.intersection(terms)) < min(len(terms), 3) for earlier in taken):
                taken.append(set(terms))
                return terms
        return []

    def _count(self, phrases: Iterable[int]) -> Counter[str]:
        return Counter(term for phrase in phrases for term in self._terms[phrase])


def _cluster(vectors: Floats, members: Ints, count: int) -> list[Ints]:
    """By cosine distance, the largest cluster first."""
    sample = vectors[members[np.linspace(0, len(members) - 1, min(len(members), _MOST_CLUSTERED), dtype=int)]]
    medoids = [cluster[0] for cluster in kmedoids(np.maximum(1 - sample @ sample.T, 0), count)]
    labels = (vectors[members] @ sample[medoids].T).argmax(axis=1)
    return sorted((members[labels == label] for label in np.unique(labels)), key=len, reverse=True)
