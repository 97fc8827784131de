"""A corpus in, a folder of scores out."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import apache_beam as beam

from muddypoint.pipelines.running import new_pipeline, run
from muddypoint.research.evaluation.experiments import score_outside
from muddypoint.research.evaluation.plan import Evaluation
from muddypoint.research.evaluation.results import claim_folder
from muddypoint.research.evaluation.statistics import corpus_statistics
from muddypoint.transforms.evaluating import COUNTERS, ScoreLlm, ScoreSystems, WriteEvaluation


def evaluate(evaluation: Evaluation, out: Path, beam_flags: Sequence[str] = ()) -> Counter[str]:
    """Returns the counters. Every worker must be able to write to `out`."""
    plan, groups = evaluation.plan, evaluation.groups
    pipeline = new_pipeline(["--no_pipeline_type_check", *beam_flags])
    ours = (
        pipeline | "Groups" >> beam.Create(groups if plan.systems or plan.parts else []) | ScoreSystems(plan)
    )
    theirs = (
        pipeline
        | "Tables" >> beam.Create([table.bullets for table in evaluation.outside])
        | "ScoreTables" >> beam.FlatMap(score_outside, groups)
    )
    scored = [ours, theirs]
    if evaluation.llm:
        answers = pipeline | "Answers" >> beam.Create([group.group for group in groups])
        scored.append(answers | ScoreLlm(evaluation.llm, groups, out.resolve()))
    statistics = list(corpus_statistics(groups))
    scored | beam.Flatten() | WriteEvaluation(out.resolve(), statistics, evaluation.protocol)
    claim_folder(out)
    return run(pipeline, COUNTERS)
