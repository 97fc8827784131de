"""Small words that are sometimes the very subject: "for loops", "machine learning", "vitamin A"."""

from collections.abc import Sequence

from muddypoint.text.numerals import number_after
from muddypoint.text.words import NON_CONTENT_WORDS

_BEFORE = {
    **dict.fromkeys(["for", "while", "do"], ("loop", "loops")),
    **dict.fromkeys(["if", "else"], ("statement", "statements", "else")),
    **dict.fromkeys(["and", "or", "not"], ("gate", "gates")),
    **dict.fromkeys(["find", "any", "all"], ("function", "command")),
    **dict.fromkeys(["interest", "learning"], ("rate", "rates")),
    "confusion": ("matrix", "matrices"),
}
_AFTER = {"learning": ("machine", "deep"), "interest": ("compound", "simple"), "else": ("if",)}


def is_keyword(tokens: Sequence[str], place: int) -> bool:
    """Whether the token at `place` names the subject, though it may be a stop word. `tokens` are as typed."""
    before = tokens[place - 1].lower() if place else ""
    word, after, later, *_ = [*(token.lower() for token in tokens[place : place + 3]), "", ""]
    if (word, after) == ("in", "class"):
        # It names something in "the in class activity", not in "what we did in class".
        return _is_content(later)
    if tokens[place] == "A":
        return _is_content(before)
    return (
        after in _BEFORE.get(word, ()) or before in _AFTER.get(word, ()) or bool(number_after(before, word))
    )


def _is_content(word: str) -> bool:
    return word[:1].isalnum() and word not in NON_CONTENT_WORDS
