"""The four stages of a summarizer as PTransforms. Each element is one group.

A group on which a stage raises goes on as a `Failed`, and stops no other. A model that cannot load raises,
and so does a language model's wrong address, key or name.
"""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, TypeVar

import apache_beam as beam
from apache_beam.metrics import Metrics
from apache_beam.utils.windowed_value import WindowedValue

from muddypoint.errors import SetupError
from muddypoint.records import Failed, Group, GroupKey, Response, Summary
from muddypoint.settings import LLM, Settings
from muddypoint.store.answers.rows import without_repeats
from muddypoint.store.kept import cache_folder
from muddypoint.summarizer.blas import one_blas_thread
from muddypoint.summarizer.interface import Files
from muddypoint.summarizer.systems import load_system

COUNTERS = "muddypoint.summarizing"
_GROUPS_AHEAD = 4

Value = TypeVar("Value")


# No repr: Beam's debug log prints whatever crosses a shuffle.
@dataclass(frozen=True, repr=False)
class _Stage:
    """A group after one stage. `value` has the type that the system of `settings` gives for that stage."""

    settings: Settings
    group: Group
    value: Sized | Failed


class Phrases(_Stage):
    """The phrases that could name a group's issues."""


class ScoredPairs(_Stage):
    """The learned similarities of a group's phrases."""


class Communities(_Stage):
    """The communities of a group's graph of phrases."""


class _StageCoder(beam.coders.Coder):
    """Beam samples sizes by encoding elements, which would copy a large group's vectors at every stage."""

    def encode(self, value: _Stage) -> bytes:
        return pickle.dumps(value)

    def decode(self, encoded: bytes) -> Any:
        return pickle.loads(encoded)

    def estimate_size(self, value: _Stage) -> int:
        return 0


for _kind in (Phrases, ScoredPairs, Communities):
    beam.coders.registry.register_coder(_kind, _StageCoder)


class GroupResponses(beam.PTransform):
    """Response -> Group, by course, lecture and prompt. Rows that a later export repeats count once."""

    def expand(self, responses: beam.PCollection[Response]) -> beam.PCollection[Group]:
        return responses | "Key" >> beam.Map(_keyed) | beam.GroupByKey() | "Collect" >> beam.Map(_group)


class ExtractPhrases(beam.PTransform):
    """The later stages follow these settings. A language model's replies are kept in a held `store`."""

    def __init__(self, settings: Settings | None = None, store: Files | None = None) -> None:
        super().__init__()
        self._settings, self._store = settings or Settings(), store

    def expand(self, groups: beam.PCollection[Group]) -> beam.PCollection[Phrases]:
        return groups | beam.ParDo(_Extract(self._settings, self._store)).with_output_types(Phrases)


class ScorePairs(beam.PTransform):
    def expand(self, phrases: beam.PCollection[Phrases]) -> beam.PCollection[ScoredPairs]:
        return phrases | beam.ParDo(_Score())


class FindCommunities(beam.PTransform):
    def expand(self, pairs: beam.PCollection[ScoredPairs]) -> beam.PCollection[Communities]:
        return pairs | beam.ParDo(_Cluster())


class ChooseRepresentatives(beam.PTransform):
    def expand(self, communities: beam.PCollection[Communities]) -> beam.PCollection[Summary]:
        return communities | beam.ParDo(_Represent())


class SummarizeGroups(beam.PTransform):
    """Group -> Summary: the four stages in a chain."""

    def __init__(self, settings: Settings | None = None, store: Files | None = None) -> None:
        super().__init__()
        self._settings, self._store = settings, store

    def expand(self, groups: beam.PCollection[Group]) -> beam.PCollection[Summary]:
        return (
            groups
            | ExtractPhrases(self._settings, self._store)
            | ScorePairs()
            | FindCommunities()
            | ChooseRepresentatives()
        )


class _WithSystem(beam.DoFn):
    def setup(self) -> None:
        self._system = cache(load_system)


class _Extract(_WithSystem):
    """Starts a few groups ahead, so that the encoder is busy while the later stages run in Python."""

    def __init__(self, settings: Settings, store: Files | None) -> None:
        self._settings, self._store = settings, store

    def start_bundle(self) -> None:
        self._started: deque[WindowedValue] = deque()

    def process(
        self,
        group: Group,
        timestamp: Any = beam.DoFn.TimestampParam,
        window: Any = beam.DoFn.WindowParam,
        pane: Any = beam.DoFn.PaneInfoParam,
    ) -> Iterator[Any]:
        settings = self._settings.for_course(group.key.course)
        system = self._system(settings)
        if self._store:
            system = system.keeping_in(self._store, cache_folder(group.key.course))
        finish = _attempt(group, partial(system.start, group))
        self._started.append(WindowedValue((settings, group, finish), timestamp, (window,), pane))
        return self._finish(keep=2 * settings.llm_concurrency if settings.system == LLM else _GROUPS_AHEAD)

    def finish_bundle(self) -> Iterator[WindowedValue]:
        return self._finish(keep=0)

    def _finish(self, keep: int) -> Iterator[WindowedValue]:
        while len(self._started) > keep:
            started = self._started.popleft()
            settings, group, finish = started.value
            phrases = finish if isinstance(finish, Failed) else _attempt(group, finish)
            yield started.with_value(Phrases(settings, group, _counted("extract", "phrases", phrases)))


class _Score(_WithSystem):
    def process(self, phrases: Phrases) -> Iterable[ScoredPairs]:
        pairs = _then(phrases, self._system(phrases.settings).score)
        yield ScoredPairs(phrases.settings, phrases.group, _counted("score", "pairs", pairs))


class _Cluster(_WithSystem):
    def process(self, pairs: ScoredPairs) -> Iterable[Communities]:
        communities = _then(pairs, self._system(pairs.settings).cluster)
        yield Communities(pairs.settings, pairs.group, _counted("cluster", "communities", communities))


class _Represent(_WithSystem):
    def process(self, communities: Communities) -> Iterable[Summary]:
        summary = _then(communities, self._system(communities.settings).represent)
        _counted("represent", "bullets", summary.bullets)
        yield summary


def _then(stage: _Stage, step: Callable[[Any], Value]) -> Value | Failed:
    return (
        stage.value if isinstance(stage.value, Failed) else _attempt(stage.group, partial(step, stage.value))
    )


def _attempt(group: Group, step: Callable[[], Value]) -> Value | Failed:
    try:
        with one_blas_thread():
            return step()
    except SetupError:
        raise
    except Exception as error:
        return Failed.of(group, error)


def _counted(stage: str, product: str, result: Sized | Failed) -> Sized | Failed:
    Metrics.counter(COUNTERS, f"{stage}_groups").inc()
    Metrics.counter(COUNTERS, product).inc(0 if isinstance(result, Failed) else len(result))
    return result


def _keyed(response: Response) -> tuple[tuple[str, str, str], Response]:
    Metrics.counter(COUNTERS, "responses").inc()
    return (response.course, response.lecture, response.prompt), response


def _group(element: tuple[tuple[str, str, str], Any]) -> Group:
    Metrics.counter(COUNTERS, "groups").inc()
    return Group.of(GroupKey(*element[0]), without_repeats(element[1]))
