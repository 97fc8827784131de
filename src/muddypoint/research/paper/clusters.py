"""The paper's ways to group phrases, given a table of their similarities."""

import math

import networkx as nx
import numpy as np

from muddypoint.arrays import Floats
from muddypoint.errors import MuddypointError
from muddypoint.research.oslom import oslom
from muddypoint.research.paper.kmedoids import kmedoids
from muddypoint.research.paper.lexrank import by_lexrank
from muddypoint.research.paper.similarity.ensemble import ALIKE

Clusters = list[list[int]]

# The paper's setting, "to encourage more communities" in graphs this small.
_P_VALUE = 1.0
_MOST_EDGES = 500_000


def medoid_clusters(similarity: Floats) -> Clusters:
    """K is the square root of the number of phrases."""
    return kmedoids(1 - similarity, math.ceil(math.sqrt(len(similarity))))


def oslom_clusters(similarity: Floats) -> Clusters:
    """The communities among phrases that are alike. A phrase in none of them is a cluster of its own."""
    weights = np.triu(np.where(similarity >= ALIKE, similarity, 0), 1)
    if (edges := np.count_nonzero(weights)) > _MOST_EDGES:
        raise MuddypointError(
            f"cdsum takes at most {_MOST_EDGES:,} pairs of alike phrases in a group; got {edges:,}. "
            "Use --system default"
        )
    graph = nx.from_numpy_array(weights)
    found: list[set[int]] = oslom(graph, p_value=_P_VALUE)
    communities = sorted(map(sorted, found))
    return communities + [[phrase] for phrase in sorted(set(graph).difference(*communities))]


def central_phrases(most: int, similarity: Floats) -> Clusters:
    """No clustering: the most central phrases, each with its repeats."""
    clusters: Clusters = []
    taken = np.zeros(len(similarity), bool)
    for phrase in by_lexrank(similarity):
        if not taken[phrase] and len(clusters) < most:
            repeats = (similarity[phrase] == 1) & ~taken
            clusters.append(np.flatnonzero(repeats).tolist())
            taken |= repeats
    return clusters
