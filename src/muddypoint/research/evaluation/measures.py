"""Precision, recall and F, and the measures that are built on them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, Self

import Stemmer

from muddypoint.arrays import Ints
from muddypoint.learning.corpus.records import Colour
from muddypoint.research.paper.grams import Gram, ngrams, su4_grams

ROUGES: dict[str, Callable[[Sequence[str]], list[Gram]]] = {
    "R-1": partial(ngrams, n=1),
    "R-2": partial(ngrams, n=2),
    "R-SU4": su4_grams,
}
_PORTER = Stemmer.Stemmer("porter", 0)


class Prf(NamedTuple):
    """`shared` is the true positives, out of `ours` and out of `theirs`."""

    shared: int
    ours: int
    theirs: int

    @classmethod
    def of(cls, ours: Counter[Any], theirs: Counter[Any]) -> Self:
        return cls((ours & theirs).total(), ours.total(), theirs.total())

    def values(self, prefix: str = "") -> dict[str, float]:
        sizes = {"P": self.ours, "R": self.theirs, "F": (self.ours + self.theirs) / 2}
        return {prefix + name: self.shared / size if self.shared else 0.0 for name, size in sizes.items()}


def rouge(kind: str, ours: Iterable[str], theirs: Iterable[str]) -> Prf:
    """On Porter stems, with stop words kept. A pair of words never spans two bullets."""
    return Prf.of(_grams(kind, ours), _grams(kind, theirs))


def _grams(kind: str, phrases: Iterable[str]) -> Counter[Gram]:
    stems = (_PORTER.stemWords(re.findall(r"[a-z0-9]+", phrase.lower())) for phrase in phrases)
    return Counter(gram for words in stems for gram in ROUGES[kind](words))


def colour_matching(
    bullets: Iterable[tuple[str, int]], topics: Sequence[Colour], texts: Mapping[str, str]
) -> Prf:
    """Section 5.2 of the paper. `bullets` are phrases with supporters, and `texts` are answers by student."""
    ours = Counter[int | None]()
    for phrase, supporters in bullets:
        ours[_colour_of(phrase, topics, texts)] += supporters
    return Prf.of(ours, Counter({colour: topic.supporters for colour, topic in enumerate(topics)}))


def _colour_of(phrase: str, topics: Sequence[Colour], texts: Mapping[str, str]) -> int | None:
    """Each place where a student wrote the phrase has a vote. On a tie, a colour beats none."""
    if not (words := re.findall(r"\w+", phrase)):
        return None
    pattern = re.compile(r"(?<!\w)" + r"\W*".join(words) + r"(?!\w)", re.IGNORECASE)
    votes = Counter(
        _colour_under(student, *match.span(), topics)
        for student, text in texts.items()
        for match in pattern.finditer(text)
    )
    return max(votes, key=lambda c: (votes[c], c is not None, -(c or 0)), default=None)


def _colour_under(student: str, start: int, end: int, topics: Sequence[Colour]) -> int | None:
    overlaps = [
        (min(end, highlight.end) - max(start, highlight.start), colour)
        for colour, topic in enumerate(topics)
        for highlight in topic.highlights
        if highlight.student == student
    ]
    size, colour = max(overlaps, key=lambda overlap: overlap[0], default=(0, 0))
    return colour if size > 0 else None


def purity(clusters: Sequence[Sequence[int]], colours: Ints) -> float:
    """The share of phrases that have their cluster's commonest colour."""
    agreeing = sum(max(Counter(colours[list(cluster)].tolist()).values()) for cluster in clusters)
    return agreeing / sum(map(len, clusters))
