"""A source or an essay as words in sentences."""

from dataclasses import dataclass
from functools import lru_cache

from muddypoint.text.spelling import parts
from muddypoint.text.tagging import Tagged
from muddypoint.text.tokens import token_spans
from muddypoint.text.words import STOP_WORDS

# Text without full stops is cut here, so that no "sentence" holds a whole essay's evidence.
LONGEST_SENTENCE = 50


@dataclass(frozen=True, slots=True, repr=False)
class Document:
    """`words` are in lower case, without punctuation. `spans` places each in `text`."""

    text: str
    words: list[str]
    spans: list[tuple[int, int]]
    sentences: list[range]


def parse(text: str) -> Document:
    tokens = [(a, b) for a, b in token_spans(text) if not _is_wrapped_line(text, a)]
    lowered = [text[a:b].lower().replace("’", "'") for a, b in tokens]
    words: list[str] = []
    spans: list[tuple[int, int]] = []
    sentences = []
    for sentence in Tagged(text, tokens, lowered, ()).sentences():
        first = len(words)
        for token in sentence:
            for word in _plain_words(lowered[token]):
                words.append(word)
                spans.append(tokens[token])
        starts = range(first, len(words), LONGEST_SENTENCE)
        sentences += [range(start, min(start + LONGEST_SENTENCE, len(words))) for start in starts]
    return Document(text, words, spans, sentences)


def _is_wrapped_line(text: str, at: int) -> bool:
    return text[at] == "\n" and text[at + 1 : at + 2].islower()


@lru_cache(maxsize=100_000)
def _plain_words(token: str) -> tuple[str, ...]:
    if not token[0].isalnum():
        return ()
    return (token,) if token.isalnum() or token in STOP_WORDS else parts(token.replace("(", " "))
