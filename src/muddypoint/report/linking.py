"""Link the bullets of different lectures that are about the same issue.

A label is a few of one student's words, so it is read together with its answers: a word weighs as much as
those answers use it, and less if the whole course does. That needs no model, and suits any language.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import fmean

from muddypoint.report.course import Bullet
from muddypoint.report.subjects import Subject, topics_in
from muddypoint.text.tokens import token_spans
from muddypoint.text.variants import usual_forms

_NEAR_LECTURES = 2
_ALIKE_NEAR, _ALIKE_FAR = 0.42, 0.55
# Shares of a bullet's answers.
_MOST, _CENTRAL, _KNOWN = 0.5, 0.4, 0.25


@dataclass(frozen=True, eq=False)
class _Profile:
    """`usage` has the share of the answers on the label's topic that use each word. `weights` has length 1."""

    bullet: Bullet
    lecture: int
    topics: frozenset[str]
    usage: Mapping[str, float]
    weights: Mapping[str, float]

    def names_topic_of(self, other: "_Profile") -> bool:
        """An acronym names one thing, where an ordinary word may not."""
        return not self.bullet.subject.acronyms.isdisjoint(other.topics)

    def has_topic_unknown_to(self, other: "_Profile") -> bool:
        """Whether a word that is central here is hardly used there, as "electric" is by "magnetic field"."""
        return any(
            self.usage.get(topic, 0) >= _CENTRAL and other.usage.get(topic, 0) < _KNOWN
            for topic in self.topics - other.topics
        )


def link(lectures: Sequence[Sequence[Bullet]], glossary: Iterable[Sequence[str]] = ()) -> list[list[Bullet]]:
    """Each bullet is in one theme, and a theme's most supported bullet leads it.

    A bullet must fit a theme's members on average, and clash with none, so "force" cannot chain "drag force"
    to "magnetic force".
    """
    themes: list[list[_Profile]] = []
    themes_with: defaultdict[str, set[int]] = defaultdict(set)
    for profile in sorted(_profiles(lectures, glossary), key=lambda one: -one.bullet.supporters):
        candidates = sorted({number for topic in profile.topics for number in themes_with[topic]})
        fits = {number: _fit(profile, themes[number]) for number in candidates}
        best = max(fits, key=fits.__getitem__, default=None)
        if best is None or fits[best] < 1:
            best = len(themes)
            themes.append([])
        themes[best].append(profile)
        for topic in profile.topics:
            themes_with[topic].add(best)
    return [[profile.bullet for profile in theme] for theme in themes]


def _fit(one: _Profile, theme: list[_Profile]) -> float:
    """1 or more is a fit."""
    if any(_numbers_differ(one.bullet.subject, other.bullet.subject) for other in theme):
        return 0
    likeness = fmean(_likeness(one, other) for other in theme)
    near = [other for other in theme if abs(one.lecture - other.lecture) <= _NEAR_LECTURES]
    if any(one.names_topic_of(other) or other.names_topic_of(one) for other in near):
        return 1 + likeness
    if any(_contrast(one, other) for other in theme):
        return 0
    return likeness / (_ALIKE_NEAR if near else _ALIKE_FAR)


def _contrast(one: _Profile, other: _Profile) -> bool:
    """Each label narrows what they share in its own way: "standard error" and "type 2 error"."""
    if bool(one.bullet.subject.numbers) != bool(other.bullet.subject.numbers):
        numbered, plain = (one, other) if one.bullet.subject.numbers else (other, one)
        if numbered.topics < plain.topics:
            return True
    return one.has_topic_unknown_to(other) and other.has_topic_unknown_to(one)


def _numbers_differ(one: Subject, other: Subject) -> bool:
    return bool(one.numbers and other.numbers) and one.numbers.isdisjoint(other.numbers)


def _likeness(one: _Profile, other: _Profile) -> float:
    shared = one.weights.keys() & other.weights.keys()
    cosine = math.fsum(one.weights[topic] * other.weights[topic] for topic in shared)
    return max(cosine, _ALIKE_FAR) if one.topics == other.topics and len(one.topics) > 1 else cosine


def _profiles(lectures: Sequence[Sequence[Bullet]], glossary: Iterable[Sequence[str]]) -> list[_Profile]:
    if not (every := [bullet for bullets in lectures for bullet in bullets]):
        return []
    language = every[0].language
    listed = ([topics_in(term, language) for term in terms] for terms in glossary)
    synonyms = _Synonyms([*listed, *_spellings([bullet.phrase for bullet in every], language)])
    said = {
        bullet: [(synonyms.unify(topics_in(one.text, language)), one.times) for one in bullet.answers.listed]
        for bullet in every
    }
    usage = {bullet: _usage(answers) for bullet, answers in said.items()}
    spread = Counter(topic for bullets in lectures for topic in {t for b in bullets for t in usage[b]})
    profiles = []
    for place, bullets in enumerate(lectures):
        for bullet in bullets:
            topics = synonyms.unify(bullet.subject.topics)
            if bullet.edited:
                # An instructor's label need not have the words by which the students know the issue.
                topics |= {topic for topic, share in usage[bullet].items() if share > _MOST}
            shares = dict.fromkeys(topics, 0.0) | usage[bullet]
            weights = {
                topic: (share + 0.5 * (topic in topics)) * math.log(2 + len(lectures) / (spread[topic] + 1))
                for topic, share in sorted(shares.items())
            }
            length = math.hypot(*weights.values())
            unit = {topic: weight / length for topic, weight in weights.items()}
            # A bullet may hold answers about a neighbouring issue, which must not make it that issue.
            core = [(words, times) for words, times in said[bullet] if 2 * len(words & topics) > len(topics)]
            on_topic = _usage(core) if sum(times for _, times in core) > 1 else usage[bullet]
            profiles.append(_Profile(bullet, place, topics, on_topic, unit))
    return profiles


class _Synonyms:
    """Each entry lists sets of topic words that mean the same. All are read as the entry's first."""

    def __init__(self, entries: Iterable[Iterable[frozenset[str]]]) -> None:
        self._by_topic: defaultdict[str, list[tuple[frozenset[str], frozenset[str]]]] = defaultdict(list)
        for entry in entries:
            terms = list(filter(None, entry))
            for term in terms[1:]:
                self._by_topic[min(term)].append((term, terms[0]))

    def unify(self, topics: frozenset[str]) -> frozenset[str]:
        for topic in sorted(topics & self._by_topic.keys()):
            for term, usual in self._by_topic[topic]:
                if term <= topics:
                    topics = topics - term | usual
        return topics


def _spellings(labels: list[str], language: str) -> Iterator[tuple[frozenset[str], frozenset[str]]]:
    """The topics that a label's word usually goes by, and its own: "central limit theorem" and "CLT"."""
    tokens = [[label[start:end] for start, end in token_spans(label)] for label in labels]
    forms = zip(chain(*tokens), chain(*usual_forms(tokens, language)), strict=True)
    for token, words in sorted({(token, form.words) for token, form in forms}):
        usual, own = topics_in(" ".join(words), language), topics_in(token, language)
        if usual != own and token.isalpha():
            yield usual, own


def _usage(answers: list[tuple[frozenset[str], int]]) -> dict[str, float]:
    """The share of answers that use each word, from each answer's words and how many gave it."""
    counts = Counter(chain.from_iterable(words for words, times in answers for _ in range(times)))
    total = sum(times for _, times in answers)
    return {topic: count / total for topic, count in counts.items()}
