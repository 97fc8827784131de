"""Write a course's changed groups, in an order that a killed run can recover from."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Self

from muddypoint.records import GroupKey, Summary
from muddypoint.store.failures import Failed
from muddypoint.store.folder import Store
from muddypoint.store.merging import GroupChange
from muddypoint.store.state import mark_pending
from muddypoint.store.tables import (
    FAILURES,
    GROUPS,
    MENTIONS,
    RESPONSES,
    SUMMARIES,
    FailureRow,
    GroupRow,
    MentionRow,
    ResponseRow,
    Row,
    SummaryRow,
    Table,
    key_of,
)


@dataclass(frozen=True, slots=True, repr=False)
class SummaryRows:
    """A summary without its responses, which reach the writer in a GroupChange."""

    key: GroupKey
    group: GroupRow
    bullets: list[SummaryRow]
    mentions: list[MentionRow]
    nothing_ids: frozenset[str]
    concern_ids: frozenset[str]
    failure: FailureRow | None

    @classmethod
    def of(cls, summary: Summary) -> Self:
        key = summary.group.key
        counts = (len(summary.group.responses), summary.group.students, summary.nothing, summary.covered)
        bullets = [
            SummaryRow(*key, b.rank, b.phrase, b.supporters, list(b.quotes), b.point, b.stance)
            for b in summary.bullets
        ]
        mentions = [
            MentionRow(*key, bullet.rank, m.response_id, m.student, m.start, m.end, m.text)
            for bullet in summary.bullets
            for m in bullet.mentions
        ]
        group = GroupRow(*key, *counts, summary.system, summary.model, None, [])
        failure = FailureRow(*key, summary.reason) if isinstance(summary, Failed) else None
        return cls(key, group, bullets, sorted(mentions), summary.nothing_ids, summary.concern_ids, failure)


def commit_course(
    store: Store, course: str, changes: Collection[GroupChange], summaries: Collection[SummaryRows]
) -> None:
    """Safe to repeat, and to stop at any point.

    The course is marked pending, and `groups` is written first with the changing groups unfinished,
    so the next run redoes them. A group that failed stays unfinished.
    """
    changed = {change.key for change in changes}
    summarized = {summary.key: summary for summary in summaries}
    without_bullets = summarized.keys() | {change.key for change in changes if not change.rows}
    before = {key_of(row): row for row in store.read(GROUPS, course)}
    after = {c.key: _group_row(c, summarized.get(c.key), before.get(c.key)) for c in changes if c.rows}
    unfinished = [_unfinished(rows) for key in changed if (rows := _present(after.get(key), before.get(key)))]
    responses = (row for change in changes for row in _response_rows(change, summarized.get(change.key)))

    mark_pending(store, course)
    _replace(store, GROUPS, course, changed, unfinished)
    _replace(store, RESPONSES, course, changed, responses)
    _replace(store, MENTIONS, course, without_bullets, (row for s in summaries for row in s.mentions))
    _replace(store, SUMMARIES, course, without_bullets, (row for s in summaries for row in s.bullets))
    _replace(store, FAILURES, course, without_bullets, (s.failure for s in summaries if s.failure))
    _replace(store, GROUPS, course, changed, after.values())


def _group_row(change: GroupChange, summary: SummaryRows | None, before: GroupRow | None) -> GroupRow:
    row = summary.group if summary else before
    assert row is not None, "a new group always comes with its summary"
    sources = sorted({copy["source"] for response in change.rows for copy in response.copies})
    failed = summary and summary.failure
    return row._replace(fingerprint=None if failed else change.fingerprint, sources=sources)


def _present(*rows: GroupRow | None) -> list[GroupRow]:
    return [row for row in rows if row]


def _unfinished(versions: list[GroupRow]) -> GroupRow:
    sources = sorted({source for row in versions for source in row.sources})
    return versions[0]._replace(fingerprint=None, sources=sources)


def _response_rows(change: GroupChange, summary: SummaryRows | None) -> list[ResponseRow]:
    if summary is None:
        return change.rows
    return [
        row._replace(
            nothing=row.response_id in summary.nothing_ids, concern=row.response_id in summary.concern_ids
        )
        for row in change.rows
    ]


def _replace(
    store: Store, table: Table[Row], course: str, keys: Collection[GroupKey], rows: Iterable[Row]
) -> None:
    """Swap the rows of the groups in `keys`. The sort is stable, so each group's rows keep their order."""
    old = store.read(table, course)
    new = sorted([*(row for row in old if key_of(row) not in keys), *rows], key=key_of)
    if new != old:
        store.write(table, course, new)
