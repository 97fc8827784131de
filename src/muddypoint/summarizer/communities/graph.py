"""A group as a weighted graph of phrases and answers."""

from typing import NamedTuple

import networkx as nx
import numpy as np

from muddypoint.summarizer.similarity.scoring import Scored

_WEAKEST_EDGE = 0.2


class Phrase(NamedTuple):
    """A phrase's node. An answer's node is its number."""

    number: int


def issue_graph(scored: Scored) -> nx.Graph:
    """Phrase nodes carry their `terms`, their `merit` as a label, and the answers that are its `users`."""
    shortlist = scored.shortlist
    phrases = [Phrase(number) for number in range(len(shortlist))]
    graph = nx.Graph()
    if not phrases:
        return graph
    merits = np.maximum(shortlist.facts["quality"] + 0.4 * shortlist.facts["pairs"], 0.01).round(4).tolist()
    for phrase, key, merit in zip(phrases, shortlist.candidates.keys, merits, strict=True):
        graph.add_node(
            phrase,
            terms=frozenset(key),
            merit=merit,
            users=frozenset(np.flatnonzero(shortlist.contains[phrase.number]).tolist()),
        )
    for weights, nodes in (
        (scored.support, range(scored.support.shape[1])),
        (np.triu(scored.same, 1), phrases),
    ):
        rows, columns = np.nonzero(weights >= _WEAKEST_EDGE)
        edges = zip(rows.tolist(), columns.tolist(), weights[rows, columns].tolist(), strict=True)
        graph.add_weighted_edges_from((phrases[row], nodes[column], weight) for row, column, weight in edges)
    return graph
