"""Choosing, in the hierarchy of communities, those that are each one whole issue.

No one threshold suits every class: a lecture on one topic needs finer bullets than a course evaluation.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from muddypoint.arrays import Features, Flags, Floats, Ints
from muddypoint.summarizer.communities.linkage import join_communities
from muddypoint.summarizer.model.network import Network
from muddypoint.summarizer.similarity.scoring import Pairs

# A community is worth having if more than this share of its students are rightly in it.
_BREAK_EVEN = 0.31
# An answer that several wrote is a bullet already, so a community of such answers must beat this share.
_REPEATED = 0.6


@dataclass(frozen=True, slots=True, repr=False)
class Hierarchy:
    """The first nodes are the sample's clauses, and each later one joins two before it.

    `holds` has a row per node and a column per clause, and `has_answer` a column for each of `answers`.
    """

    pairs: Pairs
    joins: Ints
    holds: Floats
    answers: Ints
    has_answer: Flags

    @classmethod
    def of(cls, pairs: Pairs) -> Self:
        count = pairs.chances.shape[1]
        joins = join_communities(pairs.chances[:count])
        holds = np.eye(count + len(joins), count, dtype=np.float32)
        for node, (first, second) in enumerate(joins, count):
            holds[node] = holds[first] + holds[second]
        by_clause = np.array([clause.answer for clause in pairs.clauses[:count]])
        answers = np.unique(by_clause)
        has_answer = holds @ (by_clause[:, None] == answers) > 0
        return cls(pairs, np.array(joins, int).reshape(-1, 2), holds, answers, has_answer)

    @property
    def students(self) -> Ints:
        """Those with the very same words count once, as they say no more about where the words belong."""
        return self.has_answer.sum(axis=1)

    def choose(self, network: Network, copies: Sequence[int]) -> list[Ints]:
        """Each chosen community's clauses, the largest first. `copies` counts each answer's students."""
        students, count = self.students, self.holds.shape[1]
        weights = self.has_answer @ np.minimum(copies, 2)[self.answers]
        worth = weights * (network.predict(self.features())[:, 0] - _BREAK_EVEN)
        alone = (weights > 1) * weights * (_REPEATED - _BREAK_EVEN)
        best: list[tuple[float, list[int]]] = [(alone[node], []) for node in range(count)]
        for node, (first, second) in enumerate(self.joins.tolist(), count):
            apart = best[first][0] + best[second][0], best[first][1] + best[second][1]
            best.append((worth[node], [node]) if students[node] > 1 and worth[node] > apart[0] else apart)
        chosen = [node for root in np.setdiff1d(range(len(best)), self.joins) for node in best[root][1]]
        return [np.flatnonzero(self.holds[node]) for node in sorted(chosen, key=lambda node: -students[node])]

    def features(self) -> Features:
        holds, count, students = self.holds, self.holds.shape[1], self.students
        sizes, terms = holds.sum(axis=1), np.pad(self.pairs.terms, ((0, 0), (0, 1)))
        smaller = np.concatenate([np.ones(count), sizes[self.joins].min(axis=1)])
        weights, users = holds @ terms / sizes[:, None], holds @ (terms > 0)
        named = (2 * users / (sizes[:, None] + (terms > 0).sum(axis=0)) * np.sqrt(terms.max(axis=0))).max(
            axis=1
        )
        return {
            **self._ties("chance", self.pairs.chances[:count]),
            **self._ties("likeness", self.pairs.likeness[:count]),
            "clauses": np.log(np.minimum(sizes, 60)),
            "students": np.log(np.minimum(students, 60)),
            "share": students / len(self.answers),
            "smaller_part": np.log(np.minimum(smaller, 30)),
            "balance": smaller / sizes,
            "sibling": np.log1p(np.clip(self._of_parent(sizes) - sizes, 0, 60)),
            "class_size": np.log(min(count, 150)),
            "communities_left": np.log(
                np.minimum(count - np.maximum(np.arange(len(holds)) - count + 1, 0), 150)
            ),
            "top_term": weights.max(axis=1),
            "top_term_users": users[np.arange(len(holds)), weights.argmax(axis=1)] / sizes,
            "named": named,
            "parent_named": self._of_parent(named),
            "keys": weights.sum(axis=1),
            "strength": holds @ [clause.marks.inside.max() for clause in self.pairs.clauses[:count]] / sizes,
        }

    def _ties(self, name: str, table: Floats) -> Features:
        """How strongly each node holds together, and how strongly the rest of the class pulls on it."""
        holds, count = self.holds, len(table)
        sizes, totals = holds.sum(axis=1), holds @ (table - np.diag(table.diagonal()))
        inner = np.where(holds > 0, totals / np.maximum(sizes - 1, 1)[:, None] + (sizes == 1)[:, None], 0)
        outer = np.where(holds > 0, 0, totals / sizes[:, None])
        first, second = self.joins.T
        joined_at = np.concatenate(
            [np.ones(count), (outer[first] * holds[second]).sum(axis=1) / sizes[second]]
        )
        within = inner.sum(axis=1) / sizes
        ties = {
            "within": within,
            "weakest": np.where(holds > 0, inner, 1).min(axis=1),
            "joined_at": joined_at,
            "parent_joined_at": self._of_parent(joined_at),
            "parent_within": self._of_parent(within),
            "outside": outer.sum(axis=1) / np.maximum(count - sizes, 1),
            "nearest_outside": outer.max(axis=1),
            "pull": np.log1p(np.square(np.maximum(outer, 0)).sum(axis=1) / sizes),
            "class": totals[:count].sum() / max(count * (count - 1), 1),
        }
        return {f"{name}_{key}": value for key, value in ties.items()}

    def _of_parent(self, values: Floats) -> Floats:
        """0 for a node that joins no other."""
        result = np.zeros(len(values))
        result[self.joins] = values[self.holds.shape[1] :, None]
        return result
