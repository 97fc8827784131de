"""Ranking labelled communities as bullets."""

from collections.abc import Iterable, Sequence

from muddypoint.records import Bullet
from muddypoint.summarizer.labels.mentions import Support
from muddypoint.summarizer.labels.quotes import choose_quotes
from muddypoint.text.answers import Answers


def rank_bullets(
    answers: Answers, issues: Iterable[tuple[str, Sequence[Support]]], most: int
) -> tuple[Bullet, ...]:
    """`issues` are labels with their support. The most students come first, and ties keep their order."""
    supported = [(label, support) for label, support in issues if support]
    supported.sort(key=lambda issue: -len({answers.responses[one.answer].student for one in issue[1]}))
    return tuple(
        Bullet(
            rank,
            label,
            tuple(answers.mention(one.answer, one.tokens) for one in support),
            choose_quotes(answers, label, support),
        )
        for rank, (label, support) in enumerate(supported[:most], 1)
    )
