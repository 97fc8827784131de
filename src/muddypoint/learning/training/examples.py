"""A corpus with the work done that no model affects, so that cross-validation does it once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from muddypoint.learning.corpus.records import AnnotatedGroup
from muddypoint.learning.training.gold import Gold
from muddypoint.summarizer.encoding.encoder import Encoder
from muddypoint.summarizer.phrases.candidates import Candidates
from muddypoint.summarizer.phrases.content import Content
from muddypoint.text.answers import Answers


@dataclass(frozen=True, slots=True)
class Example:
    """`gold` has an entry per annotation that has a topic."""

    content: Content
    candidates: Candidates
    gold: Sequence[Gold]

    @classmethod
    def of(cls, group: AnnotatedGroup, encoder: Encoder) -> Self:
        content = Content.of(Answers.of(group.group), encoder)
        gold = [Gold.of(content, annotation) for annotation in group.annotations if annotation.topics]
        return cls(content, Candidates.of(content), gold)
