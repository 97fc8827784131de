"""Some answers as one table, with a row per word or mark."""

from bisect import bisect_right
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
import regex

from muddypoint.arrays import Ints
from muddypoint.text.languages import stem_in
from muddypoint.text.sentences import sentence_spans
from muddypoint.text.spelling import parts
from muddypoint.text.tokens import lower_case, token_spans
from muddypoint.text.variants import usual_forms

Terms = tuple[str, ...]

# What reading a file leaves in place of something private. Code such as "a[i]" is no mask.
MASK = regex.compile(r"\[(?:name|id|email|phone|image|file|link)\](?:['’]s\b)?")


@dataclass(frozen=True)
class Words:
    """`usual` is a word in the group's usual spelling, `terms` its stems, and `mended` is set for a typo.

    `sentence_edges` and `answer_edges` give the row at which each starts, and then the number of rows.
    """

    language: str
    texts: Sequence[str]
    spans: list[tuple[int, int]]
    usual: list[str]
    terms: list[Terms]
    mended: list[str | None]
    sentence_edges: Ints
    answer_edges: Ints

    @classmethod
    def of(cls, texts: Sequence[str], language: str) -> Self:
        spans = [token_spans(text) or [(0, len(text))] for text in texts]
        written = [[text[a:b] for a, b in own] for text, own in zip(texts, spans, strict=True)]
        forms = usual_forms(written, language)
        tokens = [pair for own in zip(written, forms, strict=True) for pair in zip(*own, strict=True)]
        read = {(token, form): _read(token, form.words, language) for token, form in set(tokens)}
        answer_edges = np.cumsum([0, *map(len, spans)])
        sentence_edges = [
            first + start
            for text, own, first in zip(texts, spans, answer_edges.tolist(), strict=False)
            for start in _sentence_starts(text, own)
        ]
        return cls(
            language,
            texts,
            spans=[span for own in spans for span in own],
            usual=[read[token][0] for token in tokens],
            terms=[read[token][1] for token in tokens],
            mended=[form.mended for _, form in tokens],
            sentence_edges=np.array([*sentence_edges, len(tokens)]),
            answer_edges=answer_edges,
        )

    def __len__(self) -> int:
        return len(self.spans)

    @cached_property
    def lower(self) -> list[str]:
        return list(map(lower_case, self.usual))

    @cached_property
    def sentence(self) -> Ints:
        """Each word's sentence."""
        return np.repeat(np.arange(len(self.sentence_edges) - 1), np.diff(self.sentence_edges))

    @cached_property
    def answer_of_sentence(self) -> Ints:
        return np.searchsorted(self.answer_edges, self.sentence_edges[:-1], side="right") - 1

    def sentences(self) -> list[tuple[str, ...]]:
        return [tuple(self.usual[start:stop]) for start, stop in pairwise(self.sentence_edges.tolist())]

    def between(self, answer: int, start: int, end: int) -> range:
        """The rows of an answer's words that touch those offsets."""
        own = range(*self.answer_edges[answer : answer + 2])
        rows = [row for row in own if self.spans[row][0] < end and start < self.spans[row][1]]
        return range(rows[0], rows[-1] + 1) if rows else range(0)

    def has_own_word(self, rows: range) -> bool:
        """False for rows of only masks, emoji and punctuation."""
        start, end = self.offsets(rows)
        text = self.texts[self.answer_of_sentence[self.sentence[rows.start]]]
        return any(map(str.isalnum, MASK.sub("", text[start:end])))

    def offsets(self, rows: range) -> tuple[int, int]:
        """Where those rows lie in their answer's text, less any line breaks at the ends."""
        kept = [row for row in rows if self.usual[row] != "\n"] or rows
        return self.spans[kept[0]][0], self.spans[kept[-1]][1]


def terms_of(text: str, language: str, without: Container[str] = ()) -> set[str]:
    tokens = (lower_case(text[start:end]) for start, end in token_spans(text))
    words = (word for token in tokens if token not in without for word in parts(token))
    return {stem_in(language, word) for word in words}


def _read(token: str, words: tuple[str, ...], language: str) -> tuple[str, Terms]:
    usual = token if words == parts(lower_case(token)) else " ".join(words)
    return usual, tuple(stem_in(language, word) for word in words)


def _sentence_starts(text: str, spans: list[tuple[int, int]]) -> list[int]:
    ends = [end for _, end in spans]
    return sorted({0, *(bisect_right(ends, start) for start, _ in sentence_spans(text)[1:])} - {len(spans)})
