"""Tokens with their offsets, stems, parts of speech and chunk tags."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from muddypoint.text.tokens import lower_case, token_spans
from muddypoint.text.words import stem

# TextBlob fills its lexicon at first use, and a second thread would see it half filled.
_TAGGING = threading.Lock()


@dataclass(frozen=True)
class Tagged:
    """One text as parallel sequences, an entry per token. `words` are in lower case."""

    text: str
    spans: Sequence[tuple[int, int]]
    words: Sequence[str]
    stems: Sequence[str]

    @cached_property
    def tags(self) -> Sequence[str]:
        from textblob.en import parser  # It takes a second or more to load.

        # Students' capitals mean little, and the tagger would take each for a name.
        words = ["I" if word == "i" else word for word in self.words]
        with _TAGGING:
            return [tag for _, tag in parser.find_tags(words)]

    @cached_property
    def chunks(self) -> Sequence[str]:
        from textblob.en import parser

        tagged = [[word, tag] for word, tag in zip(self.words, self.tags, strict=True)]
        return [chunk for _, _, chunk, *_ in parser.find_chunks(tagged)]

    def offsets(self, tokens: range) -> tuple[int, int]:
        return self.spans[tokens[0]][0], self.spans[tokens[-1]][1]


def tag(text: str, spans: Sequence[tuple[int, int]] | None = None) -> Tagged:
    """`spans` are for text that is already tokenized."""
    spans = token_spans(text) if spans is None else spans
    words = [lower_case(text[start:end]) for start, end in spans]
    return Tagged(text, spans, words, [stem(word) for word in words])
