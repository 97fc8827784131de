"""Finding significant clusters: a greedy search on the nodes' scores proposes, and the clean-up decides."""

from collections import Counter

import numpy as np

from muddypoint.research.oslom.cleaning import Cleaner
from muddypoint.research.oslom.network import Network, Nodes

MOST_SWEEPS, MOST_JOINS = 12, 3
ALIKE = 0.8


def significant_clusters(cleaner: Cleaner, runs: int) -> list[Nodes]:
    """Search from new random orders, until a run finds nothing unlike what is known."""
    network = cleaner.network
    # Inside a dense component no part stands out, so moving single nodes may never assemble it.
    dense = [nodes for nodes in network.components() if network.density(nodes) > 0.5]
    found = [cluster for nodes in dense if (cluster := cleaner.clean(nodes))]
    for run in range(runs):
        known = len(found)
        proposals = _propose(network, cleaner.rng)
        cleaner.settle([proposal for proposal in proposals if _is_new(proposal, found)])
        for _ in range(1 + MOST_JOINS):
            failed = []
            for proposal in proposals:
                if _is_new(proposal, found):
                    if not (cluster := cleaner.clean(proposal)):
                        failed.append(proposal)
                    elif _is_new(cluster, found):
                        found.append(cluster)
            proposals = _joined(network, failed)
        if run and len(found) == known:
            break
    return found


def _is_new(nodes: Nodes, known: list[Nodes]) -> bool:
    return len(nodes) > 1 and all(
        len(nodes & other) <= ALIKE * max(len(nodes), len(other)) for other in known
    )


def _joined(network: Network, fragments: list[Nodes]) -> list[Nodes]:
    """Pieces of a faint community fail one by one, so pair up those with the most links beyond chance."""
    home = {node: number for number, nodes in enumerate(fragments) for node in nodes}
    ends = [sum(network.degree[node] for node in nodes) for nodes in fragments]
    links = Counter((home[a], home[b]) for a in home for b in network.edges[a] if home.get(b, -1) > home[a])
    excess = {(a, b): count - ends[a] * ends[b] / network.ends for (a, b), count in links.items()}
    free, joined = dict(enumerate(fragments)), []
    for a, b in sorted(excess, key=lambda pair: (-excess[pair], pair)):
        if excess[a, b] > 0 and a in free and b in free:
            joined.append(free.pop(a) | free.pop(b))
    return joined + list(free.values()) if joined else []


def _propose(network: Network, rng: np.random.Generator) -> list[Nodes]:
    """Start with each node alone, then move each in turn to the cluster that gives it the lowest score."""
    degree = network.degree
    home = {node: node for node in degree if degree[node]}
    ends, boundary = dict(degree), dict(degree)
    unsettled = set(home)
    for _ in range(MOST_SWEEPS):
        for node in rng.permutation(sorted(unsettled)).tolist():
            unsettled.discard(node)
            links, weight = _ties(network, node, home)
            old = home[node]
            ends[old] -= degree[node]
            boundary[old] -= degree[node] - 2 * links.get(old, 0)
            scores = {c: sum(network.tail(node, links[c], weight[c], ends[c], boundary[c])) for c in links}
            best = min(scores.values())
            equals = [cluster for cluster, score in scores.items() if score == best]
            new = home[node] = old if old in equals else equals[rng.integers(len(equals))]
            ends[new] += degree[node]
            boundary[new] += degree[node] - 2 * links[new]
            if new != old:
                unsettled.update(other for other in network.edges[node] if home[other] != new)
    members: dict[int, list[int]] = {}
    for node, cluster in home.items():
        members.setdefault(cluster, []).append(node)
    return sorted(map(frozenset, members.values()), key=len, reverse=True)


def _ties(network: Network, node: int, home: dict[int, int]) -> tuple[dict[int, int], dict[int, float]]:
    links: dict[int, int] = {}
    weights: dict[int, float] = {}
    for other, weight in network.edges[node].items():
        cluster = home[other]
        links[cluster] = links.get(cluster, 0) + 1
        weights[cluster] = weights.get(cluster, 0.0) + weight
    return links, weights
