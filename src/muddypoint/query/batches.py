"""What a query searches: documents made of texts, in batches small enough to search one at a time.

A store's document is a group, its texts are answers, and their writers are students. A file's texts are
its sentences, and each counts as its own writer.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from muddypoint.arrays import Floats, Ints

COLUMNS = ("course", "lecture", "prompt", "student", "response_id", "text")
# A group's course, lecture and prompt, or a file's path.
Name = tuple[str, ...]

_BATCH_TEXTS = 50_000
_ENCODED_AT_ONCE = 256


@dataclass(frozen=True, repr=False)
class Batch:
    """`texts`, `ids`, `documents` and `writers` are parallel. No writer's number is in two documents."""

    names: Sequence[Name]
    texts: pa.Array
    ids: pa.Array
    documents: Ints
    writers: Ints

    @classmethod
    def of_responses(cls, responses: pa.Table) -> Self:
        keys = responses.select(COLUMNS[:3])
        firsts, documents = _numbered(*map(_codes, keys.columns))
        names = list(zip(*keys.take(firsts).to_pydict().values(), strict=True))
        _, writers = _numbered(documents, _codes(responses["student"]))
        texts, ids = (responses[column].combine_chunks() for column in ("text", "response_id"))
        return cls(names, texts, ids, documents, writers)

    @classmethod
    def of_sentences(cls, files: Mapping[str, Sequence[str]]) -> Self:
        texts = pa.array([sentence for found in files.values() for sentence in found], pa.string())
        documents = np.repeat(np.arange(len(files)), [len(found) for found in files.values()])
        ids = pa.nulls(len(texts), pa.string())
        return cls([(path,) for path in files], texts, ids, documents, np.arange(len(texts)))

    @cached_property
    def lengths(self) -> Ints:
        return pc.binary_length(self.texts).to_numpy()

    @cached_property
    def sizes(self) -> Ints:
        return count_writers(self.documents, self.writers, len(self.names))

    @cached_property
    def vectors(self) -> Floats:
        """Encoded a document at a time, so that no vector depends on what else is searched."""
        from muddypoint.summarizer.encoding.encoder import DIMENSIONS, load_encoder

        vectors = np.zeros((len(self.texts), DIMENSIONS), np.float32)
        order = np.argsort(self.documents, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(self.documents[order])) + 1):
            for start in range(0, len(rows), _ENCODED_AT_ONCE):
                some = rows[start : start + _ENCODED_AT_ONCE]
                vectors[some] = load_encoder().encode(self.texts.take(some).to_pylist())
        return vectors


def in_batches(courses: Iterable[pa.Table]) -> Iterator[Batch]:
    """Each batch is read while the one before it is searched."""
    batches = _fill(courses)
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, batches, None)
        while batch := coming.result():
            coming = reader.submit(next, batches, None)
            yield batch


def _fill(courses: Iterable[pa.Table]) -> Iterator[Batch]:
    """Small courses share a batch, because each batch costs a few dozen library calls."""
    waiting: list[pa.Table] = []
    count = 0
    for course in filter(len, courses):
        waiting.append(course)
        if (count := count + len(course)) >= _BATCH_TEXTS:
            yield Batch.of_responses(pa.concat_tables(waiting))
            waiting, count = [], 0
    if waiting:
        yield Batch.of_responses(pa.concat_tables(waiting))


def count_writers(documents: Ints, writers: Ints, count: int) -> Ints:
    """For each document below `count`, its distinct writers among these texts."""
    homes = np.full(int(writers.max(initial=-1)) + 1, count)
    homes[writers] = documents
    return np.bincount(homes, minlength=count + 1)[:count]


def _codes(column: pa.ChunkedArray) -> Ints:
    return column.dictionary_encode().combine_chunks().indices.to_numpy()


def _numbered(*columns: Ints) -> tuple[Ints, Ints]:
    """A row for each distinct combination of codes, and each row's combination."""
    combined = np.ravel_multi_index(columns, [int(column.max()) + 1 for column in columns])
    _, firsts, numbers = np.unique(combined, return_index=True, return_inverse=True)
    return firsts, numbers
