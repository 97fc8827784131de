"""What a label or an answer is about, apart from how it is worded."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Self

import regex

from muddypoint.text.languages import stem_in, stop_words
from muddypoint.text.numerals import ORDINAL, number_after
from muddypoint.text.tokens import UNSPACED, token_spans
from muddypoint.text.words import NON_CONTENT_WORDS, VAGUE_WORDS, stem, word_set

# Every lecture has its own quiz and its own formula, so such a word does not say which issue is meant.
_COURSEWORK = word_set("""
    activity assignment classwork deadline exam feedback grade group homework lab logistics midterm milestone
    presentation project pset quiz reading recitation rubric schedule submission submit team teammate test
    textbook video worksheet
""")
_ROUTINE = word_set("""
    algorithm application approach basics book calculate calculation chapter code component conceptual data
    dates definition demo demonstration derivation diagram discussion equation exercise expectation experiment
    final formula graph handout implementation inclass instruction instructor mates math method module
    notation note picture powerpoint ppt practice proof purpose requirement slide solution step ta task
    teacher terminology top upcoming value vocabulary
    clicker hat iclicker poll tophat
""")
# A tool is used all semester, for one thing after another.
_TOOLS = word_set("brightspace canvas excel gradescope java jupyter matlab moodle python rstudio zoom")
_KINDS = {stem(word): word for word in _COURSEWORK}
_GENERIC = frozenset(map(stem, _COURSEWORK | _ROUTINE | _TOOLS | VAGUE_WORDS))
_TOPICS_WHEN_ALONE = frozenset(["graph", "set", "work"])

# "Lab 3" is one thing all semester, where "question 3" is another in each lecture.
_NUMBERED = re.compile(
    r"\b(?:(assignment|chapter|exam|homework|hw|lab|midterm|milestone|module|project|quiz)[ #]*|([am]))"
    r"0*(\d+)\b"
)
_NUMBERED_AS = {"a": "assignment", "hw": "homework", "m": "milestone"}
_USUAL = ORDINAL | {"hw": "homework", "ica": "classwork", "icas": "classwork", "quizzes": "quiz"}
_CLASSWORK = re.compile(r"\bin[ -]?class (?:activit(?:y|ies)|(?:assignment|exercise|worksheet)s?|work)\b")
_KEYWORD = re.compile(r"\b(for|while|if|and|or|not)[ -](?=loop|statement|gate)")
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:'\p{L}+|\+\+|#)?")
_ACRONYM = re.compile(r"\b([A-Z]{2,6})s?\b")


@dataclass(frozen=True, slots=True)
class Subject:
    """A label's `topics` are the stems that say which issue is meant, and a generic label has none.

    `coursework` is "quiz" for "In class quiz", "Quiz 3" and "recursion quiz".
    """

    topics: frozenset[str]
    numbers: frozenset[str]
    acronyms: frozenset[str]
    coursework: str | None

    @property
    def is_only_coursework(self) -> bool:
        return self.coursework is not None and all(map(_kind_of_coursework, self.topics))

    @classmethod
    @lru_cache(maxsize=20_000)
    def of(cls, label: str, language: str) -> Self:
        words = words_of(label, language)
        topics = topics_in(label, language) or _TOPICS_WHEN_ALONE & {stem("".join(words))}
        numbers = frozenset(re.findall(r"\d+", " ".join(words)))
        capitals = [] if label.isupper() and len(words) > 1 else _ACRONYM.findall(label)
        acronyms = topics & {stem_in(language, word.lower()) for word in capitals}
        return cls(topics, numbers, acronyms, next(filter(None, map(_kind_of_coursework, words)), None))


def words_of(text: str, language: str) -> tuple[str, ...]:
    """Its content words, in lower case."""
    if not text.isascii() and UNSPACED.search(text):
        text = " ".join(text[start:end] for start, end in token_spans(text))
    plain = _KEYWORD.sub(r"\1", _CLASSWORK.sub("classwork", text.lower().replace("’", "'")))
    words, small = _WORD.findall(_NUMBERED.sub(_as_one_word, plain)), stop_words(language)
    usual = (number_after(before, word) or _USUAL.get(word, word) for before, word in pairwise(["", *words]))
    return tuple(word for word in usual if word not in NON_CONTENT_WORDS and word not in small)


@lru_cache(maxsize=50_000)
def topics_in(text: str, language: str) -> frozenset[str]:
    words = words_of(text, language)
    return frozenset(stem_in(language, word) for word in words if not word.isdigit()) - _GENERIC


def _as_one_word(match: re.Match[str]) -> str:
    name = match[1] or match[2]
    return _NUMBERED_AS.get(name, name) + match[3]


def _kind_of_coursework(word: str) -> str | None:
    return _KINDS.get(stem(word.rstrip("0123456789")))
