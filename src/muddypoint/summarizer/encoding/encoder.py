"""The MiniLM encoder.

Dynamic int8 takes its scale from the batch, so a vector depends a little on its batch mates. Batches are
therefore made from one call's distinct inputs, in sorted order: the same set gives the same vectors.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property, lru_cache, partial
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from muddypoint.arrays import Floats, Ints, unit
from muddypoint.errors import MuddypointError
from muddypoint.summarizer.encoding.files import EncoderFiles, find_encoder

DIMENSIONS = 384
_WINDOW_WORDS = 40
_PIECES_PER_WORD = 8
# Small batches waste less on padding, and stay in the processor's cache.
_BATCH_PIECES = 96
_PADDING = 10
_PAD = 0

Words = tuple[str, ...]
# Where each window of words occurs: its text's number, and its first word's.
Places = dict[Words, list[tuple[int, int]]]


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

    def __init__(self, files: EncoderFiles) -> None:
        options = onnxruntime.SessionOptions()
        # A batch per core is faster than all cores on one small batch.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        onnxruntime.disable_telemetry_events()
        try:
            self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
            self._session = onnxruntime.InferenceSession(files.network, options, ["CPUExecutionProvider"])
        except Exception as error:  # Both libraries raise bare Exception subclasses.
            raise MuddypointError(
                f"the encoder in {files.tokenizer.parent} is damaged; copy it again"
            ) from error
        self._tokenizer.no_padding()
        self._start, self._end = self._tokenizer.encode("").ids
        self._pieces = lru_cache(maxsize=100_000)(self._split)
        self._pool = ThreadPoolExecutor(_cores())

    def encode(self, texts: Sequence[str]) -> Floats:
        """A unit vector per text; zeros for a blank one."""
        return self.start([tuple(text.split()) for text in texts]).vectors.texts

    def start(self, texts: Sequence[Words]) -> Encoding:
        places: Places = defaultdict(list)
        total = 0
        for row, text in enumerate(texts):
            for start in range(0, len(text), _WINDOW_WORDS):
                places[text[start : start + _WINDOW_WORDS]].append((row, total + start))
            total += len(text)
        batches = list(self._batches(places))
        # The pool's threads only run the network: any Python there would queue for the GIL.
        outputs = self._pool.map(partial(self._session.run, None), map(self._inputs, batches))
        states = zip(
            chain.from_iterable(batches), (row for output in outputs for row in output[0]), strict=True
        )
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

    def _split(self, word: str) -> list[int]:
        return self._tokenizer.encode(word, add_special_tokens=False).ids[:_PIECES_PER_WORD] or [self._end]

    def _batches(self, windows: Iterable[Words]) -> Iterator[list[Words]]:
        batch: list[Words] = []
        shortest = 0
        for length, window in sorted((sum(map(len, map(self._pieces, w))) + 2, w) for w in windows):
            if batch and (
                (len(batch) + 1) * length > _BATCH_PIECES or (length - shortest) * len(batch) > _PADDING
            ):
                yield batch
                batch = []
            shortest = shortest if batch else length
            batch.append(window)
        if batch:
            yield batch

    def _inputs(self, batch: list[Words]) -> dict[str, Ints]:
        rows = [[self._start, *chain.from_iterable(map(self._pieces, w)), self._end] for w in batch]
        ids = np.array([row + [_PAD] * (len(rows[-1]) - len(row)) for row in rows], np.int64)
        mask = (ids != _PAD).astype(np.int64)
        return {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def load_encoder(folder: str | None = None) -> Encoder:
    """The process's one encoder for that folder."""
    return Encoder(find_encoder(folder))
