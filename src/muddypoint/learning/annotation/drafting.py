"""A store's lectures as sheets. A row is a student, known only by a number that means nothing elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from muddypoint.learning.annotation.palette import PALETTE
from muddypoint.learning.annotation.records import Entry, Row, Section, Sheet, marks_of, writable
from muddypoint.store.folder import Store
from muddypoint.store.tables import (
    GROUPS,
    MENTIONS,
    RESPONSES,
    SUMMARIES,
    MentionRow,
    ResponseRow,
    SummaryRow,
    key_of,
)

Item = TypeVar("Item")


def draft_sheets(
    store: Store, *, blank: bool = False, course: str | None = None, lecture: str | None = None
) -> Iterator[Sheet]:
    """A sheet for each lecture, or only for those of the given course and lecture."""
    store.key_fingerprint()
    courses = {name for part in store.scan(GROUPS, ["course"]) for name in part["course"].to_pylist()}
    for name in sorted(courses if course is None else courses & {course}):
        responses = [row for row in store.read(RESPONSES, name) if lecture in (None, row.lecture)]
        bullets = _by(key_of, [] if blank else store.read(SUMMARIES, name))
        mentions = _by(key_of, [] if blank else store.read(MENTIONS, name))
        for title, rows in _by(lambda row: row.lecture, responses).items():
            groups = sorted(_by(key_of, rows).items())
            sheet = Sheet(
                name, str(title), tuple(_section(of, bullets[key], mentions[key]) for key, of in groups)
            )
            yield replace(sheet, draft=sheet.digest())


def _section(responses: list[ResponseRow], bullets: list[SummaryRow], mentions: list[MentionRow]) -> Section:
    bullets = sorted(bullets, key=lambda bullet: bullet.rank)[: len(PALETTE)]
    colours = {bullet.rank: colour for bullet, colour in zip(bullets, PALETTE, strict=False)}
    spans = _by(lambda mention: mention.response_id, (m for m in mentions if m.rank in colours))
    answers = [_answer(own, spans, colours) for own in _by(lambda row: row.student, responses).values()]
    # In order of text: like answers sit together, and the order of a class list is lost.
    answers.sort(key=lambda row: (row.text.strip().casefold(), row.text, row.marks))
    rows = tuple(replace(row, number=str(number)) for number, row in enumerate(answers, 1))
    counts = Counter(colour for row in rows for colour in {mark.colour for mark in row.marks})
    entries = (
        Entry(b.rank, colours[b.rank], writable(b.phrase), str(counts[colours[b.rank]])) for b in bullets
    )
    return Section(responses[0].prompt, tuple(entries), rows)


def _answer(
    responses: list[ResponseRow], spans: dict[Hashable, list[MentionRow]], colours: dict[int, str]
) -> Row:
    """One student's answers, a line each. Where mentions overlap, the shorter one shows."""
    texts: list[str] = []
    painted: list[str | None] = []
    for response in sorted(responses, key=lambda row: row.text):
        own: list[str | None] = [None] * len(response.text)
        for mention in sorted(spans[response.response_id], key=lambda m: (m.start - m.end, -m.rank)):
            own[mention.start : mention.end] = [colours[mention.rank]] * (mention.end - mention.start)
        texts.append(writable(response.text))
        painted += [*own, None]
    text = "\n".join(texts)
    return Row("", text, marks_of(text, painted[:-1]))


def _by(key: Callable[[Item], Hashable], items: Iterable[Item]) -> dict[Hashable, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
