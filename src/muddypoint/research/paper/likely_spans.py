"""Decoding a CRF for exact matches: every span that is likely enough, not the one most likely path."""

from collections.abc import Iterator, Sequence

import numpy as np

from muddypoint.arrays import Floats
from muddypoint.summarizer.phrases.crf import BEGIN, INSIDE, Columns, Tagger

# A span raises the expected F if its probability is over half of that F.
_LIKELY = 0.3


class LikelySpanTagger(Tagger, frozen=True):
    def spans(self, features: Columns, lengths: Sequence[int]) -> list[list[range]]:
        """Of spans that overlap, the likeliest is kept."""
        cuts = np.cumsum(lengths)[:-1]
        scores = np.split(self._scores(features), cuts)
        marginals = np.split(self.marginals(features, lengths), cuts)
        found = []
        for answer in zip(scores, marginals, strict=True):
            kept: list[range] = []
            for _, start, stop in sorted(self._likely(*answer), reverse=True):
                if all(stop <= other.start or other.stop <= start for other in kept):
                    kept.append(range(start, stop))
            found.append(sorted(kept, key=lambda span: span.start))
        return found

    def _likely(self, scores: Floats, marginals: Floats) -> Iterator[tuple[float, int, int]]:
        goes_on = self._goes_on(scores)
        for start in range(len(scores)):
            reached, last, tag = float(marginals[start, BEGIN]), start, BEGIN
            while reached > _LIKELY:
                if (chance := reached * (1 - goes_on[last, tag])) > _LIKELY:
                    yield chance, start, last + 1
                reached, last, tag = reached * goes_on[last, tag], last + 1, INSIDE

    def _goes_on(self, scores: Floats) -> Floats:
        """For each token and each tag of it, the probability that the next token is inside the phrase."""
        moves, states = np.exp(self.transitions), np.exp(scores - scores.max(axis=1, keepdims=True))
        goes_on, backward = np.zeros_like(states), np.ones(3)
        for token in range(len(states) - 1, 0, -1):
            onward = moves * states[token] * backward
            goes_on[token - 1] = onward[:, INSIDE] / onward.sum(axis=1)
            backward = onward.sum(axis=1) / onward.sum()
        return goes_on
