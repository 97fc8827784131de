"""The store as the app uses it. It is held only for each change, so other commands can run beside the app."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, Self

from muddypoint import progress, updating
from muddypoint.app.correcting import Request, log_after
from muddypoint.app.uploads import Upload
from muddypoint.config import Config
from muddypoint.errors import MuddypointError
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import ReadOptions
from muddypoint.report.digest import WRITERS
from muddypoint.report.index import listed_courses, update_index
from muddypoint.report.loading import load_course
from muddypoint.report.page import render_page
from muddypoint.report.publishing import Entry, publish_semester
from muddypoint.report.semester import Semester, follow
from muddypoint.settings import Settings
from muddypoint.store.corrections.log import own_corrections, save_corrections
from muddypoint.store.corrections.records import Correction
from muddypoint.store.deriving import Ledger
from muddypoint.store.folder import Store
from muddypoint.store.opening import check_store, open_store
from muddypoint.store.updating import rederive
from muddypoint.store.vault import Vault
from muddypoint.text.counting import counted


@dataclass
class Progress:
    """How far the current change has got. The browser polls it."""

    stage: str = ""
    found: int = 0
    done: int = 0

    def count(self, found: int, done: int) -> None:
        self.found, self.done = self.found + found, self.done + done
        self.stage = f"Summarizing: {self.done:,} of {counted(self.found, 'answer')}"

    def wait(self) -> None:
        self.stage = "Waiting for another run to finish with this store…"

    def as_dict(self) -> dict[str, str | float]:
        return {"stage": self.stage, "share": self.done / (self.found or 1)}


class Added(NamedTuple):
    courses: list[str]
    notes: list[str]


class Workspace:
    """Without `settings`, it summarizes as the store's last run did."""

    def __init__(
        self,
        url: str | os.PathLike[str],
        settings: Settings | None = None,
        reading: ReadOptions | None = None,
    ) -> None:
        self.store, self.settings, self.reading = Store(url), settings, reading or ReadOptions()
        self.progress = Progress()
        self._key = Pseudonymizer.load().fingerprint
        self._changing = threading.Lock()
        check_store(self.store, self._key)

    @classmethod
    def of(cls, config: Config) -> Self:
        return cls(config.store, config.settings, config.reading)

    def warm_up(self) -> None:
        settings = self.settings or Ledger.load(self.store).last_settings(Vault(Pseudonymizer.load()))
        # Warming up a language model would cost money, and save no time.
        for own in settings.in_use():
            updating.warm_up(own.embedded() if own.system == "llm" else own)

    def courses(self) -> dict[str, Entry]:
        return listed_courses(self.store) if check_store(self.store, self._key) else {}

    def semester(self, course: str) -> Semester:
        loaded = load_course(self.store, course)
        if not loaded.lectures:
            raise MuddypointError(f"The store no longer has the course {course}.")
        return follow(loaded)

    def corrections(self, course: str) -> list[Correction]:
        return own_corrections(self.store, course)

    def export(self, course: str, kind: str) -> bytes:
        semester = self.semester(course)
        if kind == "html":
            return render_page(semester)[0]
        lectures = semester.course.lectures[::-1]
        return WRITERS[kind]([(semester, lectures[:1] if kind == "md" else lectures)])

    def add(self, upload: Upload) -> Added:
        with self._change("Reading…"), upload.saved() as path, progress.listening(self.progress.count):
            reading = upload.read(self.reading)
            if reading.report.error or not reading.groups:
                raise MuddypointError(reading.report.error or "It has no answers.")
            self.progress.stage = "Loading the model. The first time, it is downloaded…"
            run = updating.add_upload(
                str(self.store), path, reading.options, self.settings, self.progress.wait
            )
        if run.problems:
            raise MuddypointError("\n".join(run.problems))
        notes = [
            *run.notices,
            *(f"{' / '.join(row[:3])} was not summarized: {row.reason}" for row in run.failures),
        ]
        if run.withdrawn:
            notes.append(
                f"This replaced {counted(run.withdrawn, 'answer')} from an earlier version of the file."
            )
        # One course leads to its page, which starts with its concerns. Several lead to the list.
        if run.concerns and len(run.courses) > 1:
            flagged = counted(run.concerns, "answer")
            notes.append(f"{flagged} flagged as a concern: see “Read these yourself” on the courses’ pages.")
        if not run.courses:
            notes.append("The store already had all these answers.")
        return Added(
            run.courses or sorted({key.course for key in reading.groups} & self.courses().keys()), notes
        )

    def correct(self, name: str, request: Request) -> Semester:
        with self._change("Saving…"), open_store(str(self.store), self._key, self.progress.wait) as store:
            course = load_course(store, name)
            log = log_after(own_corrections(store, name), request, course)
            prompts = (prompt for lecture in course.all_lectures for prompt in lecture.prompts)
            save_corrections(
                store, name, log, (answer.text for prompt in prompts for answer in prompt.answers)
            )
            rederive(store, name)
            semester = self.semester(name)
            update_index(store, {name: publish_semester(store, semester)})
        return semester

    @contextmanager
    def _change(self, stage: str) -> Iterator[None]:
        with self._changing:
            self.progress = Progress(stage)
            try:
                yield
            finally:
                self.progress = Progress()
