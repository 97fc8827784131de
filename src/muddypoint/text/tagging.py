"""Tokens with their offsets, stems, parts of speech and chunk tags."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from muddypoint.text import english
from muddypoint.text.tokens import token_spans
from muddypoint.text.words import stem

_SENTENCE_ENDS = frozenset(".?!;\n。")


@dataclass(frozen=True)
class Tagged:
    """One text as parallel sequences, an entry per token. `words` are in lower case."""

    text: str
    spans: Sequence[tuple[int, int]]
    words: Sequence[str]
    stems: Sequence[str]

    @cached_property
    def tags(self) -> Sequence[str]:
        # Students' capitals mean little, and the tagger would take each for a name.
        words = ["I" if word == "i" else word for word in self.words]
        return [tag for _, tag in english.parser().find_tags(words, english.usual_tags())]

    @cached_property
    def chunks(self) -> Sequence[str]:
        tagged = [[word, tag] for word, tag in zip(self.words, self.tags, strict=True)]
        return [chunk for _, _, chunk in english.parser().find_chunks(tagged)]

    def sentences(self) -> list[range]:
        """Token ranges, each with its closing mark."""
        words = self.words
        stops = [
            i + 1
            for i, word in enumerate(words[:-1])
            if word in _SENTENCE_ENDS and words[i + 1] not in _SENTENCE_ENDS and words[i - 1] != "vs"
        ]
        return [range(a, b) for a, b in zip([0, *stops], [*stops, len(words)], strict=True) if a < b]

    def offsets(self, tokens: range) -> tuple[int, int]:
        return self.spans[tokens[0]][0], self.spans[tokens[-1]][1]


def tag(text: str, spans: Sequence[tuple[int, int]] | None = None) -> Tagged:
    """`spans` are for text that is already tokenized."""
    spans = token_spans(text) if spans is None else spans
    words = [text[start:end].lower().replace("’", "'") for start, end in spans]
    return Tagged(text, spans, words, [stem(word) for word in words])
