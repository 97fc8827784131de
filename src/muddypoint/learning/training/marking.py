"""Teaching the marker which words form a phrase, and which of them a label uses."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from muddypoint.arrays import Floats
from muddypoint.learning.training.examples import Example
from muddypoint.learning.training.lessons import Lesson
from muddypoint.learning.training.networks import Table, fit_network
from muddypoint.learning.training.tagger import TaggedGroup, train_tagger
from muddypoint.summarizer.model.network import Network
from muddypoint.summarizer.phrases.marking import Marker, tagger_features, word_features

_AXES = 48
_MOST_TAGGED_WORDS = 150_000


def train_marker(
    examples: Sequence[Example], asked: Sequence[Floats], shipped: Marker | None, seed: int, min_courses: int
) -> Marker:
    """A corpus without highlights teaches key words alone, and keeps the shipped phrases."""
    marked = [(example, own) for example, own in zip(examples, asked, strict=True) if example.lesson.marked]
    if shipped and not marked:
        return shipped.model_copy(update={"keys": _train_keys(examples, asked, shipped.axes, seed)})
    vectors = np.concatenate([example.encoded.word_vectors[::5] for example in examples])
    axes = np.linalg.eigh(np.cov(vectors.T))[1][:, : -_AXES - 1 : -1].astype(np.float16).astype(np.float32)
    table = Table()
    for example, own in marked:
        table.add(word_features(example.encoded, own, axes), *example.lesson.edges())
    edges = fit_network(table, seed, hidden=(96,), members=1, passes=3, penalty=0.03)
    step = sum(len(example.lesson.words) for example, _ in marked) // _MOST_TAGGED_WORDS + 1
    tagged = [
        _tagged(example.lesson, edges.logits(word_features(example.encoded, own, axes)))
        for example, own in marked[::step]
    ]
    keys = _train_keys(examples, asked, axes, seed)
    return Marker(axes=axes, edges=edges, keys=keys, tagger=train_tagger(tagged, min_courses))


def _train_keys(examples: Sequence[Example], asked: Sequence[Floats], axes: Floats, seed: int) -> Network:
    table = Table()
    for example, own in zip(examples, asked, strict=True):
        table.add(word_features(example.encoded, own, axes), *example.lesson.keys())
    return fit_network(table, seed, hidden=(48,), members=1, passes=2, penalty=0.1)


def _tagged(lesson: Lesson, guesses: Floats) -> TaggedGroup:
    words, (edges, known) = lesson.words, lesson.edges()
    tags = "".join(np.where(edges[:, 0], "B", np.where(edges[:, 1], "I", "O")))
    columns = {
        name: np.array(own, object)[known].tolist() for name, own in tagger_features(words, guesses).items()
    }
    taggings = [[tags[start:stop]] for start, stop in pairwise(words.sentence_edges.tolist()) if known[start]]
    return TaggedGroup(lesson.course, columns, taggings)
