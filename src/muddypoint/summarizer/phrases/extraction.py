"""From a group's answers to their clauses, with the answers that raise nothing or need a reader set aside."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from muddypoint.arrays import Flags
from muddypoint.summarizer.encoding.encoder import Encoder
from muddypoint.summarizer.phrases.clauses import Clause, clause_rows, make_clauses
from muddypoint.summarizer.phrases.encoded import Encoded, start_encoding
from muddypoint.summarizer.phrases.marking import Marker
from muddypoint.summarizer.phrases.triage import (
    Detector,
    Stances,
    concern_chances,
    describe_answers,
    describe_clauses,
)
from muddypoint.summarizer.phrases.words import Words

# Word vectors take 300 times the memory of their text, so a large group is read in batches.
_BATCH_CHARACTERS = 50_000
# In words. The mean vector of a longer answer would hide one sentence that raises something.
_LONGEST_NOTHING = 100


class PhraseNetworks(Protocol):
    @property
    def stances(self) -> Stances: ...
    @property
    def marker(self) -> Marker: ...
    @property
    def nothing(self) -> Detector: ...
    @property
    def concern(self) -> Detector: ...


@dataclass(frozen=True, slots=True, repr=False)
class Extracted:
    """`nothing` and `concern` have an entry for each of `texts`, which the clauses number."""

    texts: list[str]
    nothing: Flags
    concern: Flags
    clauses: list[Clause]


def start_extracting(
    texts: Sequence[str], prompt: str, language: str, encoder: Encoder, networks: PhraseNetworks
) -> Callable[[], Extracted]:
    """`texts` are distinct. The encoder always works one batch ahead, in the background."""
    count = min(sum(map(len, texts)) // _BATCH_CHARACTERS + 1, len(texts))
    started = (start_encoding(Words.of(texts[n::count], language), prompt, encoder) for n in range(count))
    first = next(started, None)

    def batches(current: Callable[[], Encoded] | None) -> Iterator[Encoded]:
        while current:
            ready, current = current, next(started, None)
            yield ready()

    def finish() -> Extracted:
        whole = Extracted([], np.zeros(len(texts), bool), np.zeros(len(texts), bool), [])
        for encoded in batches(first):
            _add_batch(whole, encoded, networks)
        return whole

    return finish


def _add_batch(whole: Extracted, encoded: Encoded, networks: PhraseNetworks) -> None:
    asked = networks.stances.asked(encoded)
    marks = networks.marker.mark(encoded, asked)
    concern = concern_chances(encoded, networks.concern) >= networks.concern.threshold
    is_brief = np.diff(encoded.words.answer_edges) <= _LONGEST_NOTHING
    nothing = networks.nothing.finds(describe_answers(encoded, marks, asked)) & is_brief & ~concern
    first = len(whole.texts)
    whole.texts.extend(encoded.words.texts)
    whole.nothing[first : len(whole.texts)], whole.concern[first : len(whole.texts)] = nothing, concern
    if rows := clause_rows(encoded.words, marks, np.flatnonzero(~nothing & ~concern).tolist()):
        stances = networks.stances.clauses.predict(*describe_clauses(encoded, rows, asked))
        whole.clauses.extend(make_clauses(encoded, marks, rows, stances, first))
