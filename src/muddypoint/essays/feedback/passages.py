"""The source as passages, a sentence each. Titles, bylines and credits are headings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from muddypoint.essays.documents import Document, Span

_LONGEST_HEADING = 12
_CREDIT = re.compile(r"©|\(c\) ?\d{4}|\bcopyright \d{4}|all rights reserved", re.IGNORECASE)
_FINISHED = re.compile(r"[.?!:;,…—。？！][\"'”’)\]]*\d*$")
_OPENING = re.compile(r"[\"'“‘(\[$¿¡]*\Z")
_CLOSING = re.compile(r"[^\w\s“‘(\[]*")


class Passage(NamedTuple):
    """`words` index the source's words, and `span` its text. `paragraph` counts from 1."""

    words: range
    span: Span
    text: str
    paragraph: int
    is_heading: bool


def passages_of(source: Document) -> list[Passage]:
    spans = [_with_punctuation(source, sentence) for sentence in source.sentences]
    paragraphs = list(_paragraphs(source.text, spans))
    headings = [_is_heading(source.text[spans[p[0]][0] : spans[p[-1]][1]], p[0] == 0) for p in paragraphs]
    # In a poem or a list, most lines look like headings.
    if sum(len(p) for p, is_heading in zip(paragraphs, headings, strict=True) if is_heading) > len(spans) / 2:
        headings[1:] = [False] * (len(headings) - 1)
    passages, number = [], 0
    for paragraph, is_heading in zip(paragraphs, headings, strict=True):
        number += not is_heading
        for index in paragraph:
            words, (start, end) = source.sentences[index], spans[index]
            text = " ".join(source.text[start:end].split())
            passages.append(Passage(words, (start, end), text, number, is_heading))
    return passages


def _with_punctuation(source: Document, sentence: range) -> Span:
    start, end = source.span(sentence)
    opening, closing = (
        _OPENING.search(source.text, max(start - 3, 0), start),
        _CLOSING.match(source.text, end),
    )
    assert opening and closing
    return opening.start(), closing.end()


def _paragraphs(text: str, sentences: list[Span]) -> Iterator[list[int]]:
    """A hard-wrapped text breaks lines inside sentences, so only its blank lines end paragraphs."""
    wraps = sum("\n" in text[start:end] for start, end in sentences)
    is_wrapped = "\n\n" in text and wraps > len(sentences) / 5
    paragraph: list[int] = []
    for index, (start, _) in enumerate(sentences):
        if index and text.count("\n", sentences[index - 1][1], start) > is_wrapped:
            yield paragraph
            paragraph = []
        paragraph.append(index)
    yield paragraph


def _is_heading(paragraph: str, is_first: bool) -> bool:
    """A title, byline, subheading or credit. A title may end in a question mark."""
    words = len(paragraph.split())
    if _CREDIT.search(paragraph):
        return words <= 3 * _LONGEST_HEADING
    if is_first:
        return words <= 2 * _LONGEST_HEADING and not paragraph.rstrip("\"'”’").endswith(".")
    return words <= _LONGEST_HEADING and not _FINISHED.search(paragraph)
