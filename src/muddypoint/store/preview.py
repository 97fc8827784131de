"""A dry run: the real update without the summarizing, against a store that keeps its writes in memory."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field

from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import ReadOptions
from muddypoint.records import Usage
from muddypoint.store.deriving import Engine
from muddypoint.store.folder import FORMAT, Store
from muddypoint.store.opening import check_store
from muddypoint.store.planning import plan_course
from muddypoint.store.runs import Run
from muddypoint.store.selection import EVERYTHING, Selection
from muddypoint.store.updating import Update


class DryRunStore(Store):
    """Reads a store, if there is one, and changes nothing in it."""

    def __init__(self, url: str | os.PathLike[str], key_fingerprint: str) -> None:
        super().__init__(url)
        self._marker = (
            super().marker() if check_store(Store(url), key_fingerprint) else (FORMAT, key_fingerprint)
        )
        self._written: dict[str, bytes | None] = {}

    def marker(self) -> tuple[int, str]:
        return self._marker

    def read_bytes(self, name: str) -> bytes | None:
        return self._written[name] if name in self._written else super().read_bytes(name)

    def write_bytes(self, name: str, content: bytes) -> None:
        self._written[name] = content

    def delete(self, name: str) -> None:
        self._written[name] = None

    def names(self, folder: str) -> list[str]:
        names = {*super().names(folder), *(name for name in self._written if name.startswith(f"{folder}/"))}
        return sorted(name for name in names if self._written.get(name, b"") is not None)


@dataclass(slots=True)
class Preview:
    """`run` is what a real run would record. `due` has each course's (responses, groups) to summarize."""

    run: Run
    due: dict[str, tuple[int, int]] = field(default_factory=dict)
    files_opened: int = 0


def preview(
    url: str | os.PathLike[str],
    engine: Engine,
    take: Callable[[Update], object],
    options: ReadOptions | None = None,
    selection: Selection = EVERYTHING,
    *,
    redo_all: bool = False,
) -> Preview:
    key, found = Pseudonymizer.load(), Preview(Run("dry run"))
    update = Update(DryRunStore(url, key.fingerprint), key, found.run, options, selection)
    take(update)
    update.save()
    found.files_opened = len(update.intake.read)
    for task in update.due(engine, redo_all=redo_all, check=True):
        plan = plan_course(update.store, task, update.vault)
        found.run.count(update.counted(task, plan.counts))
        found.run.notices += plan.assumptions
        found.run.problems += filter(None, [plan.problem])
        found.run.count(Usage.total(engine.estimate(plan.group(key)) for key in plan.due)._asdict())
        if plan.due:
            found.due[task.course] = (sum(len(plan.groups[key]) for key in plan.due), len(plan.due))
    return found
