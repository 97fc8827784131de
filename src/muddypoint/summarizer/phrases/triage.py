"""What an answer raises: nothing, something that a person should read, or an issue with a stance."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, get_args

import numpy as np

from muddypoint.arrays import Features, Flags, Floats, max_by, unit
from muddypoint.records import Stance
from muddypoint.summarizer.model.network import Network
from muddypoint.summarizer.model.parts import Part
from muddypoint.summarizer.phrases.classifying import Classifier
from muddypoint.summarizer.phrases.encoded import Encoded
from muddypoint.summarizer.phrases.marking import Marks

# Four kinds of complaint are told apart, because "too fast" and "too slow" have almost the same vector.
FineStance = Literal[
    "unclear", "interest", "praise", "complaint", "logistics", "slower", "faster", "more", "less"
]
FINE_STANCES: tuple[FineStance, ...] = get_args(FineStance)
STANCES: tuple[Stance, ...] = get_args(Stance)
# A row per fine stance, with a 1 under the stance that users see.
TO_STANCE = np.array(
    [[stance == (fine if fine in STANCES else "complaint") for stance in STANCES] for fine in FINE_STANCES],
    np.float32,
)
_PASSAGE_WORDS = 12

Described = tuple[Features, list[Sequence[str]]]


class Stances(Part, frozen=True):
    """`prompts` gives the stances that a prompt asks for, as a bare "recursion" does not tell its own."""

    prompts: Network
    clauses: Classifier

    def asked(self, encoded: Encoded) -> Floats:
        return self.prompts.predict({"prompt[]": encoded.prompt_vector})


class Detector(Part, frozen=True):
    classifier: Classifier
    threshold: float

    def finds(self, described: Described) -> Flags:
        return self.classifier.predict(*described)[:, 0] >= self.threshold


def describe_answers(encoded: Encoded, marks: Marks, asked: Floats) -> Described:
    """For telling the answers that raise nothing."""
    words = encoded.words
    starts, sizes = words.answer_edges[:-1], np.diff(words.answer_edges)
    features = {
        "answer[]": encoded.answer_vectors,
        "asked[]": asked,
        "words": np.log(np.minimum(sizes, 100)),
        "surest_phrase": np.maximum.reduceat(marks.inside, starts),
        "surest_key": np.maximum.reduceat(marks.key, starts),
        "keys": np.log1p(np.minimum(np.add.reduceat(marks.key, starts), 10)),
    }
    return features, [words.lower[start:stop] for start, stop in pairwise(words.answer_edges.tolist())]


def describe_stretches(encoded: Encoded, stretches: Sequence[range]) -> Described:
    vectors = np.stack([encoded.word_vectors[rows.start : rows.stop].sum(axis=0) for rows in stretches])
    return {"vector[]": unit(vectors)}, [encoded.words.lower[rows.start : rows.stop] for rows in stretches]


def describe_clauses(encoded: Encoded, clauses: Sequence[range], asked: Floats) -> Described:
    """For telling their stances."""
    features, wordings = describe_stretches(encoded, clauses)
    return {**features, "asked[]": asked, "words": np.log([min(len(rows), 40) for rows in clauses])}, wordings


def passages(encoded: Encoded) -> list[range]:
    """Each sentence, and the overlapping parts of a long one, where a few alarming words would be diluted."""
    found = []
    for start, stop in pairwise(encoded.words.sentence_edges.tolist()):
        found.append(range(start, stop))
        if stop - start > 1.5 * _PASSAGE_WORDS:
            firsts = [*range(start, stop - _PASSAGE_WORDS, _PASSAGE_WORDS // 2), stop - _PASSAGE_WORDS]
            found += [range(first, first + _PASSAGE_WORDS) for first in firsts]
    return found


def concern_chances(encoded: Encoded, detector: Detector) -> Floats:
    """Per answer, the chance of its most alarming passage."""
    words, stretches = encoded.words, passages(encoded)
    chances = detector.classifier.predict(*describe_stretches(encoded, stretches))[:, 0]
    answers = words.answer_of_sentence[words.sentence[[rows.start for rows in stretches]]]
    return max_by(answers, chances, len(words.texts))
