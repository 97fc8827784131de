"""Read one course from a store."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple, cast

from natsort import natsorted, ns

from muddypoint.records import Stance
from muddypoint.report.course import Answer, Answers, Bullet, Course, Lecture, Prompt, Span
from muddypoint.report.prompts import asks_for_trouble
from muddypoint.report.subjects import Subject
from muddypoint.store.corrections.log import corrections_of
from muddypoint.store.corrections.records import Rename, SameMeaning
from muddypoint.store.folder import Store
from muddypoint.store.tables import (
    FAILURES,
    GROUPS,
    MENTIONS,
    NOTICES,
    RESPONSES,
    SUMMARIES,
    GroupRow,
    MentionRow,
    ResponseRow,
    Row,
    SummaryRow,
    is_anonymous,
    key_of,
)
from muddypoint.text.languages import language_of


class _Rows(NamedTuple):
    group: GroupRow
    summary: list[SummaryRow]
    mentions: list[MentionRow]
    responses: list[ResponseRow]
    has_failed: bool


class _Context(NamedTuple):
    """What holds for a whole course. `labels_with_stance` are those whose stance the instructor chose."""

    student_numbers: Mapping[str, int]
    language: str
    prompts_about_trouble: set[str]
    labels_with_stance: set[str]


def course_names(store: Store) -> list[str]:
    return naturally(
        {name for table in store.scan(GROUPS, ["course"]) for name in table["course"].to_pylist()}
    )


def load_course(store: Store, name: str) -> Course:
    """One that the store does not hold has no lectures."""
    groups, summaries = store.read(GROUPS, name), store.read(SUMMARIES, name)
    responses = store.read(RESPONSES, name)
    tables = _by_group(summaries), _by_group(store.read(MENTIONS, name)), _by_group(responses)
    failed = {row[:3] for row in store.read(FAILURES, name)}
    by_lecture: defaultdict[str, list[_Rows]] = defaultdict(list)
    for group in groups:
        key = key_of(group)
        by_lecture[group.lecture].append(
            _Rows(group, tables[0][key], tables[1][key], tables[2][key], key in failed)
        )
    corrections = corrections_of(store, name)
    decided = {one.label for one in corrections if isinstance(one, Rename) and one.stance}
    trouble = _prompts_about_trouble(groups, summaries)
    numbers = {row.student: number for number, row in enumerate(responses)}
    context = _Context(numbers, language_of([row.text for row in responses]), trouble, decided)
    lectures = []
    # Tables that no run has given positions are in the order of their names.
    for lecture in sorted(naturally(by_lecture), key=lambda one: by_lecture[one][0].group.position or 0):
        found = by_lecture[lecture]
        prompts = [_prompt(rows, context) for rows in found]
        prompts.sort(key=lambda prompt: not prompt.about_trouble)
        group = found[0].group
        lectures.append(
            Lecture(lecture, group.date, _students(found, trouble), prompts, bool(group.left_out))
        )
    glossary = [one.terms for one in corrections if isinstance(one, SameMeaning)]
    return Course(name, lectures, glossary, [row[1:] for row in store.read(NOTICES, name)])


def naturally(names: Iterable[str]) -> list[str]:
    return natsorted(sorted(names), alg=ns.IGNORECASE)


def _by_group(rows: Iterable[Row]) -> defaultdict[tuple[str, str, str], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key_of(row)].append(row)
    return groups


def _prompts_about_trouble(groups: list[GroupRow], summaries: list[SummaryRow]) -> set[str]:
    """A prompt is about trouble if its wording says so, or if a third of its bullets' students raise some."""
    students: Counter[str] = Counter()
    troubled: Counter[str] = Counter()
    for row in summaries:
        students[row.prompt] += row.supporters
        troubled[row.prompt] += row.supporters if row.stance in ("unclear", "complaint", "logistics") else 0
    prompts = {row.prompt for row in groups}
    return {one for one in prompts if 3 * troubled[one] >= students[one] > 0 or asks_for_trouble(one)}


def _students(lecture: list[_Rows], trouble: set[str]) -> int:
    """How many answered. Where ids do not match across prompts, the largest count is taken, not the sum."""
    anonymous: Counter[str] = Counter()
    named = defaultdict(set)
    for row in (row for rows in lecture for row in rows.responses):
        if is_anonymous(row):
            anonymous[row.prompt] += 1
        else:
            named[row.prompt in trouble].add(row.student)
    one, other = named[True], named[False]
    students = max(len(one), len(other)) if one.isdisjoint(other) else len(one | other)
    return students + max(anonymous.values(), default=0)


def _prompt(rows: _Rows, context: _Context) -> Prompt:
    group, ranks = rows.group, {row.rank for row in rows.summary}
    spans = defaultdict(list)
    for mention in rows.mentions:
        if mention.rank in ranks:
            spans[mention.response_id].append(Span(mention.start, mention.end, mention.rank))
    # A place is a bullet's rank, or the name of one of the other lists.
    places: defaultdict[int | str, list[ResponseRow]] = defaultdict(list)
    for row in rows.responses:
        bullets: set[int | str] = {span.rank for span in spans[row.response_id]}
        for place in (
            {"concerns"} if row.concern else bullets or {"all clear" if row.nothing else "uncovered"}
        ):
            places[place].append(row)

    def answers(place: int | str) -> Answers:
        said = Counter((row.text, tuple(sorted(spans[row.response_id]))) for row in places[place])
        listed = [Answer(text, marked, times) for (text, marked), times in said.items()]
        # The commonest, then the longest. Ordering by id would let a reader follow one student.
        listed.sort(key=lambda answer: (-answer.times, -len(answer.text), answer))
        return Answers(listed, frozenset(context.student_numbers[row.student] for row in places[place]))

    return Prompt(
        text=group.prompt,
        about_trouble=group.prompt in context.prompts_about_trouble,
        responses=group.responses,
        students=group.students,
        nothing=group.nothing,
        covered=group.covered,
        bullets=[_bullet(row, group, answers(row.rank), context) for row in rows.summary],
        uncovered=answers("uncovered"),
        all_clear=answers("all clear"),
        concerns=answers("concerns"),
        finished=group.fingerprint is not None,
        stood_in=rows.has_failed and bool(group.system),
        author=group.model if group.system == "llm" else None,
        edited=bool(group.edited),
    )


def _stance(row: SummaryRow, context: _Context) -> Stance | None:
    # The paper's systems give no stance.
    stance = row.stance or ("unclear" if row.prompt in context.prompts_about_trouble else None)
    is_chosen = row.edited and row.phrase in context.labels_with_stance
    # "The exam" is nothing to teach again.
    if stance == "unclear" and not is_chosen and Subject.of(row.phrase, context.language).is_only_coursework:
        return "logistics"
    return cast(Stance | None, stance)


def _bullet(row: SummaryRow, group: GroupRow, answers: Answers, context: _Context) -> Bullet:
    return Bullet(
        lecture=row.lecture,
        prompt=row.prompt,
        rank=row.rank,
        phrase=row.phrase,
        supporters=row.supporters,
        students=group.students,
        quotes=row.quotes,
        point=row.point,
        stance=_stance(row, context),
        answers=answers,
        edited=bool(row.edited),
        language=context.language,
    )
