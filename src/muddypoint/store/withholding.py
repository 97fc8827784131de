"""A setting that should keep a column out, and matches nothing, stops the files that it was meant for."""

import difflib
import re
from collections.abc import Callable, Collection
from pathlib import PurePosixPath

from muddypoint.errors import SetupError
from muddypoint.reading import FileContents, ReadOptions
from muddypoint.reading.ignoring import matches, unmatched
from muddypoint.reading.options import CourseOptions
from muddypoint.settings import LLM, Settings

_TYPO_LIKENESS = 0.7
_FOLDERS_ASKED = 2


def refusal(contents: FileContents, options: ReadOptions, has_matched: Callable[[str], bool]) -> str | None:
    """Why the file must not be stored. `has_matched`: a name in `ignore_columns` fitted some other file."""
    responses, _, report = contents
    if not responses or not (options.courses or options.ignore_columns):
        return None
    prompts = {(response.course, response.prompt) for response in responses}
    path = PurePosixPath(report.source.replace("\\", "/"))
    folders = path.parent.parts[::-1]
    for course in sorted({course for course, _ in prompts}):
        table = next(filter(None, map(options.table_name, (course, *folders))), None)
        for name, nearest in unmatched(options.for_course(table or "").ignore_columns, [report]).items():
            if not has_matched(name):
                return (
                    f"ignore_columns names {name!r}, which is no column of any file; the nearest here is "
                    f"{nearest!r}. The file is not read until the name is corrected or removed"
                )
        own = {prompt for other, prompt in prompts if other == course}
        for other, settings in options.courses.items() if table is None else ():
            names = (course, path.stem, *folders[:_FOLDERS_ASKED])
            if _withholds(settings, own) and any(_is_misspelling(other, name) for name in names):
                return (
                    f'[courses."{other}"] leaves a question out, but does not apply to this file, whose '
                    f"course is {course!r}. Correct its name or its `files`. "
                    f'If that is another course, add an empty [courses."{course}"]'
                )
    return None


def check_kept_from_llm(settings: Settings, courses: Collection[str]) -> None:
    """Stop if a table that keeps a course from the language model matches none, but nearly matches one."""
    applying = {settings.name_for(course) for course in courses}
    for name, own in settings.courses if settings.system == LLM else ():
        if own.system == LLM or name in applying:
            continue
        for course in sorted(courses):
            if settings.name_for(course) is None and _is_misspelling(name, course):
                raise SetupError(
                    f'[courses."{name}"] keeps answers from the model, but the course is {course!r}. '
                    f'Correct the name. If that is another course, give [courses."{course}"] system = "llm"'
                )


def unused_tables(
    options: ReadOptions, prompts: Collection[str], has_matched: Callable[[str], bool]
) -> list[str]:
    """A course with no files yet stops nothing. But it may be another course, under a name unlike its own."""
    return [
        f'[courses."{table}"] has applied to no file yet, so {name!r} was published for other courses.'
        for table, settings in options.courses.items()
        for name in settings.ignore_columns
        if not has_matched(name) and any(matches(name, prompt) for prompt in prompts)
    ]


def _withholds(settings: CourseOptions, prompts: Collection[str]) -> bool:
    chosen = settings.prompt_columns
    if chosen and not all(any(matches(name, prompt) for name in chosen) for prompt in prompts):
        return True
    return bool(settings.ignore_columns) and any(
        matches(name, prompt) or _likeness(name, prompt) >= _TYPO_LIKENESS
        for name in settings.ignore_columns
        for prompt in prompts
    )


def _is_misspelling(name: str, other: str) -> bool:
    """STAT 101 is like Statistics, STATS 101 and STAT 110, but STAT 102 and BIO 101 are other courses."""
    digits, letters = (
        [re.findall(kind, one.casefold()) for one in (name, other)] for kind in (r"\d", r"[^\W\d_]")
    )
    if (
        all(digits)
        and sorted(digits[0]) != sorted(digits[1])
        and "".join(digits[0]) not in "".join(digits[1])
    ):
        return False
    short, long = sorted(map("".join, letters), key=len)
    return (len(short) > 2 and short in long) or _likeness(short, long) >= _TYPO_LIKENESS


def _likeness(one: str, other: str) -> float:
    return difflib.SequenceMatcher(None, one.casefold(), other.casefold()).ratio()
