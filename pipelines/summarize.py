"""The main job: files in, an up-to-date store out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from muddypoint.errors import MuddypointError
from muddypoint.pipelines.updating import on_beam
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import ReadOptions, find_files, source_name
from muddypoint.reading.files import Location
from muddypoint.reading.read import why_unusable
from muddypoint.records import Reject
from muddypoint.settings import Settings
from muddypoint.store.folder import Store
from muddypoint.store.history import Declared
from muddypoint.store.inbox import stamped
from muddypoint.store.opening import check_store
from muddypoint.store.preview import Preview, preview
from muddypoint.store.runs import Run
from muddypoint.store.tables import FileRow
from muddypoint.store.updating import Update, updating


@dataclass(frozen=True, slots=True)
class Outcome:
    """How each file was read, and how many groups were summarized, left as they were, and removed.

    `repeats` counts the rows that were taken as repeats of another file's, and `forgotten` those left
    out because of `muddypoint forget`. `run` has the other counts. The files feed `courses`.
    """

    store: Store
    files: list[FileRow]
    summarized: int = 0
    unchanged: int = 0
    removed: int = 0
    repeats: int = 0
    forgotten: int = 0
    rejects: list[Reject] = field(default_factory=list)
    courses: list[str] = field(default_factory=list)
    run: Run = field(default_factory=partial(Run, "summarize"))


class GroupsFailedError(MuddypointError):
    """Some groups failed, or got a stand-in's summary. `outcome` tells of all that was written."""

    outcome: Outcome


def summarize_files(
    inputs: Location | Iterable[Location],
    out: Location,
    settings: Settings | None = None,
    options: ReadOptions | None = None,
    *,
    prune: bool = False,
    keep: bool = False,
    beam_flags: Sequence[str] = (),
    on_wait: Callable[[], None] = lambda: None,
) -> Outcome:
    """A file that cannot be used raises nothing: its row in the outcome has an `error`.

    A group that cannot be summarized raises, once all the others are written.
    """
    store, paths = Store(out), find_files(inputs)
    if not check_store(store, Pseudonymizer.load().fingerprint) and (
        unusable := _if_none_usable(paths, options)
    ):
        return Outcome(store, unusable)
    engine, run = on_beam(settings or Settings(), beam_flags), Run("summarize")
    # Only now is the store created, so a missing input, model or encoder leaves nothing behind.
    with updating(out, run, options, on_wait) as update:
        _take(update, paths, prune, keep)
        update.derive(engine, check=True)
    if update.left_as_they_were:
        raise MuddypointError(update.left_as_they_were[0])
    read = sorted(update.intake.read, key=lambda one: one[0])
    files = [FileRow(path, f.read_as or "", f.responses, len(f.rejects), f.error) for path, f in read]
    rejects = [Reject(path, *reject) for path, file in read for reject in file.rejects if not file.error]
    groups = (run.groups_summarized, run.groups_unchanged, run.groups_removed)
    outcome = Outcome(store, files, *groups, run.repeats, run.forgotten, rejects, update.courses_fed, run)
    if run.failures:
        error = GroupsFailedError(
            f"{' / '.join(run.failures[0][:3])} could not be summarized ({run.failures[0].reason}). "
            f"{store}/failures lists each such group, and all the others are written."
        )
        error.outcome = outcome
        raise error
    return outcome


def preview_files(
    inputs: Location | Iterable[Location],
    out: Location,
    settings: Settings | None = None,
    options: ReadOptions | None = None,
    *,
    prune: bool = False,
    keep: bool = False,
) -> Preview:
    """What `summarize_files` would do. Writes nothing."""
    take = partial(_take, paths=find_files(inputs), prune=prune, keep=keep)
    return preview(out, on_beam(settings or Settings()), take, options)


def _take(update: Update, paths: list[str], prune: bool, keep: bool) -> None:
    declared: Declared = "prune" if prune else "keep" if keep else ""
    files = stamped(paths, update.intake.options)
    update.run.files_found = len(files)
    update.intake.take(files, {file.source: declared for file in files if declared})


def _if_none_usable(paths: Iterable[str], options: ReadOptions | None) -> list[FileRow]:
    """Every file's error, or nothing as soon as one file can be used."""
    files = []
    for path in paths:
        if (error := why_unusable(path, options or ReadOptions())) is None:
            return []
        files.append(FileRow(source_name(path), error, 0, 1, error))
    return files
