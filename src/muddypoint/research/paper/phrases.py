"""The paper's candidate phrases: noun phrases, or the spans that a CRF would highlight."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from muddypoint.arrays import Floats, Ints
from muddypoint.research.paper.answers import Answers
from muddypoint.research.paper.token_features import token_features
from muddypoint.summarizer.phrases.crf import BEGIN, INSIDE, OUTSIDE, Columns, Tagger, tagged_spans
from muddypoint.text.spelling import parts
from muddypoint.text.tagging import Tagged
from muddypoint.text.words import NON_CONTENT_WORDS, STOP_WORDS

Words = tuple[str, ...]
TokenFeatures = Callable[[Sequence[Tagged], str], Columns]

_NOUN_CHUNK = {"B-NP": BEGIN, "I-NP": INSIDE}


class Span(NamedTuple):
    answer: int
    tokens: range


@dataclass(frozen=True, slots=True)
class Phrases:
    """A phrase is one span of one answer. Phrases with the same content words share a wording."""

    answers: Answers
    spans: list[Span]
    wordings: list[Words]
    wording_of: Ints

    @classmethod
    def of(cls, answers: Answers, spans: Iterable[Span]) -> Self:
        """Spans without a word are dropped."""
        words = {s: wording(answers.tagged[s.answer].words[s.tokens.start : s.tokens.stop]) for s in spans}
        kept = [span for span in words if words[span]]
        numbers: dict[Words, int] = {}
        wording_of = np.array([numbers.setdefault(words[span], len(numbers)) for span in kept], np.int64)
        return cls(answers, kept, list(numbers), wording_of)

    def __len__(self) -> int:
        return len(self.spans)

    def text(self, phrase: int) -> str:
        return self.answers.mention(*self.spans[phrase]).text

    def spread(self, similarity: Floats) -> Floats:
        """From wordings x wordings to phrases x phrases. A wording is always like itself."""
        # Rounded, so that the last bits of a sum cannot break a tie.
        table = np.clip(similarity, 0, 1).round(4)
        np.fill_diagonal(table, 1)
        return table[np.ix_(self.wording_of, self.wording_of)]


def wording(tokens: Iterable[str]) -> Words:
    """The content words, or all the words if none is one."""
    words = [part for token in tokens for part in parts(token)]
    return tuple([word for word in words if word not in NON_CONTENT_WORDS] or words)


def noun_phrases(answers: Answers) -> Phrases:
    """Noun chunks, less those that are only stop words, such as "I"."""
    spans = (
        Span(number, tokens)
        for number, answer in enumerate(answers.tagged)
        for tokens in tagged_spans(_noun_tags(answer))
        if not STOP_WORDS.issuperset(answer.words[tokens.start : tokens.stop])
    )
    return Phrases.of(answers, spans)


def _noun_tags(answer: Tagged) -> list[int]:
    """The tagger takes a line break or an emoji for a noun."""
    tokens = zip(answer.words, answer.chunks, strict=True)
    return [_NOUN_CHUNK.get(chunk, OUTSIDE) if parts(word) else OUTSIDE for word, chunk in tokens]


def tagged_phrases(tagger: Tagger, answers: Answers, features: TokenFeatures = token_features) -> Phrases:
    if not answers.tagged:
        return Phrases.of(answers, [])
    found = tagger.spans(features(answers.tagged, answers.group.key.prompt), answers.lengths)
    spans = (Span(n, _trimmed(answers.tagged[n], tokens)) for n, own in enumerate(found) for tokens in own)
    return Phrases.of(answers, spans)


def _trimmed(answer: Tagged, tokens: range) -> range:
    """Without line breaks at either end."""
    kept = [token for token in tokens if answer.words[token] != "\n"] or tokens
    return range(kept[0], kept[-1] + 1)
