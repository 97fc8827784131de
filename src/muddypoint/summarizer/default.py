"""The default summarizer: learned labels, learned support, and communities around the best labels."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from muddypoint.records import Group, Summary
from muddypoint.settings import Settings
from muddypoint.summarizer.communities.graph import issue_graph
from muddypoint.summarizer.communities.seeded import Community, seeded_communities
from muddypoint.summarizer.encoding.encoder import Encoder, load_encoder
from muddypoint.summarizer.interface import System
from muddypoint.summarizer.labels.bullets import rank_bullets
from muddypoint.summarizer.labels.mentions import find_support
from muddypoint.summarizer.labels.wording import label_text
from muddypoint.summarizer.model.folder import ModelFolder
from muddypoint.summarizer.model.network import Network
from muddypoint.summarizer.model.parts import Part, Weights
from muddypoint.summarizer.phrases.candidates import Candidates
from muddypoint.summarizer.phrases.content import Content
from muddypoint.summarizer.phrases.contrasts import Contrasts
from muddypoint.summarizer.phrases.crf import Tagger
from muddypoint.summarizer.phrases.extractor import Described
from muddypoint.summarizer.phrases.shortlist import Shortlist
from muddypoint.summarizer.similarity.scoring import Scored, score_pairs
from muddypoint.text.answers import Answers


class Scorers(Part, frozen=True):
    probe: Weights
    labels: Network
    support: Network
    same: Network


@dataclass(frozen=True, slots=True)
class Clustered:
    shortlist: Shortlist
    communities: list[Community]

    def __len__(self) -> int:
        return len(self.communities)


@dataclass(frozen=True)
class DefaultSystem(System[Shortlist, Scored, Clustered]):
    encoder: Encoder
    tagger: Tagger
    scorers: Scorers
    model_id: str
    bullets: int = 5

    def extract(self, group: Group) -> Shortlist:
        return self.start(group)()

    def start(self, group: Group) -> Callable[[], Shortlist]:
        return partial(self.shortlist, Content.of(Answers.of(group), self.encoder))

    def shortlist(self, content: Content) -> Shortlist:
        candidates = Candidates.of(content)
        if not candidates:
            return Shortlist(content, candidates, Contrasts.of(content), {}, np.zeros(0), np.zeros(0))
        described = Described.of(content, candidates, self.tagger, self.scorers.probe)
        return described.shortlist(self.scorers.labels, self.bullets)

    def score(self, phrases: Shortlist) -> Scored:
        return score_pairs(phrases, self.scorers.support, self.scorers.same)

    def cluster(self, pairs: Scored) -> Clustered:
        return Clustered(pairs.shortlist, seeded_communities(issue_graph(pairs), max(self.bullets, 5)))

    def represent(self, communities: Clustered) -> Summary:
        shortlist, answers = communities.shortlist, communities.shortlist.content.answers
        labels = [label_text(shortlist, community.label) for community in communities.communities]
        support = find_support(shortlist, communities.communities)
        bullets = rank_bullets(answers, zip(labels, support, strict=True), self.bullets)
        return Summary(answers.group, bullets, answers.nothing_ids, "default", self.model_id)


def load(settings: Settings, model: ModelFolder) -> DefaultSystem:
    tagger, scorers = model.read("tagger", Tagger), model.read("default", Scorers)
    return DefaultSystem(
        load_encoder(settings.encoder), tagger, scorers, model.fingerprint(), settings.bullets
    )
