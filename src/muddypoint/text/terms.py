"""What each token says, in the group's usual spelling, and whether it can name an issue."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from muddypoint.text.complaints import mark_complaints
from muddypoint.text.keywords import mark_keywords
from muddypoint.text.nothing import understood_spans
from muddypoint.text.tagging import Tagged
from muddypoint.text.variants import usual_forms
from muddypoint.text.words import NON_CONTENT_WORDS, stem

Reading = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Terms:
    """Per token: its plain words, whether it is a content word, and whether a classmate spelled it better."""

    readings: Sequence[Reading]
    content: Sequence[bool]
    misspelt: Sequence[bool]


def read_terms(answers: Sequence[Tagged], prompt: str) -> list[Terms]:
    forms = usual_forms([[answer.text[a:b] for a, b in answer.spans] for answer in answers], "en")
    readings = [[form.words for form in own] for own in forms]
    contents = [list(map(_is_content, a.words, r)) for a, r in zip(answers, readings, strict=True)]
    mark_keywords(answers, contents)
    for answer, reading, content in zip(answers, readings, contents, strict=True):
        _unmark_understood(answer, prompt, content)
        mark_complaints(answer, reading, content)
    misspelt = ([bool(form.mended) for form in own] for own in forms)
    return list(map(Terms, readings, contents, misspelt))


def term_stems(words: Sequence[str]) -> list[str]:
    """A number's stem includes the word before it: "type 1" and "H1" have nothing in common."""
    return [
        stem(before) + word if word[0].isdigit() and before.isalpha() else stem(word)
        for before, word in pairwise(["", *words])
    ]


def _is_content(word: str, reading: Reading) -> bool:
    return reading == ("1",) or not (word in NON_CONTENT_WORDS or NON_CONTENT_WORDS.issuperset(reading))


def _unmark_understood(answer: Tagged, prompt: str, content: list[bool]) -> None:
    """In "I understood recursion, but not pointers", recursion is no issue."""
    for start, end in understood_spans(answer.text, prompt):
        for token, (first, _) in enumerate(answer.spans):
            content[token] &= not start <= first < end
