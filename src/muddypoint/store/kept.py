"""Each group's summary as the system made it, kept so that tables can be rebuilt without summarizing."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Self

from muddypoint.records import Bullet, Failed, Group, Summary, Usage
from muddypoint.settings import Settings
from muddypoint.store import state
from muddypoint.store.folder import Store
from muddypoint.store.tables import ResponseRow

# The recipe of a summary from a format 1 store, which any run replaces.
OUTDATED = ""
CACHE = "cache"


@dataclass(frozen=True, slots=True, repr=False)
class KeptSummary:
    """A summary without its group. `reason` says why it failed, if it did."""

    recipe: str
    bullets: tuple[Bullet, ...]
    nothing_ids: tuple[str, ...]
    concern_ids: tuple[str, ...]
    system: str
    model: str
    reason: str | None = None
    usage: Usage = field(default_factory=Usage)

    @classmethod
    def of(cls, summary: Summary, recipe: str) -> Self:
        ids = (tuple(sorted(summary.nothing_ids)), tuple(sorted(summary.concern_ids)))
        reason = summary.reason if isinstance(summary, Failed) else None
        return cls(recipe, summary.bullets, *ids, summary.system, summary.model, reason, summary.usage)

    def summary(self, group: Group) -> Summary:
        values = (group, self.bullets, frozenset(self.nothing_ids), self.system, self.model)
        if self.reason is not None:
            return Failed(*values, self.reason, concern_ids=frozenset(self.concern_ids))
        return Summary(*values, concern_ids=frozenset(self.concern_ids))


@dataclass(frozen=True, slots=True, repr=False)
class _File:
    groups: dict[str, KeptSummary]


def recipe(settings: Settings, model_id: str) -> str:
    """A digest of what bullets depend on besides their answers: the settings, model and version."""
    parts = {**settings.affecting_bullets(), "model": model_id, "version": version("muddypoint")}
    return state.digest(json.dumps(parts, default=str))[:12]


def answers_digest(rows: Iterable[ResponseRow]) -> str:
    return state.digest(json.dumps(sorted(row[2:6] for row in rows)))[:20]


def file_name(course: str) -> str:
    return f"state/summaries/{state.digest(course)}.json"


def cache_folder(course: str) -> str:
    """For whatever else a system keeps about a course. `forget` empties it."""
    return f"{CACHE}/{state.digest(course)}"


def load_kept(store: Store, course: str) -> dict[str, KeptSummary]:
    """By the digest of each group's answers."""
    found = state.load_derived(store, file_name(course), _File)
    return found.groups if found else {}


def save_kept(store: Store, course: str, groups: dict[str, KeptSummary]) -> None:
    if groups:
        state.save(store, file_name(course), _File(groups))
    else:
        store.write_if_changed(file_name(course), None)
