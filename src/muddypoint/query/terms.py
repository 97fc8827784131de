"""Query Terms Collocation: a question's phrases and then their words, weighted from n down to 1."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from muddypoint.errors import MuddypointError
from muddypoint.query.keywords import is_keyword
from muddypoint.text.spelling import parts
from muddypoint.text.tokens import lower_case, token_spans
from muddypoint.text.words import FRAMING_WORDS, STOP_WORDS, VAGUE_WORDS, stem

MAX_QUERY_CHARACTERS = 500
QUOTES = frozenset("\"'“”‘’")
# An instructor's way of framing a question, beside the students' own.
_ASKING = frozenset(["student", "students", "write", "wrote", "ask", "mention", "compare", "compared"])


class Word(NamedTuple):
    """`topical` is False for words such as "confused" and "difference", which fit any subject."""

    text: str
    parts: tuple[str, ...]
    topical: bool


@dataclass(frozen=True, slots=True)
class Term:
    words: tuple[Word, ...]
    weight: int

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def topical(self) -> bool:
        return any(word.topical for word in self.words)


@dataclass(frozen=True)
class Query:
    text: str
    phrases: tuple[tuple[Word, ...], ...]
    terms: tuple[Term, ...]

    @property
    def words(self) -> list[Word]:
        return [word for phrase in self.phrases for word in phrase]

    @cached_property
    def _columns(self) -> dict[tuple[str, ...], int]:
        return {stems_of(term.words): column for column, term in enumerate(self.terms)}

    def column(self, words: tuple[Word, ...]) -> int:
        """The place in `terms` of one of the phrases or words."""
        return self._columns[stems_of(words)]


def parse_query(text: str) -> Query:
    if len(text) > MAX_QUERY_CHARACTERS:
        raise MuddypointError(f"the query has {len(text):,} characters; the limit is {MAX_QUERY_CHARACTERS}")
    if any(unicodedata.category(character) == "Cs" for character in text):
        raise MuddypointError("the query has letters that this locale cannot read; set LANG to a UTF-8 one")
    phrases = [_with_keywords(filter(None, run)) for kept, run in groupby(_words(text), bool) if kept]
    if not phrases:
        raise MuddypointError(
            "the query has only stop words or punctuation; add a word that names the subject"
        )
    if not any(word.topical for phrase in phrases for word in phrase):
        phrases = [tuple(word._replace(topical=True) for word in phrase) for phrase in phrases]
    distinct: dict[tuple[str, ...], tuple[Word, ...]] = {}
    for words in phrases + [(word,) for phrase in phrases if len(phrase) > 1 for word in phrase]:
        distinct.setdefault(stems_of(words), words)
    terms = tuple(Term(words, len(distinct) - place) for place, words in enumerate(distinct.values()))
    return Query(text, tuple(phrases), terms)


def bag_of_words(text: str) -> Query:
    """The query as term frequency and BM25 see it: no phrases, and every word alike."""
    found = {stem(part): part for word in parse_query(text).words for part in word.parts}
    phrases = tuple((Word(part, (part,), topical=True),) for part in found.values())
    return Query(text, phrases, tuple(Term(phrase, 1) for phrase in phrases))


def stems_of(words: tuple[Word, ...]) -> tuple[str, ...]:
    return tuple(stem(part) for word in words for part in word.parts)


def plain_parts(token: str) -> tuple[str, ...]:
    """A token's words without case or accents: "Z-Score" has two, and so has "sqrt(x)"."""
    letters = unicodedata.normalize("NFKD", lower_case(token)).casefold()
    return parts("".join(c for c in letters if not unicodedata.combining(c)).replace("(", " "))


def _words(text: str) -> list[Word | None]:
    """None stands for a stop word or punctuation."""
    text = " ".join(text.split())
    tokens = [text[start:end] for start, end in token_spans(text) if text[start:end] not in QUOTES]
    return [_word(lower_case(token), is_keyword(tokens, place)) for place, token in enumerate(tokens)]


def _with_keywords(words: Iterable[Word]) -> tuple[Word, ...]:
    """A stop word that names the subject, as in "while loops" and "vitamin A", is never a word alone."""
    joined: list[Word] = []
    for word in words:
        if joined and (joined[-1].text in STOP_WORDS or word.text in ("a", "i")):
            first = joined.pop()
            word = Word(f"{first.text} {word.text}", first.parts + word.parts, topical=True)
        joined.append(word)
    return tuple(joined)


def _word(token: str, names_subject: bool) -> Word | None:
    if not plain_parts(token) or (token in STOP_WORDS and not names_subject):
        return None
    is_framing = token in FRAMING_WORDS and not names_subject
    return Word(token, plain_parts(token), not (is_framing or token in VAGUE_WORDS or token in _ASKING))
