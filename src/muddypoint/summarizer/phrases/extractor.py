"""Scoring every candidate as a label, and keeping the best."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from muddypoint.arrays import Flags, Floats
from muddypoint.summarizer.model.network import Network
from muddypoint.summarizer.phrases.candidates import Candidates
from muddypoint.summarizer.phrases.content import Content
from muddypoint.summarizer.phrases.contrasts import Contrasts
from muddypoint.summarizer.phrases.crf import Tagger
from muddypoint.summarizer.phrases.label_features import Table, label_features
from muddypoint.summarizer.phrases.shortlist import Shortlist
from muddypoint.summarizer.phrases.term_features import term_features
from muddypoint.summarizer.phrases.token_features import token_features
from muddypoint.summarizer.phrases.use_features import use_features
from muddypoint.summarizer.phrases.well_formed import well_formed
from muddypoint.text.complaints import COMPLAINTS
from muddypoint.text.words import stem

# The label network's outputs. Only the first two rank labels; the others help it learn.
OUTPUTS = ("quality", "pairs", "precision", "major")
_FEWEST = 30
# The network never sees a complaint as a label, since annotators word them freely.
_COMPLAINT_QUALITY = 0.25


@dataclass(frozen=True, slots=True)
class Described:
    """Every candidate of a group that has any, with its features."""

    content: Content
    candidates: Candidates
    features: Table
    term_weights: Floats
    highlighted: Floats

    @classmethod
    def of(cls, content: Content, candidates: Candidates, tagger: Tagger, probe: Floats) -> Self:
        answers = content.answers
        marginals = tagger.marginals(
            token_features(answers.tagged, answers.group.key.prompt), answers.lengths
        )
        # This needs no vectors, so it runs while the encoder works.
        uses = use_features(content, candidates, marginals)
        terms = term_features(content, probe)
        weights = np.maximum(10 - terms["everyday"], 2) * (1 - 0.7 * terms["vague"])
        features = uses | label_features(content, candidates, marginals, terms)
        return cls(content, candidates, features, weights, content.highlighted(marginals))

    def shortlist(self, network: Network, bullets: int = 5) -> Shortlist:
        facts = self.features | dict(zip(OUTPUTS, network.predict(self.features).T, strict=True))
        facts["quality"] = np.maximum(facts["quality"], _COMPLAINT_QUALITY * self._shared_complaints())
        size = max(_FEWEST + min(self.content.answers.students // 10, _FEWEST), 3 * bullets)
        order = np.argsort(-facts["quality"].round(5), kind="stable")
        best = order[well_formed(self.content, self.candidates, self.features)[order]][: 2 * size]
        contrasts = Contrasts.of(self.content)
        best = best[~contrasts.blurred(self.candidates.only(best), self.content)][:size]
        facts = {name: np.asarray(column, np.float32)[best] for name, column in facts.items()}
        return Shortlist(
            self.content, self.candidates.only(best), contrasts, facts, self.term_weights, self.highlighted
        )

    def _shared_complaints(self) -> Flags:
        stems, wanted = self.content.stems, set(map(stem, COMPLAINTS))
        shared = {
            (t,)
            for t, students in enumerate(self.content.term_students)
            if students > 2 and stems[t] in wanted
        }
        return np.array([key in shared for key in self.candidates.keys])
