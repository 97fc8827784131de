"""The record that each unattended run leaves, as STORE/runs/<time>-<command>.json."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any, Literal

from muddypoint.errors import MuddypointError, describe
from muddypoint.store import state
from muddypoint.store.folder import Store
from muddypoint.store.places import without_paths
from muddypoint.store.tables import FAILURES, FailureRow

FOLDER = "runs"
_MOST_LISTED = 1_000
_WATCH_NAME = f"{FOLDER}/%Y%m%dT%H%M%S.%f%z-watch.json"


@dataclass(slots=True)
class Run:
    """A record that says `running` after its process has gone was killed. docs/semester.md has the fields."""

    command: str
    status: Literal["running", "done", "partial", "failed"] = "running"
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    finished: datetime | None = None
    version: str = field(default_factory=lambda: version("muddypoint"))
    system: str = ""
    model: str = ""
    files_found: int = 0
    files_read: int = 0
    responses: int = 0
    rejects: int = 0
    repeats: int = 0
    forgotten: int = 0
    undated: int = 0
    withdrawn: int = 0
    concerns: int = 0
    groups_summarized: int = 0
    groups_unchanged: int = 0
    groups_removed: int = 0
    mailed: int = 0
    llm_requests: int = 0
    llm_input_tokens: int = 0
    llm_output_tokens: int = 0
    sources: list[str] = field(default_factory=list)
    courses: list[str] = field(default_factory=list)
    pages: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    failures: list[FailureRow] = field(default_factory=list)
    error: str | None = None

    @property
    def name(self) -> str:
        return f"{FOLDER}/{self.started:%Y%m%dT%H%M%S.%fZ}-{self.command}.json"

    def count(self, counts: Mapping[str, int]) -> None:
        for name, amount in counts.items():
            setattr(self, name, getattr(self, name) + amount)

    def include(self, update: "Run") -> None:
        """Add the counts and lists of one of a watch's updates."""
        for name in (one.name for one in fields(self) if one.name not in ("files_found", "failures")):
            if isinstance(value := getattr(update, name), int):
                self.count({name: value})
            elif isinstance(value, list):
                setattr(self, name, list(dict.fromkeys(getattr(self, name) + value)))

    def finish(self, store: Store) -> None:
        self.failures = failures(store)
        self.finished = datetime.now(UTC)
        self.status = "partial" if self.problems or self.failures else "done"
        self.save(store)

    def fail(self, store: Store, error: Exception) -> None:
        self.status, self.error, self.finished = "failed", describe(error), datetime.now(UTC)
        # If the disk is full, saving the record fails too. Report the original error.
        with suppress(MuddypointError):
            self.save(store)

    def save(self, store: Store) -> None:
        state.save(store, self.name, self._as_stored(), indent=1)

    def _as_stored(self) -> "Run":
        return replace(
            self,
            sources=list(map(without_paths, self.sources[-_MOST_LISTED:])),
            notices=list(map(without_paths, self.notices[-_MOST_LISTED:])),
            problems=list(map(without_paths, self.problems[-_MOST_LISTED:])),
            failures=[row._replace(reason=without_paths(row.reason)) for row in self.failures],
            error=self.error and without_paths(self.error),
        )


@contextmanager
def recording(store: Store, command: str) -> Iterator[Run]:
    """Leave a record in a held store, however the work ends."""
    run = Run(command)
    run.save(store)
    try:
        yield run
    except Exception as error:
        run.fail(store, error)
        raise
    run.finish(store)


def reopen(store: Store, name: str) -> Run:
    """A watch's record, or a new one if it has been cleared away meanwhile."""
    return state.load(store, name, Run) or Run("watch", started=datetime.strptime(name, _WATCH_NAME))


def add_update(store: Store, name: str, update: Run, **changes: Any) -> None:
    """Add to a watch's record, and leave in `update` only the failures that are new."""
    record = replace(reopen(store, name), **changes)
    record.include(update)
    update.failures = [row for row in update.failures if row not in record.failures]
    record.failures = failures(store)
    record.save(store)


def failures(store: Store) -> list[FailureRow]:
    tables = store.scan(FAILURES, FAILURES.schema.names)
    return sorted(FailureRow(**row) for table in tables for row in table.to_pylist())


def records(store: Store) -> Iterator[Run]:
    found = (state.load_derived(store, name, Run) for name in store.names(FOLDER) if name.endswith(".json"))
    return filter(None, found)


def erase_from_runs(store: Store, names: Collection[str], pages: Collection[str]) -> None:
    """Take whatever mentions these courses or sources out of every record."""
    mentions = re.compile("|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in names)).search
    for run in records(store) if names else ():
        run.failures = [row for row in run.failures if row.course not in names]
        run.pages = [page for page in run.pages if page not in pages]
        run.courses = [course for course in run.courses if course not in names]
        for listed in (run.sources, run.notices, run.problems):
            listed[:] = [line for line in listed if not mentions(line)]
        run.save(store)
