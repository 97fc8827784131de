"""Find a table's questions: a column each (wide), or named row by row in another column (long)."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from muddypoint.reading.cells import sample, share
from muddypoint.reading.columns.free_text import CHOICES, EMPTY, IDENTITY, PROMPT, Verdict, judge
from muddypoint.reading.columns.prompts import prompt_names, prompt_text, wordings_in_cells
from muddypoint.reading.ignoring import matches
from muddypoint.reading.lecture_names import is_lecture_heading, is_only_a_lecture
from muddypoint.reading.markup import clean
from muddypoint.reading.names import (
    IDENTITY_ROLES,
    invites_writing,
    is_question,
    meaning,
    offers_choices,
    role_of,
)
from muddypoint.reading.spellings import one_spelling
from muddypoint.reading.tables.subheaders import is_free_text_type
from muddypoint.reading.tables.table import Column, Table
from muddypoint.reading.vocabulary import load, plain

_TYPE_NAMES = frozenset(map(plain, load("headers")["questions"]["type_columns"].split()))


@dataclass(frozen=True, slots=True)
class Question:
    """One column of answers, with each row's prompt. A row whose prompt is None is not free text."""

    index: int
    answers: Sequence[str] = field(repr=False)
    prompts: Sequence[str | None] = field(repr=False)
    lecture: str = ""


@dataclass(slots=True)
class Questions:
    """`kinds` says what each column was taken for, and `asked` the same of questions named in cells."""

    found: list[Question] = field(default_factory=list)
    kinds: dict[int, str] = field(default_factory=dict)
    asked: dict[str, str] = field(default_factory=dict)
    identities: list[Sequence[str]] = field(default_factory=list, repr=False)


def find_questions(table: Table, free: list[int], chosen: list[int], ignored: Sequence[str]) -> Questions:
    """`free` are the columns without another role, and `chosen` those that the user called prompts."""
    pairs = _pairs(table, free)
    if chosen:
        pairs = [pair for pair in pairs if pair[1] in chosen] if len(chosen) <= len(pairs) else []
    if pairs:
        return _long(table, pairs, ignored, forced=bool(chosen))
    return _wide(table, sorted({*free, *chosen}), chosen, ignored)


def _pairs(table: Table, free: list[int]) -> list[tuple[int, int]]:
    """Columns of (prompts, answers): "Question 1" with "Answer 1", or the best named of each."""
    names = {plain(table.columns[index].name): index for index in free}
    numbered_roles = {
        (role_of(match[1]), match[2]): index
        for name, index in names.items()
        if (match := re.fullmatch(r"(\D+)(?<!id)(\d+)", name))
    }
    numbered = [
        (index, numbered_roles["response", number])
        for (role, number), index in numbered_roles.items()
        if role == "prompt" and ("response", number) in numbered_roles
    ]
    ranked = sorted((found, index) for index in free if (found := meaning(table.columns[index].name)))
    prompts, answers, comments = (
        [index for found, index in ranked if found.role == role] for role in ("prompt", "response", "comment")
    )
    if answers and not (prompts and _are_questions(table.columns[prompts[0]])):
        prompts = [i for i in free if i not in answers and _are_questions(table.columns[i])] or prompts
    if numbered or not prompts or not (answers or comments):
        return numbered
    asked = sample(table.columns[prompts[0]].cells)
    # Beside "Comments" or "Reflection", a "Question" that differs in every row is the student's own.
    is_own = "question" in names and len(set(asked)) == len(asked) > 2
    if is_own and names.keys().isdisjoint(("prompt", "answer", "response")):
        return []
    texts = [i for i in answers + comments if judge("", sample(table.columns[i].cells), None, True) == PROMPT]
    return [(prompts[0], (texts or answers or comments)[0])]


def _are_questions(column: Column) -> bool:
    """Whether a column holds a few questions over and over, whatever its header."""
    values = sample(column.cells[:200])
    is_repeated = len(set(values)) <= len(values) / 3 and all(column.cells[:200])
    return is_repeated and share(lambda value: value.endswith(("?", "？")), values) >= 0.5


def _long(table: Table, pairs: list[tuple[int, int]], ignored: Sequence[str], forced: bool) -> Questions:
    texts = {answer: clean(table.columns[answer].cells, table.platform.is_html) for _, answer in pairs}
    types = next((column.cells for column in table.columns if plain(column.name) in _TYPE_NAMES), None)
    spelling = one_spelling([cell for prompt, _ in pairs for cell in table.columns[prompt].cells])
    names = {
        cell: prompt_text(usual, table.platform) or table.platform.default_prompt
        for cell, usual in spelling.items()
    }
    values = defaultdict(list)
    declared: dict[str, str] = {}
    default_type = "text" if table.columns[pairs[0][1]].heading.is_free_text else ""
    for prompt, answer in pairs:
        asked = list(map(names.__getitem__, table.columns[prompt].cells))
        for name, text in zip(asked, texts[answer], strict=True):
            values[name].append(text)
        declared |= dict(zip(asked, types, strict=True)) if types else {}
    verdicts = {
        name: PROMPT if forced else _judge_asked(name, answers, declared.get(name, default_type), table)
        for name, answers in values.items()
    }
    verdicts |= {name: Verdict("ignored") for name in values if any(matches(one, name) for one in ignored)}
    taken = _taken(verdicts)
    prompts = {cell: name if name in taken else None for cell, name in names.items()}
    questions = Questions(
        asked={name: PROMPT.kind if name in taken else v.kind for name, v in verdicts.items()},
        identities=[values[name] for name, verdict in verdicts.items() if verdict == IDENTITY],
    )
    for prompt, answer in pairs:
        questions.kinds |= {prompt: "names the prompt", answer: "answers"}
        if taken or not values:
            each = list(map(prompts.__getitem__, table.columns[prompt].cells))
            questions.found.append(Question(answer, texts[answer], each))
    return questions


def _judge_asked(name: str, answers: list[str], kind: str, table: Table) -> Verdict:
    if role_of(name) in IDENTITY_ROLES:
        return IDENTITY
    # In a table from no platform, answers count as free text unless the question offers choices.
    is_made = not table.platform.name and not kind and not offers_choices(name)
    if is_made and invites_writing(name):
        return PROMPT
    verdict = judge(name, sample(answers), is_free_text_type(kind), is_named=is_made)
    if is_made and verdict.kind in (CHOICES.kind, EMPTY.kind):
        return PROMPT
    return verdict._replace(doubtful=True) if is_made and verdict != PROMPT else verdict


def _wide(table: Table, free: list[int], chosen: list[int], ignored: Sequence[str]) -> Questions:
    candidates, forced = chosen or free, bool(chosen)
    texts = {index: clean(table.columns[index].cells, table.platform.is_html) for index in candidates}
    verdicts = {i: PROMPT if forced else _judge_column(table, i, sample(texts[i])) for i in candidates}
    verdicts |= dict.fromkeys(wordings_in_cells(table, free).keys() - chosen, Verdict("names the prompt"))
    names = {index: table.columns[index].name for index in candidates}
    if not forced and any(verdicts[i] == PROMPT and role_of(name) == "response" for i, name in names.items()):
        # Beside a column called "response", another must ask something to count.
        extra = [i for i, name in names.items() if role_of(name) != "response" and not is_question(name)]
        verdicts |= {index: Verdict("metadata") for index in extra if verdicts[index] == PROMPT}
    if PROMPT not in verdicts.values():
        # An unanswered question is not an error, and no reason to fall back on a doubtful column.
        empty = [i for i in candidates if verdicts[i] == EMPTY]
        asking = [i for i in empty if invites_writing(names[i]) and not role_of(names[i])]
        verdicts |= dict.fromkeys(asking or [i for i in empty if role_of(names[i]) == "response"], PROMPT)
        verdicts |= {
            i: EMPTY._replace(doubtful=True) for i in empty if verdicts[i] == EMPTY and "?" in names[i]
        }
    taken = _taken(verdicts)
    questions = Questions(kinds={i: PROMPT.kind if i in taken else v.kind for i, v in verdicts.items()})
    named = [index for index in taken if role_of(table.columns[index].name) == "response"]
    for index, name in prompt_names(table, free, {index: texts[index] for index in sorted(taken)}).items():
        if name != names[index] and plain(name) in map(plain, ignored):
            questions.kinds[index] = questions.asked[name] = "ignored"
            continue
        lecture = name if _is_a_lecture(name) else ""
        if lecture or not name or named == [index]:
            name = table.title or table.platform.default_prompt
        questions.found.append(Question(index, texts[index], [name] * len(table.numbers), lecture))
    return questions


def _judge_column(table: Table, index: int, values: list[str]) -> Verdict:
    column = table.columns[index]
    if not column.name:
        return Verdict("no header")
    if column.heading.alias and values and set(values) == {column.heading.alias}:
        return Verdict("multiple choice")
    is_named = role_of(column.name) == "response" or _is_a_lecture(column.name)
    name = "" if is_named else prompt_text(column.name, table.platform)
    return judge(name, values, _declared(column, table.columns[index - 1]), is_named)


def _is_a_lecture(name: str) -> bool:
    """The text after "Week 2:" may be a question, and must not be lost as the prompt."""
    return is_only_a_lecture(name) or (is_lecture_heading(name) and not is_question(name))


def _declared(column: Column, before: Column) -> bool | None:
    """Canvas gives a question's type in the column before it."""
    if plain(before.name) == "itemtype":
        return is_free_text_type(next(filter(None, before.cells), ""))
    return column.heading.is_free_text


def _taken(verdicts: dict) -> set:
    sure = {key for key, verdict in verdicts.items() if verdict == PROMPT}
    return sure or {
        key for key, verdict in verdicts.items() if verdict.doubtful and verdict.kind != "identity"
    }
