"""A summarizer made of three swappable functions, with LexRank to name each cluster."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from muddypoint.arrays import Floats
from muddypoint.errors import MuddypointError
from muddypoint.records import Group, Summary
from muddypoint.research.paper.answers import Answers
from muddypoint.research.paper.bullets import Support, rank_bullets
from muddypoint.research.paper.clusters import Clusters
from muddypoint.research.paper.lexrank import by_lexrank
from muddypoint.research.paper.phrases import Phrases, Words
from muddypoint.research.paper.similarity.overlap import stemmed
from muddypoint.summarizer.interface import System
from muddypoint.summarizer.screening import Screening

# Every phrase is compared with every other, and for LIN every word with every other.
MOST_PHRASES = 3_000
MOST_WORDS = 5_000


@dataclass(frozen=True, slots=True)
class Compared:
    phrases: Phrases
    similarity: Floats

    def __len__(self) -> int:
        return len(self.phrases) * (len(self.phrases) - 1) // 2


@dataclass(frozen=True, slots=True)
class Grouped:
    compared: Compared
    clusters: Clusters

    def __len__(self) -> int:
        return len(self.clusters)


@dataclass(frozen=True)
class ComposedSystem(System[Phrases, Compared, Grouped]):
    name: str
    screen: Callable[[Group], Screening]
    find_phrases: Callable[[Answers], Phrases]
    compare: Callable[[Phrases], Floats]
    find_clusters: Callable[[Floats], Clusters]
    model_id: str
    bullets: int = 5

    def extract(self, group: Group) -> Phrases:
        return self.find_phrases(Answers.of(group, self.screen(group)))

    def score(self, phrases: Phrases) -> Compared:
        check_size(phrases)
        return Compared(phrases, self.compare(phrases) if phrases else np.zeros((0, 0)))

    def cluster(self, pairs: Compared) -> Grouped:
        return Grouped(pairs, self.find_clusters(pairs.similarity) if pairs.phrases else [])

    def represent(self, communities: Grouped) -> Summary:
        compared, answers = communities.compared, communities.compared.phrases.answers
        issues = [
            (compared.phrases.text(label), _support(compared, label, members))
            for label, members in _labelled(compared, communities.clusters)
        ]
        bullets = rank_bullets(answers, issues, self.bullets)
        nothing_ids, concern_ids = answers.screening
        return Summary(answers.group, bullets, nothing_ids, self.name, self.model_id, concern_ids=concern_ids)


def check_size(phrases: Phrases) -> None:
    words = len({word for wording in phrases.wordings for word in wording})
    if len(phrases) > MOST_PHRASES or words > MOST_WORDS:
        key = phrases.answers.group.key
        raise MuddypointError(
            f"the paper's systems compare every pair of phrases, and take at most {MOST_PHRASES:,} phrases "
            f"with {MOST_WORDS:,} distinct words in a group; {key.course} / {key.lecture} has "
            f"{len(phrases):,} with {words:,}. Use --system default"
        )


def _labelled(compared: Compared, clusters: Clusters) -> Iterable[tuple[int, set[int]]]:
    """Each cluster's most central phrase, and its members. Clusters with the same label become one."""
    phrases, stems = compared.phrases, stemmed(compared.phrases.wordings)
    labelled: dict[Words, tuple[int, set[int]]] = {}
    for cluster in clusters:
        # Of equally central phrases, the shortest is first.
        members = sorted(cluster, key=lambda phrase: (len(phrases.spans[phrase].tokens), phrase))
        label = members[by_lexrank(compared.similarity[np.ix_(members, members)])[0]]
        labelled.setdefault(stems[phrases.wording_of[label]], (label, set()))[1].update(members)
    return labelled.values()


def _support(compared: Compared, label: int, members: set[int]) -> list[Support]:
    """One mention per answer: its phrase that is most like the label."""
    best: dict[int, Support] = {}
    for phrase in sorted(
        members, key=lambda phrase: (phrase != label, -compared.similarity[label, phrase], phrase)
    ):
        answer, tokens = compared.phrases.spans[phrase]
        best.setdefault(answer, Support(answer, tokens, float(compared.similarity[label, phrase])))
    return [best[answer] for answer in sorted(best)]
