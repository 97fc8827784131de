"""Ranking labelled clusters as bullets."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from muddypoint.records import Bullet
from muddypoint.research.paper.answers import Answers
from muddypoint.summarizer.labels.quotes import LONGEST_QUOTE, QUOTED_SUPPORTERS, Quotable, choose_quotes
from muddypoint.summarizer.phrases.words import terms_of
from muddypoint.text.languages import ENGLISH
from muddypoint.text.sentences import sentence_spans
from muddypoint.text.words import NON_CONTENT_WORDS, VAGUE_WORDS

_NO_DETAIL = NON_CONTENT_WORDS | VAGUE_WORDS


class Support(NamedTuple):
    answer: int
    tokens: range
    weight: float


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
            choose_quotes(_quotables(answers, support), terms_of(label, ENGLISH)),
        )
        for rank, (label, support) in enumerate(supported[:most], 1)
    )


def _quotables(answers: Answers, support: Iterable[Support]) -> Iterator[Quotable]:
    for one in heapq.nlargest(QUOTED_SUPPORTERS, support, key=lambda one: one.weight):
        mention, text = answers.mention(one.answer, one.tokens), answers.responses[one.answer].text
        for start, end in sentence_spans(text):
            if start <= mention.start < end <= start + LONGEST_QUOTE:
                yield Quotable(text[start:end], one.weight, terms_of(text[start:end], ENGLISH, _NO_DETAIL))
