"""One pass over the batches, keeping what ranking needs: the texts that hold a term, and a few totals."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from muddypoint.arrays import Floats, Ints
from muddypoint.errors import MuddypointError
from muddypoint.query.batches import Batch, Name, count_writers
from muddypoint.query.matching import Matcher

MAX_ENCODED_TEXTS = 100_000
# Any two remarks about a lecture can have a lower cosine than this, so it shows nothing.
UNRELATED = 0.3


@dataclass(frozen=True, repr=False)
class Evidence:
    # Per document.
    names: list[Name]
    sizes: Ints
    document_lengths: np.ndarray
    # Per text that holds a term or is near in meaning.
    texts: pa.ChunkedArray
    ids: pa.ChunkedArray
    documents: Ints
    writers: Ints
    lengths: Ints
    counts: Ints
    cosines: Floats
    # Of all texts.
    searched: int

    @property
    def usual_length(self) -> float:
        return float(self.document_lengths.sum()) / max(self.searched, 1)

    @cached_property
    def rarity(self) -> Floats:
        return rarity(self.counts, self.searched)

    def writers_of(self, rows: np.ndarray) -> Ints:
        """Per document, the distinct writers of these texts."""
        return count_writers(self.documents[rows], self.writers[rows], len(self.names))


def rarity(counts: np.ndarray, total: int) -> Floats:
    """BM25's inverse document frequency for each column."""
    holders = np.count_nonzero(counts, axis=0)
    return np.log1p((total - holders + 0.5) / (holders + 0.5))


def gather(batches: Iterable[Batch], matcher: Matcher, meaning: Floats | None = None) -> Evidence:
    """`meaning` is the query's vector."""
    names: list[Name] = []
    texts, ids, columns = [], [], []
    searched = 0
    for batch in batches if meaning is None else _few_enough(batches):
        rows, counts, cosines = _find(batch, matcher, meaning)
        texts.append(batch.texts.take(rows))
        ids.append(batch.ids.take(rows))
        document_lengths = np.bincount(batch.documents, batch.lengths, len(batch.names))
        numbers = batch.documents[rows] + len(names), batch.writers[rows] + searched
        columns.append((batch.sizes, document_lengths, *numbers, batch.lengths[rows], counts, cosines))
        names += batch.names
        searched += len(batch.texts)
    if not searched:
        raise MuddypointError("there is no text to search")
    sizes, document_lengths, *per_text = map(np.concatenate, zip(*columns, strict=True))
    documents, writers, lengths, counts, cosines = per_text
    kept = pa.chunked_array(texts), pa.chunked_array(ids)
    return Evidence(
        names, sizes, document_lengths, *kept, documents, writers, lengths, counts, cosines, searched
    )


def _find(batch: Batch, matcher: Matcher, meaning: Floats | None) -> tuple[Ints, Ints, Floats]:
    rows, counts = matcher.count(batch.texts)
    if meaning is None:
        return rows, counts, np.zeros(len(rows), np.float32)
    cosines = batch.vectors @ meaning
    all_rows = np.union1d(rows, np.flatnonzero(cosines > UNRELATED))
    all_counts = np.zeros((len(all_rows), counts.shape[1]), counts.dtype)
    all_counts[np.searchsorted(all_rows, rows)] = counts
    return all_rows, all_counts, cosines[all_rows]


def _few_enough(batches: Iterable[Batch]) -> list[Batch]:
    """Refuse too many texts before any of them is encoded."""
    kept = []
    for batch in batches:
        kept.append(batch)
        if sum(len(one.texts) for one in kept) > MAX_ENCODED_TEXTS:
            raise MuddypointError(
                f"matching by meaning encodes every text, and the limit is {MAX_ENCODED_TEXTS:,}; "
                "narrow the search with --course or --lecture, or give fewer files"
            )
    return kept
