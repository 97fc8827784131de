"""Which words state an issue. A CRF finds the phrases, and a network the words that a label would use."""

from collections.abc import Sequence
from functools import lru_cache
from math import log10
from typing import NamedTuple

import numpy as np

from muddypoint.arrays import Features, Floats
from muddypoint.summarizer.model.network import Network
from muddypoint.summarizer.model.parts import PackedWeights, Part
from muddypoint.summarizer.phrases.crf import BEGIN, INSIDE, Columns, Tagger
from muddypoint.summarizer.phrases.encoded import Encoded
from muddypoint.summarizer.phrases.words import Words, terms_of
from muddypoint.text.languages import dictionary, stop_words
from muddypoint.text.tokens import lower_case

_NEIGHBOURS = (-2, -1, 1, 2)
_LEVELS = np.array([str(level) for level in range(-7, 6)], object)


class Marks(NamedTuple):
    """Per word, the chances that a phrase begins there, holds it and ends there, and that a label uses it."""

    begins: Floats
    inside: Floats
    ends: Floats
    key: Floats

    def of_rows(self, rows: range) -> "Marks":
        return Marks(*(column[rows.start : rows.stop] for column in self))


class Marker(Part, frozen=True):
    """`axes` shorten the neighbours' vectors. `edges` gives the CRF its first guess at each word."""

    axes: PackedWeights
    edges: Network
    keys: Network
    tagger: Tagger

    def mark(self, encoded: Encoded, asked: Floats) -> Marks:
        words, features = encoded.words, word_features(encoded, asked, self.axes)
        columns = tagger_features(words, self.edges.logits(features))
        tags = self.tagger.marginals(columns, np.diff(words.sentence_edges).tolist())
        inside = tags[:, BEGIN] + tags[:, INSIDE]
        ends = np.maximum(inside - _shifted(tags[:, INSIDE], words, 1), 0)
        is_word = np.array(list(map(bool, words.terms)))
        return Marks(tags[:, BEGIN], inside, ends, self.keys.predict(features)[:, 0] * is_word)


def word_features(encoded: Encoded, asked: Floats, axes: Floats) -> Features:
    words, in_prompt = encoded.words, terms_of(encoded.prompt, encoded.words.language)
    own = np.array([_kind(word, words.language) for word in words.usual], np.float32)
    own = np.column_stack([own, [bool(terms) and in_prompt.issuperset(terms) for terms in words.terms]])
    sentence, short = words.sentence, encoded.word_vectors @ axes
    before = np.arange(len(words)) - words.sentence_edges[sentence]
    after = words.sentence_edges[sentence + 1] - np.arange(len(words)) - 1
    answer = words.answer_of_sentence[sentence]
    around = np.column_stack([short[:, : axes.shape[1] // 2], own])
    return {
        "vector[]": encoded.word_vectors,
        "kind[]": own,
        **{f"word{n:+}[]": _shifted(around if abs(n) == 1 else own, words, n) for n in _NEIGHBOURS},
        "sentence[]": (encoded.sentence_vectors @ axes)[sentence],
        "asked[]": asked,
        "like_sentence": np.einsum("ij,ij->i", encoded.word_vectors, encoded.sentence_vectors[sentence]),
        "like_prompt": encoded.word_vectors @ encoded.prompt_vector,
        "first": before == 0,
        "last": after == 0,
        "before": np.log1p(np.minimum(before, 40)),
        "after": np.log1p(np.minimum(after, 40)),
        "first_sentence": words.sentence_edges[sentence] == words.answer_edges[answer],
        "last_sentence": words.sentence_edges[sentence + 1] == words.answer_edges[answer + 1],
    }


def tagger_features(words: Words, guesses: Floats) -> Columns:
    """`guesses` are the logits that a word begins, is inside and ends a phrase."""
    levels = _LEVELS[np.clip(np.round(guesses * 1.2), -7, 5).astype(int) + 7]
    word = np.array(words.lower, object)
    before, after = _shifted(word, words, -1, "<"), _shifted(word, words, 1, ">")
    columns = {
        "word": word,
        "word-1": before,
        "word+1": after,
        "words-1": before + " " + word,
        "words+1": word + " " + after,
        "begins": levels[:, 0],
        "inside": levels[:, 1],
        "ends": levels[:, 2],
        "ends-1": _shifted(levels[:, 2], words, -1, "<"),
        "begins+1": _shifted(levels[:, 0], words, 1, ">"),
    }
    return {name: column.tolist() for name, column in columns.items()}


def _shifted(values: np.ndarray, words: Words, by: int, outside: object = 0) -> np.ndarray:
    """Each word's neighbour's value, within its sentence."""
    shifted = np.roll(values, -by, axis=0)
    others = np.arange(len(words)) + by
    shifted[
        (others < words.sentence_edges[words.sentence]) | (others >= words.sentence_edges[words.sentence + 1])
    ] = outside
    return shifted


@lru_cache(maxsize=100_000)
def _kind(word: str, language: str) -> Sequence[float]:
    lower = lower_case(word)
    return (
        1.0,
        word[0].isalnum(),
        word in ",;:、，(",
        lower in stop_words(language),
        any(map(str.isdigit, word)),
        len(word) > 1 and word.isupper(),
        min(len(word), 12) / 12,
        log10(1 + dictionary(language).get(lower, 0)) / 7,
    )
