"""One essay's feedback: its marks, the topics that it used, and the passages most worth adding."""

from collections.abc import Iterator
from typing import NamedTuple

from muddypoint.essays.documents import Document, Span
from muddypoint.essays.feedback.guide import Guide
from muddypoint.essays.feedback.source_index import SourceIndex
from muddypoint.essays.feedback.topics import Topics
from muddypoint.essays.feedback.uses import Use, UseFinder

ADVISED = 3
# Two uses of one passage with at most this many words between them are one use.
_JOINED_GAP = 6


class Mark(NamedTuple):
    """`number` indexes the passages or the topics."""

    span: Span
    number: int


class Feedback(NamedTuple):
    """`mentions` are of topics that quote no passage. `topics` are all those used. `advice` is topics."""

    uses: list[Mark]
    mentions: list[Mark]
    topics: frozenset[int]
    advice: list[int]

    @property
    def passages(self) -> list[int]:
        """Each once, in the order of first use."""
        return list(dict.fromkeys(use.number for use in self.uses))


class Marker:
    """`topics` are a teacher's own, and then the key passages unless the teacher's topics quote some."""

    def __init__(self, index: SourceIndex, guide: Guide) -> None:
        self.index = index
        self._finder = UseFinder(self.index, guide.word_use)
        self._topics = Topics(self.index, guide.topics)
        if guide.own_topics and not any(topic.passages for topic in self._topics.all):
            self._topics = Topics(self.index, guide.own_topics + guide.passages)
        self.topics = self._topics.all
        self.listed = self.topics[: len(guide.topics)]

    def quotation(self, number: int) -> str | None:
        """The source's words for a topic."""
        topic = self.topics[number]
        passages = topic.passages or (() if topic.home is None else (topic.home,))
        return " ".join(self.index.passages[passage].text for passage in passages) or None

    def feedback(self, essay: Document) -> Feedback:
        uses = self._finder.uses(essay)
        taken = {at for use in uses for at in use.words}
        mentions: dict[int, range] = {}
        for words, number in self._topics.mentions(essay):
            if not (quoted := self.topics[number].passages):
                mentions.setdefault(number, words)
            elif taken.isdisjoint(words):
                taken.update(words)
                uses.append(Use(words, quoted[0]))
        passages = {use.passage for use in uses}
        used = frozenset(mentions).union(
            n for n, t in enumerate(self.topics) if passages.intersection(t.passages)
        )
        return Feedback(
            [Mark(essay.span(use.words), use.passage) for use in _joined(uses)],
            [Mark(essay.span(words), number) for number, words in mentions.items()],
            used,
            self._advice(used, passages),
        )

    def _advice(self, topics: frozenset[int], passages: set[int]) -> list[int]:
        """The first topics missed.

        A passage next to one that is used or advised adds less, so it ranks lower.
        """
        homes = {n: t.home for n, t in enumerate(self.topics) if n not in topics and t.home is not None}
        covered = set(passages)
        advice: list[int] = []
        while len(advice) < ADVISED and (left := {n: h for n, h in homes.items() if h not in covered}):
            number = min(left, key=lambda n: not covered.isdisjoint((left[n] - 1, left[n] + 1)))
            covered.add(left[number])
            advice.append(number)
        return advice


def _joined(uses: list[Use]) -> Iterator[Use]:
    last = None
    for use in sorted(uses, key=lambda use: use.words.start):
        if last and last.passage == use.passage and use.words.start - last.words.stop <= _JOINED_GAP:
            use = use._replace(words=range(last.words.start, use.words.stop))
        elif last:
            yield last
        last = use
    if last:
        yield last
