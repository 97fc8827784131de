"""A query-biased summary: the best sentences that do not repeat each other, with their terms marked."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from muddypoint.query.matching import Matcher
from muddypoint.query.terms import plain_parts
from muddypoint.text.tokens import lower_case, token_spans
from muddypoint.text.words import NON_CONTENT_WORDS, stem

LONGEST = 320
_NEAR_DUPLICATE = 0.7
_BONUS_PER_NEW_WORD = 0.03
_NEW_WORDS_REWARDED = 6


class Candidate(NamedTuple):
    text: str
    response_id: str | None
    score: float


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text` is as written, and `marks` are offsets into it. A run-on is cut, and says at which ends."""

    text: str
    marks: list[tuple[int, int]]
    response_id: str | None
    cut_before: bool
    cut_after: bool

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """The text for display, in runs that are marked or not."""
        position = 0
        yield "…" * self.cut_before, False
        for start, end in self.marks:
            yield self.text[position:start], False
            yield self.text[start:end], True
            position = end
        yield self.text[position:] + "…" * self.cut_after, False


def choose_sentences(candidates: Iterable[Candidate], most: int, matcher: Matcher) -> list[Sentence]:
    """Between sentences that score alike, the one that adds more to the summary comes first."""
    ordered = sorted(candidates, key=lambda one: (len(one.text), one.text, one.response_id))
    options = {candidate: _content(candidate.text) for candidate in ordered}
    said = _content(matcher.query.text)
    chosen: list[Sentence] = []

    def merit(candidate: Candidate) -> float:
        new_words = min(len(options[candidate] - said), _NEW_WORDS_REWARDED)
        return candidate.score * (1 + _BONUS_PER_NEW_WORD * new_words)

    while options and len(chosen) < most:
        best = max(options, key=merit)
        content = options.pop(best)
        said |= content
        options = {other: words for other, words in options.items() if not _repeats(words, content)}
        chosen.append(_marked(best, matcher))
    return chosen


def _content(text: str) -> set[str]:
    words = {lower_case(text[start:end]) for start, end in token_spans(text)}
    return {stem(part) for word in words - NON_CONTENT_WORDS for part in plain_parts(word)}


def _repeats(one: set[str], other: set[str]) -> bool:
    return len(one & other) >= _NEAR_DUPLICATE * len(one | other)


def _marked(candidate: Candidate, matcher: Matcher) -> Sentence:
    text, marks = candidate.text, matcher.marks(candidate.text)
    start, end = 0, len(text)
    if len(text) > LONGEST:
        longest = max(marks, key=lambda mark: mark[1] - mark[0], default=(0, 0))[0]
        earliest = max(min(longest - LONGEST // 3, len(text) - LONGEST), 0)
        start = earliest and (text.find(" ", earliest, longest) + 1 or earliest)
        end = min(start + LONGEST, len(text))
        end = space if end < len(text) and (space := text.rfind(" ", longest, end)) > 0 else end
    inside = [(max(a, start) - start, min(b, end) - start) for a, b in marks if a < end and b > start]
    return Sentence(text[start:end], inside, candidate.response_id, start > 0, end < len(text))
