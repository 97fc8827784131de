"""Summaries of an unbounded stream of responses, in event time."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal

import apache_beam as beam
from apache_beam.transforms import trigger
from apache_beam.transforms.window import Sessions, TimestampedValue, WindowFn
from apache_beam.utils.windowed_value import PaneInfoTiming

from muddypoint.records import Response, Summary
from muddypoint.settings import Settings
from muddypoint.transforms.summarizing import GroupResponses, SummarizeGroups

Timing = Literal["early", "on time", "late"]
_TIMINGS: dict[int, Timing] = {PaneInfoTiming.EARLY: "early", PaneInfoTiming.LATE: "late"}
_LECTURE_GAP = timedelta(days=2)


@dataclass(frozen=True, slots=True)
class Firing:
    """The summary of all that a group has had in its window so far. It replaces the earlier ones."""

    summary: Summary
    timing: Timing


class SummarizeStream(beam.PTransform):
    """Response -> Firing. Event time is `submitted_at`, or the element's timestamp where that is missing.

    By default a group's window lasts until two days after its latest answer, so midnight does not split it.
    It fires `early_after` each new answer, when it ends, and for each answer up to `lateness` after that.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        window: WindowFn | None = None,
        early_after: timedelta = timedelta(seconds=5),
        lateness: timedelta = timedelta(days=14),
    ) -> None:
        super().__init__()
        self._settings = settings or Settings()
        self._windowing = beam.WindowInto(
            window or Sessions(_LECTURE_GAP.total_seconds()),
            trigger=trigger.AfterWatermark(
                early=trigger.AfterProcessingTime(round(early_after.total_seconds())),
                late=trigger.AfterCount(1),
            ),
            accumulation_mode=trigger.AccumulationMode.ACCUMULATING,
            allowed_lateness=lateness.total_seconds(),
        )

    def expand(self, responses: beam.PCollection[Response]) -> beam.PCollection[Firing]:
        return (
            responses
            | "EventTime" >> beam.Map(_in_event_time)
            | "Window" >> self._windowing
            | GroupResponses()
            | SummarizeGroups(self._settings)
            | "Label" >> beam.FlatMap(_firing)
        )


def _in_event_time(response: Response) -> Any:
    time = response.submitted_at
    return TimestampedValue(response, time.timestamp()) if time else response


def _firing(summary: Summary, pane: Any = beam.DoFn.PaneInfoParam) -> Iterator[Firing]:
    yield Firing(summary, _TIMINGS.get(pane.timing, "on time"))
