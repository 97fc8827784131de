"""A source or an essay as words in sentences."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from muddypoint.text.sentences import sentence_spans
from muddypoint.text.spelling import parts
from muddypoint.text.tokens import token_spans
from muddypoint.text.words import STOP_WORDS

# Text without full stops is cut here, so that no "sentence" holds a whole essay's evidence.
LONGEST_SENTENCE = 60

Span = tuple[int, int]


@dataclass(frozen=True, slots=True, repr=False)
class Document:
    """`words` are in lower case, without punctuation. `spans` places each in `text`."""

    text: str
    words: list[str]
    spans: list[Span]
    sentences: list[range]

    def span(self, words: range) -> Span:
        return self.spans[words[0]][0], self.spans[words[-1]][1]


def parse(text: str) -> Document:
    words: list[str] = []
    spans: list[Span] = []
    for start, end in token_spans(text):
        for word in _plain_words(text[start:end]):
            words.append(word)
            spans.append((start, end))
    edges = [0, *(bisect_left(spans, (start,)) for start, _ in sentence_spans(text)), len(words)]
    sentences = [
        range(start, min(start + LONGEST_SENTENCE, stop))
        for first, stop in pairwise(edges)
        for start in range(first, stop, LONGEST_SENTENCE)
    ]
    return Document(text, words, spans, sentences)


@lru_cache(maxsize=100_000)
def _plain_words(token: str) -> tuple[str, ...]:
    if not token[0].isalnum():
        return ()
    token = token.lower().replace("’", "'")
    return (token,) if token.isalnum() or token in STOP_WORDS else parts(token.replace("(", " "))
