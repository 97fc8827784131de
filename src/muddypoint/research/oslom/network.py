"""A graph on whole numbers, and a cluster in it that keeps its counts as nodes come and go."""

from collections.abc import Iterable
from typing import Self

from muddypoint.research.oslom.statistics import link_tail, with_weights

Nodes = frozenset[int]


class Network:
    def __init__(self, weights: dict[int, dict[int, float]]) -> None:
        self.weights = weights
        self.degree = {node: len(edges) for node, edges in weights.items()}
        self.ends = sum(self.degree.values())
        self.is_weighted = len({weight for edges in weights.values() for weight in edges.values()}) > 1
        self.edges = _relative(weights) if self.is_weighted else weights

    def within(self, nodes: Nodes) -> Self:
        """The subgraph, as a network with a null model of its own."""
        return type(self)(
            {a: {b: w for b, w in self.weights[a].items() if b in nodes} for a in sorted(nodes)}
        )

    def density(self, nodes: Nodes) -> float:
        ends = sum(len(nodes.intersection(self.edges[node])) for node in nodes)
        return ends / (len(nodes) * (len(nodes) - 1))

    def components(self) -> list[Nodes]:
        """Those of two nodes or more."""
        found: list[Nodes] = []
        seen: set[int] = set()
        for start in self.edges:
            if start not in seen and self.degree[start]:
                reached, frontier = {start}, {start}
                while frontier := {b for a in frontier for b in self.edges[a]} - reached:
                    reached |= frontier
                seen |= reached
                found.append(frozenset(reached))
        return found

    def tail(self, node: int, links: int, weight: float, ends: int, boundary: int) -> tuple[float, float]:
        """The range of the node's score against a cluster without it. Low means strongly attached."""
        low, high = link_tail(links, self.degree[node], boundary, self.ends - ends)
        return with_weights(low, high, links, max(weight, 0)) if self.is_weighted else (low, high)


def _relative(weights: dict[int, dict[int, float]]) -> dict[int, dict[int, float]]:
    """Each weight over the expected one: the harmonic mean of its two nodes' mean weights."""
    inverse = {node: len(edges) / sum(edges.values()) for node, edges in weights.items() if edges}
    return {a: {b: w * (inverse[a] + inverse[b]) / 2 for b, w in weights[a].items()} for a in weights}


class Cluster:
    """`links` and `weight` say how each member and neighbour is tied to the members."""

    def __init__(self, network: Network, nodes: Iterable[int]) -> None:
        self.network = network
        self.members: set[int] = set()
        self.links: dict[int, int] = {}
        self.weight: dict[int, float] = {}
        self.ends = self.boundary = 0
        for node in sorted(nodes):
            self.add(node)

    def add(self, node: int) -> None:
        self.members.add(node)
        self._count(node, 1)

    def remove(self, node: int) -> None:
        self.members.remove(node)
        self._count(node, -1)

    def _count(self, node: int, sign: int) -> None:
        links, weights, degree = self.links, self.weight, self.network.degree[node]
        self.ends += sign * degree
        self.boundary += sign * (degree - 2 * links.get(node, 0))
        for other, weight in self.network.edges[node].items():
            links[other] = links.get(other, 0) + sign
            weights[other] = weights.get(other, 0.0) + sign * weight

    def tail(self, node: int) -> tuple[float, float]:
        """A member is scored as if it had just been taken out."""
        links, ends, boundary = self.links.get(node, 0), self.ends, self.boundary
        if not links:
            return 1.0, 1.0
        if node in self.members:
            degree = self.network.degree[node]
            ends, boundary = ends - degree, boundary - degree + 2 * links
        return self.network.tail(node, links, self.weight[node], ends, boundary)
