"""What a file's path says about its course and lecture. It is the same however the file was found."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from muddypoint.reading.files import file_name, source_name
from muddypoint.reading.lecture_names import LECTURE_WORD, MONTH, is_only_a_lecture, names_a_lecture
from muddypoint.reading.submissions import submission_of
from muddypoint.reading.vocabulary import load, word_set, words_of

_COURSE_CODE = re.compile(
    rf"(?<![^\W_])(?!(?:{LECTURE_WORD}|tmp|test|data|form|file|part|fall|copy)[ _-]?\d)"
    r"[a-z]{2,7}[ _-]?(?!(?:19|20)[2-9]\d)\d{3,4}[a-z]?(?![^\W_])",
    re.I,
)
_SEASON = "(?:spring|summer|fall|autumn|winter|sp|su|fa|wi|term|semester)"
_TERM = re.compile(rf"(?:{_SEASON} ?)?(?:19|20)\d\d(?: \d{{2,4}})?(?: ?{_SEASON}(?: ?\d)?)?|{_SEASON} ?\d\d?")
_SECTION = re.compile(r"sec(?:tion)? ?\w{1,3}")
# What browsers, platforms and people add to the name of one more download of the same form.
_DOWNLOAD_MARKS = re.compile(
    r"(?:[ _+-]*\((?:\d+|\d+-\d+|responses)\)"
    r"|[ _+-]+(?:copy|final|new|latest|updated|v\d+|\d{1,2}|form responses(?: \d)?"
    rf"|\d{{4}}-?\d\d-?\d\d(?:[T _-][\d._-]+)?|{MONTH}[ +]\d+,[ +]\d{{4}}[\d._]*)|\.csv)$",
    re.I,
)
_SAY_NOTHING = word_set(load("headers")["files"]["say_nothing"])
# Folders that hold files of every kind, and so are never a course.
_CATCH_ALL = re.compile(r"downloads?|desktop|(?:my )?documents|te?mp|tmp\w{6,}|tmp\.\w+|root", re.I)


@dataclass(frozen=True, slots=True)
class CourseFolder:
    """A longer name for a folder that shares its own with another folder of the run."""

    name: str


@dataclass(frozen=True, slots=True)
class Place:
    """`lecture` is the file's name, or its folder's if only that reads like a lecture's."""

    stem: str
    lecture: str
    folder: str
    parts: tuple[str, ...] = ()

    def course(self, is_one_lecture: bool, names_its_lectures: bool) -> tuple[str, str]:
        """The course of a file with no course column, and where that name came from."""
        own, folder = _without_download_marks(self.stem), self.folder.rpartition("/")[2]
        by_folder, by_file = (self.folder, "the folder's name"), (own, "the file's name")
        code = _COURSE_CODE.search(own)
        if not self.folder:
            return by_file
        if _COURSE_CODE.search(self.folder):
            return by_folder
        is_catch_all = _CATCH_ALL.fullmatch(folder) or self.parts[-2:-1] in (("home",), ("Users",))
        if is_one_lecture:
            is_alone = is_catch_all or (_says_nothing(folder) and not names_a_lecture(self.lecture))
            if is_alone and not code and folder == self.folder:
                return self.stem, by_file[1]
            return (code[0], by_file[1]) if code else by_folder
        may_name_course = names_its_lectures and not (_says_nothing(own) or is_only_a_lecture(own))
        if code or is_catch_all or _says_nothing(folder) or may_name_course:
            return by_file
        return by_folder


def place_of(location: str, renamed: CourseFolder | None = None) -> Place:
    location = _as_one_file(location)
    stem = file_name(location).stem.removesuffix(".csv") or source_name(location)
    folder, lecture = _course_folder(location), stem
    parent = PurePosixPath(source_name(location)).parent
    if is_only_a_lecture(parent.name) and not names_a_lecture(stem):
        lecture = parent.name
    return Place(stem, lecture, renamed.name if renamed else _folder_name(folder), parent.parts)


def course_folders(files: Iterable[str]) -> dict[str, CourseFolder]:
    """Longer names for the files whose folders would otherwise be taken for one course."""
    folders = {file: _course_folder(_as_one_file(file)) for file in files}
    same_name = defaultdict(set)
    for folder in set(folders.values()):
        same_name[_folder_name(folder)].add(folder)
    return {
        file: CourseFolder(_short_name(folder, rivals))
        for file, folder in folders.items()
        if len(rivals := same_name[_folder_name(folder)]) > 1
    }


def _as_one_file(location: str) -> str:
    """Treat a folder with a file for each student as one file with the folder's name."""
    if not (submission := submission_of(source_name(location))):
        return location
    return (
        f"{submission.folder}/{submission.lecture}.csv" if submission.lecture else f"{submission.folder}.csv"
    )


def _course_folder(location: str) -> PurePosixPath:
    """Above stat101/week1/ and stat101/exports/, it is stat101."""
    folder = PurePosixPath(source_name(location).replace("\\", "/")).parent
    is_part = is_only_a_lecture(folder.name) or (
        _says_nothing(folder.name) and not is_term(folder.name) and _COURSE_CODE.search(folder.parent.name)
    )
    return folder.parent if is_part else folder


def _folder_name(folder: PurePosixPath) -> str:
    """One course in two terms is two courses: 2026/stat101, or stat101/fall-2026."""
    is_joined = (
        is_term(folder.name) or is_term(folder.parent.name) or _SECTION.fullmatch(words_of(folder.name))
    )
    return f"{folder.parent.name}/{folder.name}".lstrip("/") if is_joined else folder.name


def _short_name(folder: PurePosixPath, rivals: set[PurePosixPath]) -> str:
    """The shortest end of the path that no other folder of that name shares, such as physics/intro."""
    depth = 1
    while any(rival != folder and rival.parts[-depth:] == folder.parts[-depth:] for rival in rivals):
        depth += 1
    return "/".join(folder.parts[-depth:])


def _without_download_marks(stem: str) -> str:
    while (shorter := _DOWNLOAD_MARKS.sub("", stem)) not in (stem, ""):
        # The number of "Physics 2" is part of its name.
        if re.fullmatch(r"[ _+-]+\d{1,2}", stem[len(shorter) :]) and not _says_nothing(shorter):
            break
        stem = shorter
    return stem


def is_term(name: str) -> bool:
    return bool(_TERM.fullmatch(words_of(name)))


def _says_nothing(name: str) -> bool:
    return _SAY_NOTHING.issuperset(re.sub(r"\d", " ", words_of(name)).split())
