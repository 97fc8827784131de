"""Which of a corpus's students each row of a sheet is. Sheets name no one, so the text decides."""

import hashlib
import itertools
from collections import defaultdict, deque
from collections.abc import Sequence

from muddypoint.errors import MuddypointError
from muddypoint.learning.annotation.records import Row, letters, writable
from muddypoint.learning.corpus.records import Highlight
from muddypoint.records import GroupKey

_FORMULA_STARTS = ("=", "+", "-", "@")


def match_rows(key: GroupKey, rows: Sequence[Row], known: dict[str, str]) -> dict[str, tuple[str, str]]:
    """The student and corpus text for each row's number. Rows beyond the `known` answers are new students."""
    waiting: dict[str, deque[str]] = defaultdict(deque)
    for student, text in known.items():
        if shown := letters(text):
            waiting[shown].append(student)
    group = hashlib.sha256(ascii(tuple(key)).encode()).hexdigest()[:8]
    unused = (name for number in itertools.count(1) if (name := f"s{group}-{number}") not in known)
    matched, new = {}, []
    for row in rows:
        if same := waiting[letters(row.text)]:
            matched[row.number] = (student := same.popleft(), known[student])
        else:
            # A spreadsheet takes a cell for text if it starts with a space.
            matched[row.number] = (next(unused), " " * row.text.startswith(_FORMULA_STARTS) + row.text)
            new.append(row.number)
    if missing := sum(map(len, waiting.values())):
        raise MuddypointError(
            f"the sheet lacks {missing} of the answers that the corpus has for this prompt"
            + (f", and its row {new[0]} is not in the corpus" if new else "")
            + "; restore any answer that was edited or deleted, or give another --course or --lecture"
        )
    return matched


def moved(highlight: Highlight, shown: str, student: str, text: str) -> Highlight:
    """A highlight of the text as `shown`, on the corpus's `text`, whose spacing may differ."""
    positions = [position for position, character in enumerate(writable(text)) if not character.isspace()]
    first, last = len(letters(shown[: highlight.start])), len(letters(shown[: highlight.end])) - 1
    start, end = positions[first], positions[last] + 1
    return Highlight(student=student, start=start, end=end, text=text[start:end])
