"""The reader's terms and messages, reworded for someone who has a form and no command line."""

import re
from typing import Literal

Role = Literal["prompt", "ignore", "student", "course", "lecture", "time"]
ROLES: dict[Role, str] = {
    "prompt": "Answers to summarize",
    "ignore": "Leave out",
    "student": "Who answered",
    "course": "The course",
    "lecture": "The lecture",
    "time": "When it was answered",
}
FIELDS = {
    "course": "Course",
    "lecture": "Lecture",
    "prompt_column": "Header of the answers’ column",
    "header_row": "Row of the headers",
    "sheet": "Sheet",
    "date_order": "Order of dates",
    "timezone": "Time zone",
    "encoding": "Encoding",
}
_KINDS: dict[str, str] = {
    **{str(role): title for role, title in ROLES.items()},
    "answers": ROLES["prompt"],
    "names the prompt": "The question",
    "term": "The term",
    "identity": "Left out (names or ids)",
    "metadata": "Left out",
    "ignored": "Left out",
}
_OPTION = re.compile(r"(?<!\S)--([a-z][a-z-]+)")
_CLAUSE_WITH_OPTION = re.compile(rf"[;.] [^;.]*{_OPTION.pattern}[^;.]*")


def column_title(kind: str) -> str:
    """What the reader took a column for."""
    return _KINDS.get(kind, f"Left out ({kind})")


def without_options(message: str) -> str:
    """Name the form's field in place of an option. Advice that needs any other option is dropped."""

    def field(option: re.Match[str]) -> str:
        title = FIELDS.get(option[1].replace("-", "_"))
        return f"“{title}”" if title else option[0]

    return _CLAUSE_WITH_OPTION.sub("", _OPTION.sub(field, message))
