"""Batches for the network. Sentences lie end to end, so that only the LSTMs need padding to one length."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from muddypoint.arrays import Ints
from muddypoint.essays.documents import Document
from muddypoint.essays.lexicon import PADDING, Lexicon

WIDTH = 5
# With this much padding after a sentence, no filter sees two sentences.
GAP = WIDTH // 2
MOST_SENTENCES = 1000

# The word numbers of each sentence.
Numbered = list[list[int]]


class Packed(NamedTuple):
    """A batch of texts. Its padding is counted as an extra sentence, of an extra text."""

    words: Ints
    sentence_of_word: Ints
    text_of_sentence: Ints
    position_of_sentence: Ints
    sentence_at: Ints  # position x text
    last_sentence: Ints


def numbered(document: Document, lexicon: Lexicon) -> Numbered:
    numbers = list(map(lexicon.number, document.words))
    return [numbers[sentence.start : sentence.stop] for sentence in document.sentences[:MOST_SENTENCES]]


def packed_length(text: Numbered) -> int:
    return sum(len(sentence) + GAP for sentence in text)


def pack(texts: Sequence[Numbered], room: tuple[int, int, int, int] | None = None) -> Packed:
    """`room` fixes the number of (words, sentences, positions, texts), as compiled code needs."""
    lengths = [len(text) for text in texts]
    words, sentences, positions, count = room or (
        sum(map(packed_length, texts)), sum(lengths), max(lengths), len(texts)
    )  # fmt: skip
    batch = Packed(
        np.full(words, PADDING, np.int32),
        np.full(words, sentences, np.int32),
        np.full(sentences + 1, count, np.int32),
        np.zeros(sentences + 1, np.int32),
        np.full((positions, count), sentences, np.int32),
        np.full(count, sentences, np.int32),
    )
    at = number = 0
    for index, text in enumerate(texts):
        for position, sentence in enumerate(text):
            batch.words[at : at + len(sentence)] = sentence
            batch.sentence_of_word[at : at + len(sentence)] = number
            batch.text_of_sentence[number], batch.position_of_sentence[number] = index, position
            batch.sentence_at[position, index] = batch.last_sentence[index] = number
            at, number = at + len(sentence) + GAP, number + 1
    return batch
