"""A group's content words as flat arrays, with their vectors."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from muddypoint.arrays import Flags, Floats, Ints
from muddypoint.summarizer.encoding.encoder import Encoder, Encoding
from muddypoint.summarizer.phrases.crf import OUTSIDE
from muddypoint.text.answers import Answers
from muddypoint.text.terms import read_terms, term_stems


@dataclass(frozen=True)
class Content:
    """An entry per content word, in the group's usual spelling. A term is a distinct stem."""

    answers: Answers
    words: list[str]
    answer: Ints
    token: Ints
    term: Ints
    misspelt: Flags
    stems: list[str]
    encoding: Encoding

    @classmethod
    def of(cls, answers: Answers, encoder: Encoder) -> Self:
        """Only content words are encoded: far less work, and "I found it confusing" adds no likeness."""
        gists, places = [], []
        for answer, terms in enumerate(read_terms(answers.tagged, answers.group.key.prompt)):
            kept = [
                (token, word)
                for token, reading in enumerate(terms.readings)
                if terms.content[token]
                for word in reading
            ]
            gists.append(tuple(word for _, word in kept))
            places += [(answer, token, terms.misspelt[token]) for token, _ in kept]
        words = [word for gist in gists for word in gist]
        numbers: dict[str, int] = {}
        term = np.array(
            [numbers.setdefault(stem, len(numbers)) for gist in gists for stem in term_stems(gist)], np.int64
        )
        answer_of, token_of, misspelt = np.array(places, np.int64).reshape(-1, 3).T
        return cls(
            answers, words, answer_of, token_of, term, misspelt > 0, list(numbers), encoder.start(gists)
        )

    @property
    def word_vectors(self) -> Floats:
        return self.encoding.vectors.words

    @property
    def answer_vectors(self) -> Floats:
        return self.encoding.vectors.texts

    @property
    def word_gists(self) -> Floats:
        """Each word's cosine with its own answer."""
        cosines = np.zeros(len(self.words), np.float32)
        for start in range(0, len(cosines), 10_000):
            part = slice(start, start + 10_000)
            cosines[part] = np.vecdot(self.word_vectors[part], self.answer_vectors[self.answer[part]])
        return cosines

    def students_using(self, labels: Ints, words: Ints, count: int) -> Ints:
        """For each label below `count`, how many students wrote one of its `words`."""
        students = max(self.answers.students, 1)
        pairs = np.unique(labels * students + self.answers.writers[self.answer[words]])
        return np.bincount(pairs // students, minlength=count)

    def tokens(self, first: int, last: int) -> range:
        """The tokens from one word to another of the same answer."""
        return range(self.token[first], self.token[last] + 1)

    def words_of(self, answer: int) -> range:
        return range(*np.searchsorted(self.answer, [answer, answer + 1]).tolist())

    @cached_property
    def gaps(self) -> list[tuple[str, ...] | None]:
        """The tokens between each word and the next; None after an answer's last word."""
        places = [*zip(self.answer.tolist(), self.token.tolist(), strict=True), (-1, 0)]
        return [
            tuple(self.answers.tagged[answer].words[token + 1 : following]) if answer == same else None
            for (answer, token), (same, following) in pairwise(places)
        ]

    def highlighted(self, marginals: Floats) -> Floats:
        """Per word, the CRF's probability that it is inside a phrase."""
        return 1 - marginals[self.flat_tokens, OUTSIDE]

    @cached_property
    def flat_tokens(self) -> Ints:
        """Each word's place among all the group's tokens."""
        lengths = np.array(self.answers.lengths, np.int64)
        return (np.cumsum(lengths) - lengths)[self.answer] + self.token

    @cached_property
    def term_students(self) -> Ints:
        return self.students_using(self.term, np.arange(len(self.term)), len(self.stems))
