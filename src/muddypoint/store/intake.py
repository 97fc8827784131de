"""Read the inputs that have changed, file them, and say in the run's record how that went."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from muddypoint.errors import describe
from muddypoint.reading import FileContents, FileReport, ReadOptions, read_file
from muddypoint.reading.files import read_bytes, safe_source
from muddypoint.reading.folders import place_of
from muddypoint.records import Reject, Response
from muddypoint.store import state
from muddypoint.store.filing import Arrival, Filing
from muddypoint.store.history import Declared, File
from muddypoint.store.inbox import InputFile, has_changed
from muddypoint.store.ordering import natural_key
from muddypoint.store.readings import read_reading
from muddypoint.store.renumbering import follow_renumbering
from muddypoint.store.runs import Run
from muddypoint.store.selection import EVERYTHING, Selection
from muddypoint.store.withholding import matched_by, questions_in_doubt, refusal, withhold

# Progress is saved this often, so that a stopped run has little to read again.
_BYTES_BETWEEN_SAVES = 20_000_000


@dataclass
class Intake:
    """`read` pairs each input's path with its record. `courses` are all those met, taken or not."""

    filing: Filing
    run: Run
    options: ReadOptions
    selection: Selection = EVERYTHING
    read: list[tuple[str, File]] = field(default_factory=list)
    courses: set[str] = field(default_factory=set)

    def place(self, file: InputFile) -> str:
        return self.filing.places.of_file(file.source, self.options.sheet)

    def changed(self, files: Iterable[InputFile]) -> list[InputFile]:
        known = self.filing.finder.by_place
        stamps = ((file, (known.get(self.place(file)) or File("", "")).stamp) for file in files)
        return [file for file, stamp in stamps if stamp not in (file.stamp, self._stamp(file))]

    def take(self, files: Iterable[InputFile], declared: Mapping[str, Declared] = {}) -> None:
        """`declared` is by source. Known files go first, so that a new file can claim what they held."""
        placed = [(file, self.place(file)) for file in files]
        placed.sort(key=lambda one: (one[1] not in self.filing.finder.by_place, _in_name_order(one[0].path)))
        follow_renumbering(self.filing, {place: file for file, place in placed})
        held, unsaved = [], 0
        for file, place in placed:
            if not self.take_one(file, place, declared.get(file.source, ""), may_wait=True):
                held.append((file, place))
            if (unsaved := unsaved + file.size) > _BYTES_BETWEEN_SAVES:
                self.filing.save()
                unsaved = 0
        for file, place in held:
            self.take_one(file, place, declared.get(file.source, ""))

    def take_one(
        self, file: InputFile, place: str, declared: Declared = "", may_wait: bool = False, source: str = ""
    ) -> bool:
        """False if the file must wait for another to show that a withholding setting has no typo."""
        content, contents = self._read(file)
        history, mark = self.filing.history, self.filing.vault.mark
        meant = sorted({response.course for response in contents.responses})
        matched = map(mark, matched_by(contents, self.options))
        history.matched_settings = sorted({*history.matched_settings, *matched})
        self.courses.update(meant)
        reason = refusal(contents, self.options, self._has_matched)
        held_back = {} if reason else questions_in_doubt(contents, self.options, self._has_matched)
        if may_wait and (reason or held_back):
            return False
        self.run.notices += [notice for notice in held_back.values() if notice not in self.run.notices]
        responses, rejects, report = _unusable(contents.report.source, reason) if reason else contents
        responses = (
            [r for r in responses if (r.course, r.prompt) not in held_back] if held_back else responses
        )
        report = replace(report, source=source or report.source)
        if report.error:
            record = self.filing.file_at(place, report.source)
            record.courses, record.stamp = meant or self._likely_courses(file, record), ""
            # An unusable file takes back none of its earlier responses, so their rejects stand too.
            rejects = [*rejects, *(Reject("", row, why) for row, why in record.rejects if row is not None)]
            self.run.problems.append(f"{record.source}: {report.error}")
        else:
            chosen = FileContents(self._selected(responses, place, content), rejects, report)
            record = self._add(Arrival(place, chosen, content, declared, self.options))
            record.courses, record.stamp = [], "" if held_back else self._stamp(file)
            self.run.notices += [] if responses or held_back else [f"{record.source} has no answers."]
        if self.options.ignore_columns or self.options.courses:
            withhold(record, self.options, is_read=bool(responses))
        record.read_as, record.responses, record.error = report.description, report.responses, report.error
        record.rejects = sorted({(r.row, r.reason) for r in rejects}, key=lambda r: (r[0] or 0, r[1]))
        record.is_missing = False
        self.read.append((report.source, replace(record)))
        self.run.files_read += 1
        if responses and not any(version.parts for version in record.versions):
            self.filing.erase_name(record)
        else:
            self.run.sources.append(record.source)
        return True

    def note_missing(self, listed: Sequence[InputFile]) -> None:
        """Tell once of each course whose files have all gone. Its answers stay, unless they are withheld."""
        history, places, present = self.filing.history, self.filing.places, set(map(self.place, listed))
        unlisted = (file for file in history.files if file.place not in present and not file.is_missing)
        for file in (gone := [file for file in unlisted if places.is_gone(file.place)]):
            file.is_missing, file.stamp, file.courses = True, "", []
            if not file.versions:
                self.filing.discard(file)
        for file in history.files:
            if self.options.ignore_columns or self.options.courses or _has_withheld(file):
                withhold(file, self.options, bool(file.place in present and file.stamp and file.responses))
        for course in sorted(
            {part.course for file in gone for version in file.versions for part in version.parts}
        ):
            if all(entry.file.is_missing for entry in self.filing.finder.in_course(course)):
                self.run.notices.append(
                    f"The files of {course} have gone from the inputs. Its answers are kept."
                )

    def _add(self, arrival: Arrival) -> File:
        before, record = self.filing.left_out, self.filing.add(arrival)
        self.run.responses += len(arrival.contents.responses)
        self.run.rejects += len(arrival.contents.rejects)
        self.run.forgotten += self.filing.left_out - before
        return record

    def _has_matched(self, setting: str) -> bool:
        return self.filing.vault.mark(setting) in self.filing.history.matched_settings

    def _stamp(self, file: InputFile) -> str:
        """The file's stamp.

        One that a filter took in part counts as read only for runs with the same filter.
        """
        return file.stamp if self.selection == EVERYTHING else state.digest(file.stamp, repr(self.selection))

    def _read(self, file: InputFile) -> tuple[bytes, FileContents]:
        key = self.filing.vault.for_reading()
        try:
            content = read_bytes(file.path)
            contents = read_file(file.path, self.options, key, file.folder, with_identities=True)
            # The bytes of a file that changed meanwhile may not be those that the rows came from.
            return b"" if has_changed(file) else content, contents
        except Exception as error:
            return b"", _unusable(safe_source(file.path, self.filing.vault.key), describe(error))

    def _selected(self, responses: list[Response], place: str, content: bytes) -> list[Response]:
        """The rows that this run's filter selects, and those that an earlier run took from the file."""
        if self.selection == EVERYTHING:
            return responses
        earlier = self.filing.version_replaced_by(place, content)
        parts = earlier.parts if earlier else []
        store = self.filing.store
        held = {(part.read_under, row.lecture) for part in parts for row in read_reading(store, part.reading)}
        if held - {(response.course, response.lecture) for response in responses}:
            # It is read another way now, so nothing tells which of its answers were taken before.
            return responses
        lectures, chosen = defaultdict(list), []
        for response in responses:
            lectures[response.course, response.term, response.lecture].append(response)
        for (course, _, lecture), answers in lectures.items():
            is_taken = self.selection.takes(course, lecture, answers, self.options)
            if is_taken or (course, lecture) in held:
                chosen += answers
            elif is_taken is None:
                self.run.undated += len(answers)
        return chosen

    def _likely_courses(self, file: InputFile, record: File) -> list[str]:
        """The courses of an unusable file's last version, or else the known course that its path names."""
        if record.versions:
            return sorted({part.course for part in record.versions[-1].parts})
        place = place_of(file.path, file.folder)
        names = (
            self.options.course_of(file.source),
            place.course(True, False)[0],
            place.course(False, True)[0],
        )
        return [name for name in dict.fromkeys(names) if name]


def _has_withheld(file: File) -> bool:
    return any(part.withheld for version in file.versions for part in version.parts)


def _unusable(source: str, reason: str) -> FileContents:
    return FileContents([], [Reject(source, None, reason)], FileReport(source, rejects=1, error=reason))


def _in_name_order(path: str) -> tuple:
    """A sort key that gives week1, week1 (1), week2, week10."""
    name = PurePosixPath(path)
    return natural_key(str(name.parent)), natural_key(name.stem), path
