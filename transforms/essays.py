"""Score essays, and write the results."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import apache_beam as beam
from apache_beam.metrics import Metrics

from muddypoint.errors import MuddypointError
from muddypoint.essays.components import Line, topics_for
from muddypoint.essays.evidence import Analysis, Analyst
from muddypoint.essays.reading import Essay, Reject, why_unscorable
from muddypoint.essays.results import Results
from muddypoint.essays.scorer import load_scorer

COUNTERS = "muddypoint.essays"
COPIES = "copies"


class ScoreEssays(beam.PTransform):
    """Essay -> Analysis. Every worker must be able to read the folder `model`.

    `topics` is a topics.txt or its folder. Without it, the one in the model's folder is used.
    """

    def __init__(self, model: str | Path, topics: str | None = None) -> None:
        super().__init__()
        load_scorer(str(model))
        self._model = str(Path(model).resolve())
        self._topics = topics_for(self._model, topics)

    def expand(self, essays: beam.PCollection[Essay]) -> beam.PCollection[Analysis]:
        return (
            essays
            | beam.BatchElements(min_batch_size=256, max_batch_size=256)
            | beam.ParDo(_Score(self._model, self._topics)).with_output_types(Analysis)
        )


class WriteEssayResults(beam.PTransform):
    """Analysis -> the tables and pages in `out`. One worker writes them, as a page counts every essay.

    `model` and `topics` must be those of `ScoreEssays`.
    """

    def __init__(
        self, model: str | Path, out: str | Path, rejects: Sequence[Reject] = (), topics: str | None = None
    ) -> None:
        super().__init__()
        Results(str(out))
        folder = str(out) if "://" in str(out) else str(Path(out).resolve())
        self._arguments = (str(Path(model).resolve()), folder, tuple(rejects), topics_for(str(model), topics))

    def expand(self, analyses: beam.PCollection[Analysis]) -> beam.PCollection[None]:
        return analyses | beam.combiners.ToList() | beam.Map(_write, *self._arguments)


class _Score(beam.DoFn):
    def __init__(self, model: str, topics: tuple[Line, ...] | None) -> None:
        self._model, self._topics = model, topics

    def setup(self) -> None:
        scorer = load_scorer(self._model)
        self._analyst = Analyst(scorer.marker(self._topics), scorer.lexicon, scorer.components, scorer)

    def process(self, essays: list[Essay]) -> Iterator[Analysis]:
        for essay in essays:
            if reason := why_unscorable(essay.text):
                raise MuddypointError(f"essay {essay.essay_id} cannot be scored: {reason}")
        for analysis in self._analyst.analyse(essays):
            Metrics.counter(COUNTERS, f"{analysis.score:g}").inc()
            if analysis.is_copy:
                Metrics.counter(COUNTERS, COPIES).inc()
            yield analysis


def _write(
    analyses: list[Analysis], model: str, out: str, rejects: Sequence[Reject], topics: tuple[Line, ...] | None
) -> None:
    if not analyses:
        raise MuddypointError("there are no essays to write results for")
    scorer, results = load_scorer(model), Results(out)
    ordered = sorted(analyses, key=lambda analysis: (analysis.essay.row, analysis.essay.essay_id))
    results.write_scores(ordered, scorer.scale.levels)
    results.write_evidence(scorer.marker(topics), ordered, rejects, scorer.top_score)
