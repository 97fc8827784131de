"""Each essay's score, rubric features and feedback."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from muddypoint.essays.components import Components
from muddypoint.essays.documents import Document, Span, parse
from muddypoint.essays.feedback.copies import Copy, find_copy
from muddypoint.essays.feedback.marking import Feedback, Marker
from muddypoint.essays.lexicon import Lexicon
from muddypoint.essays.matching import Windows
from muddypoint.essays.reading import Essay
from muddypoint.essays.scorer import Scorer
from muddypoint.essays.tables import EvidenceRow, FeatureRow

_BATCH = 256


@dataclass(frozen=True, slots=True, repr=False)
class Analysis:
    """`copied` are the spans that a copy takes from the source. All else is about the student's own part."""

    essay: Essay
    features: FeatureRow
    evidence: list[EvidenceRow]
    feedback: Feedback
    copied: list[Span]
    score: float | None = None
    estimate: float | None = None

    @property
    def is_copy(self) -> bool:
        return bool(self.copied)


class Analyst:
    """With a scorer, whose lexicon and components these must be, each analysis has a score."""

    def __init__(
        self, marker: Marker, lexicon: Lexicon, components: Components, scorer: Scorer | None = None
    ) -> None:
        self._marker, self._lexicon, self._components, self._scorer = marker, lexicon, components, scorer

    def analyse(self, essays: Sequence[Essay]) -> list[Analysis]:
        return [
            a for start in range(0, len(essays), _BATCH) for a in self._batch(essays[start : start + _BATCH])
        ]

    def _batch(self, essays: Sequence[Essay]) -> list[Analysis]:
        whole = [parse(essay.text) for essay in essays]
        copies = [find_copy(self._marker.index, document) for document in whole]
        own = [copy.own if copy else document for document, copy in zip(whole, copies, strict=True)]
        features = Windows(own, self._lexicon).features(self._components)
        counts = zip(features.con.tolist(), features.spc.tolist(), features.woc.tolist(), strict=True)
        analyses = [self._analysis(*parts) for parts in zip(essays, own, copies, counts, strict=True)]
        if not self._scorer:
            return analyses
        estimates, scale = self._scorer.estimate(own, features), self._scorer.scale
        return [
            replace(analysis, score=float(score), estimate=round(float(estimate), 2))
            for analysis, score, estimate in zip(
                analyses, scale.scores(estimates), scale.stretch(estimates), strict=True
            )
        ]

    def _analysis(
        self, essay: Essay, own: Document, copy: Copy | None, counts: tuple[int, list[int], int]
    ) -> Analysis:
        marker = self._marker
        feedback, copied = marker.feedback(own), copy.spans if copy else []
        marks = [
            *(("passage", n + 1, marker.index.passages[n].text, span) for span, n in feedback.uses),
            *(("topic", n + 1, marker.topics[n].name, span) for span, n in feedback.mentions),
            *(("copy", n, "", span) for n, span in enumerate(copied, 1)),
        ]
        evidence = [
            EvidenceRow(essay.essay_id, kind, number, component, start, end, essay.text[start:end])
            for kind, number, component, (start, end) in marks
        ]
        used = [topic.name for n, topic in enumerate(marker.listed) if n in feedback.topics]
        missed = [topic.name for n, topic in enumerate(marker.listed) if n not in feedback.topics]
        features = FeatureRow(essay.essay_id, len(used), *counts, used, missed)
        return Analysis(essay, features, evidence, feedback, copied)
