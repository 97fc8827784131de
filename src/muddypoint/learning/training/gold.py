"""One annotation, seen through a group's content words: the targets of training."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from muddypoint.arrays import Flags, Floats, Ints
from muddypoint.learning.corpus.records import Annotation
from muddypoint.summarizer.phrases.candidates import Candidates
from muddypoint.summarizer.phrases.content import Content
from muddypoint.text.spelling import parts
from muddypoint.text.terms import term_stems
from muddypoint.text.words import NON_CONTENT_WORDS, stem

Key = tuple[int, ...]
NO_COLOUR = -1


@dataclass(frozen=True, slots=True)
class Gold:
    """`labels` holds the wordings of each topic as terms, with -1 for a word that no student wrote."""

    labels: list[list[Key]]
    word_colours: Ints
    supports: Flags

    @classmethod
    def of(cls, content: Content, annotation: Annotation) -> Self:
        answers, topics = content.answers, annotation.topics
        numbers = {stem: number for number, stem in enumerate(content.stems)}
        rows = {response.student: row for row, response in enumerate(answers.responses)}
        starts = np.array(
            [answers.tagged[a].spans[t][0] for a, t in zip(content.answer, content.token, strict=True)]
        )
        word_colours = np.full(len(content.words), NO_COLOUR)
        supports = np.zeros((len(topics), len(answers.responses)), bool)
        for colour, topic in enumerate(topics):
            for highlight in topic.highlights:
                if (row := rows.get(highlight.student)) is not None:
                    supports[colour, row] = True
                    inside = (content.answer == row) & (highlight.start <= starts) & (starts < highlight.end)
                    word_colours[inside] = colour
        return cls([_wordings(topic.phrase, numbers) for topic in topics], word_colours, supports)

    def label_terms(self) -> set[int]:
        return {term for wordings in self.labels for key in wordings for term in key if term >= 0}

    def label_pairs(self) -> set[tuple[int, int]]:
        return {pair for wordings in self.labels for key in wordings for pair in pairwise(key)}

    def likeness(self, keys: list[Key]) -> Floats:
        """Candidates x topics: the F-measure of a candidate's terms against the topic's closest wording."""
        table = np.zeros((len(keys), len(self.labels)), np.float32)
        wanted = self.label_terms()
        for row, key in enumerate(keys):
            if not wanted.isdisjoint(key):
                table[row] = [
                    max(
                        (2 * len({*key} & {*other}) / (len(key) + len(other)) for other in wordings),
                        default=0,
                    )
                    for wordings in self.labels
                ]
        return table

    def colours(self, candidates: Candidates) -> Ints:
        """The colour under most of each candidate's uses."""
        votes: list[Counter[int]] = [Counter() for _ in candidates.keys]
        for candidate, word in zip(candidates.candidate, candidates.last, strict=True):
            votes[candidate][self.word_colours[word]] += 1
        return np.array([max(vote, key=lambda colour: (vote[colour], colour)) for vote in votes], np.int64)


def _wordings(label: str, numbers: dict[str, int]) -> list[Key]:
    """Annotators list alternatives, as in "binary search tree/BST"."""
    alternatives = [label, *re.split(r"[/;(]", label)]
    words = [[part for word in text.lower().split() for part in parts(word)] for text in alternatives]
    kept = [[w for w in wording if w not in NON_CONTENT_WORDS or stem(w) in numbers] for wording in words]
    return sorted(
        {tuple(numbers.get(term, -1) for term in term_stems(wording)) for wording in kept if wording}
    )
