"""Count the rubric's features from the topics and examples in essays."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from muddypoint.arrays import Floats, Ints
from muddypoint.essays.components import Components
from muddypoint.essays.documents import Document, parse
from muddypoint.essays.lexicon import Lexicon

WINDOW = 8
SHARED_WORDS = 2
CONCENTRATED_BELOW = 3


class Features(NamedTuple):
    """A row per essay. `spc` has a column per category."""

    npe: Ints
    con: Ints
    spc: Ints
    woc: Ints

    def table(self) -> Floats:
        return np.column_stack([*self, self.spc.sum(axis=1)]).astype(np.float32)


class Windows:
    """The terms in each window of some essays, so that any components are matched by one product."""

    def __init__(self, documents: Sequence[Document], lexicon: Lexicon) -> None:
        self._documents, self._lexicon = documents, lexicon
        self._columns = {term: column for column, term in enumerate(lexicon.terms)}
        words = [word for document in documents for word in document.words]
        columns = {word: self._columns.get(lexicon.term(word) or "", -1) for word in set(words)}
        self._terms = np.array([columns[word] for word in words] + [-1] * WINDOW)
        lengths = np.array([len(sentence) for d in documents for sentence in d.sentences], np.int64)
        self._sentence = np.append(np.repeat(np.arange(len(lengths)), lengths), [-1] * WINDOW)
        self._lengths = np.array([len(document.words) for document in documents])
        self._document = np.repeat(np.arange(len(documents)), self._lengths)
        # A window that does not start on a term holds no more than the next one, so it is skipped.
        self._starts = np.flatnonzero(self._terms >= 0)
        places = self._starts[:, None] + np.arange(WINDOW)
        is_same_sentence = self._sentence[places] == self._sentence[self._starts, None]
        inside = np.where(is_same_sentence, self._terms[places], -1)
        rows, offsets = np.nonzero(inside >= 0)
        self._matrix = self._incidence(rows, inside[rows, offsets], len(self._starts))

    def features(self, components: Components) -> Features:
        windows, items = self._hits(self._items(components))
        starts, count, topics = self._starts[windows], len(self._documents), len(components.topics)
        used = np.zeros((count, topics + len(components.examples)), bool)
        used[self._document[starts], items] = True
        category = np.array([index for index, _ in components.examples])
        spc = used[:, topics:] @ (category[:, None] == np.arange(len(components.categories))).astype(np.int64)
        _, firsts = np.unique(self._sentence[starts], return_index=True)
        sentences = np.bincount(self._document[starts[firsts]], minlength=count)
        return Features(
            used[:, :topics].sum(axis=1), (sentences < CONCENTRATED_BELOW) * 1, spc, self._lengths
        )

    def _items(self, components: Components) -> sparse.csr_array:
        texts = [*map(", ".join, components.topics), *(phrase for _, phrase in components.examples)]
        pairs = [
            (row, self._columns[term])
            for row, text in enumerate(texts)
            for term in map(self._lexicon.own_term, parse(text).words)
            if term
        ]
        return self._incidence([row for row, _ in pairs], [column for _, column in pairs], len(texts))

    def _incidence(self, rows: Iterable[int], columns: Iterable[int], height: int) -> sparse.csr_array:
        places = np.asarray(rows, np.int64), np.asarray(columns, np.int64)
        counts = sparse.csr_array((np.ones(len(places[0]), np.int32), places), (height, len(self._columns)))
        return counts.sign()

    def _hits(self, items: sparse.csr_array) -> tuple[Ints, Ints]:
        """An item of one word needs only that word."""
        shared = (self._matrix @ items.T).tocoo()
        enough = shared.data >= np.minimum(items.sum(axis=1), SHARED_WORDS)[shared.col]
        return shared.row[enough], shared.col[enough]
