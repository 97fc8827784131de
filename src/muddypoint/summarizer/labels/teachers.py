"""The words with which a class names its teachers."""

from collections.abc import Iterable

import regex

# Only academic titles: "Mr Darcy" and "Mrs Dalloway" are as likely to be the lesson's topic.
_TITLED = regex.compile(r"\b(?i:(prof|profess?ora?|professeure?|dr))(?:\. ?| )(\p{Lu}\p{Ll}[\p{L}-]*)")


def teachers_words(texts: Iterable[str]) -> set[str]:
    """Titles and the names that follow them, in lower case."""
    return {word.lower() for text in texts for words in _TITLED.findall(text) for word in words}
