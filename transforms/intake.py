"""Read the files that a scheduled run has found changed."""

from collections.abc import Iterator
from typing import Any

import apache_beam as beam
from apache_beam.metrics import Metrics

from muddypoint.store.semester.intake import Intake
from muddypoint.store.semester.planning import Share
from muddypoint.transforms.storing import COUNTERS


class TakeFiles(beam.PTransform):
    """Share -> `responses`, `rejects`, `reports`, and `revisits` for the groups that a file has left."""

    def __init__(self, intake: Intake) -> None:
        super().__init__()
        self._intake = intake

    def expand(self, shares: beam.PCollection[Share]) -> Any:
        take = beam.FlatMap(_take, self._intake)
        return shares | "Read" >> take.with_outputs("rejects", "reports", "revisits", main="responses")


def _take(share: Share, intake: Intake) -> Iterator[Any]:
    taken = intake.take(share)
    for name, amount in taken.counts.items():
        Metrics.counter(COUNTERS, name).inc(amount)
    yield from taken.responses
    yield from (beam.TaggedOutput("rejects", reject) for reject in taken.rejects)
    yield from (beam.TaggedOutput("revisits", revisit) for revisit in taken.revisits)
    if taken.report:
        yield beam.TaggedOutput("reports", taken.report)
