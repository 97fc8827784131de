"""Replay a course's corrections over its summaries. Pure, and the same for every system."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from muddypoint.records import MAX_ANSWER_CHARACTERS, Summary
from muddypoint.store.corrections.draft import EditableSummary, mention_of
from muddypoint.store.corrections.glossary import apply_terms
from muddypoint.store.corrections.records import (
    BulletCorrection,
    Correction,
    Hide,
    LeaveOut,
    Merge,
    Move,
    Rename,
    Reorder,
    SameMeaning,
    Seen,
    find_by_answers,
)

_WHOLE_ANSWER = (0, MAX_ANSWER_CHARACTERS)


class Corrected(NamedTuple):
    """`lectures` are in order, with those that are `left_out` among them."""

    summaries: list[Summary]
    lectures: list[str]
    left_out: set[str]


def correct(
    summaries: Sequence[Summary], lectures: Sequence[str], corrections: Sequence[Correction]
) -> Corrected:
    """`lectures` come sorted by name and time. A correction whose answers are gone has no effect."""
    order, left_out = list(lectures), set()
    if not corrections:
        return Corrected(list(summaries), order, set())
    drafts = {summary.group.key[1:]: EditableSummary(summary) for summary in summaries}
    by_group = {name: set(draft.keys.values()) for name, draft in drafts.items()}
    by_lecture: defaultdict[str, set[str]] = defaultdict(set)
    for (lecture, _), keys in by_group.items():
        by_lecture[lecture] |= keys

    def lecture_of(seen: Seen) -> str | None:
        return find_by_answers(seen.lecture, set(seen.answers), by_lecture)

    for one in corrections:
        if isinstance(one, SameMeaning):
            for draft in drafts.values():
                apply_terms(draft, one.terms)
        elif isinstance(one, LeaveOut):
            left_out.add(lecture_of(one.seen))
        elif isinstance(one, Reorder):
            moved, after = lecture_of(one.seen), lecture_of(one.after) if one.after else None
            if moved is not None and moved != after and (after is not None or one.after is None):
                order.remove(moved)
                order.insert(0 if after is None else order.index(after) + 1, moved)
        elif group := find_by_answers(
            (one.seen.lecture, one.seen.prompt or ""), set(one.seen.answers), by_group
        ):
            _correct_bullets(drafts[group], one)
    hidden = {lecture for lecture in order if lecture in left_out}
    # A course with no lecture would have no page from which to undo that.
    return Corrected(
        [draft.finish() for draft in drafts.values()], order, hidden if len(hidden) < len(order) else set()
    )


def _correct_bullets(draft: EditableSummary, correction: BulletCorrection) -> None:
    seen = set(correction.seen.answers)
    match correction:
        case Rename(bullet=members, label=label, stance=stance):
            place = draft.gather(members, seen)
            bullet = draft.bullets[place]
            draft.bullets[place] = replace(bullet, phrase=label, stance=stance or bullet.stance, edited=True)
        case Merge(bullet=members, into=into):
            draft.merge(draft.gather(members, seen), draft.gather(into, seen))
        case Hide(bullet=members):
            if (found := draft.find(members, seen)) is not None:
                draft.empty(found)
        case Move():
            _move(draft, correction, seen)


def _move(draft: EditableSummary, move: Move, seen: set[str]) -> None:
    if not (responses := draft.responses_with({move.answer})):
        return
    source = draft.find(move.bullet, seen)
    target = draft.gather(move.into, seen) if move.into else None
    span = move.bullet.get(move.answer, _WHOLE_ANSWER)
    if source is not None and move.answer in draft.answers_in(source) and not move.nothing:
        draft.withdraw({move.answer: _WHOLE_ANSWER}, [source])
    else:
        draft.withdraw({move.answer: _WHOLE_ANSWER if move.nothing else span}, range(len(draft.bullets)))
    ids = {response.response_id for response in responses}
    draft.nothing = draft.nothing | ids if move.nothing else draft.nothing - ids
    if move.label:
        labels = [bullet.phrase.casefold() if bullet.mentions else "" for bullet in draft.bullets]
        label = move.label.casefold()
        target = labels.index(label) if label in labels else draft.new_bullet(move.label)
    if target is not None:
        draft.add(target, (mention_of(response, *span) for response in responses))
