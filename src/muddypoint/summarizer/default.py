"""The default summarizer: CRF phrases, learned pair similarity, communities on a graph, and labels."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import compress

from muddypoint.arrays import Flags
from muddypoint.records import Group, Response, Summary
from muddypoint.settings import Settings
from muddypoint.summarizer.communities.support import Community, find_communities
from muddypoint.summarizer.encoding.files import Release
from muddypoint.summarizer.interface import System
from muddypoint.summarizer.labels.bullets import make_bullets
from muddypoint.summarizer.labels.features import Setting
from muddypoint.summarizer.learned import Learned, Networks, release_for
from muddypoint.summarizer.model.folder import ModelFolder
from muddypoint.summarizer.phrases.clauses import Clause
from muddypoint.summarizer.phrases.extraction import start_extracting
from muddypoint.summarizer.similarity.scoring import Pairs
from muddypoint.text.languages import language_of


@dataclass(frozen=True, slots=True, repr=False)
class Phrases:
    """`writers` has the responses behind each distinct answer, which the clauses number."""

    group: Group
    language: str
    writers: Sequence[Sequence[Response]]
    nothing_ids: frozenset[str]
    concern_ids: frozenset[str]
    clauses: Sequence[Clause]

    def __len__(self) -> int:
        return len(self.clauses)

    @property
    def copies(self) -> list[int]:
        return list(map(len, self.writers))


@dataclass(frozen=True, slots=True, repr=False)
class Scored:
    phrases: Phrases
    pairs: Pairs

    def __len__(self) -> int:
        return self.pairs.chances.size


@dataclass(frozen=True, slots=True, repr=False)
class Clustered:
    phrases: Phrases
    communities: list[Community]

    def __len__(self) -> int:
        return len(self.communities)


@dataclass(frozen=True)
class DefaultSystem(System[Phrases, Scored, Clustered]):
    """`learned` is asked only for the encoders that the groups' languages need."""

    learned: Callable[[Release], Learned]
    encoder: str | None
    model_id: str
    bullets: int = 5

    def extract(self, group: Group) -> Phrases:
        return self.start(group)()

    def start(self, group: Group) -> Callable[[], Phrases]:
        by_text = defaultdict(list)
        for response in group.responses:
            by_text[response.text].append(response)
        language = language_of(list(by_text), group.key.prompt)
        learned = self.learned(release_for(language))
        encoder = learned.encoder(self.encoder)
        extracting = start_extracting(list(by_text), group.key.prompt, language, encoder, learned.networks)

        def finish() -> Phrases:
            found = extracting()
            writers = [by_text[text] for text in found.texts]
            return Phrases(
                group,
                language,
                writers,
                _ids(writers, found.nothing),
                _ids(writers, found.concern),
                found.clauses,
            )

        return finish

    def score(self, phrases: Phrases) -> Scored:
        return Scored(phrases, self._networks(phrases).similarity.score(phrases.clauses, phrases.copies))

    def cluster(self, pairs: Scored) -> Clustered:
        phrases = pairs.phrases
        return Clustered(
            phrases, find_communities(pairs.pairs, phrases.copies, self._networks(phrases).issues)
        )

    def represent(self, communities: Clustered) -> Summary:
        phrases = communities.phrases
        setting = Setting.of(phrases.clauses, phrases.group.key.prompt, phrases.language)
        labeller = self._networks(phrases).labeller
        bullets = make_bullets(communities.communities, phrases.writers, setting, labeller, self.bullets)
        return Summary(
            phrases.group,
            bullets,
            phrases.nothing_ids,
            "default",
            self.model_id,
            concern_ids=phrases.concern_ids,
        )

    def _networks(self, phrases: Phrases) -> Networks:
        return self.learned(release_for(phrases.language)).networks


def _ids(writers: Sequence[Sequence[Response]], flags: Flags) -> frozenset[str]:
    return frozenset(response.response_id for own in compress(writers, flags) for response in own)


def load(settings: Settings, model: ModelFolder) -> DefaultSystem:
    if notice := model.notice():
        warnings.warn(notice, stacklevel=1)
    return DefaultSystem(
        cache(partial(Learned.read, model)), settings.encoder, model.fingerprint(), settings.bullets
    )
