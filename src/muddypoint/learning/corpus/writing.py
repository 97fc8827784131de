"""Adding to a corpus folder. What is there stays as written, with any columns and fields of its own."""

import csv
import io
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from muddypoint.errors import MuddypointError
from muddypoint.learning.corpus.reading import (
    ANNOTATIONS,
    COLUMNS,
    RESPONSES,
    Header,
    read_corpus,
    read_responses,
    read_text,
)
from muddypoint.learning.corpus.records import Annotation
from muddypoint.records import GroupKey

LOCK = ".corpus.lock"


class CorpusDraft:
    """`answers` holds each group's text by student."""

    def __init__(self, folder: Path) -> None:
        self.answers: dict[GroupKey, dict[str, str]] = {}
        self.is_changed = False
        self._table = io.StringIO(newline="")
        header = self._load_responses(folder / RESPONSES)
        self._writer = csv.DictWriter(self._table, header.names, delimiter=header.separator)
        path = folder / ANNOTATIONS
        text = read_text(path).rstrip("\n") if path.exists() else ""
        if text.strip():
            read_corpus(folder)
        self._lines = text.split("\n") if text else []
        parsed = (
            (i, Annotation.model_validate_json(line)) for i, line in enumerate(self._lines) if line.strip()
        )
        self._places = {(annotation.key, annotation.annotator): i for i, annotation in parsed}

    def _load_responses(self, path: Path) -> Header:
        header, text = Header(list(COLUMNS), ",", 1), ",".join(COLUMNS)
        if path.exists():
            header, answers = read_responses(path)
            for key, group in answers.items():
                self.answers[key] = {student: response.text for student, response in group.items()}
            # Spreadsheets need a byte order mark, if they wrote one, to read the file again.
            text = path.read_bytes().decode()
        self._table.write(text if text.endswith(("\n", "\r")) else text + "\r\n")
        return header

    def annotation(self, key: GroupKey, annotator: str) -> Annotation | None:
        place = self._places.get((key, annotator))
        return None if place is None else Annotation.model_validate_json(self._lines[place])

    def add(self, annotation: Annotation, answers: dict[str, str]) -> bool:
        """Replaces its annotator's earlier one, and adds the new students. False if nothing is new."""
        key = annotation.key
        known = self.answers.setdefault(key, {})
        new = {student: text for student, text in answers.items() if student not in known}
        self._writer.writerows(dict(zip(COLUMNS, (*key, *answer), strict=True)) for answer in new.items())
        known |= new
        is_new = annotation != self.annotation(key, annotation.annotator)
        if is_new:
            place = self._places.setdefault((key, annotation.annotator), len(self._lines))
            self._lines[place : place + 1] = [annotation.model_dump_json(exclude_none=True)]
        self.is_changed |= is_new or bool(new)
        return is_new or bool(new)

    def files(self) -> dict[str, str]:
        """Answers first: without their annotations they do no harm, if a run stops between the two."""
        return {RESPONSES: self._table.getvalue(), ANNOTATIONS: "\n".join(self._lines) + "\n"}


@contextmanager
def editing_corpus(folder: Path) -> Iterator[CorpusDraft]:
    """One editor at a time. The changes are saved on leaving, once they have been read back as a corpus."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder / LOCK):
            draft = CorpusDraft(folder)
            yield draft
            if draft.is_changed:
                _save(draft.files(), folder)
    except OSError as error:
        raise MuddypointError(f"cannot write a corpus in {folder} ({error.strerror})") from error


def _save(files: dict[str, str], folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder, prefix=".unfinished-") as unfinished:
        for name, text in files.items():
            with Path(unfinished, name).open("wb") as file:
                file.write(text.encode())
                file.flush()
                os.fsync(file.fileno())
            if (folder / name).exists():
                shutil.copymode(folder / name, Path(unfinished, name))
        read_corpus(unfinished)
        for name in files:
            Path(unfinished, name).replace((folder / name).resolve())
