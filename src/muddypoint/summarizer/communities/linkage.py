"""A hierarchy of communities, by average linkage on the graph of likely pairs."""

import heapq

import networkx as nx
import numpy as np

from muddypoint.arrays import Floats

_FAINT_EDGE = 0.03
_WEAKEST_JOIN = 0.08


def join_communities(chances: Floats) -> list[tuple[int, int]]:
    """The joins in order, the highest mean chance first. Each makes a node with the next free number."""
    firsts, seconds = np.nonzero(np.triu(chances > _FAINT_EDGE, 1))
    edges = list(zip(firsts.tolist(), seconds.tolist(), chances[firsts, seconds].tolist(), strict=True))
    graph = nx.empty_graph(len(chances))
    graph.add_weighted_edges_from(edges)
    queue = sorted((-chance, first, second) for first, second, chance in edges if chance >= _WEAKEST_JOIN)
    sizes, joins = [1] * len(chances), []
    while queue:
        _, first, second = heapq.heappop(queue)
        if first in graph and second in graph:
            joined = len(sizes)
            sizes.append(sizes[first] + sizes[second])
            joins.append((first, second))
            for neighbour, total in _contract(graph, first, second, joined).items():
                if (mean := total / (sizes[joined] * sizes[neighbour])) >= _WEAKEST_JOIN:
                    heapq.heappush(queue, (-mean, neighbour, joined))
    return joins


def _contract(graph: nx.Graph, first: int, second: int, joined: int) -> dict[int, float]:
    """An edge's weight is the sum of the chances between its two communities."""
    totals: dict[int, float] = {}
    for _, neighbour, weight in graph.edges((first, second), data="weight"):
        if neighbour not in (first, second):
            totals[neighbour] = totals.get(neighbour, 0) + weight
    graph.remove_nodes_from((first, second))
    graph.add_node(joined)
    graph.add_weighted_edges_from((joined, neighbour, total) for neighbour, total in totals.items())
    return totals
