"""How surprising a node's links to a cluster are, and how surprising the best of many nodes is."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc, gammaincc

_NEGLIGIBLE, _HUGE = 1e-7, 1e250
# Many equal, middling scores look striking as order statistics, but only because links are whole numbers.
_WORST_SCORE = 0.1
_MOST_POPULATION = 1000


@lru_cache(maxsize=1 << 16)
def link_tail(links: int, degree: int, boundary: int, outside: int) -> tuple[float, float]:
    """The chances of more than, and of at least, `links` links from a node into a cluster.

    The null model rewires at random the `outside` edge ends that are not the cluster's, `degree` of them the
    node's, with the `boundary` ends that leave the cluster. Each term follows from its neighbour.
    """
    # With x links into the cluster, spare + x edges touch neither it nor the node.
    spare = (outside - boundary) // 2 - degree
    above, term = 0.0, 1.0
    for x in range(links, min(degree, boundary)):
        term *= (degree - x) * (boundary - x) / (2 * (x + 1) * (spare + x + 1))
        above += term
        if not _NEGLIGIBLE * above < term < _HUGE:
            break
    below, term = 0.0, 1.0
    for x in range(links, max(0, -spare), -1):
        term *= 2 * x * (spare + x) / ((degree - x + 1) * (boundary - x + 1))
        below += term
        if not _NEGLIGIBLE * below < term < _HUGE:
            break
    total = below + 1 + above
    return above / total, (above + 1) / total


def with_weights(low: float, high: float, links: int, weight: float) -> tuple[float, float]:
    """Join a `link_tail` with the chance that `links` exponential weights of mean 1 add up to `weight`."""
    chance = float(gammaincc(links, weight)) if links else 1.0
    return _product_tail(low * chance), _product_tail(high * chance)


def _product_tail(product: float) -> float:
    return product * (1 - math.log(product)) if product else 0.0


def score_limit(population: int) -> float:
    """Only lower scores are ranked, which by chance is 100 nodes at most."""
    return _WORST_SCORE * _MOST_POPULATION / max(population, _MOST_POPULATION)


def rank_scores(ranked: NDArray[np.float64], population: int) -> NDArray[np.float64]:
    """For each q, the chance that the best rank of `population` uniform scores is as striking as the q-th.

    `ranked` holds the scores under `score_limit`, ascending along its last axis.
    """
    order_statistic = bdtrc(np.arange(ranked.shape[-1]), population, ranked)
    # Trying every rank is like this many independent tries: a fit, which the tests check by simulation.
    tries = max(1, 0.6 + 0.85 * math.log(min(population, _MOST_POPULATION)) ** 1.3)
    return -np.expm1(-tries * order_statistic)
