"""Generated histories of file handling, commands and kills, against a simple model of the truth."""

import itertools
import shutil
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from unittest import mock

import pyarrow.parquet as pq
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from muddypoint.config import Config
from muddypoint.pipelines.nightly import nightly
from muddypoint.pipelines.summarize import summarize_files
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.store import forgetting
from muddypoint.store.folder import Store
from muddypoint.store.inbox import list_inputs
from muddypoint.transforms.watching import Arrivals, update_store
from muddypoint.updating import in_process

WORDS = ("skew", "tail", "mean", "median", "alpha", "power", "sample", "slope", "bias", "odds", "ratio")
PICK = st.integers(0, 11)
JOB = "runs/20260101T000000.000000Z-watch.json"


class KilledError(BaseException):
    """Nothing catches it, so the store is left as after kill -9."""


@dataclass(frozen=True)
class Answer:
    number: int
    lecture: int
    student: int
    text: str


class History(RuleBasedStateMachine):
    """One course. `files` are on disk now, and `truth` has each answer that the tables should hold."""

    folders = None

    def __init__(self):
        super().__init__()
        self.root, self.course, self.numbers = self.folders.mktemp("history"), "stat101", itertools.count(1)
        self.files, self.truth, self.deleted, self.forgotten = {}, {}, set(), set()
        # The files that were changed since the last run, and that each of them was copied from or to.
        self.changed, self.has_copies = set(), set()
        self.folder.mkdir(parents=True)

    @property
    def folder(self):
        return self.root / "project/inbox" / self.course

    @property
    def config(self):
        return Config((str(self.folder.parent),), str(self.root / "project/store"))

    @initialize(is_named=st.booleans(), lectures=st.sampled_from(["in a column", "by time", "by name"]))
    def first_week(self, is_named, lectures):
        self.is_named, self.lectures = is_named, lectures
        self.add()

    def answer(self, lecture, student):
        number = next(self.numbers)
        words = (
            WORDS[(number * step + number // len(WORDS) * step**2) % len(WORDS)] for step in (1, 3, 5, 9)
        )
        return Answer(number, lecture, student, f"{' '.join(words)} q{number * 7919 % 1000}")

    def lecture(self):
        self.latest = lecture = getattr(self, "latest", 0) + 1
        answers = [self.answer(lecture, student) for student in range(6)]
        return [*answers[:5], replace(answers[5], text="Nothing")]

    def write(self, name, answers):
        def cells(answer):
            time = datetime(2026, 1, 1, 10, answer.student, 30) + timedelta(weeks=answer.lecture)
            columns = {"in a column": {"lecture": answer.lecture}, "by time": {"Timestamp": time}}
            lecture = columns.get(self.lectures, {})
            student = {"email": f"s{answer.student}@example.edu"} if self.is_named else {}
            return lecture | student | {"response": answer.text}

        rows = [cells(answers[0]), *(cells(answer).values() for answer in answers)]
        (self.folder / name).write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
        self.files[name] = answers
        self.changed.add(name)

    def pick(self, index):
        """A file. One that was just changed is first run, as two changes at once can hide each other."""
        name = sorted(self.files)[index % len(self.files)]
        if name in self.changed:
            self.run("nightly")
        return name

    @rule()
    def add(self):
        answers = self.lecture()
        self.write(f"week{self.latest}.csv", answers)

    @precondition(lambda self: self.files)
    @rule(index=PICK)
    def append(self, index):
        answers = self.files[name := self.pick(index)]
        student = max(a.student for a in [*self.truth.values(), *answers]) + 1
        if name not in self.has_copies and student < 30:
            self.write(name, [*answers, self.answer(answers[-1].lecture, student)])

    @precondition(lambda self: self.files)
    @rule(index=PICK, and_delete=st.booleans(), and_rename=st.booleans())
    def correct(self, index, and_delete, and_rename):
        first, *rest = self.files[name := self.pick(index)]
        if and_delete and len(rest) > 4 and name not in self.has_copies:
            self.deleted.add(rest.pop(1).number)
        if name not in self.has_copies and first.number not in self.forgotten:
            self.write(name, [replace(first, text=first.text + "?"), *rest])
            if and_rename:
                self.rename_file(name)
        self.run("nightly")

    @precondition(lambda self: self.files)
    @rule(index=PICK, pattern=st.sampled_from(["{} (1).csv", "{} - Copy.csv", "Copy of {}.csv"]))
    def copy(self, index, pattern):
        name = self.pick(index)
        if (copy := pattern.format(name[:-4])) not in self.files:
            self.write(copy, self.files[name])
            self.has_copies |= {name, copy}

    @precondition(lambda self: self.files)
    @rule(index=PICK)
    def save_the_growing_form(self, index):
        name = self.pick(index)
        answers = self.files[name] + self.lecture()
        self.write(grown := f"week{self.latest}.csv", answers)
        self.has_copies |= {name, grown}

    @precondition(lambda self: self.files)
    @rule(index=PICK)
    def save_over(self, index):
        # A new anonymous class under a lecture's name, with no times, is taken as another section.
        if self.is_named or self.lectures != "by name":
            self.write(self.pick(index), self.lecture())

    @precondition(lambda self: self.files)
    @rule(index=PICK)
    def rename(self, index):
        self.rename_file(self.pick(index))

    def rename_file(self, name):
        new = f"{name[:-4]} v{next(self.numbers)}.csv"
        (self.folder / name).rename(self.folder / new)
        self.files[new] = self.files.pop(name)
        self.changed.add(new)
        self.has_copies |= {new} if name in self.has_copies else set()

    @precondition(lambda self: self.files)
    @rule()
    def rename_the_course(self):
        self.run("nightly")
        old, self.course = self.folder, f"bio{100 + next(self.numbers)}"
        old.rename(self.folder)
        self.run("nightly")

    @rule()
    def move_the_project(self):
        old, self.root = self.root, self.folders.mktemp("moved")
        shutil.move(old / "project", self.root)

    @precondition(lambda self: len(self.files) > 1)
    @rule(index=PICK)
    def delete(self, index):
        del self.files[name := self.pick(index)]
        (self.folder / name).unlink()

    @precondition(lambda self: self.is_named)
    @rule(student=st.integers(0, 1), in_course=st.booleans())
    def forget_a_student(self, student, in_course):
        self.run("nightly")
        self.forget(forgetting.Target(self.course if in_course else None, f"S{student}@example.edu"))
        self.forgotten.add(f"student {student}")
        self.check()

    @rule()
    def forget_a_wrong_upload(self):
        self.write(name := f"wrong{next(self.numbers)}.csv", answers := self.lecture())
        self.run("nightly")
        self.forget(forgetting.Target(file=name))
        self.forgotten |= {answer.number for answer in answers}
        del self.files[name]
        (self.folder / name).rename(self.folder / f"still {name}")
        self.check()

    def forget(self, target):
        forgetting.forget(self.config.store, [target], in_process(self.config.settings))

    @rule(writes=st.integers(0, 14))
    def kill(self, writes):
        write, left = Store.write_bytes, itertools.count(writes, -1)

        def write_or_die(*arguments):
            if next(left) <= 0:
                raise KilledError
            write(*arguments)

        try:
            with mock.patch.object(Store, "write_bytes", write_or_die):
                nightly(self.config)
        except KilledError:
            pass
        self.run("nightly")

    @rule(command=st.sampled_from(["summarize", "backfill", "watch"]))
    def run_command(self, command):
        self.run(command)

    def run(self, command):
        config = self.config
        if command == "summarize":
            summarize_files(config.inputs, config.store)
        elif command == "watch":
            files = list_inputs(config).files
            list(update_store(Arrivals(files, [], len(files), False), config, Pseudonymizer.load(), JOB))
        else:
            assert nightly(config, backfill=command == "backfill").status == "done"
        self.truth |= {answer.number: answer for answers in self.files.values() for answer in answers}
        self.changed.clear()
        self.check()

    def check(self):
        expected, found = defaultdict(Counter), defaultdict(Counter)
        for answer in self.truth.values():
            if not {answer.number, f"student {answer.student}"} & (self.deleted | self.forgotten):
                expected[answer.lecture][answer.text] += 1
        paths = (self.root / "project/store/responses").iterdir()
        rows = [row for path in paths for row in pq.ParquetFile(path).read(use_threads=False).to_pylist()]
        for row in rows:
            found[row["lecture"]][row["text"]] += 1
        assert {row["course"] for row in rows} <= {self.course}
        assert sorted(map(sorted, map(Counter.items, found.values()))) == sorted(
            map(sorted, map(Counter.items, expected.values()))
        )
        assert len({(row["lecture"], row["student"]) for row in rows}) == len(rows)

    def teardown(self):
        if self.changed:
            self.run("nightly")


def test_no_history_loses_or_doubles_an_answer(quick, tmp_path_factory):
    History.folders = tmp_path_factory
    quickly = {"phases": [Phase.generate], "suppress_health_check": list(HealthCheck)}
    run_state_machine_as_test(History, settings=settings(max_examples=200, stateful_step_count=5, **quickly))
