"""A dropped file or pasted answers, with what the user said about how to read them."""

import hashlib
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self

import pydantic

from muddypoint.app.wording import ROLES, Role
from muddypoint.errors import MuddypointError
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import FileContents, FileReport, ReadOptions, read_file
from muddypoint.reading.notes.outline import as_list
from muddypoint.records import GroupKey, Reject, Response

_MORE_OPTIONS = {"header_row", "sheet", "date_order", "timezone", "encoding"}
_LONGEST_STEM = 60


class Choices(pydantic.BaseModel, extra="forbid", str_strip_whitespace=True):
    """The form's fields. A blank one leaves the reader's guess, and `roles` has only the changed columns."""

    course: str = ""
    lecture: str = ""
    roles: dict[str, Role] = {}
    prompt_column: str = ""
    header_row: str = ""
    sheet: str = ""
    date_order: str = ""
    timezone: str = ""
    encoding: str = ""

    @property
    def uses_more_options(self) -> bool:
        return any(self.model_dump(include={*_MORE_OPTIONS, "prompt_column"}).values())


@dataclass(frozen=True, repr=False)
class Reading:
    """`columns` has what each column is taken for before any role is changed."""

    name: str
    choices: Choices
    options: ReadOptions
    columns: dict[str, str]
    report: FileReport
    rejects: list[Reject]
    groups: dict[GroupKey, list[Response]]

    def named(self, part: Literal["course", "lecture"]) -> str:
        """The first few courses or lectures that were found."""
        return ", ".join(list(dict.fromkeys(getattr(key, part) for key in self.groups))[:10])


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes = field(repr=False)
    choices: Choices

    @classmethod
    def of_file(cls, name: str, content: bytes, choices: Choices) -> Self:
        """The name may say which lecture it is, so it is kept, less what a file system would not take."""
        plain = Path(re.sub(r'[\x00-\x1f<>:"/\\|?*]', " ", name).strip(" .") or "answers")
        return cls(plain.stem[:_LONGEST_STEM] + plain.suffix[:10], content, choices)

    @classmethod
    def of_paste(cls, answers: str, question: str, choices: Choices) -> Self:
        """A text file with the question as its heading. Its name is a hash, so it replaces no other."""
        if not (choices.course and choices.lecture and question.strip() and answers.strip()):
            raise MuddypointError("Give a course, a lecture, a question and at least one answer.")
        lines = [f"# {' '.join(question.split())}", *as_list(answers.splitlines())]
        content = "\n".join(lines).encode("utf-8-sig")
        digest = hashlib.sha256(choices.model_dump_json().encode() + content).hexdigest()[:10]
        return cls(f"pasted-{digest}.txt", content, choices)

    @contextmanager
    def saved(self) -> Iterator[Path]:
        """In a private folder that is deleted at once, since the file has students' names."""
        with tempfile.TemporaryDirectory() as folder:
            # The reader would take a course's name from the two nearest folders, so neither is random.
            path = Path(folder, "temp", "downloads", self.name)
            path.parent.mkdir(parents=True)
            path.write_bytes(self.content)
            yield path

    def read(self, configured: ReadOptions) -> Reading:
        """Nothing is stored. `configured` is what a config file says about reading."""
        given = self.choices.model_dump(include={"course", "lecture", *_MORE_OPTIONS}, exclude_defaults=True)
        if self.choices.prompt_column:
            given["prompt_columns"] = self.choices.prompt_column
        options = _with(configured, given)
        contents = self._contents(options)
        columns = dict(contents.report.columns)
        if self.choices.roles:
            options = _with(options, _role_options(self.choices.roles, columns, options))
            contents = self._contents(options)
        groups = defaultdict(list)
        for response in contents.responses:
            groups[response.key].append(response)
        return Reading(self.name, self.choices, options, columns, contents.report, contents.rejects, groups)

    def _contents(self, options: ReadOptions) -> FileContents:
        with self.saved() as path:
            return read_file(path, options, Pseudonymizer("not kept"))


def _with(options: ReadOptions, changes: dict[str, object]) -> ReadOptions:
    return ReadOptions(**options.model_dump(exclude_unset=True) | changes)


def _role_options(roles: dict[str, Role], columns: dict[str, str], options: ReadOptions) -> dict[str, object]:
    chosen = defaultdict(list)
    for column, role in roles.items():
        chosen[role].append(column)
    changes: dict[str, object] = {"ignore_columns": [*options.ignore_columns, *chosen.pop("ignore", [])]}
    if prompts := chosen.pop("prompt", []):
        # Naming any column of answers turns off the reader's own choice of them.
        answers = "answers" if "answers" in columns.values() else "prompt"
        changes["prompt_columns"] = [c for c in columns if columns[c] == answers and c not in roles] + prompts
    for role, names in chosen.items():
        if len(names) > 1:
            raise MuddypointError(f"Only one column can be “{ROLES[role]}”.")
        changes[f"{role}_column"] = names[0]
    return changes
