"""Keep a group that the summarizer cannot handle from stopping the others."""

import traceback
from collections.abc import Callable, Sized
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from muddypoint.errors import MuddypointError
from muddypoint.records import Group, Summary
from muddypoint.summarizer.interface import System


@dataclass(frozen=True, slots=True)
class Failed(Summary):
    """Stands in for a summary, with no bullets."""

    reason: str


def describe(error: Exception) -> str:
    """Only our own messages are known to quote no student."""
    if isinstance(error, MuddypointError):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"unexpected {type(error).__name__} at {Path(place.filename).name}:{place.lineno}"


@dataclass(frozen=True, slots=True, repr=False)
class _Attempt:
    """`value` is the last stage's result, until `reason` says why there is none."""

    group: Group
    value: Any
    reason: str | None = None

    def then(self, stage: Callable[[Any], Any]) -> "_Attempt":
        try:
            return self if self.reason else _Attempt(self.group, stage(self.value))
        except Exception as error:
            return _Attempt(self.group, None, describe(error))

    def __len__(self) -> int:
        return len(self.value) if isinstance(self.value, Sized) else 0


class Guarded(System[_Attempt, _Attempt, _Attempt]):
    """A system that gives `Failed` where the one it wraps would raise."""

    def __init__(self, system: System) -> None:
        self._system = system

    def extract(self, group: Group) -> _Attempt:
        return self.start(group)()

    def start(self, group: Group) -> Callable[[], _Attempt]:
        return partial(_Attempt(group, group).then(self._system.start).then, lambda finish: finish())

    def score(self, phrases: _Attempt) -> _Attempt:
        return phrases.then(self._system.score)

    def cluster(self, pairs: _Attempt) -> _Attempt:
        return pairs.then(self._system.cluster)

    def represent(self, communities: _Attempt) -> Summary:
        last = communities.then(self._system.represent)
        return Failed(last.group, (), frozenset(), "", "", last.reason) if last.reason else last.value
