"""The clean-up of one cluster: take in significant neighbours, and drop members until one is significant."""

from collections.abc import Iterable

import numpy as np

from muddypoint.research.oslom.network import Cluster, Network, Nodes
from muddypoint.research.oslom.statistics import rank_scores, score_limit

# A higher tolerance keeps weaker clusters. It must not let every cluster swallow its neighbours.
STRICT = 0.1
DRAWS = 25
ROUNDS = 3
# A node joins a second cluster only if it knows at least this much of it, for what it knows of its first.
LEAST_RELATIVE_SHARE = 0.25


class Cleaner:
    def __init__(self, network: Network, tolerance: float, rng: np.random.Generator) -> None:
        self.network, self.tolerance, self.rng = network, tolerance, rng
        self._cleaned: dict[Nodes, Nodes] = {}
        self._pruned: dict[Nodes, Nodes] = {}
        self._share_at_home: dict[int, float] = {}

    def settle(self, proposals: list[Nodes]) -> None:
        """Give nodes a home. Otherwise a few stray links let a huge cluster eat small ones, node by node."""
        homes = [home for home in map(self.prune, proposals) if home]
        edges = self.network.edges
        self._share_at_home |= {
            n: len(home.intersection(edges[n])) / len(home) for home in homes for n in home
        }

    def clean(self, nodes: Nodes) -> Nodes:
        """The significant cluster that these nodes lead to, which is empty if there is none."""
        if nodes not in self._cleaned:
            cleaned = nodes
            for _ in range(ROUNDS):
                before, cleaned = cleaned, self.prune(self._grow(cleaned))
                if cleaned == before or cleaned in self._cleaned:
                    cleaned = self._cleaned.get(cleaned, cleaned)
                    break
            self._cleaned[nodes] = self._cleaned[cleaned] = cleaned
        return self._cleaned[nodes]

    def _grow(self, nodes: Nodes) -> Nodes:
        cluster, tolerance = Cluster(self.network, nodes), min(self.tolerance, STRICT)
        while admitted := self._significant(cluster, self._free_to_join(cluster), tolerance):
            for node in admitted:
                cluster.add(node)
        return frozenset(cluster.members)

    def _free_to_join(self, cluster: Cluster) -> list[int]:
        least = LEAST_RELATIVE_SHARE * len(cluster.members)
        outsiders = cluster.links.keys() - cluster.members
        return [node for node in outsiders if cluster.links[node] >= least * self._share_at_home.get(node, 0)]

    def prune(self, nodes: Nodes) -> Nodes:
        if nodes not in self._pruned:
            self._pruned[nodes] = self._prune(nodes)
        return self._pruned[nodes]

    def _prune(self, nodes: Nodes) -> Nodes:
        """Take out the worst member until some of those taken out deserve to come back."""
        cluster, removed = Cluster(self.network, nodes), []
        while len(cluster.members) > 1:
            worst = max(cluster.members, key=lambda node: (sum(cluster.tail(node)), node))
            cluster.remove(worst)
            removed.append(worst)
            if admitted := self._significant(cluster, removed, self.tolerance):
                return frozenset(cluster.members.union(admitted))
        return frozenset()

    def _significant(self, cluster: Cluster, outsiders: Iterable[int], tolerance: float) -> list[int]:
        """The best outsiders, down to the first rank that chance does not explain, and their equals."""
        population = len(self.network.degree) - len(cluster.members)
        limit = score_limit(population)
        tails = ((cluster.tail(node), node) for node in outsiders)
        ranked = sorted(
            (score, low, high, n) for (low, high), n in tails if (score := (low + high) / 2) < limit
        )
        if not ranked:
            return []
        # A count of links gives a range of scores. Draw within it, and let the draws vote.
        _, low, high, _ = np.array(ranked).T
        draws = np.sort(low + (high - low) * self.rng.random((DRAWS, len(ranked))))
        passes = rank_scores(draws, population) <= tolerance
        votes = np.logical_or.accumulate(passes, axis=1).sum(axis=0) > DRAWS / 2
        if not votes[-1]:
            return []
        cutoff = high[votes.argmax()]
        return [node for score, _, _, node in ranked if score <= cutoff]
