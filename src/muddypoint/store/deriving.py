"""Find the courses whose tables or pages are out of date, and have an engine write them again."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

import pyarrow as pa
import pyarrow.parquet as pq

from muddypoint.records import Group, Usage
from muddypoint.settings import Settings
from muddypoint.store import kept, state
from muddypoint.store.committing import CourseOutcome
from muddypoint.store.folder import DamagedError, Store, part_name
from muddypoint.store.planning import Task
from muddypoint.store.tables import COURSE_TABLES, GROUPS
from muddypoint.store.vault import Vault

FILE = "state/derived.json"
_BYTES_A_RESPONSE = 100

RunTasks = Callable[[Store, list[Task], Vault], list[CourseOutcome]]


@dataclass(frozen=True, slots=True)
class Engine:
    """`run` plans, summarizes, commits and publishes some courses.

    `published` names the files that publishing a course writes, with its page first. `index` lists them all.
    `estimate` says what a language model would be asked about a group.
    """

    settings: Settings
    model: str
    run: RunTasks
    published: Callable[[str], list[str]] = lambda course: []
    index: str | None = None
    estimate: Callable[[Group], Usage] = lambda group: Usage()
    notice: str | None = None

    def recipe(self, course: str) -> str:
        return kept.recipe(self.settings.for_course(course), self.model)


@dataclass(slots=True)
class Derived:
    """How a course was last written. `digest` is its task's, or "" while it is being written.

    `answers` is a digest of its answers, or None if the ledger was lost.
    `mailed_to` marks the addresses that have had its last change. It is None if nobody is owed any.
    """

    digest: str = ""
    recipe: str = ""
    reported: int = 0
    signatures: dict[str, str] = field(default_factory=dict)
    answers: str | None = ""
    mailed_to: list[str] | None = None


@dataclass(slots=True)
class Ledger:
    """How each course was last written, and the last run's encrypted `settings`.

    If lost, all are derived again.
    """

    courses: dict[str, Derived] = field(default_factory=dict)
    settings: str = ""

    @staticmethod
    def load(store: Store) -> "Ledger":
        found = state.load_derived(store, FILE, Ledger)
        return found or Ledger({name: Derived(answers=None) for name in _stored(store)})

    def save(self, store: Store) -> None:
        state.save(store, FILE, self)

    def last_settings(self, vault: Vault) -> Settings:
        with suppress(ValueError):
            return state.adapter(Settings).validate_json(
                vault.unseal(bytes.fromhex(self.settings), "settings")
            )
        return Settings()

    def note_settings(self, settings: Settings, vault: Vault) -> None:
        self.settings = vault.seal(state.adapter(Settings).dump_json(settings).decode(), "settings").hex()

    def is_behind(self, task: Task) -> bool:
        done = self.courses.get(task.course, Derived())
        return done.digest != task.digest or (task.redo_all and done.recipe != task.recipe)

    def damaged(self, store: Store, engine: Engine) -> set[str]:
        """The courses with a file that is not as it was written. Unreadable files are deleted."""
        expected = {name: course for course, done in self.courses.items() for name in done.signatures}
        found = store.signatures([*expected, *filter(None, [engine.index])])
        wrong = [
            name
            for name, course in expected.items()
            if found.get(name) != self.courses[course].signatures[name]
        ]
        for name in wrong:
            if name.endswith(".parquet") and not _is_readable(store.read_bytes(name)):
                store.delete(name)
        lacks_index = engine.index and engine.index not in found
        return {expected[name] for name in wrong} | set(list(self.courses)[:1] if lacks_index else ())

    def begin(self, store: Store, tasks: Collection[Task]) -> None:
        """Mark the courses as being written, so that the next run redoes them if this one is stopped."""
        for task in tasks:
            self.courses[task.course] = replace(self.courses.get(task.course, Derived()), digest="")
        self.save(store)

    def end(
        self,
        store: Store,
        engine: Engine,
        done: list[tuple[Task, CourseOutcome]],
        reported: int,
        should_mail: bool,
    ) -> None:
        """`should_mail`: the courses whose answers changed are to be mailed."""
        files = {task.course: _files_of(task.course, engine) for task, _ in done}
        found = store.signatures([name for names in files.values() for name in names])
        for task, outcome in done:
            if not task.inputs:
                del self.courses[task.course]
            elif not outcome.problem:
                signatures = {name: found[name] for name in files[task.course] if name in found}
                before = self.courses.get(task.course, Derived())
                is_owed = should_mail and before.answers not in (None, outcome.answers)
                mailed_to = [] if is_owed else before.mailed_to
                self.courses[task.course] = Derived(
                    task.digest, outcome.recipe, reported, signatures, outcome.answers, mailed_to
                )
        self.save(store)


def batches(tasks: list[Task], limit: int, first: int) -> Iterator[list[Task]]:
    """Batch sizes double from `first` up to `limit` bytes, so that even a short run saves some work."""
    batch: list[Task] = []
    size, room = 0, min(first, limit)
    for task in tasks:
        if batch and size + task.rows * _BYTES_A_RESPONSE > room:
            yield batch
            batch, size, room = [], 0, min(2 * room, limit)
        batch.append(task)
        size += task.rows * _BYTES_A_RESPONSE
    if batch:
        yield batch


def _files_of(course: str, engine: Engine) -> list[str]:
    return [
        *(part_name(table, course) for table in COURSE_TABLES),
        kept.file_name(course),
        *engine.published(course),
    ]


def _stored(store: Store) -> Iterator[str]:
    for name in store.names(GROUPS.name):
        with suppress(DamagedError):
            yield from (row.course for row in store.read_file(GROUPS, name)[:1])


def _is_readable(content: bytes | None) -> bool:
    try:
        pq.ParquetFile(pa.BufferReader(content or b""), page_checksum_verification=True).read(
            use_threads=False
        )
    except (pa.ArrowException, OSError):
        return False
    return True
