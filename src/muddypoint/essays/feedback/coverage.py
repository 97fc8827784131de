"""How many essays of a class used each topic and key passage."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from muddypoint.essays.feedback.marking import Feedback, Marker


class Coverage(NamedTuple):
    """`number` counts from 1. `kind` is "passage" or "topic". `text` is None if the source lacks it."""

    number: int
    kind: str
    name: str
    used: int
    missed: int
    text: str | None


def coverage(marker: Marker, feedback: Sequence[Feedback]) -> list[Coverage]:
    """The most used first."""
    users = Counter(number for one in feedback for number in one.topics)
    rows = [
        Coverage(
            number + 1,
            "passage" if topic.passages else "topic",
            topic.name,
            users[number],
            len(feedback) - users[number],
            marker.quotation(number),
        )
        for number, topic in enumerate(marker.topics)
    ]
    return sorted(rows, key=lambda row: -row.used)
