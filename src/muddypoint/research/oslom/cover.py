"""From significant clusters to a cover: split those with parts, unite those without, and drop repeats."""

import math
from collections.abc import Hashable
from numbers import Real
from typing import TypeVar

import networkx as nx
import numpy as np

from muddypoint.errors import MuddypointError
from muddypoint.research.oslom.cleaning import STRICT, Cleaner
from muddypoint.research.oslom.network import Cluster, Network, Nodes
from muddypoint.research.oslom.search import significant_clusters

Node = TypeVar("Node", bound=Hashable)

MOST_RUNS, RUNS_WITHIN = 10, 2
# Parts stand for a cluster if they hold this share of it.
COVERAGE = 0.7
SMALLEST_WITH_PARTS = 6


def oslom(graph: "nx.Graph[Node]", *, p_value: float = 0.1, seed: int = 0) -> list[set[Node]]:
    """The smallest significant communities of an undirected graph, largest first.

    They may overlap, and a homeless node is in none. Edges count by their `weight`, if they have one.
    A higher `p_value` keeps weaker communities: at 1, only nodes without a homeless neighbour stay homeless.
    """
    if not 0 < p_value <= 1:
        raise MuddypointError(f"p_value must be above 0 and at most 1; got {p_value!r}")
    nodes = sorted(graph, key=repr)
    network = _network(graph, nodes)
    cleaner = Cleaner(network, p_value, np.random.default_rng(seed))
    clusters = [
        part for found in significant_clusters(cleaner, MOST_RUNS) for part in _minimal(cleaner, found)
    ]
    clusters = _without_repeats(_unite(cleaner, _without_repeats(clusters)))
    if p_value == 1:
        # Even a cluster that chance explains passes, such as a clique that is the whole graph.
        clusters += network.within(frozenset(network.degree).difference(*clusters)).components()
    return [{nodes[number] for number in cluster} for cluster in _largest_first(clusters)]


def _network(graph: "nx.Graph[Node]", nodes: list[Node]) -> Network:
    if graph.is_directed() or graph.is_multigraph():
        raise MuddypointError(
            f"graph must be undirected, without parallel edges; got a {type(graph).__name__}"
        )
    number = {node: position for position, node in enumerate(nodes)}
    weights: list[dict[int, float]] = [{} for _ in nodes]
    for a, b, weight in graph.edges(data="weight", default=1):
        if not (isinstance(weight, Real) and math.isfinite(weight)) or weight < 0:
            raise MuddypointError(f"an edge's weight must be a finite number of at least 0; got {weight!r}")
        if weight and a != b:
            weights[number[a]][number[b]] = weights[number[b]][number[a]] = float(weight)
    return Network({node: dict(sorted(edges.items())) for node, edges in enumerate(weights)})


def _minimal(cleaner: Cleaner, cluster: Nodes) -> list[Nodes]:
    """The cluster, or its parts if they are significant both within it and in the whole network."""
    network = cleaner.network
    if len(cluster) < SMALLEST_WITH_PARTS or (not network.is_weighted and network.density(cluster) == 1):
        return [cluster]
    inner = Cleaner(network.within(cluster), min(cleaner.tolerance, STRICT), cleaner.rng)
    parts = _without_repeats([p for p in significant_clusters(inner, RUNS_WITHIN) if p != cluster])
    if not _stand_for(parts, cluster):
        return [cluster]
    parts = [part for part in map(cleaner.clean, parts) if 0 < len(part) < len(cluster)]
    if not _stand_for(parts, cluster):
        return [cluster]
    return [smallest for part in parts for smallest in _minimal(cleaner, part)]


def _stand_for(parts: list[Nodes], whole: Nodes) -> bool:
    return len(parts) > 1 and len(whole & frozenset().union(*parts)) > COVERAGE * len(whole)


def _unite(cleaner: Cleaner, clusters: list[Nodes]) -> list[Nodes]:
    waiting, settled = _largest_first(clusters), []
    while waiting:
        cluster = Cluster(cleaner.network, nodes := waiting.pop(0))
        for other in waiting:
            if _attracts(cluster, other) and (union := _union(cleaner, nodes, other)):
                waiting.remove(other)
                waiting.insert(0, union)
                break
        else:
            settled.append(nodes)
    return settled


def _attracts(cluster: Cluster, other: Nodes) -> bool:
    """Whether at least half as many edges join the two as their degrees lead one to expect."""
    links = sum(cluster.links.get(node, 0) for node in other)
    ends = sum(cluster.network.degree[node] for node in other)
    return links * cluster.network.ends > cluster.ends * ends / 2


def _union(cleaner: Cleaner, first: Nodes, second: Nodes) -> Nodes:
    """Empty if the two are significant within their union, or the union is not significant itself."""
    both = first | second
    inner = Cleaner(cleaner.network.within(both), cleaner.tolerance, cleaner.rng)
    parts = [inner.prune(first), inner.prune(second)]
    if len(parts[0] | parts[1]) > COVERAGE * len(both):
        return frozenset()
    union = cleaner.clean(both)
    is_whole = all(len(union & part) > COVERAGE * len(part) for part in (first, second))
    return union if is_whole else frozenset()


def _without_repeats(clusters: list[Nodes]) -> list[Nodes]:
    """Of clusters that share most of the smaller's nodes, the larger stays."""
    kept: list[Nodes] = []
    covered: set[int] = set()
    for cluster in _largest_first(clusters):
        if not cluster <= covered and all(len(cluster & other) <= len(cluster) / 2 for other in kept):
            kept.append(cluster)
            covered |= cluster
    return kept


def _largest_first(clusters: list[Nodes]) -> list[Nodes]:
    return sorted(clusters, key=lambda cluster: (-len(cluster), sorted(cluster)))
