"""What feedback needs besides the source: the class's use of its words, and the key passages."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

import numpy as np

from muddypoint.arrays import Floats, Ints
from muddypoint.essays.coattention import CoAttention
from muddypoint.essays.components import Components, Line
from muddypoint.essays.documents import Document, parse
from muddypoint.essays.feedback.copies import find_copy
from muddypoint.essays.feedback.naming import Namer
from muddypoint.essays.feedback.source_index import SourceIndex
from muddypoint.essays.feedback.uses import UseFinder, WordUse, learn_word_use
from muddypoint.essays.lexicon import Lexicon
from muddypoint.essays.matching import SHARED_WORDS
from muddypoint.essays.packing import MOST_SENTENCES
from muddypoint.summarizer.model.parts import Part

MOST_PASSAGES = 16
_SHARE_OF_SOURCE = 0.4
_COMPONENTS_WEIGHT = 0.25
_ATTENTION_WEIGHT = 0.5
# More essays do not change which passages matter.
_MOST_ESSAYS = 2000


class Guide(Part, frozen=True):
    """`passages` are the key passages as lines of topics.txt, the most important first."""

    word_use: WordUse
    passages: tuple[Line, ...]
    own_topics: tuple[Line, ...] = ()

    @property
    def topics(self) -> tuple[Line, ...]:
        return self.own_topics or self.passages


def make_guide(
    index: SourceIndex,
    components: Components,
    own_topics: tuple[Line, ...] = (),
    essays: Sequence[Document] = (),
    scores: Floats | None = None,
    attention: tuple[CoAttention, Lexicon] | None = None,
) -> Guide:
    """A passage matters if good essays use it, the network attends to their use, and components are in it."""
    step = len(essays) // _MOST_ESSAYS + 1
    kept = [number for number in range(0, len(essays), step) if not find_copy(index, essays[number])]
    essays = [essays[number] for number in kept]
    worth = np.ones(len(kept)) if scores is None else (scores[kept] - scores.min()) / np.ptp(scores)
    finder = UseFinder(index, learn_word_use(index, essays))
    used, attended = np.zeros((2, len(index.passages)))
    phrases = attention[0].phrases(essays, attention[1]) if attention and essays else iter(())
    for essay, weight in zip(essays, worth, strict=True):
        attentions = [
            phrase.attention for phrase in islice(phrases, min(len(essay.sentences), MOST_SENTENCES))
        ]
        for passage, start in {use.passage: use.words.start for use in finder.uses(essay)}.items():
            used[passage] += weight
            attended[passage] += sum(
                a for a, words in zip(attentions, essay.sentences, strict=False) if start in words
            )
    # The uses of a handful of essays are weak evidence beside the components.
    trust = len(essays) / (len(essays) + 10)
    merit = trust * (_shares(used) + _ATTENTION_WEIGHT * _shares(attended))
    merit += _COMPONENTS_WEIGHT * _shares(_component_votes(index, components))
    ranked = sorted((p for p in index.evidence if merit[p] > 0), key=lambda p: (-merit[p], p))
    count = min(MOST_PASSAGES, int(_SHARE_OF_SOURCE * len(index.evidence)) + 1)
    lines = tuple(map(Namer(finder, essays).line, ranked[:count]))
    return Guide(word_use=finder.word_use, passages=lines, own_topics=own_topics)


def _component_votes(index: SourceIndex, components: Components) -> Ints:
    """Each topic and example votes for the passage that has most of its words."""
    votes = np.zeros(len(index.passages), np.int64)
    for text in (*map(", ".join, components.topics), *(phrase for _, phrase in components.examples)):
        stems = sorted(index.places.keys() & index.vocabulary.stems(parse(text).words))
        shared = Counter(p for stem in stems for p in index.places[stem] if p in index.evidence)
        for passage, count in shared.most_common(1):
            votes[passage] += count * (count >= min(SHARED_WORDS, len(stems)))
    return votes


def _shares(values: Floats | Ints) -> Floats:
    return values / max(values.sum(), 1e-9)
