"""Update a store in this process, without Beam: for a live source, an upload or a request to forget."""

import importlib
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from muddypoint import progress, report
from muddypoint.reading import ReadOptions
from muddypoint.records import Failed, Group, GroupKey, Response, Summary
from muddypoint.settings import Settings
from muddypoint.store.committing import CourseOutcome, commit_course
from muddypoint.store.deriving import Engine, RunTasks
from muddypoint.store.folder import Store, part_name
from muddypoint.store.inbox import stamped
from muddypoint.store.kept import Kept
from muddypoint.store.places import place_of_given
from muddypoint.store.planning import Task, plan_course
from muddypoint.store.runs import Run
from muddypoint.store.updating import updating
from muddypoint.store.vault import Vault
from muddypoint.summarizer.systems import load_system, prepare


def engine_with(settings: Settings, run: RunTasks) -> Engine:
    """Raises if the model or the encoder cannot be had."""
    return Engine(settings, prepare(settings), run, _published, report.INDEX)


def in_process(settings: Settings) -> Engine:
    """The steps of `transforms.storing.UpdateCourses`, one after another."""
    return engine_with(settings, partial(_run, settings))


def warm_up(settings: Settings) -> None:
    """Load now what the summarizer and the pages would load on first use."""
    answers = enumerate(["the central limit theorem", "why the centrl limit theorem holds"])
    key = GroupKey("", "", "")
    _summarize(Group.of(key, (Response(*key, str(n), str(n), text) for n, text in answers)), settings)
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


def _run(settings: Settings, store: Store, tasks: list[Task], vault: Vault) -> list[CourseOutcome]:
    outcomes = []
    for task in tasks:
        plan = plan_course(store, task, vault)
        progress.report(found=sum(len(plan.groups[key]) for key in plan.due))
        made = {}
        for key in plan.due:
            made[key] = Kept.of(_summarize(plan.group(key), settings), task.recipe)
            progress.report(done=len(plan.groups[key]))
        outcomes.append(commit_course(store, plan, made))
    report.refresh(store, [outcome.course for outcome in outcomes if not outcome.problem])
    return outcomes


def _summarize(group: Group, settings: Settings) -> Summary:
    system = load_system(settings)
    try:
        return system.summarize(group)
    except Exception as error:
        return Failed.of(group, error)


def _published(course: str) -> list[str]:
    from muddypoint.report.table import THEMES

    return [f"{report.FOLDER}/{report.page_name(course)}", part_name(THEMES, course)]
