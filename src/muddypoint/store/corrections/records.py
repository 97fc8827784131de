"""What a correction says. It holds no student's words or id, and names things by the answers in them.

Labels, ranks and even a lecture's name change with a late answer, a new model or a renamed file, and the
answers do not.
"""

import hashlib
from collections.abc import Mapping, Set
from typing import Annotated, Literal, TypeVar

import pydantic

from muddypoint.records import Label, Stance, Terms

Name = TypeVar("Name")
# A bullet as the instructor saw it: each answer's key, with the span that supported the bullet.
Members = dict[str, tuple[int, int]]


def answer_key(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=5).hexdigest()


def holds_most(keys: Set[str], answers: Set[str]) -> bool:
    shared = len(answers & keys)
    # One or two answers, such as "none", recur by chance in any large class.
    return 2 * shared >= len(answers) > 0 and (shared > 2 or 2 * shared >= len(keys))


def find_by_answers(name: Name, answers: Set[str], candidates: Mapping[Name, Set[str]]) -> Name | None:
    """The candidate that has most of these answers, or else the one with this name, if it has a quarter."""
    shared = {candidate: len(answers & keys) for candidate, keys in candidates.items()}
    holders = [candidate for candidate, keys in candidates.items() if holds_most(keys, answers)]
    same_name = name if 4 * shared.get(name, 0) >= max(len(answers), 1) else None
    return max(holders, key=lambda holder: (shared[holder], holder == name), default=same_name)


class _Record(pydantic.BaseModel, frozen=True, extra="forbid", defer_build=True):
    pass


class Seen(_Record, frozen=True):
    """A group, or with no prompt a whole lecture, and the keys of its answers at the time."""

    lecture: str
    prompt: str | None = None
    answers: tuple[str, ...]


class Rename(_Record, frozen=True):
    kind: Literal["rename"] = "rename"
    seen: Seen
    bullet: Members
    label: Label
    stance: Stance | None = None


class Merge(_Record, frozen=True):
    kind: Literal["merge"] = "merge"
    seen: Seen
    bullet: Members
    into: Members


class Hide(_Record, frozen=True):
    kind: Literal["hide"] = "hide"
    seen: Seen
    bullet: Members


class Move(_Record, frozen=True):
    """An answer leaves `bullet`, if it was in one. Without `into`, `label` or `nothing`, it joins none."""

    kind: Literal["move"] = "move"
    seen: Seen
    answer: str
    bullet: Members = {}
    into: Members = {}
    label: Label | None = None
    nothing: bool = False


class LeaveOut(_Record, frozen=True):
    kind: Literal["leave out"] = "leave out"
    seen: Seen


class Reorder(_Record, frozen=True):
    """The lecture comes next after `after`, or first of all."""

    kind: Literal["reorder"] = "reorder"
    seen: Seen
    after: Seen | None


class SameMeaning(_Record, frozen=True):
    """An entry of the glossary."""

    kind: Literal["glossary"] = "glossary"
    terms: Terms


BulletCorrection = Rename | Merge | Hide | Move
Correction = Annotated[
    BulletCorrection | LeaveOut | Reorder | SameMeaning, pydantic.Field(discriminator="kind")
]
