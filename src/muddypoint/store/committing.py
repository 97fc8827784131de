"""Write a course's tables from its plan and its summaries."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from muddypoint.records import Failed, GroupKey, Usage
from muddypoint.store import state
from muddypoint.store.corrections.applying import Corrected, correct
from muddypoint.store.corrections.log import adopt, corrections_of
from muddypoint.store.folder import DamagedError, Store, part_name, to_parquet
from muddypoint.store.kept import KeptSummary, answers_digest, cache_folder, load_kept, save_kept
from muddypoint.store.places import without_paths
from muddypoint.store.planning import Plan
from muddypoint.store.tables import (
    COURSE_TABLES,
    FAILURES,
    GROUPS,
    MENTIONS,
    NOTICES,
    RESPONSES,
    SUMMARIES,
    FailureRow,
    GroupRow,
    MentionRow,
    SummaryRow,
    Table,
    key_of,
)

_WAITING = KeptSummary("", (), (), (), "", "", "it waits for the next run")


@dataclass(slots=True)
class CourseOutcome:
    """`counts` add to the run's. `recipe` is the one that all the groups follow, or "" if some do not.

    `answers` is a digest of all the course's answers.
    """

    course: str
    counts: dict[str, int] = field(default_factory=dict)
    assumptions: list[str] = field(default_factory=list)
    failures: list[FailureRow] = field(default_factory=list)
    recipe: str = ""
    is_changed: bool = False
    answers: str = ""
    problem: str | None = None


def commit_course(store: Store, plan: Plan, made: Mapping[GroupKey, KeptSummary]) -> CourseOutcome:
    """Write the course's tables, with the new summaries in `made`.

    Safe to repeat, and to stop at any point.
    """
    course = plan.task.course
    if plan.problem:
        return CourseOutcome(course, problem=plan.problem)
    earlier, digests = (
        load_kept(store, course),
        {key: answers_digest(rows) for key, rows in plan.groups.items()},
    )
    kept = {key: made.get(key) or earlier.get(digest) for key, digest in digests.items()}
    save_kept(store, course, {digests[key]: one for key, one in kept.items() if one})
    summaries = [(one or _WAITING).summary(plan.group(key)) for key, one in kept.items()]
    fingerprints = {key: one.recipe + digests[key] for key, one in kept.items() if one and one.reason is None}
    adopt(store, course, summaries, plan.task.orphan_logs)
    tables = _tables(
        plan, correct(summaries, list(plan.lectures), corrections_of(store, course)), fingerprints
    )
    is_changed = _write(store, course, tables)
    for name in () if plan.groups else store.names(cache_folder(course)):
        store.delete(name)
    concerns = sum(len(s.concern_ids) for s in summaries if s.concern_ids and plan.is_looked_at(s.group.key))
    is_current = all(one and one.recipe == plan.task.recipe and one.reason is None for one in kept.values())
    usage = Usage.total(one.usage for one in made.values())
    counts = {**plan.counts, "concerns": concerns, **usage._asdict()}
    recipe = plan.task.recipe if is_current else ""
    answers = state.digest(*sorted(digests.values()))
    return CourseOutcome(course, counts, plan.assumptions, tables[FAILURES], recipe, is_changed, answers)


def _tables(plan: Plan, corrected: Corrected, fingerprints: Mapping[GroupKey, str]) -> dict[Table, list]:
    tables: dict[Table, list] = {table: [] for table in COURSE_TABLES}
    positions = {lecture: position for position, lecture in enumerate(corrected.lectures, 1)}
    for summary in corrected.summaries:
        key = summary.group.key
        rows = plan.groups[key]
        tables[RESPONSES] += (
            row._replace(
                nothing=row.response_id in summary.nothing_ids, concern=row.response_id in summary.concern_ids
            )
            for row in rows
        )
        tables[MENTIONS] += sorted(
            MentionRow(*key, bullet.rank, m.response_id, m.student, m.start, m.end, m.text)
            for bullet in summary.bullets
            for m in bullet.mentions
        )
        tables[SUMMARIES] += (
            SummaryRow(*key, b.rank, b.phrase, b.supporters, list(b.quotes), b.point, b.stance, b.edited)
            for b in summary.bullets
        )
        if isinstance(summary, Failed):
            tables[FAILURES].append(FailureRow(*key, without_paths(summary.reason)))
        counts = (len(rows), summary.group.students, summary.nothing, summary.covered)
        sources = sorted({copy["source"] for row in rows for copy in row.copies})
        lecture = (plan.lectures[key.lecture], positions[key.lecture])
        fingerprint = fingerprints.get(key)
        if fingerprint and summary.edited:
            fingerprint += state.digest(repr(summary.bullets), *sorted(summary.nothing_ids))[:8]
        made, edits = (
            (summary.system, summary.model, fingerprint),
            (summary.edited, key.lecture in corrected.left_out),
        )
        tables[GROUPS].append(GroupRow(*key, *counts, *made, sources, *lecture, *edits))
    tables[NOTICES] += plan.task.notices if plan.groups else ()
    return tables


def _write(store: Store, course: str, tables: Mapping[Table, list]) -> bool:
    """`groups` is written first, with no fingerprint for the groups that change, and again last."""
    before: list[GroupRow] = []
    with suppress(DamagedError):
        before = store.read(GROUPS, course)
    same = {(key_of(row), row.fingerprint) for row in tables[GROUPS]}
    marked = [
        row if (key_of(row), row.fingerprint) in same else row._replace(fingerprint=None) for row in before
    ]
    if marked != before:
        store.write(GROUPS, course, marked)
    contents = ((table, to_parquet(table, rows) if rows else None) for table, rows in tables.items())
    changes = [store.write_if_changed(part_name(table, course), content) for table, content in contents]
    return any(changes)
