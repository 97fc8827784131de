"""Components from the source alone, by PositionRank (Florescu and Caragea, 2017)."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import ClassVar

import networkx as nx
import numpy as np

from muddypoint.essays.components import Components
from muddypoint.essays.documents import Document
from muddypoint.essays.finders.wording import Wording
from muddypoint.essays.lexicon import Lexicon, WordVectors
from muddypoint.research.paper.kmedoids import kmedoids
from muddypoint.text.tagging import tag

_WINDOW = 10
_LONGEST_PHRASE = 3

# A term and its part of speech, or None for a word that is no noun or adjective.
Token = tuple[str, str] | None


class PositionRankFinder:
    GRID: ClassVar[Mapping[str, tuple[int, ...]]] = {
        "keywords": (100, 50, 200),
        "topics": (10, 6, 16),
        "examples": (50, 25, 100),
    }

    def __init__(self, source: Document, lexicon: Lexicon, vectors: WordVectors) -> None:
        tagged = tag(source.text)
        tokens = [
            (term, part) if part.startswith(("NN", "JJ")) and (term := lexicon.own_term(word)) else None
            for word, part in zip(tagged.words, tagged.tags, strict=True)
        ]
        ranks = _ranks(tokens)
        self._keywords = sorted(ranks, key=lambda term: (-ranks[term], term))
        phrases = sorted(set(_noun_phrases(tokens)), key=lambda terms: (-sum(ranks[t] for t in terms), terms))
        self._phrases = [p for p in phrases if not any(set(p) < set(other) for other in phrases)]
        self._lexicon, self._vectors, self._wording = lexicon, vectors, Wording(source, lexicon)

    def __call__(self, keywords: int, topics: int, examples: int) -> Components:
        terms = self._keywords[:keywords]
        vectors = self._vectors([self._lexicon.terms[term] for term in terms])
        clusters = kmedoids(np.maximum(1 - vectors @ vectors.T, 0), topics) if terms else []
        return self._wording.components(
            [[terms[i] for i in cluster] for cluster in sorted(map(sorted, clusters))],
            [self._phrases[:examples]],
        )


def _ranks(tokens: list[Token]) -> dict[str, float]:
    """PageRank over co-occurrences, biased towards words that come early and often."""
    graph = nx.Graph()
    bias: dict[str, float] = {}
    pairs: Counter[tuple[str, ...]] = Counter()
    for position, token in enumerate(tokens, 1):
        if token:
            graph.add_node(token[0])
            bias[token[0]] = bias.get(token[0], 0) + 1 / position
            near = tokens[position : position + _WINDOW - 1]
            pairs.update(
                tuple(sorted((token[0], other[0]))) for other in near if other and other[0] != token[0]
            )
    graph.add_weighted_edges_from((*pair, count) for pair, count in pairs.items())
    return nx.pagerank(graph, personalization=bias)


def _noun_phrases(tokens: list[Token]) -> Iterator[tuple[str, ...]]:
    for _, group in groupby(tokens, bool):
        run = [token for token in group if token]
        while run and not run[-1][1].startswith("NN"):
            run.pop()
        if len(run) > 1:
            yield tuple(term for term, _ in run[-_LONGEST_PHRASE:])
