"""Update a store in this process, without Beam: for a live source, an upload or a request to forget."""

import importlib
import os
from collections.abc import Callable, Iterable
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path

from muddypoint import progress, report
from muddypoint.errors import SetupError
from muddypoint.reading import ReadOptions
from muddypoint.records import Failed, Group, GroupKey, Response, Summary, Usage
from muddypoint.settings import LLM, Settings
from muddypoint.store.committing import CourseOutcome, commit_course
from muddypoint.store.deriving import Engine, RunTasks
from muddypoint.store.folder import Store, part_name
from muddypoint.store.inbox import stamped
from muddypoint.store.kept import KeptSummary, cache_folder
from muddypoint.store.places import place_of_given
from muddypoint.store.planning import Plan, Task, plan_course
from muddypoint.store.runs import Run
from muddypoint.store.updating import updating
from muddypoint.store.vault import Vault
from muddypoint.summarizer.interface import System
from muddypoint.summarizer.model.folder import ModelFolder
from muddypoint.summarizer.systems import load_system, prepare


def engine_with(settings: Settings, run: RunTasks) -> Engine:
    """Raises if the model or the encoder cannot be had."""
    notice = ModelFolder.open(settings.model).notice()
    return Engine(
        settings, prepare(settings), run, _published, report.INDEX, partial(_estimate, settings), notice
    )


def in_process(settings: Settings, *, must_finish: bool = False) -> Engine:
    """The steps of `transforms.storing.UpdateCourses`, one after another.

    With `must_finish`, not even a language model's wrong address stops it.
    """
    return engine_with(settings, partial(_run, settings, must_finish))


def warm_up(settings: Settings) -> None:
    """Load now what the summarizer and the pages would load on first use, and check any server."""
    answers = enumerate(["the central limit theorem", "why the centrl limit theorem holds"])
    key = GroupKey("", "", "")
    group = Group.of(key, (Response(*key, str(n), str(n), text) for n, text in answers))
    for own in settings.in_use():
        _summarize(load_system(own), group)
    importlib.import_module("muddypoint.report.publishing")


def add_upload(
    url: str,
    path: str | os.PathLike[str],
    options: ReadOptions | None = None,
    settings: Settings | None = None,
    on_wait: Callable[[], None] = lambda: None,
) -> Run:
    """Take in a file that is known by its own name alone. `settings` default to those of the last run.

    An unusable file changes nothing, and is listed in the result's `problems`.
    """
    with updating(url, Run("upload"), options, on_wait) as update:
        engine = in_process(settings or update.ledger.last_settings(update.vault))
        [file], name = stamped([os.fspath(path)], update.intake.options), Path(path).name
        update.intake.take_one(file, place_of_given(name), source=name)
        if not update.run.problems:
            update.derive(engine)
        return update.run


def _run(
    settings: Settings, must_finish: bool, store: Store, tasks: list[Task], vault: Vault
) -> list[CourseOutcome]:
    outcomes = []
    for task in tasks:
        plan = plan_course(store, task, vault)
        progress.report(found=sum(len(plan.groups[key]) for key in plan.due))
        summaries = _summarize_due(plan, settings.for_course(task.course), store, must_finish)
        made = {summary.group.key: KeptSummary.of(summary, task.recipe) for summary in summaries}
        outcomes.append(commit_course(store, plan, made))
    report.refresh(store, [outcome.course for outcome in outcomes if not outcome.problem])
    return outcomes


def _summarize_due(plan: Plan, settings: Settings, store: Store, must_finish: bool) -> Iterable[Summary]:
    if not plan.due:
        return []
    system = load_system(settings).keeping_in(store, cache_folder(plan.task.course))
    groups, summarize = map(plan.group, plan.due), partial(_summarize, system)
    if settings.system != LLM:
        return map(summarize, groups)
    try:
        with ThreadPool(settings.llm_concurrency) as pool:
            return pool.map(summarize, groups, chunksize=1)
    except SetupError as error:
        if not must_finish:
            raise
        embedded = _summarize_due(plan, settings.embedded(), store, must_finish)
        return [Failed.with_stand_in(summary, error, Usage()) for summary in embedded]


def _summarize(system: System, group: Group) -> Summary:
    try:
        return system.summarize(group)
    except SetupError:
        raise
    except Exception as error:
        return Failed.of(group, error)
    finally:
        progress.report(done=len(group.responses))


def _estimate(settings: Settings, group: Group) -> Usage:
    if (own := settings.for_course(group.key.course)).system != LLM:
        return Usage()
    from muddypoint.summarizer.llm.plan import estimate

    return estimate(group, own)


def _published(course: str) -> list[str]:
    from muddypoint.report.table import THEMES

    return [f"{report.FOLDER}/{report.page_name(course)}", part_name(THEMES, course)]
