"""STORE/corrections/: for each course, the log that the app writes and the glossary that a config gave."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from muddypoint.records import Summary
from muddypoint.store import state
from muddypoint.store.corrections.records import Correction, SameMeaning, answer_key, holds_most
from muddypoint.store.folder import Store

FOLDER = "corrections"
_OWN, _CONFIGURED = ".json", ".config.json"
_SAMPLE = 50


@dataclass(frozen=True, slots=True)
class _Log:
    """`sample` has the keys of a few of the course's answers, by which to know it under another name."""

    corrections: list[Correction] = field(default_factory=list)
    sample: list[str] = field(default_factory=list)
    format: Literal[1] = 1


def own_corrections(store: Store, course: str) -> list[Correction]:
    return _load(store, _name(course, _OWN)).corrections


def corrections_of(store: Store, course: str) -> list[Correction]:
    """In the order in which they apply: the config's glossary comes first."""
    return [*_load(store, _name(course, _CONFIGURED)).corrections, *own_corrections(store, course)]


def save_corrections(
    store: Store, course: str, corrections: list[Correction], answers: Iterable[str]
) -> None:
    # The longest answers are sampled, since no other course has those by chance.
    longest = sorted(set(answers), key=lambda text: (-len(text), text))[:_SAMPLE]
    _save(store, _name(course, _OWN), _Log(corrections, sorted(map(answer_key, longest))))


class Logs:
    """The folder's files, listed once for a run over many courses."""

    def __init__(self, store: Store) -> None:
        self._store, self._names = store, set(store.names(FOLDER))

    def set_glossary(self, course: str, glossary: Sequence[Sequence[str]]) -> None:
        name = _name(course, _CONFIGURED)
        if glossary or name in self._names:
            _save(self._store, name, _Log([SameMeaning(terms=tuple(terms)) for terms in glossary]))
            self._names.add(name)

    def digest(self, course: str) -> str:
        """Changes when the course's corrections do, and is "" if it has none."""
        names = (_name(course, _CONFIGURED), _name(course, _OWN))
        content = b"".join(self._store.read_bytes(name) or b"" for name in names if name in self._names)
        return hashlib.sha256(content).hexdigest() if content else ""

    def orphans(self, courses: Iterable[str]) -> tuple[str, ...]:
        """The logs that belong to none of these courses."""
        own = {name for name in self._names if name.endswith(_OWN) and not name.endswith(_CONFIGURED)}
        return tuple(sorted(own - {_name(course, _OWN) for course in courses}))


def adopt(store: Store, course: str, summaries: Sequence[Summary], orphans: Iterable[str]) -> None:
    """Give the course each log that was written for its answers, before it was renamed or split by term."""
    for name in orphans:
        orphan, own = _load(store, name), _load(store, _name(course, _OWN))
        keys = {answer_key(one.text) for summary in summaries for one in summary.group.responses}
        if holds_most(keys, set(orphan.sample)):
            added = [correction for correction in orphan.corrections if correction not in own.corrections]
            _save(store, _name(course, _OWN), _Log([*added, *own.corrections], orphan.sample))
            store.delete(name)


def _name(course: str, suffix: str) -> str:
    return f"{FOLDER}/{state.digest(course)}{suffix}"


def _load(store: Store, name: str) -> _Log:
    return state.load(store, name, _Log, "Or delete it, to do without that course's corrections.") or _Log()


def _save(store: Store, name: str, log: _Log) -> None:
    if log.corrections:
        state.save(store, name, log)
    else:
        store.write_if_changed(name, None)
