import itertools
import random

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import normalized_mutual_info_score

from muddypoint.errors import MuddypointError
from muddypoint.research.oslom import oslom
from muddypoint.research.oslom.statistics import link_tail, rank_scores, score_limit


def cliques(*sizes):
    return nx.disjoint_union_all([nx.complete_graph(size) for size in sizes])


def nmi(graph, truth, found):
    """A homeless node counts as a community of its own."""
    labels = [{node: i for i, nodes in enumerate(cover) for node in nodes} for cover in (truth, found)]
    return normalized_mutual_info_score(*([of.get(node, -1 - node) for node in graph] for of in labels))


def matchings(ends):
    if not ends:
        yield []
    for i in range(1, len(ends)):
        for rest in matchings(ends[1:i] + ends[i + 1 :]):
            yield [ends[0] + ends[i], *rest]


@pytest.mark.parametrize(("degree", "boundary", "rest"), [(3, 3, 4), (2, 4, 4), (4, 3, 3), (3, 5, 2)])
def test_the_null_model_agrees_with_counting_every_rewiring(degree, boundary, rest):
    every = matchings("c" * boundary + "n" * degree + "r" * rest)
    counts = np.array([edges.count("cn") for edges in every if not {"cc", "nn"} & set(edges)])
    for links in set(counts.tolist()):
        expected = (counts > links).mean(), (counts >= links).mean()
        assert link_tail(links, degree, boundary, degree + rest) == pytest.approx(expected)


@pytest.mark.parametrize("population", [1, 5, 30, 300, 2000])
def test_random_scores_pass_about_as_often_as_the_p_value(population):
    ranked = np.sort(np.random.default_rng(0).random((2000, population)))[:, :150]
    ranked[ranked >= score_limit(population)] = 1
    assert (rank_scores(ranked, population).min(axis=1) < 0.1).mean() == pytest.approx(0.1, abs=0.03)


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_partition_is_recovered(seed):
    graph = nx.planted_partition_graph(4, 32, 13 / 31, 3 / 96, seed)
    assert nmi(graph, graph.graph["partition"], oslom(graph, seed=seed)) > 0.97


def test_an_lfr_graph_is_recovered_about_as_well_as_by_louvain():
    graph = nx.LFR_benchmark_graph(
        300, 2.5, 1.5, 0.15, average_degree=16, max_degree=40, min_community=20, max_community=60, seed=1
    )
    truth = {frozenset(nodes) for _, nodes in graph.nodes(data="community")}
    louvain = nmi(graph, truth, nx.community.louvain_communities(graph, seed=0))
    assert nmi(graph, truth, oslom(graph)) > max(0.9, louvain - 0.05)


def test_almost_nothing_in_a_random_graph_is_significant():
    graphs = [nx.gnp_random_graph(100, 0.1, seed) for seed in range(5)]
    graphs += [nx.barabasi_albert_graph(100, 4, seed) for seed in range(5)]
    assert sum(len(nodes) for graph in graphs for nodes in oslom(graph)) < 0.03 * 1000


@pytest.mark.parametrize("p_value", [0.1, 1.0])
def test_a_node_in_two_cliques_is_in_both(p_value):
    graph = nx.compose(nx.complete_graph(7), nx.complete_graph(range(6, 12)))
    assert oslom(graph, p_value=p_value) == [set(range(7)), set(range(6, 12))]


def test_a_node_tied_loosely_to_everything_is_homeless():
    graph = cliques(8, 8, 8, 8)
    graph.add_edges_from(("drifter", node) for node in (0, 8, 16, 24))
    assert oslom(graph) == [set(range(start, start + 8)) for start in (0, 8, 16, 24)]


@pytest.mark.parametrize("p_value", [0.1, 1.0])
def test_small_cliques_in_a_long_ring_stay_apart(p_value):
    found = oslom(nx.ring_of_cliques(30, 5), p_value=p_value)
    assert sorted(found, key=min) == [set(range(start, start + 5)) for start in range(0, 150, 5)]


@pytest.mark.parametrize("p_value", [0.1, 1.0])
def test_a_huge_community_does_not_swallow_small_ones(p_value):
    graph = nx.random_partition_graph([120, 80, 40, 20, 10], 0.85, 0.01, 0)
    assert oslom(graph, p_value=p_value) == graph.graph["partition"]


def test_a_node_may_join_a_large_clique_and_a_small_one():
    graph = nx.compose(nx.complete_graph(20), nx.complete_graph(range(19, 24)))
    assert oslom(graph) == [set(range(20)), set(range(19, 24))]


def test_a_higher_p_value_keeps_weaker_communities():
    triangles = nx.barbell_graph(3, 0)
    assert oslom(triangles) == []
    assert oslom(triangles, p_value=1.0) == [{0, 1, 2}, {3, 4, 5}]


def test_weights_decide_where_links_are_even():
    graph = nx.ring_of_cliques(4, 8)
    graph.add_edges_from(("torn", node) for node in (2, 3, 10, 11))
    assert not any("torn" in nodes for nodes in oslom(graph))
    graph.add_edges_from([("torn", 10), ("torn", 11)], weight=20)
    assert [nodes for nodes in oslom(graph) if "torn" in nodes] == [{"torn", *range(8, 16)}]


@settings(max_examples=60)
@given(st.lists(st.integers(1, 12), min_size=1, max_size=7), st.booleans())
def test_at_p_value_1_separate_cliques_are_the_communities(sizes, weighted):
    graph, rng = cliques(*sizes), random.Random(0)
    if weighted:
        nx.set_edge_attributes(graph, {edge: rng.uniform(0.5, 1) for edge in graph.edges}, "weight")
    expected = [sorted(nodes) for nodes in nx.connected_components(graph) if len(nodes) > 1]
    assert sorted(map(sorted, oslom(graph, p_value=1.0))) == sorted(expected)


@settings(max_examples=100)
@given(st.integers(0, 24), st.floats(0, 1), st.sampled_from([0.01, 0.1, 0.5, 1.0]), st.integers(0, 999))
def test_any_graph_gives_the_same_cover_in_any_order(size, density, p_value, seed):
    rng = random.Random(seed)
    nodes = [f"phrase {number}" for number in range(size)]
    pairs = [pair for pair in itertools.combinations_with_replacement(nodes, 2) if rng.random() < density]
    edges = [(a, b, {"weight": rng.choice([0, 1, 1, 20]) if seed % 2 else 1}) for a, b in pairs]
    first, second = nx.empty_graph(nodes), nx.empty_graph(rng.sample(nodes, size))
    first.add_edges_from(edges)
    second.add_edges_from(rng.sample(edges, len(edges)))
    found = oslom(first, p_value=p_value, seed=seed)
    assert found == oslom(second, p_value=p_value, seed=seed)
    assert all(len(community) > 1 and community <= set(nodes) for community in found)
    assert not any(a <= b for a, b in itertools.permutations(found, 2))


@pytest.mark.parametrize(
    ("graph", "p_value", "message"),
    [
        (nx.path_graph(3), 0, "p_value"),
        (nx.path_graph(3), float("nan"), "p_value"),
        (nx.DiGraph([(0, 1)]), 0.1, "undirected"),
        (nx.Graph([(0, 1, {"weight": -1})]), 0.1, "weight"),
    ],
)
def test_bad_arguments_are_named(graph, p_value, message):
    with pytest.raises(MuddypointError, match=message):
        oslom(graph, p_value=p_value)
