"""Sentence and word vectors from a transformer.

Dynamic int8 takes its scale from the batch, so a vector depends a little on its batch mates. Batches are
therefore made from one call's distinct inputs, in sorted order: the same set gives the same vectors.
"""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache, partial
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from muddypoint.arrays import Floats, Ints, unit
from muddypoint.summarizer.encoding.files import ENGLISH_ENCODER, Release, find_encoder

DIMENSIONS = 384
WINDOW_WORDS = 40
_PADDING = 10
_LOADING = threading.Lock()

Words = tuple[str, ...]
# Where each window of words occurs: its text's number, and its first word's.
Places = dict[Words, list[tuple[int, int]]]


class Transformer(Protocol):
    start: int
    end: int
    batch_pieces: int

    @property
    def pieces(self) -> Callable[[str], list[int]]: ...

    def run(self, ids: Ints, mask: Ints) -> Floats: ...

    def all_weights(self) -> dict[str, Floats]: ...


class Vectors(NamedTuple):
    """A unit vector per text, and one per word in its context, for all texts end to end."""

    texts: Floats
    words: Floats


class Encoding:
    """Work under way in the background. `vectors` waits for it."""

    def __init__(self, wait: Callable[[], Vectors]) -> None:
        self._wait = wait

    @cached_property
    def vectors(self) -> Vectors:
        return self._wait()

    def __getstate__(self) -> dict[str, Vectors]:
        return {"vectors": self.vectors}


class Encoder:
    """Safe to share between threads."""

    def __init__(self, transformer: Transformer) -> None:
        self._transformer = transformer
        self._pieces = transformer.pieces
        self._pool = ThreadPoolExecutor(_cores())

    def encode(self, texts: Sequence[str]) -> Floats:
        """A unit vector per text; zeros for a blank one."""
        return self.start([tuple(text.split()) for text in texts]).vectors.texts

    def start(self, texts: Sequence[Words]) -> Encoding:
        places: Places = defaultdict(list)
        total = 0
        for row, text in enumerate(texts):
            for start in range(0, len(text), WINDOW_WORDS):
                places[text[start : start + WINDOW_WORDS]].append((row, total + start))
            total += len(text)
        batches = list(self._batches(places))
        # The pool's threads only run the network: any Python there would queue for the GIL.
        outputs = self._pool.map(self._transformer.run, *zip(*map(self._inputs, batches), strict=True))
        states = zip(chain.from_iterable(batches), chain.from_iterable(outputs), strict=True)
        return Encoding(partial(self._collect, states, places, len(texts), total))

    def _collect(
        self, states: Iterable[tuple[Words, Floats]], places: Places, texts: int, words: int
    ) -> Vectors:
        text_vectors = np.zeros((texts, DIMENSIONS), np.float32)
        word_vectors = np.zeros((words, DIMENSIONS), np.float32)
        for window, state in states:
            *starts, end = accumulate((len(self._pieces(word)) for word in window), initial=1)
            by_word = state[1:end] if end == len(window) + 1 else np.add.reduceat(state[:end], starts)
            for row, start in places[window]:
                text_vectors[row] += state[: end + 1].sum(axis=0)
                word_vectors[start : start + len(window)] = by_word
        return Vectors(unit(text_vectors), unit(word_vectors, out=word_vectors))

    def _batches(self, windows: Iterable[Words]) -> Iterator[list[Words]]:
        batch: list[Words] = []
        shortest, most = 0, self._transformer.batch_pieces
        for length, window in sorted((sum(map(len, map(self._pieces, w))) + 2, w) for w in windows):
            if batch and ((len(batch) + 1) * length > most or (length - shortest) * len(batch) > _PADDING):
                yield batch
                batch = []
            shortest = shortest if batch else length
            batch.append(window)
        if batch:
            yield batch

    def _inputs(self, batch: list[Words]) -> tuple[Ints, Ints]:
        start, end = self._transformer.start, self._transformer.end
        rows = [[start, *chain.from_iterable(map(self._pieces, window)), end] for window in batch]
        width = len(rows[-1])
        ids = np.array([row + [0] * (width - len(row)) for row in rows], np.int64)
        return ids, (np.arange(width) < np.array([[len(row)] for row in rows])).astype(np.int64)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def load_encoder(
    folder: str | None = None, release: Release = ENGLISH_ENCODER, adapter: Path | None = None
) -> Encoder:
    """The process's one encoder for those files."""
    with _LOADING:
        return _load(folder, release, adapter, adapter.stat().st_mtime_ns if adapter else 0)


@lru_cache(maxsize=4)
def _load(folder: str | None, release: Release, adapter: Path | None, modified: int) -> Encoder:
    return Encoder(load_transformer(folder, release, adapter))


def load_transformer(folder: str | None, release: Release, adapter: Path | None = None) -> Transformer:
    files = find_encoder(folder, release)
    if release is ENGLISH_ENCODER:
        from muddypoint.summarizer.encoding.english import EnglishTransformer

        return EnglishTransformer(files, adapter)
    from muddypoint.summarizer.encoding.multilingual import MultilingualTransformer

    return MultilingualTransformer(files, adapter)
