"""Training batches of one fixed shape, each with parts of a few classes."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from muddypoint.arrays import Floats
from muddypoint.learning.corpus.references import ConcernExample
from muddypoint.learning.training.lessons import Lesson
from muddypoint.summarizer.encoding.encoder import WINDOW_WORDS, Transformer
from muddypoint.summarizer.phrases.clauses import clause_rows
from muddypoint.summarizer.phrases.marking import Marks
from muddypoint.summarizer.phrases.triage import STANCES, TO_STANCE
from muddypoint.summarizer.phrases.words import Words

ROWS, WIDTH, STRETCHES = 20, 64, 192
UNKNOWN = -1
_CLASS_PIECES = 480


class Stretch(NamedTuple):
    """Some words of a text, and what is known of them. Those with `issues` are compared with their class."""

    rows: range
    issues: frozenset[int] | None = None
    stance: int = UNKNOWN
    nothing: int = UNKNOWN
    concern: int = UNKNOWN


@dataclass(frozen=True, slots=True)
class Text:
    """`windows` has each word's pieces, and `targets` its edges and whether it is a key, or UNKNOWN."""

    windows: list[list[list[int]]]
    targets: Floats
    stretches: list[Stretch]
    asked: Floats = field(default_factory=lambda: np.zeros(len(STANCES)))

    @property
    def size(self) -> int:
        return sum(2 + sum(map(len, window)) for window in self.windows)


def class_texts(lesson: Lesson, transformer: Transformer) -> list[Text]:
    """Its answers, and the labels of its shared issues as if students had written them."""
    words, (edges, has_edges), (keys, has_keys) = lesson.words, lesson.edges(), lesson.keys()
    targets = np.column_stack(
        [np.where(has_edges[:, None], edges, UNKNOWN), np.where(has_keys, keys, UNKNOWN)]
    )
    marks = Marks(*np.column_stack([edges, keys]).T.astype(np.float32))
    stances = lesson.stances
    asked = (
        TO_STANCE[[stances[m.issue] for m in lesson.marked]].mean(axis=0)
        if stances
        else np.zeros(len(STANCES))
    )
    texts = []
    for answer, (first, stop) in enumerate(pairwise(words.answer_edges.tolist())):
        nothing = UNKNOWN if lesson.reference.nothing is None else int(lesson.nothing[answer])
        is_whole = not (lesson.nothing[answer] or edges[first:stop].any())
        stretches = [
            Stretch(
                range(stop - first), lesson.issues[answer] if is_whole else None, nothing=nothing, concern=0
            )
        ]
        for rows in clause_rows(words, marks, [answer]) if edges[first:stop].any() else ():
            if (issue := lesson.highlighted_issue(rows)) is not None:
                own = range(rows.start - first, rows.stop - first)
                stretches.append(Stretch(own, frozenset([issue]), stances[issue] if stances else UNKNOWN))
        texts.append(Text(_windows(words, first, stop, transformer), targets[first:stop], stretches, asked))
    for number, bullet in enumerate(lesson.reference.bullets):
        if len(bullet.students) > 1 and bullet.phrase.strip():
            label = Words.of([bullet.phrase], words.language)
            texts.append(_unmarked(label, Stretch(range(len(label)), frozenset([number])), transformer))
    return texts


def concern_text(example: ConcernExample, transformer: Transformer) -> Text:
    words = Words.of([example.text], example.language)
    rows = example.rows_in(words) or range(len(words))
    return _unmarked(words, Stretch(rows, concern=int(example.concern is not None)), transformer)


def _unmarked(words: Words, stretch: Stretch, transformer: Transformer) -> Text:
    return Text(_windows(words, 0, len(words), transformer), np.full((len(words), 4), UNKNOWN), [stretch])


def _windows(words: Words, first: int, stop: int, transformer: Transformer) -> list[list[list[int]]]:
    """Sentences, cut where they would not fit a row."""
    windows: list[list[list[int]]] = []
    size = 0
    for row in range(first, stop):
        pieces = transformer.pieces(words.usual[row])
        is_new = row == first or words.sentence[row] != words.sentence[row - 1]
        if is_new or size + len(pieces) > WIDTH - 2 or len(windows[-1]) == WINDOW_WORDS:
            windows.append([])
            size = 0
        windows[-1].append(pieces)
        size += len(pieces)
    return windows


def shuffled_parts(
    classes: Sequence[list[Text]], extras: Sequence[Text], generator: random.Random
) -> list[list[Text]]:
    """Every text once. A large class is dealt into several parts, and the extras among all the parts."""
    parts = []
    for texts in classes:
        count, dealt = (
            -(-sum(text.size for text in texts) // _CLASS_PIECES),
            generator.sample(texts, len(texts)),
        )
        parts += [dealt[start::count] for start in range(count)]
    generator.shuffle(parts)
    dealt = generator.sample(extras, len(extras))
    return [part + dealt[number :: len(parts)] for number, part in enumerate(parts)]


def batches(parts: Sequence[list[Text]], transformer: Transformer) -> Iterator[dict[str, np.ndarray]]:
    """Each batch takes the first of the waiting parts that still fit."""
    waiting = list(parts)
    while waiting:
        taken, room, stretches = [waiting.pop(0)], int(ROWS * WIDTH * 0.97), STRETCHES
        for part in [taken[0], *waiting[:30]]:
            size, count = sum(text.size for text in part), sum(len(text.stretches) for text in part)
            if part is taken[0] or (size <= room and count <= stretches):
                room, stretches = room - size, stretches - count
                taken += [] if part is taken[0] else [part]
        waiting[:30] = [part for part in waiting[:30] if not any(part is other for other in taken)]
        yield _pack(taken, transformer)


def _pack(parts: Sequence[list[Text]], transformer: Transformer) -> dict[str, np.ndarray]:
    """Several windows share a row, and each attends to itself alone. One that finds no room is left out."""
    texts = [(number, text) for number, part in enumerate(parts) for text in part]
    firsts = np.cumsum([0, *(len(text.targets) for _, text in texts)])
    windows = list(chain.from_iterable(text.windows for _, text in texts))
    starts = np.cumsum([0, *map(len, windows)])
    ids, positions, owners = np.zeros((3, ROWS, WIDTH), np.int32)
    words, used = np.full((ROWS, WIDTH), ROWS * WIDTH, np.int32), np.zeros(ROWS, int)
    for number in sorted(range(len(windows)), key=lambda n: -sum(map(len, windows[n]))):
        pieces = [transformer.start, *chain.from_iterable(windows[number]), transformer.end]
        if len(free := np.flatnonzero(used + len(pieces) <= WIDTH)) and starts[number + 1] <= ROWS * WIDTH:
            row, place = free[0], slice(used[free[0]], used[free[0]] + len(pieces))
            ids[row, place], positions[row, place], owners[row, place] = (
                pieces,
                range(len(pieces)),
                number + 1,
            )
            words[row, place][1:-1] = np.repeat(
                range(*starts[number : number + 2]), list(map(len, windows[number]))
            )
            used[row] = place.stop
    is_placed = np.isin(np.arange(ROWS * WIDTH), words)
    targets = np.full((ROWS * WIDTH, 4), UNKNOWN, np.float32)
    targets[: firsts[-1]] = np.concatenate([text.targets for _, text in texts])[: ROWS * WIDTH]
    targets[~is_placed] = UNKNOWN
    stretches = [
        (number, text, one, slice(first + one.rows.start, first + one.rows.stop))
        for (number, text), first in zip(texts, firsts, strict=False)
        for one in text.stretches
        if is_placed[first + one.rows.start : first + one.rows.stop].sum() == len(one.rows)
    ][:STRETCHES]
    return {
        "ids": ids,
        "positions": positions,
        "owners": owners,
        "words": words,
        "targets": targets,
    } | _stretch_arrays(stretches)


def _stretch_arrays(stretches: Sequence[tuple[int, Text, Stretch, slice]]) -> dict[str, np.ndarray]:
    holds, asked = (
        np.zeros((STRETCHES, ROWS * WIDTH), np.float32),
        np.zeros((STRETCHES, len(STANCES)), np.float32),
    )
    classes, stances, nothing, concern = np.full((4, STRETCHES), UNKNOWN, np.int32)
    columns: dict[tuple[int, int], int] = {}
    raises = np.zeros((STRETCHES, sum(len(one.issues or ()) for _, _, one, _ in stretches)), bool)
    for row, (number, text, one, words) in enumerate(stretches):
        holds[row, words], asked[row] = 1, text.asked
        classes[row] = UNKNOWN if one.issues is None else number
        stances[row], nothing[row], concern[row] = one.stance, one.nothing, one.concern
        raises[row, [columns.setdefault((number, issue), len(columns)) for issue in one.issues or ()]] = True
    return {
        "holds": holds,
        "asked": asked,
        "classes": classes,
        "same": raises @ raises.T,
        "stances": stances,
        "nothing": nothing,
        "concern": concern,
    }
