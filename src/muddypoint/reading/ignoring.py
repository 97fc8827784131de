"""Match the names in `ignore_columns`. A misspelt one would publish the column that it should withhold."""

import re
from collections.abc import Iterable

from muddypoint.errors import MuddypointError
from muddypoint.reading.report import FileReport
from muddypoint.reading.vocabulary import plain

# How alike a name and a header must be for the one to be taken as a typo of the other.
TYPO_LIKENESS = 0.75


def matches(name: str, header: str) -> bool:
    """Whether `name` is the header or a part of it. "Question 1" is no part of "Question 12"."""
    wanted, found = plain(name), plain(header)
    if len(wanted) > 4:
        return bool(re.search(re.escape(wanted) + r"(?!(?<=\d)\d)", found))
    return wanted == found if wanted else name.strip() == header.strip()


def refuse_typos(unmatched_names: Iterable[str], prompts: Iterable[str]) -> None:
    """Raise if a name that matched nothing is nearly that of a prompt."""
    headers = set(prompts)
    for name in unmatched_names:
        numbers = re.findall(r"\d+", name)
        # Question 2 is not a misspelling of question 3.
        rivals = [header for header in headers if not numbers or re.findall(r"\d+", header) in ([], numbers)]
        if (header := _nearest(name, rivals)) and _likeness(name, header) >= TYPO_LIKENESS:
            raise MuddypointError(
                f"ignore_columns names {name!r}, which is no column here; did you mean {header!r}? "
                "The file is not read until the name is corrected or removed"
            )


def unmatched(names: Iterable[str], reports: Iterable[FileReport]) -> dict[str, str | None]:
    """The names that matched nothing in any of these files, each with the nearest header."""
    given = list(reports)
    matched = {name for report in given for name in report.ignored}
    headers = {header for report in given for header, _ in report.columns}
    return {name: _nearest(name, headers) for name in names if name not in matched}


def _nearest(name: str, headers: Iterable[str]) -> str | None:
    return max(sorted(headers), key=lambda header: _likeness(name, header), default=None)


def _likeness(name: str, header: str) -> float:
    """A name may be a part of its header, so it is compared with the part that fits best."""
    from rapidfuzz import fuzz

    wanted, found = plain(name), plain(header)
    return (fuzz.partial_ratio if 8 <= len(wanted) < len(found) else fuzz.ratio)(wanted, found) / 100
