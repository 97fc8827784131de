"""Score a file of essays."""

from collections.abc import Sequence

import apache_beam as beam

from muddypoint.essays.reading import Essays
from muddypoint.pipelines.running import new_pipeline, run
from muddypoint.transforms.essays import COPIES, COUNTERS, ScoreEssays, WriteEssayResults


def score_essays(
    model: str, essays: Essays, out: str, beam_flags: Sequence[str] = (), topics: str | None = None
) -> tuple[dict[float, int], int]:
    """Write the results to `out`. Returns how many essays got each score, and how many are copies."""
    pipeline = new_pipeline(["--no_pipeline_type_check", *beam_flags])
    analyses = pipeline | beam.Create(essays.usable) | ScoreEssays(model, topics)
    analyses | WriteEssayResults(model, out, essays.rejects, topics)
    counts = dict(run(pipeline, COUNTERS))
    copies = counts.pop(COPIES, 0)
    return dict(sorted((float(score), count) for score, count in counts.items())), copies
