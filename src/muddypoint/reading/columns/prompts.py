"""Name the prompt that a column of answers stands for."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from muddypoint.reading.cells import is_prose, sample
from muddypoint.reading.markup import clean
from muddypoint.reading.names import role_of
from muddypoint.reading.platforms import Platform
from muddypoint.reading.tables.table import Table
from muddypoint.reading.vocabulary import load, plain, word_set, words_of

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


def wordings_in_cells(table: Table, candidates: list[int]) -> dict[int, str]:
    """Columns such as "Q1" or "Q1 Text" that repeat the question of "Q1 Comment" in every row."""
    codes = {i: code for i in candidates if (code := _CODE.fullmatch(table.columns[i].name))}
    sharing = Counter(code[1].lower() for code in codes.values())
    wordings = {}
    for index, code in codes.items():
        cells = sample(table.columns[index].cells[:200])
        [(usual, count)] = Counter(cells).most_common(1) or [("", 0)]
        is_constant = count >= max(3, 0.9 * len(cells)) and is_prose(usual)
        is_for_wording = plain(code[2]) in ("", "text", "wording") or role_of(code[2]) == "prompt"
        if is_constant and is_for_wording and sharing[code[1].lower()] > 1:
            wordings[index] = f"{code[1]}: {usual}"
    return wordings


def prompt_names(table: Table, candidates: list[int], answers: Mapping[int, Sequence[str]]) -> dict[int, str]:
    """A name for each column of `answers`. Different questions never share one.

    A header that says little, such as "Q1 Comment" or a second "Please explain", is named after its question
    among `candidates`.
    """
    headers = {index: prompt_text(table.columns[index].name, table.platform) for index in candidates}
    headers |= wordings_in_cells(table, candidates)
    wordings = {
        code[1].lower(): i
        for i in reversed(candidates)
        if (code := _CODE.fullmatch(headers[i])) and _is_wording(code[2])
    }
    names = {index: headers[index] for index in answers}
    for index in answers:
        code = _CODE.fullmatch(headers[index])
        if code and _is_follow_up(code[2]) and (asked := wordings.get(code[1].lower())) is not None:
            names[index] = headers[asked] + (f" - {code[2].strip(' _:-')}" if asked in answers else "")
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
        questions = sorted(i for i in set(candidates) - set(indexes) if not _is_follow_up(headers[i]))
        copies: Counter[str] = Counter()
        for index in taken:
            before = bisect_left(questions, index)
            full = f"{headers[questions[before - 1]]} - {name}" if before else name
            copies[full] += 1
            names[index] = f"{full} ({copies[full]})" if copies[full] > 1 else full
    return names


def _is_wording(rest: str) -> bool:
    """Whether what follows a code is its question, as in "Q1: Pace", and not "Q1 Select Index"."""
    return not _is_follow_up(rest) and bool(re.match(r"\s*[:.)-] ", rest) or rest.count(" ") > 2)


def _is_follow_up(header: str) -> bool:
    return _FOLLOW_UP_WORDS.issuperset(re.sub(r"\d", " ", words_of(header)).split())
