"""OSLOM beside Louvain on graphs with known communities, and its CPU time: python benchmarks/oslom.py"""

import time
from statistics import mean

import networkx as nx
from harness import verdict
from sklearn.metrics import normalized_mutual_info_score

from muddypoint.research.oslom import oslom

SEEDS = (11, 12, 13)


def louvain(graph):
    return nx.community.louvain_communities(graph, seed=0)


def planted(mixing, seed):
    graph = nx.planted_partition_graph(4, 32, 16 * (1 - mixing) / 31, 16 * mixing / 96, seed)
    return graph, graph.graph["partition"]


def lfr(mixing, seed, size=1000):
    graph = nx.LFR_benchmark_graph(
        size,
        2.5,
        1.5,
        mixing,
        average_degree=20,
        max_degree=50,
        min_community=20,
        max_community=60,
        seed=seed,
    )
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    return graph, list({frozenset(nodes) for _, nodes in graph.nodes(data="community")})


def labels(graph, cover):
    """NMI needs a partition: a homeless node stands alone, and a shared one goes with most of its edges."""

    def label(node):
        homes = [(len(nodes & graph[node].keys()), i) for i, nodes in enumerate(cover) if node in nodes]
        return max(homes)[1] if homes else -1 - node

    return [label(node) for node in graph]


def timed(method, graph):
    started = time.process_time()
    return method(graph), time.process_time() - started


def measure(method, graph, truth):
    cover, seconds = timed(method, graph)
    nmi = normalized_mutual_info_score(labels(graph, truth), labels(graph, cover))
    return nmi, 1 - len(set().union(*cover)) / len(graph), seconds


def compare(name, cases):
    crossing = mean(1 - nx.community.partition_quality(*case)[0] for case in cases)
    ours, theirs = (
        [mean(column) for column in zip(*(measure(method, *case) for case in cases), strict=True)]
        for method in (oslom, louvain)
    )
    print(
        f"{name}, {crossing:.0%} of edges crossing: OSLOM NMI {ours[0]:.3f}, {ours[1]:.0%} homeless, "
        f"{ours[2] * 1000:.0f} ms; Louvain NMI {theirs[0]:.3f}, {theirs[2] * 1000:.0f} ms",
        flush=True,
    )
    return ours[2], theirs[2]


def main():
    small = [nx.random_partition_graph([14, 10, 7, 5, 4], 0.75, 0.03, seed) for seed in range(100, 120)]
    ours, theirs = compare("planted, 40 nodes", [(graph, graph.graph["partition"]) for graph in small])
    verdict("40 nodes, CPU time over Louvain's", f"{ours / theirs:.1f}", "under 20", ours < 20 * theirs)
    for mixing in (0.125, 0.25, 0.375, 0.44):
        compare("planted, 128 nodes", [planted(mixing, seed) for seed in SEEDS])
    seconds = [
        compare("LFR, 1,000 nodes", [lfr(mu, seed) for seed in SEEDS])[0] for mu in (0.1, 0.3, 0.4, 0.5)
    ]
    growth = compare("LFR, 10,000 nodes", [lfr(0.1, SEEDS[0], 10_000)])[0] / seconds[0]
    verdict("ten times the nodes, CPU time", f"{growth:.1f} times", "under 20", growth < 20)
    graphs = [nx.gnp_random_graph(200, 0.05, seed) for seed in range(100, 120)]
    share = mean(len(set().union(*oslom(graph))) / len(graph) for graph in graphs)
    verdict("random graphs, nodes in a community", f"{share:.1%}", "under 5%", share < 0.05)
    print(f"Louvain finds {mean(len(louvain(graph)) for graph in graphs):.1f} communities in them")


if __name__ == "__main__":
    main()
