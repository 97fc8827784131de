"""How every command changes a store: file what was read, then derive what follows from it."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from muddypoint.config import Config
from muddypoint.errors import MuddypointError
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import ReadOptions, source_name
from muddypoint.settings import LLM
from muddypoint.store.committing import CourseOutcome, commit_course
from muddypoint.store.corrections.log import Logs
from muddypoint.store.deriving import Derived, Engine, Ledger, batches
from muddypoint.store.filing import Filing
from muddypoint.store.folder import Store, part_name, to_parquet
from muddypoint.store.forgotten import Forgotten
from muddypoint.store.history import Declared
from muddypoint.store.inbox import InputFile, Listing
from muddypoint.store.intake import Intake
from muddypoint.store.migrating import drop_superseded, load_history
from muddypoint.store.opening import open_store
from muddypoint.store.planning import Task, plan_course, tasks_of
from muddypoint.store.purging import purge, sweep
from muddypoint.store.runs import Run
from muddypoint.store.selection import EVERYTHING, Selection
from muddypoint.store.tables import FILES, REJECTS, FileRow, RejectRow
from muddypoint.store.vault import Vault
from muddypoint.store.withholding import check_kept_from_llm

# `files` and `rejects` each keep all the history's inputs in one part.
_ALL_INPUTS = ""
_DEFAULT_BATCH = Config((), "").batch_bytes


class Update:
    """One update of a locked store. `run` records what happened."""

    def __init__(
        self,
        store: Store,
        key: Pseudonymizer,
        run: Run,
        options: ReadOptions | None = None,
        selection: Selection = EVERYTHING,
    ) -> None:
        self.store, self.run, self.vault = store, run, Vault(key)
        self.history = load_history(store, self.vault)
        if self.history.has_forgotten and run.command != "forget":
            Forgotten.check_present(store)
        self.filing = Filing(store, self.vault, self.history, Forgotten.load(store))
        self.intake = Intake(self.filing, run, options or ReadOptions(), selection)
        self.ledger = Ledger.load(store)
        # The courses that hold rows of the inputs that were read, whether or not they changed.
        self.courses_fed: list[str] = []
        self._names: set[str] = set()
        self.rows_lost: dict[str, int] = {}
        self.left_as_they_were: list[str] = []

    def save(self) -> None:
        """Write everything that was taken in to the store."""
        self.filing.save()
        drop_superseded(self.filing)
        if not self.filing.forgotten.is_applied:
            purge(self.filing)
        files = sorted((file for file in self.history.files if file.source), key=lambda file: file.source)
        read = [
            FileRow(f.source, f.read_as, f.responses, len(f.rejects), f.error) for f in files if f.read_as
        ]
        rejects = [RejectRow(file.source, *reject) for file in files for reject in file.rejects]
        self.store.write_if_changed(part_name(FILES, _ALL_INPUTS), to_parquet(FILES, read) if read else None)
        self.store.write_if_changed(
            part_name(REJECTS, _ALL_INPUTS), to_parquet(REJECTS, rejects) if rejects else None
        )

    def due(self, engine: Engine, *, redo_all: bool = False, check: bool = False) -> list[Task]:
        """The courses to derive. `redo_all` adds those of other settings, `check` those that lost a file."""
        known, sources = tasks_of(self.history), frozenset(self.run.sources)
        self._names = {task.name for task in known.values()}
        if self.run.command != "forget":
            check_kept_from_llm(engine.settings, known)
        damaged = self.ledger.damaged(self.store, engine) if check else set()
        logs, tasks = Logs(self.store), []
        orphan_logs = logs.orphans(known)
        for course in sorted(known.keys() | self.ledger.courses.keys()):
            task = known.get(course) or Task(course, course)
            # Only a run over all of a config's inputs may take the lack of a glossary as its removal.
            glossary = self.intake.options.glossary_of(task.name) if task.inputs else ()
            if glossary or redo_all or not task.inputs:
                logs.set_glossary(course, glossary)
            task = replace(
                task,
                corrections=logs.digest(course),
                orphan_logs=orphan_logs,
                recipe=engine.recipe(course),
                redo_all=redo_all and self.intake.selection.has_course(task.name),
                sources=sources.intersection(one.source for one in task.inputs),
                reported=self.ledger.courses.get(course, Derived()).reported,
            )
            self.courses_fed += [course] if task.sources else []
            if task.sources or course in damaged or self.ledger.is_behind(task):
                tasks.append(task)
        return tasks

    def derive(self, engine: Engine, *, check: bool = False) -> None:
        """Save, and bring up to date the tables and pages that follow from what was filed."""
        for _ in self.derive_in_batches(engine, _DEFAULT_BATCH, check=check):
            pass

    def derive_in_batches(
        self,
        engine: Engine,
        size: int,
        first_size: int | None = None,
        *,
        check: bool = False,
        whole_store: bool = False,
    ) -> Iterator[float]:
        """Yields the share that is done after each batch. `whole_store` both checks and redoes: see `due`."""
        check |= whole_store
        self.run.system, self.run.model = engine.settings.system, engine.model
        if self.run.system == LLM:
            self.run.model = str(engine.settings.llm_model)
        if engine.notice and engine.notice not in self.run.notices:
            self.run.notices.append(engine.notice)
        self.save()
        if check:
            sweep(self.store, self.history)
        tasks = self.due(engine, redo_all=whole_store, check=check)
        unfinished = {course for course, done in self.ledger.courses.items() if not done.digest}
        done, total = 0, sum(task.rows + 1 for task in tasks)
        for batch in batches(tasks, size, first_size or size):
            if self.run.command != "forget":
                self.ledger.note_settings(engine.settings, self.vault)
            self.ledger.begin(self.store, [task for task in batch if self.ledger.is_behind(task)])
            outcomes = {outcome.course: outcome for outcome in engine.run(self.store, batch, self.vault)}
            finished = [(task, outcomes[task.course]) for task in batch]
            for outcome in outcomes.values():
                outcome.is_changed |= outcome.course in unfinished
            should_mail = self.run.command in ("nightly", "watch")
            self.ledger.end(self.store, engine, finished, self.history.last_number, should_mail)
            for task, outcome in finished:
                self._record(task, outcome, engine)
            done += sum(task.rows + 1 for task in batch)
            yield done / total

    def counted(self, task: Task, counts: Mapping[str, int]) -> dict[str, int]:
        """Answers that went to a course's new name, or to one of its terms, were not withdrawn."""
        is_split = not task.inputs and not self._names.isdisjoint((task.name, task.name.rpartition(" (")[0]))
        return {**counts, "withdrawn": 0} if is_split or task.name in self.filing.renamed else dict(counts)

    def _record(self, task: Task, outcome: CourseOutcome, engine: Engine) -> None:
        self.run.count(self.counted(task, outcome.counts))
        if lost := outcome.counts.get("withdrawn"):
            self.rows_lost[task.course] = lost
        self.run.notices += outcome.assumptions
        self.run.failures += outcome.failures
        if outcome.problem:
            self.run.problems.append(outcome.problem)
            self.left_as_they_were.append(outcome.problem)
            # Reading its files again restores the readings of those that are still there.
            for entry in self.filing.finder.in_course(task.name):
                entry.file.stamp = ""
            self.history.save(self.store)
        elif outcome.is_changed and task.inputs:
            self.run.courses.append(task.course)
            self.run.pages += engine.published(task.course)[:1]


@contextmanager
def updating(
    url: str | os.PathLike[str],
    run: Run,
    options: ReadOptions | None = None,
    on_wait: Callable[[], None] = lambda: None,
) -> Iterator[Update]:
    """Hold a store for one update that leaves no record of its own."""
    key = Pseudonymizer.load()
    with open_store(url, key.fingerprint, on_wait) as store:
        yield Update(store, key, run, options)


def take_listing(update: Update, listing: Listing, declared: Mapping[str, Declared] = {}) -> None:
    """File those of a config's inputs that have changed, or of which the user declares something."""
    update.run.files_found, update.run.problems = len(listing.files), list(listing.problems)
    declared = {source_name(path): what for path, what in declared.items()}
    if strangers := declared and declared.keys() - {file.source for file in listing.files}:
        raise MuddypointError(f"{min(strangers)} is not among the config's inputs")
    named: Sequence[InputFile] = [file for file in listing.files if declared and file.source in declared]
    update.intake.take({*update.intake.changed(listing.files), *named}, declared)
    update.intake.note_missing(listing.files)
    update.intake.selection.check(update.intake.courses | {e.part.course for e in update.history.entries()})


def rederive(store: Store, course: str) -> None:
    """Write a held store's tables of one course again from the kept summaries. It summarizes nothing."""
    vault = Vault(Pseudonymizer.load())
    if task := tasks_of(load_history(store, vault)).get(course):
        commit_course(store, plan_course(store, task, vault), {})
