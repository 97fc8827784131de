"""Derive a course's groups from its readings, and decide which of them need summarizing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from itertools import groupby

from muddypoint.records import Group, GroupKey, Response
from muddypoint.store import state
from muddypoint.store.answers.blocks import Export
from muddypoint.store.answers.collecting import Collection
from muddypoint.store.answers.rows import response_rows
from muddypoint.store.answers.students import one_pseudonym_each
from muddypoint.store.folder import DamagedError, Store
from muddypoint.store.history import Entry, History, Version
from muddypoint.store.kept import OUTDATED, KeptSummary, answers_digest, load_kept
from muddypoint.store.ordering import schedule
from muddypoint.store.readings import read_reading
from muddypoint.store.tables import RESPONSES, NoticeRow, ResponseRow, key_of
from muddypoint.store.vault import Vault
from muddypoint.store.withholding import published


@dataclass(frozen=True, slots=True)
class Input:
    """One version of a file, with only the parts that are one course's."""

    place: str
    source: str
    version: Version


@dataclass(frozen=True, slots=True)
class Task:
    """One course to bring up to date. `name` is its name without a term. With no inputs, it is removed.

    `recipe` is a digest of the model and settings. A group that was made with another is summarized again
    if `redo_all`, or if it holds rows of `sources`, the files that this run read. `reported` is the last
    version whose notices the user has had. `corrections` is a digest of the course's corrections, and
    `orphan_logs` are corrections that may have been made under its earlier name.
    """

    course: str
    name: str
    inputs: tuple[Input, ...] = ()
    notices: tuple[NoticeRow, ...] = ()
    corrections: str = ""
    orphan_logs: tuple[str, ...] = field(default=(), repr=False)
    recipe: str = field(default="", repr=False)
    redo_all: bool = field(default=False, repr=False)
    sources: frozenset[str] = field(default=frozenset(), repr=False)
    reported: int = field(default=0, repr=False)

    @property
    def digest(self) -> str:
        """Changes with whatever the course's answers depend on: the fields that `repr` shows."""
        return state.digest(repr(self))

    @property
    def rows(self) -> int:
        return sum(part.rows for one in self.inputs for part in one.version.parts)


# No repr: Beam's debug log prints whatever crosses a shuffle.
@dataclass(slots=True, repr=False)
class Plan:
    """All that a course's `responses` should hold. With a `problem`, its tables stay as they are."""

    task: Task
    groups: dict[GroupKey, list[ResponseRow]] = field(default_factory=dict)
    lectures: dict[str, date | None] = field(default_factory=dict)
    due: list[GroupKey] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    assumptions: list[str] = field(default_factory=list)
    problem: str | None = None

    def group(self, key: GroupKey) -> Group:
        return Group.of(key, (Response(*row[:8]) for row in self.groups[key]))

    def is_looked_at(self, key: GroupKey) -> bool:
        return key in self.due or _holds_rows_of(self.groups[key], self.task.sources)


def tasks_of(history: History) -> dict[str, Task]:
    notices = defaultdict(list)
    for file in history.files:
        for name in file.courses if file.error else ():
            notices[name].append((file.source, str(file.error)))
    tasks = {}
    for course, entries in history.courses().items():
        if inputs := _inputs(entries):
            name = entries[0].part.course
            tasks[course] = Task(course, name, inputs, tuple(NoticeRow(course, *n) for n in notices[name]))
    return tasks


def collect(store: Store, task: Task, vault: Vault) -> Collection:
    parts = [part for one in task.inputs for part in one.version.parts]
    rows = {part.reading: published(read_reading(store, part.reading), part) for part in parts}
    # Pseudonyms made under the course's present name are the ones to keep.
    preferred = sorted(parts, key=lambda part: part.read_under != task.name)
    same = (
        one_pseudonym_each((row for p in preferred for row in rows[p.reading]), vault)
        if len(parts) > 1
        else {}
    )
    exports = []
    for one in task.inputs:
        version = one.version
        own = [row for part in version.parts for row in rows[part.reading]]
        own = [row._replace(student=same[row.student]) if row.student in same else row for row in own]
        is_comparable = all(
            p.read_under == task.name or any(r.identities for r in rows[p.reading]) for p in version.parts
        )
        export = Export(
            one.place,
            one.source,
            own,
            number=version.number,
            lectures_from=version.lectures_from,
            declared=version.declared,
            vanished=frozenset(version.vanished),
            has_comparable_students=is_comparable,
            is_migrated=version.is_migrated,
        )
        exports.append(export)
    return Collection(exports)


def plan_course(store: Store, task: Task, vault: Vault) -> Plan:
    """Writes nothing."""
    try:
        collection = collect(store, task, vault)
    except DamagedError as error:
        return Plan(task, problem=f"{task.course} was left as it is: {error}")
    rows = response_rows(task.course, collection.answers)
    plan = Plan(task, {GroupKey(*key): list(own) for key, own in groupby(rows, key_of)})
    times: dict[str, list[datetime]] = {answer.lecture: [] for answer in collection.answers}
    for row in rows:
        times[row.lecture] += [row.submitted_at] if row.submitted_at else []
    zones = (part.timezone for one in reversed(task.inputs) for part in one.version.parts)
    plan.lectures = schedule(times, next(filter(None, zones), None))
    kept = load_kept(store, task.course)
    plan.due = [key for key, own in plan.groups.items() if _is_due(task, own, kept.get(answers_digest(own)))]
    plan.assumptions = [
        text for n, texts in collection.assumptions.items() if n > task.reported for text in texts
    ]
    plan.counts.update(_changes(store, plan, rows))
    return plan


def _inputs(entries: Iterable[Entry]) -> tuple[Input, ...]:
    inputs: dict[int, Input] = {}
    for file, version, part in entries:
        if not any(later.declared == "prune" and later.number > version.number for later in file.versions):
            one = inputs.setdefault(
                version.number, Input(file.place, file.source, replace(version, parts=[]))
            )
            one.version.parts.append(part)
    return tuple(inputs[number] for number in sorted(inputs))


def _is_due(task: Task, rows: list[ResponseRow], kept: KeptSummary | None) -> bool:
    if kept is None or kept.recipe == OUTDATED:
        return True
    is_stale = kept.recipe != task.recipe or kept.reason is not None
    return is_stale and (task.redo_all or _holds_rows_of(rows, task.sources))


def _holds_rows_of(rows: list[ResponseRow], sources: frozenset[str]) -> bool:
    return bool(sources) and any(copy["source"] in sources for row in rows for copy in row.copies)


def _changes(store: Store, plan: Plan, rows: list[ResponseRow]) -> Mapping[str, int]:
    before: list[ResponseRow] = []
    with suppress(DamagedError):
        before = store.read(RESPONSES, plan.task.course)
    old, new = (Counter(" ".join(row.text.split()) for row in table) for table in (before, rows))
    shared = (row.copies for row in rows if len(row.copies) > 1)
    return {
        "withdrawn": (old - new).total(),
        "repeats": sum(
            min(len(c) - 1, sum(copy["source"] in plan.task.sources for copy in c)) for c in shared
        ),
        "groups_summarized": len(plan.due),
        "groups_unchanged": sum(map(plan.is_looked_at, plan.groups)) - len(plan.due),
        "groups_removed": len(set(map(key_of, before)) - plan.groups.keys()),
    }
