"""The system "llm". The embedded summarizer screens the answers first, and stands in if the model fails."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Self

from muddypoint.errors import SetupError
from muddypoint.records import Failed, Group, Summary, Usage
from muddypoint.settings import LLM, Settings
from muddypoint.summarizer import default
from muddypoint.summarizer.interface import Files, System
from muddypoint.summarizer.llm.asking import Asker, ReplyCache
from muddypoint.summarizer.llm.bullets import make_bullets
from muddypoint.summarizer.llm.passages import MaskedGroup
from muddypoint.summarizer.llm.plan import Plan
from muddypoint.summarizer.llm.server import Server, Unavailable
from muddypoint.summarizer.llm.sorting import Sorter
from muddypoint.summarizer.model.folder import ModelFolder

_CONNECTING = threading.Lock()
_connect = lru_cache(maxsize=32)(Server)


@dataclass(frozen=True, slots=True, repr=False)
class Answered:
    """The model does the work of all four stages at once, so the later ones pass this on."""

    summary: Summary

    def __len__(self) -> int:
        return len(self.summary.bullets)


@dataclass(frozen=True)
class LlmSystem(System[Answered, Answered, Answered]):
    settings: Settings
    embedded: System
    cache: ReplyCache | None = None

    def keeping_in(self, files: Files, folder: str) -> Self:
        return replace(self, cache=ReplyCache(files, folder))

    def extract(self, group: Group) -> Answered:
        return self.start(group)()

    def start(self, group: Group) -> Callable[[], Answered]:
        return _in_background(partial(self._answer, self.embedded.summarize(group), _server(self.settings)))

    def score(self, phrases: Answered) -> Answered:
        return phrases

    def cluster(self, pairs: Answered) -> Answered:
        return pairs

    def represent(self, communities: Answered) -> Summary:
        return communities.summary

    def _answer(self, embedded: Summary, server: Server) -> Answered:
        group, concerns, model = embedded.group, embedded.concern_ids, str(self.settings.llm_model)
        masked = MaskedGroup.of(group, embedded.nothing_ids, concerns)
        asker = Asker(server, model, self.cache)
        sorter = Sorter(masked, Plan.of(masked, self.settings), asker.ask, self.settings.llm_concurrency)
        try:
            sorting = sorter.sort()
            if not sorting.issues and any(bullet.supporters > 1 for bullet in embedded.bullets):
                sorter.rejected += sorter.asked
                raise Unavailable("the language model found no issue, though students share some")
            bullets = make_bullets(sorting.issues, masked, self.settings.bullets)
        except SetupError:
            raise
        except Exception as error:
            asker.discard(sorter.rejected)
            return Answered(Failed.with_stand_in(embedded, error, Usage.total(asker.usages)))
        raising = set(masked.passages).difference(sorting.nothing)
        nothing_ids = {place.response_id for passage in sorting.nothing for place in passage.places}
        nothing_ids -= {place.response_id for passage in raising for place in passage.places}
        usage = Usage.total(asker.usages)
        return Answered(
            Summary(group, bullets, frozenset(nothing_ids), LLM, model, concern_ids=concerns, usage=usage)
        )


def load(settings: Settings, model: ModelFolder) -> LlmSystem:
    return LlmSystem(settings, default.load(settings.embedded(), model))


def _server(settings: Settings) -> Server:
    """Courses that name the same server and model share its limit on requests."""
    # The settings are the cache's key, so those that a Server does not read are given fixed values.
    shared = replace(settings, model=None, encoder=None, bullets=1, llm_context=2048, llm_batch=5)
    with _CONNECTING:
        return _connect(shared, os.environ.get(settings.llm_key_variable, "").strip())


def _in_background(work: Callable[[], Answered]) -> Callable[[], Answered]:
    """An executor's threads would hold up Ctrl-C until their requests had ended."""
    future = Future[Answered]()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future.result
