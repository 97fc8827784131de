"""The spans of a clause that could stand alone as a label."""

from collections.abc import Container
from itertools import islice
from typing import NamedTuple

import numpy as np
import regex

from muddypoint.summarizer.phrases.clauses import Clause
from muddypoint.summarizer.phrases.words import MASK
from muddypoint.text.tokens import UNSPACED
from muddypoint.text.words import STOP_WORDS

_STARTS = 4
_PER_CLAUSE = 6
_MOST_WORDS = 8
# ICU makes a word of every particle and ending.
_MOST_UNSPACED_WORDS = 12
_MOST_CHARACTERS = 100
_SHORTEST_OF_STOP_WORDS = 9
_FLOOR = 1e-4
_QUESTION_WORDS = ("how", "why")
_BANNED = regex.compile(rf"{MASK.pattern}|\n")
_CLOSING = frozenset(")”」）%°")
_PAIRS = dict(zip("([“「（", ")]”」）", strict=True))
_BRACKETS = frozenset([*_PAIRS, *_PAIRS.values(), '"'])


class Candidate(NamedTuple):
    """`whole` is the log of the CRF's chance that these words are exactly one phrase."""

    clause: Clause
    words: slice
    whole: float

    @property
    def shortened(self) -> int:
        """How many of its words are shorter than classmates wrote them, as an acronym is."""
        pairs = zip(self.clause.spans[self.words], self.clause.lower[self.words], strict=True)
        return sum(len(usual) > end - start for (start, end), usual in pairs)

    @property
    def text(self) -> str:
        """As the student wrote it, with typos mended."""
        clause, pieces = self.clause, []
        spans = clause.spans[self.words]
        position = spans[0][0]
        for (start, end), mended in zip(spans, clause.mended[self.words], strict=True):
            pieces += [clause.text[position:start], mended or clause.text[start:end]]
            position = end
        return " ".join("".join(pieces).split())

    def completed(self) -> "Candidate":
        """With its question word, if it is all the rest of a question: "functions work" is a fragment."""
        clause, first, stop = self.clause, self.words.start, self.words.stop
        is_rest = first > 0 and clause.lower[first - 1] in _QUESTION_WORDS and not any(clause.terms[stop:])
        has_room = sum(map(bool, clause.terms[self.words])) < _MOST_WORDS
        return self._replace(words=slice(first - 1, stop)) if is_rest and has_room else self


def candidates_in(clause: Clause, stop_words: Container[str]) -> list[Candidate]:
    """The likeliest phrases that start and end on a word, with no line break or mask such as "[email]"."""
    marks, text, spans = clause.marks, clause.text, clause.spans
    ending = np.clip(marks.ends / (marks.inside + _FLOOR), _FLOOR, 1 - _FLOOR)
    going_on = np.log1p(-ending)
    before = np.cumsum(going_on) - going_on
    opening, closing = (np.log(marks.begins + _FLOOR) - before).tolist(), (np.log(ending) + before).tolist()
    most = _MOST_UNSPACED_WORDS if UNSPACED.search(text, *clause.span) else _MOST_WORDS
    is_banned, is_word = _banned(clause), list(map(bool, clause.terms))
    # A class in any language may have some answers in English.
    is_content = [
        bool(terms) and word not in stop_words and word not in STOP_WORDS
        for word, terms in zip(clause.lower, clause.terms, strict=True)
    ]
    options = []
    for first in [n for n in np.argsort(-marks.begins, kind="stable").tolist() if is_word[n]][:_STARTS]:
        size, says_something = 0, False
        for last in range(first, len(spans)):
            size += is_word[last]
            if is_banned[last] or size > most or spans[last][1] - spans[first][0] > _MOST_CHARACTERS:
                break
            says_something |= is_content[last]
            # Stop words alone can say something, as "all of it" and "everything" do, but "the" cannot.
            is_enough = says_something or spans[last][1] - spans[first][0] >= _SHORTEST_OF_STOP_WORDS
            if is_enough and (is_word[last] or clause.lower[last] in _CLOSING):
                options.append((opening[first] + closing[last], first, last))
    likeliest = (
        Candidate(clause, slice(first, last + 1), whole)
        for whole, first, last in sorted(options, reverse=True)
        if _is_balanced(text[spans[first][0] : spans[last][1]])
    )
    return list(islice(likeliest, _PER_CLAUSE))


def _banned(clause: Clause) -> list[bool]:
    banned = [match.span() for match in _BANNED.finditer(clause.text, *clause.span)]
    return (
        [any(first <= start < last for first, last in banned) for start, _ in clause.spans]
        if banned
        else [False] * len(clause.spans)
    )


def _is_balanced(text: str) -> bool:
    if _BRACKETS.isdisjoint(text):
        return True
    return text.count('"') % 2 == 0 and all(
        text.count(left) == text.count(right) for left, right in _PAIRS.items()
    )
