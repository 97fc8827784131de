"""The word lists in data/, and the form in which text is compared with them."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

LONGEST_HEADER = 2_000


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads((files("muddypoint.reading") / "data" / f"{name}.toml").read_text(encoding="utf-8"))


def words_of(text: str) -> str:
    """Lower-case words without accents or punctuation, one space apart."""
    if text.isalpha() and text.isascii():
        return text[:LONGEST_HEADER].lower()
    letters = unicodedata.normalize("NFKD", text[:LONGEST_HEADER].casefold())
    return " ".join(re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f\u3099\u309a]", "", letters)))


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    return words_of(name).replace(" ", "")


def word_set(listed: str) -> frozenset[str]:
    return frozenset(map(words_of, listed.split()))


def any_of(listed: str, ending: str = r"\b") -> str:
    """A pattern for any entry of a list, in the result of `words_of`. Chinese has no word breaks."""
    entries = sorted(word_set(listed), key=lambda entry: (-len(entry), entry))
    spaced = "|".join(entry for entry in entries if entry < "\u1100")
    return "|".join([rf"\b(?:{spaced}){ending}", *(entry for entry in entries if entry >= "\u1100")])
