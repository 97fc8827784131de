"""From communities to bullets: a label, a stance, a point, quotes and mentions for each."""

from collections.abc import Iterator, Sequence, Set

import numpy as np

from muddypoint.records import Bullet, Mention, Response
from muddypoint.summarizer.communities.support import Community
from muddypoint.summarizer.labels.choosing import Labeller
from muddypoint.summarizer.labels.features import Options, Setting
from muddypoint.summarizer.labels.quotes import LONGEST_QUOTE, QUOTED_SUPPORTERS, Quotable, choose_quotes
from muddypoint.summarizer.phrases.clauses import Clause
from muddypoint.summarizer.phrases.triage import STANCES, TO_STANCE
from muddypoint.text.languages import stop_words

_COMFORTABLE_CHARACTERS = 140
_SURELY_WHOLE = -0.7
_IN_PHRASE = 0.3
_TELLING = 0.08
_TYPICAL = 0.85


def make_bullets(
    communities: Sequence[Community],
    responses: Sequence[Sequence[Response]],
    setting: Setting,
    labeller: Labeller,
    most: int,
) -> tuple[Bullet, ...]:
    """`responses` has those who wrote each distinct answer. The most students come first."""

    def standing(community: Community) -> tuple[int, float]:
        students = {one.student for clause in community.clauses for one in responses[clause.answer]}
        best = community.clauses[0].marks
        return len(students), float(community.typicality.sum() * best.inside.max() * best.key.max())

    bullets: list[Bullet] = []
    copies = list(map(len, responses))
    for community in sorted(communities, key=standing, reverse=True):
        if len(bullets) == most:
            break
        taken = [bullet.phrase.lower() for bullet in bullets]
        label = labeller.choose(Options.of(community, setting), copies, taken)
        # With one student there is no other wording to choose, and a fragment is worse than no bullet.
        if label and (label.whole > _SURELY_WHOLE or standing(community)[0] > 1 or setting.answers <= most):
            named = set(setting.content(label.clause, label.words))
            quotes = choose_quotes(_quotables(community, setting, named), named)
            stances = np.sum([clause.stance for clause in community.clauses], axis=0) @ TO_STANCE
            bullets.append(
                Bullet(
                    rank=len(bullets) + 1,
                    phrase=label.text,
                    mentions=tuple(_mentions(community, responses)),
                    quotes=quotes,
                    point=quotes[0] if quotes else None,
                    stance=STANCES[stances.argmax()],
                )
            )
    return tuple(bullets)


def _mentions(community: Community, responses: Sequence[Sequence[Response]]) -> Iterator[Mention]:
    for clause in sorted(community.clauses, key=lambda clause: clause.answer):
        inside = [
            span
            for span, chance in zip(clause.spans, clause.marks.inside, strict=True)
            if chance > _IN_PHRASE
        ]
        start, end = (inside[0][0], inside[-1][1]) if inside else clause.span
        for response in responses[clause.answer]:
            yield Mention(response.response_id, response.student, start, end, clause.text[start:end])


def _quotables(community: Community, setting: Setting, label: Set[str]) -> Iterator[Quotable]:
    for clause, typicality in zip(community.clauses[:QUOTED_SUPPORTERS], community.typicality, strict=False):
        start, end = (
            clause.sentence if clause.sentence[1] - clause.sentence[0] <= LONGEST_QUOTE else clause.span
        )
        # The rest of a sentence with several clauses is about something else.
        focus = (clause.span[1] - clause.span[0]) / (end - start)
        brevity = min(1, _COMFORTABLE_CHARACTERS / (end - start))
        on_label = len(label & set(setting.content(clause))) / max(len(label), 1)
        # An odd one out adds the most words to the label, but would speak for nobody else.
        speaks_for_others = on_label or typicality >= _TYPICAL * community.typicality[0]
        if end - start <= LONGEST_QUOTE and speaks_for_others and not setting.is_teacher(clause):
            merit = float(typicality) ** 2 * focus * brevity * (1 + 2 * on_label)
            yield Quotable(clause.text[start:end], merit, _details(clause, setting))


def _details(clause: Clause, setting: Setting) -> set[str]:
    """Framing such as "the most confusing part" is no detail."""
    is_telling = (clause.marks.inside > 0.5) | (clause.marks.key > _TELLING)
    words, stop = zip(clause.lower, clause.terms, is_telling, strict=True), stop_words(setting.language)
    return {term for word, terms, tells in words if tells and word not in stop for term in terms}
