"""What a label or an answer is about, apart from how it is worded."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Self

import regex

from muddypoint.text.acronyms import written_in_capitals
from muddypoint.text.languages import stem_in, stop_words
from muddypoint.text.numerals import ORDINAL, number_after
from muddypoint.text.tokens import UNSPACED, token_spans
from muddypoint.text.words import NON_CONTENT_WORDS, VAGUE_WORDS, stem, word_set


def _forms(word: str) -> list[str]:
    """Not its stem, which "derivation" shares with "derivatives", and "project" with "projection"."""
    return [word, f"{word}s", f"{word}es", word.removesuffix("y") + "ies"]


# Every lecture has its own quiz and its own formula, so such a word does not say which issue is meant.
_COURSEWORK = word_set("""
    activity assignment classwork deadline exam grade homework lab logistics midterm milestone
    presentation project pset quiz reading recitation rubric schedule submission team teammate test
    textbook video worksheet
""")
_ROUTINE = word_set("""
    algorithm answering application applying approach ask asking assigned basic book calculate calculated
    calculating calculation changing chapter code coding component conceptual correctly data date definition
    demo demonstration derivation derive deriving diagram discussion equation exercise expectation expected
    experiment feedback final formula graded grading graph graphing group handout implement implementation
    implementing inclass instruction instructor math method module notation note picture powerpoint ppt
    practice presented proof purpose read required requirement setting slide solution step submit submitted
    submitting ta task teacher terminology testing top upcoming value vocabulary
    clicker hat iclicker poll tophat
""")
# A tool is used all semester, for one thing after another.
_TOOLS = word_set("brightspace canvas excel gradescope java jupyter matlab moodle python rstudio zoom")
_KINDS = {form: word for word in _COURSEWORK for form in _forms(word)}
_GENERIC = frozenset(form for word in _COURSEWORK | _ROUTINE | _TOOLS | VAGUE_WORDS for form in _forms(word))
_TOPICS_WHEN_ALONE = frozenset(map(stem, word_set("component expectation feedback graph group set work")))

# "Lab 3" is one thing all semester, where "question 3" is another in each lecture.
_NUMBERED = re.compile(
    r"\b(?:(assignment|chapter|exam|homework|hw|lab|midterm|milestone|module|project|quiz)[ #]*|([am]))"
    r"0*(\d+)\b"
)
_INITIAL_AND_NUMBER = re.compile(r"\b[AaMm][1-9]\b")
_NUMBERED_AS = {"a": "assignment", "hw": "homework", "m": "milestone"}
_USUAL = ORDINAL | {"hw": "homework", "ica": "classwork", "icas": "classwork", "quizzes": "quiz"}
_USUAL |= {"mates": "team", "groupmates": "team"}
_CLASSWORK = re.compile(r"\bin[ -]?class (?:activit(?:y|ies)|(?:assignment|exercise|worksheet)s?|work)\b")
_KEYWORD = re.compile(r"\b(for|while|if|and|or|not)[ -](?=loop|statement|gate)")
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:'\p{L}+|\+\+|#)?")


@dataclass(frozen=True, slots=True)
class Subject:
    """A label's `topics` are the stems that say which issue is meant, and a generic label has none.

    `coursework` is "quiz" for "In class quiz", "Quiz 3" and "recursion quiz". `is_only_coursework` holds for
    the first two.
    """

    topics: frozenset[str]
    numbers: frozenset[str]
    acronyms: frozenset[str]
    coursework: str | None
    is_only_coursework: bool

    @classmethod
    @lru_cache(maxsize=20_000)
    def of(cls, label: str, language: str) -> Self:
        words = words_of(label, language)
        topics = topics_in(label, language) or _TOPICS_WHEN_ALONE & {stem("".join(words))}
        numbers = frozenset(re.findall(r"\d+", " ".join(words)))
        capitals = [] if label.isupper() and len(words) > 1 else written_in_capitals(label)
        acronyms = topics & {stem_in(language, word.lower()) for word in capitals}
        coursework = next(filter(None, map(_kind_of_coursework, words)), None)
        # "M1" may be a milestone, but also a mass or a money supply.
        named = words_of(_INITIAL_AND_NUMBER.sub("", label), language)
        is_only_coursework = any(map(_kind_of_coursework, named)) and all(map(_kind_of_coursework, topics))
        return cls(topics, numbers, acronyms, coursework, is_only_coursework)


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
    return frozenset(stem_in(language, word) for word in words if not (word.isdigit() or word in _GENERIC))


def _as_one_word(match: re.Match[str]) -> str:
    name = match[1] or match[2]
    return _NUMBERED_AS.get(name, name) + match[3]


def _kind_of_coursework(word: str) -> str | None:
    return _KINDS.get(word.rstrip("0123456789"))
