"""Link the bullets of different lectures that are about the same issue.

A label is short, so it is compared together with its answers. A word weighs more the more of those answers
use it, and less the more lectures do. That needs no model, and suits any language.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import fmean

from muddypoint.report.course import Bullet
from muddypoint.report.subjects import Subject, topics_in
from muddypoint.text.tokens import token_spans
from muddypoint.text.variants import usual_forms

_Topics = frozenset[str]
_NEAR_LECTURES = 2
_LABEL_BONUS = 0.5
# The least cosine that links two bullets in near lectures, and in lectures that are further apart.
_ALIKE_NEAR, _ALIKE_FAR = 0.42, 0.55
# Shares of a bullet's answers.
_MOST, _CENTRAL, _KNOWN = 0.5, 0.4, 0.25


@dataclass(frozen=True, eq=False)
class _Profile:
    """A bullet's words: `topics` are its label's, and `weights` is a unit vector over its answers' too.

    `usage` is the share of answers that use each word, among those on the label's topic.
    """

    bullet: Bullet
    lecture: int
    topics: _Topics
    usage: Mapping[str, float]
    weights: Mapping[str, float]

    def shares_acronym_with(self, other: "_Profile") -> bool:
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
    if any(one.shares_acronym_with(other) or other.shares_acronym_with(one) for other in near):
        return 1 + likeness
    if any(_are_distinct(one, other) for other in theme):
        return 0
    return likeness / (_ALIKE_NEAR if near else _ALIKE_FAR)


def _are_distinct(one: _Profile, other: _Profile) -> bool:
    """Whether they are two kinds of one thing, as "standard error" and "type 2 error" are."""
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
    answers = {bullet: _topics_of_answers(bullet, synonyms) for bullet in every}
    lectures_using = Counter(
        topic for bullets in lectures for topic in set().union(*chain(*map(answers.__getitem__, bullets)))
    )

    def rarity(topic: str) -> float:
        return math.log(2 + len(lectures) / (lectures_using[topic] + 1))

    return [
        _profile(bullet, place, synonyms.unify(bullet.subject.topics), answers[bullet], rarity)
        for place, bullets in enumerate(lectures)
        for bullet in bullets
    ]


def _profile(
    bullet: Bullet, lecture: int, topics: _Topics, answers: list[_Topics], rarity: Callable[[str], float]
) -> _Profile:
    usage = _usage(answers)
    if bullet.edited:
        # An instructor's label need not have the words by which the students know the issue.
        topics |= {topic for topic, share in usage.items() if share > _MOST}
    shares = dict.fromkeys(topics, 0.0) | usage
    weights = {
        topic: (share + _LABEL_BONUS * (topic in topics)) * rarity(topic)
        for topic, share in sorted(shares.items())
    }
    length = math.hypot(*weights.values())
    unit = {topic: weight / length for topic, weight in weights.items()}
    # A bullet may hold answers about a neighbouring issue, which must not link it to that issue.
    on_topic = [answer for answer in answers if 2 * len(answer & topics) > len(topics)]
    return _Profile(bullet, lecture, topics, _usage(on_topic) if len(on_topic) > 1 else usage, unit)


class _Synonyms:
    """Each entry lists sets of topic words that mean the same. All are read as the entry's first."""

    def __init__(self, entries: Iterable[Iterable[_Topics]]) -> None:
        self._by_topic: defaultdict[str, list[tuple[_Topics, _Topics]]] = defaultdict(list)
        for entry in entries:
            terms = list(filter(None, entry))
            for term in terms[1:]:
                self._by_topic[min(term)].append((term, terms[0]))

    def unify(self, topics: _Topics) -> _Topics:
        for topic in sorted(topics & self._by_topic.keys()):
            for term, usual in self._by_topic[topic]:
                if term <= topics:
                    topics = topics - term | usual
        return topics


def _spellings(labels: list[str], language: str) -> Iterator[tuple[_Topics, _Topics]]:
    """Pair a term's usual form in these labels with each other form: "central limit theorem" and "CLT"."""
    tokens = [[label[start:end] for start, end in token_spans(label)] for label in labels]
    forms = zip(chain(*tokens), chain(*usual_forms(tokens, language)), strict=True)
    for token, words in sorted({(token, form.words) for token, form in forms}):
        usual, own = topics_in(" ".join(words), language), topics_in(token, language)
        if usual != own and token.isalpha():
            yield usual, own


def _topics_of_answers(bullet: Bullet, synonyms: _Synonyms) -> list[_Topics]:
    found: list[_Topics] = []
    for answer in bullet.answers.listed:
        found += [synonyms.unify(topics_in(answer.text, bullet.language))] * answer.times
    return found


def _usage(answers: list[_Topics]) -> dict[str, float]:
    """The share of the answers that use each word."""
    return {topic: count / len(answers) for topic, count in Counter(chain(*answers)).items()}
