"""Similarities from the stems that wordings share. Each gives a table of wordings x wordings."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from scipy import sparse

from muddypoint.arrays import Floats
from muddypoint.research.paper.grams import ngrams, su4_grams
from muddypoint.research.paper.phrases import Phrases, Words
from muddypoint.text.words import stem


def stemmed(wordings: Iterable[Words]) -> list[Words]:
    return [tuple(map(stem, words)) for words in wordings]


def count_table(bags: Sequence[Iterable[Hashable]]) -> tuple[sparse.csr_array, list]:
    """Bags x distinct items, and those items."""
    numbers: dict[Hashable, int] = {}
    cells = [(row, numbers.setdefault(item, len(numbers))) for row, bag in enumerate(bags) for item in bag]
    rows, columns = np.array(cells, np.int64).reshape(-1, 2).T
    counts = sparse.csr_array((np.ones(len(cells), np.float32), (rows, columns)), (len(bags), len(numbers)))
    return counts, list(numbers)


def cosines(products: Floats) -> Floats:
    """From the dot products of vectors to their cosines."""
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-9))
    return products / lengths / lengths[:, None]


def lexical_overlap(wordings: Sequence[Words]) -> Floats:
    """Shared words over the mean length."""
    return _f_measure(stemmed(wordings))


def cosine(wordings: Sequence[Words]) -> Floats:
    counts, _ = count_table(stemmed(wordings))
    return cosines((counts @ counts.T).toarray())


def simsum(wordings: Sequence[Words]) -> Floats:
    """The paper cites Lin (2004) for this, which is ROUGE: here the F of ROUGE-SU4."""
    return _f_measure([su4_grams(stems) for stems in stemmed(wordings)])


def bleu(wordings: Sequence[Words]) -> Floats:
    """BLEU-4 with one added to the counts above unigrams, as the mean of both directions."""
    stems = stemmed(wordings)
    lengths = np.array([len(words) for words in stems], np.float32)
    product = _shared(stems) / lengths[:, None]
    for n in (2, 3, 4):
        shared = _shared([ngrams(words, n) for words in stems])
        product *= (shared + 1) / (shared.diagonal()[:, None] + 1)
    scores = product**0.25 * np.exp(np.minimum(1 - lengths / lengths[:, None], 0))
    return (scores + scores.T) / 2


def tfidf_similarity(phrases: Phrases) -> Floats:
    """LexRank's own similarity, with each of the group's phrases as a document."""
    counts, _ = count_table(stemmed(phrases.wordings))
    documents = np.bincount(phrases.wording_of) @ (counts > 0)
    weighted = counts * np.log1p(len(phrases) / documents).astype(np.float32)
    return phrases.spread(cosines((weighted @ weighted.T).toarray()))


def _f_measure(bags: Sequence[Sequence[Hashable]]) -> Floats:
    shared = _shared(bags)
    return 2 * shared / (shared.diagonal() + shared.diagonal()[:, None])


def _shared(bags: Sequence[Sequence[Hashable]]) -> Floats:
    """The size of each intersection. Numbering an item's repeats makes that a dot product."""
    numbered = [[(item, n) for item, count in Counter(bag).items() for n in range(count)] for bag in bags]
    present, _ = count_table(numbered)
    return (present @ present.T).toarray()
