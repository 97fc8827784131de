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
GIVEN_NAMES, ORDINARY_NAMES, FAMOUS_NAMES = (
    word_set(load("people")[kind]) for kind in ("given", "ordinary", "famous")
)
_is_nobody = re.compile(
    r"\W*(?:an[oó]n(?:[iy]e?m\w*)?|n/?a|null|none|nan|unknown|unregistered|guest|匿名|익명|аноним\w*"
    r"|no(?:pe| name| thanks?(?: you)?)?|(?:i'?d |i )?(?:prefer|rather) not(?: to)?(?: say| answer)?"
    # Excel saves a long number as 1.184E+11, which is then the same for everyone.
    r"|\d(?:[.,]\d{1,5})?E\+\d\d)?"
    r"(?: (?:user|participant|student|respondent|voter))?\W*",
    re.IGNORECASE,
).fullmatch

_ID_IN_TEXT = re.compile(r"[^@\s]{1,64}@[^@\s]+|\b[A-Za-z]{0,3}\d{6,}\b")
_NAME_LIKE = re.compile(r"[^\W\d_]+(?:(?:[ '’-]|[.,] ?)[^\W\d_]+){0,4}\.?")
_JOINING_WORDS = "a an the of in on to for with and or vs is was were it i not all how why what when about"


def is_nothing(cell: str) -> bool:
    return len(cell) < 30 and ((words := words_of(cell)) in _NOTHING or not words)


def is_rating(cell: str) -> bool:
    """Such as "Yes", "4 - Very good", "trifft eher zu" or "3 stars"."""
    words = words_of(_SCORE.sub("", cell))
    quality = without_degree(words)
    return bool(words) and (quality in _RATINGS or words in _RATINGS or quality in ("", "star", "stars"))


def without_degree(cell: str) -> str:
    return " ".join(_DEGREE.sub("", words_of(cell)).split())


def has_given_name(cell: str) -> bool:
    """Whether a cell is a name that begins or ends with a well-known given name."""
    words = words_of(cell).split()
    return 0 < len(words) < 4 and bool({words[0], words[-1]} & GIVEN_NAMES) and could_be_a_name(cell)


def names_nobody(cell: str) -> bool:
    """What people and platforms put in place of a student's id."""
    return len(cell) < 40 and "@" not in cell and _is_nobody(cell) is not None


def is_personal_name(cell: str) -> bool:
    words = [word for word in cell.replace(",", " ").split() if word not in ("de", "van", "von", "der", "da")]
    return (
        2 <= len(words) <= 4
        and not is_rating(cell)
        and all(w[0].isupper() and re.fullmatch(r"[^\d?!:;()]+", w) for w in words)
    )


def could_be_a_name(cell: str) -> bool:
    """A name however it is typed: a few words of letters, none of which joins a phrase."""
    return bool(_NAME_LIKE.fullmatch(cell)) and set(cell.lower().split()).isdisjoint(_JOINING_WORDS.split())


def is_name_with_id(cell: str) -> bool:
    """Such as "Ann Lee, 20260037", or a name and an address."""
    rest, ids = _ID_IN_TEXT.subn(" ", cell)
    return ids > 0 and could_be_a_name(" ".join(re.findall(r"[^\s,;:/()<>-]+", rest)))


def is_prose(cell: str) -> bool:
    """Three words, or as much in a script that has no spaces."""
    return cell.count(" ") >= 2 or len(re.findall("[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]", cell)) >= 4


def sample(cells: Sequence[str]) -> list[str]:
    """Filled cells from all over a column, cut to a length that keeps patterns quick."""
    filled = list(filter(str.strip, cells))
    return [cell.strip()[:300] for cell in filled[:: len(filled) // SAMPLE_SIZE + 1]]


def share(test: Callable[[str], object], cells: Sequence[str]) -> float:
    return sum(1 for cell in cells if test(cell)) / len(cells) if cells else 0.0
