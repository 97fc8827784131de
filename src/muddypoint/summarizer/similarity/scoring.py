"""The probabilities that an answer raises a phrase's issue, and that two phrases name the same one."""

from dataclasses import dataclass

import numpy as np

from muddypoint.arrays import Floats
from muddypoint.summarizer.model.network import Network
from muddypoint.summarizer.phrases.shortlist import Shortlist
from muddypoint.summarizer.similarity.phrase_features import phrase_features
from muddypoint.summarizer.similarity.support_features import support_features

# An answer supports a bullet from this probability, and an answer that has the very phrase always reaches it.
SUPPORTS = 0.33


@dataclass(frozen=True, slots=True)
class Scored:
    """`support` is phrases x answers, and `same` is phrases x phrases."""

    shortlist: Shortlist
    support: Floats
    same: Floats

    def __len__(self) -> int:
        return self.support.size + len(self.same) * (len(self.same) - 1) // 2


def score_pairs(shortlist: Shortlist, support_network: Network, same_network: Network) -> Scored:
    if not shortlist:
        return Scored(shortlist, shortlist.contains, np.zeros((0, 0)))
    support = score_support(shortlist, support_network)
    same = same_network.predict(phrase_features(shortlist, support))[..., 0]
    _keep_siblings_apart(shortlist, support, same)
    # The last digits vary with the number of BLAS threads, and must not break a tie.
    return Scored(shortlist, support.round(4), same.round(4))


def score_support(shortlist: Shortlist, network: Network) -> Floats:
    return np.maximum(network.predict(support_features(shortlist))[..., 0], SUPPORTS * shortlist.contains)


def _keep_siblings_apart(shortlist: Shortlist, support: Floats, same: Floats) -> None:
    """An answer about one sibling supports no phrase about another, unless it has that very phrase."""
    contrasts = shortlist.contrasts
    named = [contrasts.within(key) for key in shortlist.candidates.keys]
    for phrase, own in enumerate(named):
        if rivals := contrasts.rivals(own):
            others = list(contrasts.answers(rivals) - contrasts.answers(own))
            support[phrase, others] *= shortlist.contains[phrase, others]
            same[phrase, [bool(rivals & other) for other in named]] = 0
