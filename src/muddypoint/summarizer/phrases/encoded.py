"""A table of words with the encoder's vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from muddypoint.arrays import Floats, unit
from muddypoint.summarizer.encoding.encoder import Encoder
from muddypoint.summarizer.phrases.words import Words

_PROMPT_WORDS = 80


@dataclass(frozen=True)
class Encoded:
    """Unit vectors. Each sentence is encoded alone, so that one issue does not colour the next."""

    words: Words
    prompt: str
    word_vectors: Floats
    sentence_vectors: Floats
    prompt_vector: Floats

    @cached_property
    def answer_vectors(self) -> Floats:
        lengths = np.sqrt(np.diff(self.words.sentence_edges), dtype=np.float32)
        firsts = np.searchsorted(self.words.sentence_edges, self.words.answer_edges[:-1])
        return unit(np.add.reduceat(self.sentence_vectors * lengths[:, None], firsts))


def start_encoding(words: Words, prompt: str, encoder: Encoder) -> Callable[[], Encoded]:
    """The encoder works in the background until the result is called."""
    encoding = encoder.start([*words.sentences(), tuple(prompt.split()[:_PROMPT_WORDS])])

    def finish() -> Encoded:
        sentences, by_word = encoding.vectors
        return Encoded(words, prompt, by_word[: len(words)], sentences[:-1], sentences[-1])

    return finish
