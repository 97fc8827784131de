"""Keep one course, lecture or prompt from splitting over the way that its name was typed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

_STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")


def one_spelling(cells: Sequence[str]) -> dict[str, str]:
    """For each cell, the commonest of those that differ from it only in case, spacing or quotes."""
    counts = Counter(cells)
    chosen: dict[str, str] = {}
    return {
        cell: chosen.setdefault(spelling_key(cell), cell.strip())
        for cell in sorted(counts, key=lambda cell: (-counts[cell], cell))
    }


def names_in(cells: Sequence[str], fills_down: bool) -> list[str]:
    """With `fills_down`, a name that is written once above its rows, as in merged cells, holds for all."""
    names = list(map(one_spelling(cells).__getitem__, cells))
    if not fills_down or all(names) or not names[0]:
        return names
    if any(name and name == above for above, name in pairwise(names)):
        return names
    last = ""
    return [last := name or last for name in names]


def spelling_key(name: str) -> str:
    """A key that the spellings of one name share, such as "BIO 101" and "bio101"."""
    # Not NFKC, which would take "Part ²" for "Part 2".
    widths = (unicodedata.normalize("NFKC", char) if "！" <= char <= "～" else char for char in name)
    plain = name if name.isascii() else unicodedata.normalize("NFC", "".join(widths)).translate(_STRAIGHT)
    return re.sub(r"(?<=[^\W\d]) (?=\d)", "", " ".join(plain.casefold().split()))
