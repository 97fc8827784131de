"""Recognise a file that one student handed in. Its folder is the lecture, and its name must stay private."""

import os
import re
from functools import lru_cache
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from muddypoint.reading.cells import is_email, share
from muddypoint.reading.lecture_names import lecture_in
from muddypoint.reading.people import FAMOUS_NAMES, GIVEN_NAMES, LONG_ID, could_be_a_name
from muddypoint.reading.vocabulary import load, word_set, words_of

DOCUMENT_SUFFIXES = (".txt", ".md", ".html", ".htm", ".docx")
_DOWNLOADS = [re.compile(pattern) for pattern in load("platforms")["submissions"].values()]
_NOT_NAMES = word_set(load("headers")["files"]["say_nothing"])
_MOST_NEIGHBOURS = 200


class Submission(NamedTuple):
    """`student` is an id if the file's name has one. `lecture` is set if that name tells it."""

    folder: str
    student: str
    name: str
    lecture: str = ""


def submission_of(source: str) -> Submission | None:
    """`source` is a file's absolute path or URL."""
    folder, _, name = source.replace("\\", "/").rpartition("/")
    if found := downloaded(source):
        return found
    if not name.lower().endswith(DOCUMENT_SUFFIXES) or not (person := _person_in(name)):
        return None
    # "paul.txt" may be a lecture on Paul, unless the files beside it are named after people too.
    is_plain = is_email(person) or (_is_person(person) and person.istitle() and " " in person)
    if is_plain or _are_people(_neighbours(folder)):
        return Submission(folder, person, person, lecture_in(PurePosixPath(name).stem))
    return None


def downloaded(source: str) -> Submission | None:
    """A file as a course platform names it. Some put each student's files in a folder of their own."""
    folder, _, name = source.replace("\\", "/").rpartition("/")
    for above, _, part in ((folder, "", name), folder.rpartition("/")):
        for pattern in _DOWNLOADS:
            if (found := pattern.match(part)) and found["name"].lower() not in _NOT_NAMES:
                return Submission(above, found.groupdict().get("id") or found["name"], found["name"])
    return None


@lru_cache(maxsize=4096)
def _person_in(name: str) -> str:
    """A file's name without words such as "reflection" and "week 3", if the rest could be someone."""
    stem = PurePosixPath(name).stem
    if is_email(stem):
        return stem
    # Google Classroom adds the assignment's title after a dash.
    parts = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", stem.replace(lecture_in(stem) or "\0", " ")).split(" - ")
    people = [
        " ".join(w for w in re.findall(r"[^\W_]+", part) if w.lower() not in _NOT_NAMES and not _is_count(w))
        for part in parts
    ]
    person = next(filter(_is_person, people), people[0])
    return person if could_be_a_name(person) or _is_person(person) else ""


def _is_count(word: str) -> bool:
    return bool(re.fullmatch(r"\d{1,4}|20\d\d[01]\d[0-3]\d", word))


@lru_cache(maxsize=4096)
def _is_person(person: str) -> bool:
    words = words_of(person).split()
    is_named = 0 < len(words) < 4 and bool(GIVEN_NAMES.intersection(words)) and words[-1] not in FAMOUS_NAMES
    return (is_named and could_be_a_name(person)) or bool(re.search(LONG_ID, person))


def _are_people(names: list[str]) -> bool:
    found = share(_is_person, list(map(_person_in, names)))
    return found >= 1 / 3 and found * len(names) > 1.5


def _neighbours(folder: str) -> list[str]:
    """The documents in a local folder. A bucket is not listed again for each of its files."""
    try:
        with os.scandir(folder) as entries:
            names = [entry.name for entry in islice(entries, _MOST_NEIGHBOURS)]
    except (OSError, ValueError):
        return []
    return [name for name in names if name.lower().endswith(DOCUMENT_SUFFIXES)]
