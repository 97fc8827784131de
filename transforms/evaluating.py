"""Scoring summarizers on annotated groups."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import apache_beam as beam
from apache_beam.metrics import Metrics

from muddypoint.learning.corpus.records import AnnotatedGroup
from muddypoint.records import Failed, Group, Summary
from muddypoint.research.evaluation.experiments import score_group
from muddypoint.research.evaluation.folds import prepare_group, run_fold
from muddypoint.research.evaluation.llm import Replies, score_llm
from muddypoint.research.evaluation.plan import Plan
from muddypoint.research.evaluation.records import CourseStatistics
from muddypoint.research.evaluation.results import write_results
from muddypoint.research.paper.training.parts import Prepared
from muddypoint.settings import Settings
from muddypoint.transforms.summarizing import SummarizeGroups

COUNTERS = "muddypoint.evaluating"


class ScoreSystems(beam.PTransform):
    """AnnotatedGroup -> Score and ScoredBullet. Features are computed once, and every fold reads them."""

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._plan = plan

    def expand(self, groups: beam.PCollection[AnnotatedGroup]) -> beam.PCollection[Any]:
        prepared = groups | "Prepare" >> beam.Map(_prepare, self._plan)
        if not self._plan.folds:
            return prepared | "ScoreModel" >> beam.ParDo(_ScoreModel(self._plan))
        folds = groups.pipeline | "Folds" >> beam.Create(sorted(set(self._plan.folds.values())))
        return folds | "TrainAndScore" >> beam.FlatMap(_run_fold, beam.pvalue.AsList(prepared), self._plan)


class ScoreLlm(beam.PTransform):
    """Group -> Score and ScoredBullet. The counter `llm_failures` has the groups that it failed on."""

    def __init__(self, settings: Settings, annotated: Sequence[AnnotatedGroup], out: Path) -> None:
        super().__init__()
        self._settings, self._replies = settings, Replies(out)
        self._annotated = {group.group.key: group for group in annotated}

    def expand(self, groups: beam.PCollection[Group]) -> beam.PCollection[Any]:
        summaries = groups | SummarizeGroups(self._settings, self._replies)
        return summaries | "Score" >> beam.FlatMap(_score_llm, self._annotated)


class WriteEvaluation(beam.PTransform):
    """Write the rows, their means and the t-tests between systems to a folder."""

    def __init__(self, out: Path, corpus: Sequence[CourseStatistics], protocol: str) -> None:
        super().__init__()
        self._arguments = (corpus, protocol, out)

    def expand(self, rows: beam.PCollection[Any]) -> beam.PCollection[None]:
        return rows | beam.combiners.ToList() | "Write" >> beam.Map(write_results, *self._arguments)


class _ScoreModel(beam.DoFn):
    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    def setup(self) -> None:
        self._model = self._plan.given_model()

    def process(self, element: Any) -> Iterator[Any]:
        return score_group(element, self._model, self._plan.systems, None)


def _score_llm(summary: Summary, annotated: Any) -> Iterator[Any]:
    Metrics.counter(COUNTERS, "llm_failures").inc(int(isinstance(summary, Failed)))
    for name, amount in summary.usage._asdict().items():
        Metrics.counter(COUNTERS, name).inc(amount)
    return score_llm(summary, annotated)


def _prepare(group: AnnotatedGroup, plan: Plan) -> Any:
    Metrics.counter(COUNTERS, "groups_prepared").inc()
    return prepare_group(group, plan)


def _run_fold(fold: int, groups: Sequence[Prepared], plan: Plan) -> Iterator[Any]:
    Metrics.counter(COUNTERS, "folds_trained").inc()
    return run_fold(fold, groups, plan)
