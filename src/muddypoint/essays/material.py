"""The training material: a source, training essays, and dev essays for choosing settings."""

from collections.abc import Sequence
from dataclasses import dataclass

from muddypoint.arrays import Floats, Ints
from muddypoint.essays.documents import Document
from muddypoint.essays.lexicon import Lexicon, WordVectors


@dataclass(frozen=True, slots=True, repr=False)
class Scored:
    documents: Sequence[Document]
    scores: Floats

    def take(self, indexes: Ints) -> "Scored":
        return Scored([self.documents[index] for index in indexes], self.scores[indexes])


@dataclass(frozen=True, slots=True, repr=False)
class Material:
    source: Document
    train: Scored
    dev: Scored
    lexicon: Lexicon
    vectors: WordVectors

    @property
    def levels(self) -> list[float]:
        return sorted({*self.train.scores.tolist(), *self.dev.scores.tolist()})
