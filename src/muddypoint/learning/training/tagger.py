"""Training the BIO tagger on highlights."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import sklearn_crfsuite

from muddypoint.summarizer.phrases.crf import TAGS, Columns, Tagger
from muddypoint.text.tagging import Tagged


@dataclass(frozen=True, slots=True)
class TaggedGroup:
    """A group's features and, per answer, the BIO tagging of each of its training instances."""

    course: str
    features: Columns
    taggings: list[list[str]]


def bio_tags(answer: Tagged, highlights: Iterable[tuple[int, int]]) -> str:
    tags = ["O"] * len(answer.spans)
    for start, end in sorted(highlights):
        inside = [i for i, (first, last) in enumerate(answer.spans) if first < end and start < last]
        for i in inside:
            tags[i] = "B" if i == inside[0] else "I"
    return "".join(tags)


def train_tagger(groups: Sequence[TaggedGroup], min_courses: int) -> Tagger:
    """A word or word sequence from fewer than `min_courses` courses is never a feature.

    The names of such features start with "word".
    """
    return tagger_of(fit_crf(groups, min_courses))


def fit_crf(groups: Sequence[TaggedGroup], min_courses: int) -> sklearn_crfsuite.CRF:
    private = _private_values(groups, min_courses)
    crf = sklearn_crfsuite.CRF(c1=0.5, c2=2.0, max_iterations=50, all_possible_transitions=True)
    tags = (list(tagging) for group in groups for taggings in group.taggings for tagging in taggings)
    return crf.fit((items for group in groups for items in _instances(group, private)), tags)


def tagger_of(crf: sklearn_crfsuite.CRF) -> Tagger:
    weights: dict[str, dict[str, list[float]]] = defaultdict(dict)
    for (attribute, tag), weight in sorted(crf.state_features_.items()):
        name, value = attribute.split("=", 1)
        weights[name].setdefault(bytes.fromhex(value).decode(), [0.0] * 3)[TAGS.index(tag)] = weight
    # A tag that the corpus never uses must never be predicted.
    unused = [0.0 if tag in crf.classes_ else -30.0 for tag in TAGS]
    transitions = [[crf.transition_features_.get((a, b), 0.0) for b in TAGS] for a in TAGS]
    return Tagger(
        values={name: tuple(rows) for name, rows in weights.items()},
        weights=np.array([row for rows in weights.values() for row in rows.values()]),
        transitions=np.add(transitions, unused),
    )


def attributes(features: Columns, private: frozenset[tuple[str, str]] = frozenset()) -> list[list[str]]:
    """Per token, CRFsuite's attributes: in hex, as it reports weights in lines that text could break."""
    columns = [
        [None if (name, value) in private else f"{name}={value.encode().hex()}" for value in column]
        for name, column in features.items()
    ]
    return [[attribute for attribute in token if attribute] for token in zip(*columns, strict=True)]


def _instances(group: TaggedGroup, private: frozenset[tuple[str, str]]) -> Iterator[list[list[str]]]:
    tokens, start = attributes(group.features, private), 0
    for taggings in group.taggings:
        end = start + len(taggings[0])
        yield from [tokens[start:end]] * len(taggings)
        start = end


def _private_values(groups: Sequence[TaggedGroup], min_courses: int) -> frozenset[tuple[str, str]]:
    seen = {
        (group.course, name, value)
        for group in groups
        for name, values in group.features.items()
        if name.startswith("word")
        for value in values
    }
    courses = Counter((name, value) for _, name, value in seen)
    return frozenset(feature for feature, count in courses.items() if count < min_courses)
