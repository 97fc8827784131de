"""The four stages of a summarizer as PTransforms. Each element is one group."""

import pickle
from collections import deque
from collections.abc import Iterator, Sized
from dataclasses import dataclass, replace
from typing import Any

import apache_beam as beam
from apache_beam.metrics import Metrics
from apache_beam.utils.windowed_value import WindowedValue

from muddypoint.records import Group, GroupKey, Response, Summary
from muddypoint.settings import Settings
from muddypoint.store.repeats import without_repeats
from muddypoint.summarizer.blas import one_blas_thread
from muddypoint.summarizer.systems import System, load_system

COUNTERS = "muddypoint.summarizing"
_GROUPS_AHEAD = 4


@dataclass(frozen=True, repr=False)
class Draft:
    """One group between two stages. What `value` holds depends on the system."""

    settings: Settings
    value: Any
    system: System

    def __reduce__(self) -> tuple[Any, ...]:
        """The system stays behind: another worker has its own."""
        return _arrived, (self.settings, self.value)


def _arrived(settings: Settings, value: Any) -> Draft:
    return Draft(settings, value, load_system(settings))


class _DraftCoder(beam.coders.Coder):
    """Beam samples sizes by encoding elements, which would copy a large group's vectors at every stage."""

    def encode(self, value: Draft) -> bytes:
        return pickle.dumps(value)

    def decode(self, encoded: bytes) -> Any:
        return pickle.loads(encoded)

    def estimate_size(self, value: Draft) -> int:
        return 0


beam.coders.registry.register_coder(Draft, _DraftCoder)


class GroupResponses(beam.PTransform):
    """Response -> Group, by course, lecture and prompt. Rows that a later export repeats count once."""

    def expand(self, responses: beam.PCollection[Response]) -> beam.PCollection[Group]:
        return responses | "Key" >> beam.Map(_keyed) | beam.GroupByKey() | "Collect" >> beam.Map(_group)


class ExtractPhrases(beam.PTransform):
    """Group -> the phrases that could name its issues. The later stages follow these settings."""

    def __init__(self, settings: Settings | None = None) -> None:
        super().__init__()
        self._settings = settings or Settings()

    def expand(self, groups: beam.PCollection[Group]) -> beam.PCollection[Draft]:
        return groups | beam.ParDo(_Extract(self._settings)).with_output_types(Draft)


class ScorePairs(beam.PTransform):
    """Phrases -> their learned similarities."""

    def expand(self, phrases: beam.PCollection[Draft]) -> beam.PCollection[Draft]:
        return phrases | beam.Map(_score)


class FindCommunities(beam.PTransform):
    """Scored pairs -> the communities of their graph."""

    def expand(self, pairs: beam.PCollection[Draft]) -> beam.PCollection[Draft]:
        return pairs | beam.Map(_cluster)


class ChooseRepresentatives(beam.PTransform):
    """Communities -> Summary."""

    def expand(self, communities: beam.PCollection[Draft]) -> beam.PCollection[Summary]:
        return communities | beam.Map(_represent)


class SummarizeGroups(beam.PTransform):
    """Group -> Summary: the four stages in a chain."""

    def __init__(self, settings: Settings | None = None) -> None:
        super().__init__()
        self._settings = settings

    def expand(self, groups: beam.PCollection[Group]) -> beam.PCollection[Summary]:
        return (
            groups
            | ExtractPhrases(self._settings)
            | ScorePairs()
            | FindCommunities()
            | ChooseRepresentatives()
        )


class _Extract(beam.DoFn):
    """Starts a few groups ahead, so that the encoder is busy while the later stages run in Python."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def setup(self) -> None:
        self._system = load_system(self._settings)

    def start_bundle(self) -> None:
        self._started: deque[WindowedValue] = deque()

    def process(
        self,
        element: Any,
        timestamp: Any = beam.DoFn.TimestampParam,
        window: Any = beam.DoFn.WindowParam,
        pane: Any = beam.DoFn.PaneInfoParam,
    ) -> Iterator[Any]:
        self._started.append(WindowedValue(self._system.start(element), timestamp, (window,), pane))
        return self._finish(keep=_GROUPS_AHEAD)

    def finish_bundle(self) -> Iterator[WindowedValue]:
        return self._finish(keep=0)

    def _finish(self, keep: int) -> Iterator[WindowedValue]:
        while len(self._started) > keep:
            started = self._started.popleft()
            # The later stages are fused with this one, so they run inside the yield.
            with one_blas_thread():
                phrases = _counted("extract", "phrases", started.value())
                yield started.with_value(Draft(self._settings, phrases, self._system))


def _score(draft: Draft) -> Draft:
    return replace(draft, value=_counted("score", "pairs", draft.system.score(draft.value)))


def _cluster(draft: Draft) -> Draft:
    return replace(draft, value=_counted("cluster", "communities", draft.system.cluster(draft.value)))


def _represent(draft: Draft) -> Summary:
    summary = draft.system.represent(draft.value)
    _counted("represent", "bullets", summary.bullets)
    return summary


def _counted(stage: str, product: str, result: Sized) -> Sized:
    Metrics.counter(COUNTERS, f"{stage}_groups").inc()
    Metrics.counter(COUNTERS, product).inc(len(result))
    return result


def _keyed(response: Response) -> tuple[tuple[str, str, str], Response]:
    Metrics.counter(COUNTERS, "responses").inc()
    return (response.course, response.lecture, response.prompt), response


def _group(element: tuple[tuple[str, str, str], Any]) -> Group:
    Metrics.counter(COUNTERS, "groups").inc()
    return Group.of(GroupKey(*element[0]), without_repeats(element[1]))
