"""Lin's similarity: the information that two senses share, over the information that they hold."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from muddypoint.arrays import Floats
from muddypoint.research.paper.phrases import Words
from muddypoint.research.paper.similarity.overlap import count_table
from muddypoint.research.paper.similarity.wordnet import Taxonomy


def lin(wordnet: Sequence[Taxonomy], wordings: Sequence[Words]) -> Floats:
    """Each word is matched with its closest in the other wording, and both directions are averaged."""
    counts, words = count_table(wordings)
    by_word = np.eye(len(words), dtype=np.float32)
    for taxonomy in wordnet:
        _raise_to_lin(by_word, taxonomy, words)
    closest = np.array([by_word[row].max(axis=0) for row in np.split(counts.indices, counts.indptr[1:-1])])
    scores = (counts @ closest.T) / counts.sum(axis=1)[:, None]
    return (scores + scores.T) / 2


def _raise_to_lin(by_word: Floats, taxonomy: Taxonomy, words: Sequence[str]) -> None:
    """Two words are as alike as their two closest senses."""
    senses = [(number, sense) for number, word in enumerate(words) for sense in taxonomy.senses(word)]
    known, starts = np.unique([number for number, _ in senses], return_index=True)
    information = np.array([taxonomy.information(sense) for _, sense in senses])
    lists = defaultdict(list)
    for place, (_, sense) in enumerate(senses):
        for ancestor in taxonomy.ancestors(sense):
            lists[ancestor].append(place)
    below = {ancestor: np.array(places) for ancestor, places in lists.items()}
    held = {ancestor: taxonomy.information(ancestor) for ancestor in below}
    for number, sense in senses:
        shared = np.zeros(len(senses))
        for ancestor in sorted(taxonomy.ancestors(sense), key=held.__getitem__):
            shared[below[ancestor]] = held[ancestor]
        scores = 2 * shared / np.maximum(information + held[sense], 1e-9)
        by_word[number, known] = np.maximum(by_word[number, known], np.maximum.reduceat(scores, starts))
