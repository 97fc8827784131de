"""Where the words and marks of a text begin and end."""

from itertools import accumulate, pairwise

import regex
from icu4py.breakers import WordBreaker

# A word keeps its hyphens, decimals and short arguments, so that no label cuts "n-1", "0.05" or "O(n)".
_TOKEN = regex.compile(
    r"\w/\w\b|(?<![\w.])\.\d+|[\p{L}\p{N}_]\w*(?:[-'’^=]\w+|\.\d\w*)*"
    r"(?:(?<!\w{7})\([\w ,^+*-]{0,12}\)|\+\+|#(?!\w))?|\n|(?=\S)\X"
)
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")


def token_spans(text: str) -> list[tuple[int, int]]:
    spans = [match.span() for match in _TOKEN.finditer(text)]
    if text.isascii() or not UNSPACED.search(text):
        return spans
    return [word for span in spans for word in _words_in(text, *span)]


def lower_case(token: str) -> str:
    """With a straight apostrophe, as the word lists have it."""
    return token.lower().replace("’", "'")


def _words_in(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """ICU's dictionaries break scripts without spaces. Its offsets are in UTF-16, so add up lengths."""
    if not UNSPACED.search(text, start, end):
        return [(start, end)]
    words = WordBreaker(text[start:end], "und")
    return list(pairwise(accumulate(map(len, words), initial=start)))
