"""The extraction stage's result: a group's best candidate labels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from muddypoint.arrays import Floats, Ints, sum_by, unit
from muddypoint.summarizer.phrases.candidates import Candidates
from muddypoint.summarizer.phrases.content import Content
from muddypoint.summarizer.phrases.contrasts import Contrasts


@dataclass(frozen=True)
class Shortlist:
    """`facts` has a value per phrase, `term_weights` per term and `highlighted` per word."""

    content: Content
    candidates: Candidates
    contrasts: Contrasts
    facts: dict[str, Floats]
    term_weights: Floats
    highlighted: Floats

    def __len__(self) -> int:
        return len(self.candidates)

    @cached_property
    def vectors(self) -> Floats:
        """The mean of a phrase's words in their contexts, which costs no further encoding."""
        use, words = self.candidates.words()
        return unit(sum_by(self.candidates.candidate[use], self.content.word_vectors[words], len(self)))

    @cached_property
    def contains(self) -> Floats:
        """Phrases x answers: 1 where the answer has the phrase."""
        table = np.zeros((len(self), len(self.content.answer_vectors)), np.float32)
        table[self.candidates.candidate, self.content.answer[self.candidates.first]] = 1
        return table

    @cached_property
    def terms(self) -> Ints:
        """The terms that the phrases use, in order."""
        return np.unique(np.concatenate(self.candidates.keys))

    @cached_property
    def members(self) -> Floats:
        """Phrases x `terms`: 1 where the phrase has the term."""
        keys = self.candidates.keys
        table = np.zeros((len(keys), len(self.terms)), np.float32)
        rows = np.repeat(np.arange(len(keys)), [len(key) for key in keys])
        table[rows, np.searchsorted(self.terms, np.concatenate(keys))] = 1
        return table
