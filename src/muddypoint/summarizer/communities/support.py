"""Which clauses support which community. An answer with several clauses may support several."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from muddypoint.arrays import Floats, Ints
from muddypoint.summarizer.communities.hierarchy import Hierarchy
from muddypoint.summarizer.model.network import Network
from muddypoint.summarizer.phrases.clauses import Clause
from muddypoint.summarizer.similarity.scoring import Pairs

# The mean chance with a community's clauses at which another joins it, or stays in it.
_JOINS = 0.2
# So few clauses can each have a bullet, so only sure pairs are joined.
_FEW, _SURE = 4, 0.7


@dataclass(frozen=True, slots=True, repr=False)
class Community:
    """A clause from each answer that supports it, the most typical first."""

    clauses: Sequence[Clause]
    typicality: Floats


def find_communities(pairs: Pairs, copies: Sequence[int], network: Network) -> list[Community]:
    """Those of several answers, and then each clause of the sample whose answer is in none of them."""
    sample = pairs.chances.shape[1]
    if sample <= _FEW:
        pairs = replace(pairs, chances=_sure_chances(pairs))
    chosen = Hierarchy.of(pairs).choose(network, copies) if sample else []
    cores = [core for rows in chosen if len(core := _without_strays(rows, pairs.chances))]
    found = []
    if cores:
        chances, likeness = (
            np.stack([table[:, core].mean(axis=1) for core in cores], axis=1)
            for table in (pairs.chances, pairs.likeness)
        )
        places = _places(chances, cores, sample)
        typicality = np.maximum(chances + likeness, 0.01) / 2
        found = [_community(pairs, np.flatnonzero(places == n), typicality[:, n]) for n in range(len(cores))]
    placed = {clause.answer for community in found for clause in community.clauses}
    return found + [
        Community([clause], np.ones(1)) for clause in pairs.clauses[:sample] if clause.answer not in placed
    ]


def _sure_chances(pairs: Pairs) -> Floats:
    """The same words are a sure pair, even if the networks cannot tell whether they praise or complain."""
    said = [[terms for terms in clause.terms if terms] for clause in pairs.clauses]
    is_same = np.array([[one == other for other in said] for one in said], bool).reshape(pairs.chances.shape)
    return np.where(pairs.chances < _SURE, is_same, pairs.chances)


def _without_strays(core: Ints, chances: Floats) -> Ints:
    """Linkage puts every clause somewhere, so a large community gathers some that are unlike the rest."""
    among = chances[np.ix_(core, core)]
    return core if len(core) <= 3 else core[among.sum(axis=1) - among.diagonal() >= _JOINS * (len(core) - 1)]


def _places(chances: Floats, cores: Sequence[Ints], sample: int) -> Ints:
    """Each clause's community, or -1. Beyond the sample, a clause need only fit as well as the members do."""
    best = chances.argmax(axis=1)
    loosest = (
        np.array([np.quantile(chances[core, n], 0.15) for n, core in enumerate(cores)])
        if len(chances) > sample
        else np.ones(len(cores))
    )
    needed = np.where(np.arange(len(best)) < sample, _JOINS, np.minimum(loosest[best], _JOINS))
    places = np.where(chances.max(axis=1) >= needed, best, -1)
    for number, core in enumerate(cores):
        places[core] = number
    return places


def _community(pairs: Pairs, rows: Ints, typicality: Floats) -> Community:
    best: dict[int, int] = {}
    for row in rows[np.argsort(-typicality[rows], kind="stable")].tolist():
        best.setdefault(pairs.clauses[row].answer, row)
    return Community([pairs.clauses[row] for row in best.values()], typicality[list(best.values())])
