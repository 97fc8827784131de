"""What can be used of a model's reply. Nothing in it is taken on trust."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, get_args

import regex

from muddypoint.records import Stance
from muddypoint.summarizer.llm.passages import Passage

_LONGEST_LABEL = 100
_MOST_LABEL_WORDS = 14
_MOST_OPENINGS = 50
# Control and direction marks, but not the joiners that Persian and emoji need.
_UNPRINTABLE = regex.compile(r"[^\P{C}\u200c\u200d]")
LINK_OR_MASK = re.compile(
    r"\b\w{1,10}://\S*|\bwww\.\S*|\w@\w\S*|\[(?:name|id|email|phone|link|image|file)\]", re.IGNORECASE
)


@dataclass(slots=True, repr=False)
class Issue:
    """`label` is empty if the model gave none that can be shown."""

    label: str
    stance: Stance | None
    members: list[Passage]
    best: Passage

    @property
    def students(self) -> int:
        return len({place.student for member in self.members for place in member.places})


@dataclass(slots=True, repr=False)
class Sorting:
    """Where some passages belong. Each is in one or more issues, or else in one of the lists."""

    issues: list[Issue] = field(default_factory=list)
    nothing: list[Passage] = field(default_factory=list)
    other: list[Passage] = field(default_factory=list)
    left_out: list[Passage] = field(default_factory=list)

    @classmethod
    def joined(cls, sortings: Iterable["Sorting"]) -> "Sorting":
        """Issues with the same label become one."""
        whole, by_label = cls(), dict[object, Issue]()
        for sorting in sortings:
            for issue in sorting.issues:
                empty = Issue(issue.label, issue.stance, [], issue.best)
                by_label.setdefault(issue.label.casefold() or id(issue), empty).members += issue.members
            whole.nothing += sorting.nothing
            whole.other += sorting.other
            whole.left_out += sorting.left_out
        for issue in by_label.values():
            issue.members = list(dict.fromkeys(issue.members))
        whole.issues = list(by_label.values())
        return whole


def read_reply(text: str, numbered: Mapping[int, Passage], known: Sequence[Issue] = ()) -> Sorting | None:
    """None if it holds no whole JSON object with issues. Unknown and repeated numbers are dropped.

    If issues are `known`, any other is dropped too, and its answers count as left out.
    """
    if (reply := _json_in(text)) is None:
        return None
    issues = []
    for issue in reply["issues"]:
        if isinstance(issue, dict) and (members := _passages(issue.get("answers"), numbered)):
            stance = issue.get("stance") if issue.get("stance") in get_args(Stance) else None
            best = [one for one in _passages([issue.get("best")], numbered) if one in members] or members
            issues.append(Issue(as_label(issue.get("label")), stance, members, best[0]))
    if known:
        named = {as_label(issue.label).casefold(): issue for issue in known}
        issues = [
            replace(named[name], members=i.members) for i in issues if (name := i.label.casefold()) in named
        ]
    rest = dict.fromkeys(numbered.values(), "left_out")
    for place in ("nothing", "other"):
        rest |= dict.fromkeys(_passages(reply.get(place), numbered), place)
    rest |= {member: "issue" for issue in issues for member in issue.members}
    lists = ([one for one in rest if rest[one] == place] for place in ("nothing", "other", "left_out"))
    return Sorting.joined([Sorting(issues, *lists)])


def _json_in(text: str) -> dict[str, Any] | None:
    """Where a server does not hold it to the schema, a model may think aloud first, or add a code fence."""
    text = text.rpartition("</think>")[2]
    for opening in islice(re.finditer(r"\{", text), _MOST_OPENINGS):
        with suppress(ValueError, RecursionError):
            value = json.JSONDecoder().raw_decode(text, opening.start())[0]
            if isinstance(value.get("issues"), list):
                return dict(value)
    return None


def _passages(numbers: object, numbered: Mapping[int, Passage]) -> list[Passage]:
    by_name = {str(number): passage for number, passage in numbered.items()}
    names = (
        dict.fromkeys(str(n) for n in numbers if isinstance(n, int | str))
        if isinstance(numbers, list)
        else {}
    )
    return [by_name[name] for name in names if name in by_name]


def as_label(value: object) -> str:
    """One line of plain text, or empty if it is unfit to be a label."""
    words = _UNPRINTABLE.sub(" ", value).split() if isinstance(value, str) else []
    label = " ".join(words).rstrip(".")
    fits = len(label) <= _LONGEST_LABEL and len(words) <= _MOST_LABEL_WORDS
    return label if fits and any(map(str.isalnum, label)) and not LINK_OR_MASK.search(label) else ""
