"""Name the prompt that a column of answers stands for."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from muddypoint.reading.markup import clean
from muddypoint.reading.platforms import Platform
from muddypoint.reading.table import Table
from muddypoint.reading.vocabulary import load, word_set, words_of

_FOLLOW_UP_WORDS = word_set(load("headers")["questions"]["follow_up"])
_CODE = re.compile(r"\W*((?:q|question|item)[ _]?\d+[a-z]?)(?![^\W_])(.*)", re.IGNORECASE | re.DOTALL)
# What Microsoft Forms, Excel and pandas add to a header that they have seen before.
_COPY_NUMBER = re.compile(r"(?:(?<=[^\W\d]{3})|(?<=[?.:)]))(?:\.|_)?\d\d?$")


def prompt_text(written: str, platform: Platform) -> str:
    """A question without its markup, and without what the platform adds to it."""
    name = (clean([written], platform.is_html)[0] or written).strip()
    if platform.name:
        name = name.replace("\xa0", " ")
    if platform.prompt_affix:
        name = re.sub(platform.prompt_affix, "", name).strip()
    return name.replace("\r\n", "\n")


def prompt_names(table: Table, candidates: list[int], answers: Mapping[int, Sequence[str]]) -> dict[int, str]:
    """A name for each column of `answers`. Different questions never share one.

    A header that says little, such as "Q1 Comment" or a second "Please explain", is named after its question
    among `candidates`.
    """
    headers = {index: prompt_text(table.columns[index].name, table.platform) for index in candidates}
    names = {index: _by_code(index, headers, answers) or headers[index] for index in answers}
    alike = defaultdict(list)
    for index in candidates:
        name = names.get(index, headers[index])
        alike[_COPY_NUMBER.sub("", name) if _is_follow_up(name) else name].append(index)
    for name, indexes in alike.items():
        taken = [index for index in indexes if index in answers]
        if len(indexes) < 2 or not name or table.platform.repeats_questions:
            continue
        # A form with branches asks one question in several places, of which each student sees one.
        rows = zip(*(answers[index] for index in taken), strict=True)
        if not _is_follow_up(name) and all(sum(map(bool, row)) < 2 for row in rows):
            continue
        for index in taken:
            before = [
                headers[i] for i in candidates if i < index and i not in indexes and _is_worded(headers[i])
            ]
            names[index] = f"{before[-1]} - {name}" if before else name
        for copy, index in reversed(list(enumerate(taken, 1))):
            if [names[other] for other in taken].count(names[index]) > 1:
                names[index] += f" ({copy})"
    return names


def _by_code(index: int, headers: dict[int, str], answers: Mapping[int, Sequence[str]]) -> str | None:
    """For "Q1 Comment", the header that gives the wording of Q1."""
    own = _CODE.fullmatch(headers[index])
    if not own or _is_worded(own[2]):
        return None
    for other, header in headers.items():
        found = _CODE.fullmatch(header)
        if (
            found
            and found[1].lower() == own[1].lower()
            and _is_worded(found[2])
            and re.match(r"\W* ", found[2])
        ):
            is_wording = re.match(r"\s*[:.)-]", found[2]) or found[2].count(" ") > 2
            if is_wording:
                return f"{header} - {own[2].strip(' _:-')}" if other in answers else header
    return None


def _is_follow_up(header: str) -> bool:
    return _FOLLOW_UP_WORDS.issuperset(re.sub(r"\d", " ", words_of(header)).split())


def _is_worded(header: str) -> bool:
    return not _is_follow_up(header)
