"""Communities grown one by one around the best label whose supporters are not yet covered."""

from dataclasses import dataclass

import networkx as nx

from muddypoint.summarizer.communities.graph import Phrase
from muddypoint.summarizer.phrases.token_features import LARGEST_CLASS
from muddypoint.summarizer.similarity.scoring import SUPPORTS

# A bullet with less promise than this would be filler.
_LEAST_PROMISE = 0.03
_SHARED_PROMISE = 0.008
_SHARING = 0.85
_VARIANT = 0.7
# An issue of several students that misses the cut still gets a community, lest it swell its neighbour.
_SPARE = 5
_SEVERAL = 3


@dataclass(frozen=True, slots=True)
class Community:
    """A label, its other wordings, and the answers tied to it with their weights. Communities overlap."""

    label: int
    variants: tuple[int, ...]
    answers: dict[int, float]


def seeded_communities(graph: nx.Graph, most: int) -> list[Community]:
    supporters = {
        phrase: {node: edge["weight"] for node, edge in edges.items() if isinstance(node, int)}
        for phrase, edges in graph.adjacency()
        if isinstance(phrase, Phrase)
    }
    novelty = dict.fromkeys(supporters, 1.0)
    covered: dict[int, float] = {}
    seeds: list[Phrase] = []
    scale = min(1.0, LARGEST_CLASS / max(len(graph) - len(supporters), 1))
    while novelty and len(seeds) < most + _SPARE:
        if len(seeds) >= most:
            novelty = {p: new for p, new in novelty.items() if _is_apart(graph.nodes[p]["users"], covered)}
        promise = {
            phrase: graph.nodes[phrase]["merit"] * new * _reach(supporters[phrase], covered, scale)
            for phrase, new in novelty.items()
        }
        worthy = [p for p in promise if not seeds or promise[p] >= _least_promise(graph, p)]
        if not worthy:
            break
        seed = max(worthy, key=promise.__getitem__)
        seeds.append(seed)
        covered |= {
            answer: weight for answer, weight in supporters[seed].items() if weight > covered.get(answer, 0)
        }
        # A phrase made only of other bullets' words joins two issues, and names no third.
        said = frozenset().union(*(graph.nodes[seed]["terms"] for seed in seeds))
        novelty = {
            phrase: min(new, apart)
            for phrase, new in novelty.items()
            if not graph.nodes[phrase]["terms"] <= said and (apart := _apart(graph, phrase, seed))
        }
    return [
        Community(
            seed.number,
            tuple(
                node.number
                for node in supporters
                if _likeness(graph, seed, node) >= _VARIANT and node not in seeds
            ),
            {answer: weight for answer, weight in supporters[seed].items() if weight >= SUPPORTS},
        )
        for seed in seeds
    ]


def _is_apart(users: frozenset[int], covered: dict[int, float]) -> bool:
    loose = sum(covered.get(answer, 0) < 0.6 for answer in users)
    return loose >= max(_SEVERAL, len(users) / 2)


def _least_promise(graph: nx.Graph, phrase: Phrase) -> float:
    return _SHARED_PROMISE if len(graph.nodes[phrase]["users"]) > 1 else _LEAST_PROMISE


def _reach(supporters: dict[int, float], covered: dict[int, float], scale: float) -> float:
    """The share of a phrase's support that is not yet covered, and a little for how much that is."""
    fresh = gained = 0.0
    for answer, weight in supporters.items():
        taken = covered.get(answer, 0.0)
        fresh += weight * (1 - taken)
        if weight > taken:
            gained += weight - taken
    return float(fresh / sum(supporters.values()) * (scale * gained) ** 0.3)


def _apart(graph: nx.Graph, phrase: Phrase, seed: Phrase) -> float:
    """How surely a phrase names another issue than the seed: never, if one's words contain the other's."""
    ours, theirs = graph.nodes[phrase]["terms"], graph.nodes[seed]["terms"]
    if ours <= theirs or theirs <= ours:
        return 0.0
    users = graph.nodes[phrase]["users"]
    if len(users) == 1 and users <= graph.nodes[seed]["users"]:
        return 0.0  # A detail of one answer, which its quote will show.
    return (1 - _likeness(graph, phrase, seed)) * (_SHARING if ours & theirs else 1.0)


def _likeness(graph: nx.Graph, phrase: Phrase, other: Phrase) -> float:
    return float(graph.get_edge_data(phrase, other, {"weight": 0.0})["weight"])
