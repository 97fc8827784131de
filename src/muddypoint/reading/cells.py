"""What a column's cells say about it."""

import re
from collections.abc import Callable, Sequence

from muddypoint.reading.vocabulary import any_of, load, word_set, words_of

SAMPLE_SIZE = 400

is_email = re.compile(r"[^@\s]{1,64}@[^@\s.]+\.[^@\s]+").fullmatch
# Numbers, dates, times, percentages and scores such as "3 / 5".
is_figure = re.compile(r"(?=\D*\d)[-+\d\s.,:/%TZ]+(?:[AP]M)? ?(?:[A-Z]{3,4}[-+\d:]*)?").fullmatch
is_code = re.compile(
    r"https?://\S+|[A-Za-z_-]{0,12}\d{3}[\w-]*|[A-Za-z]{2,16}\d\d?[a-z]{0,3}|[\da-f-]{16,}|R_\w+"
).fullmatch
FILE_NAME = re.compile(
    r"\S\.(?:pdf|docx?|pptx?|xlsx?|od[tsp]|pages|rtf|txt|png|jpe?g|gif|heic|webp|zip|mp[34]|m4a|mov|ipynb)"
    r"(?: \([^()]*\))?$",
    re.IGNORECASE,
)
_NOTHING, _RATINGS = word_set(load("cells")["nothing"]), word_set(load("cells")["ratings"])
_DEGREE = re.compile(any_of(load("cells")["degrees"]))
_SCORE = re.compile(r"^\(?\d+\)? ?[-=:.]? ?(?=\D)|, .{0,60}$| ?\(\d+\)$")


def is_nothing(cell: str) -> bool:
    return len(cell) < 30 and ((words := words_of(cell)) in _NOTHING or not words)


def is_rating(cell: str) -> bool:
    """Such as "Yes", "4 - Very good", "trifft eher zu" or "3 stars"."""
    words = words_of(_SCORE.sub("", cell))
    quality = without_degree(words)
    return bool(words) and (quality in _RATINGS or words in _RATINGS or quality in ("", "star", "stars"))


def without_degree(cell: str) -> str:
    return " ".join(_DEGREE.sub("", words_of(cell)).split())


def is_prose(cell: str) -> bool:
    """Whether a cell has three words, or as much text in a script that has no spaces."""
    return cell.count(" ") >= 2 or len(re.findall("[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]", cell)) >= 4


def sample(cells: Sequence[str]) -> list[str]:
    """Filled cells from all over a column, cut to a length that keeps patterns quick."""
    filled = list(filter(str.strip, cells))
    return [cell.strip()[:300] for cell in filled[:: len(filled) // SAMPLE_SIZE + 1]]


def share(test: Callable[[str], object], cells: Sequence[str]) -> float:
    return sum(1 for cell in cells if test(cell)) / len(cells) if cells else 0.0
