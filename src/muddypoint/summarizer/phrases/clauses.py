"""An answer's clauses: each is one phrase that states an issue, with the words around it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from muddypoint.arrays import Floats, Ints, unit
from muddypoint.summarizer.phrases.encoded import Encoded
from muddypoint.summarizer.phrases.marking import Marks
from muddypoint.summarizer.phrases.words import Terms, Words

KEY_WORDS = 6
_MOST_PER_ANSWER = 12
_LIKELY_PHRASE = 0.4
_LONGEST = 80

Span = tuple[int, int]


@dataclass(frozen=True, slots=True, repr=False)
class Clause:
    """`answer` numbers the group's distinct texts, and every span is in `text`.

    `vectors` are those of the whole clause, of its key words, and of the answer's key words.
    `key_vectors` are those of the single words at `key_places`.
    """

    answer: int
    text: str
    span: Span
    sentence: Span
    spans: Sequence[Span]
    lower: Sequence[str]
    terms: Sequence[Terms]
    mended: Sequence[str | None]
    marks: Marks
    vectors: Floats
    key_places: Ints
    key_vectors: Floats
    stance: Floats


def clause_rows(words: Words, marks: Marks, answers: Sequence[int]) -> list[range]:
    """A sentence without a phrase is no clause, but each of those answers keeps its likeliest sentence."""
    strengths = np.maximum.reduceat(marks.inside, words.sentence_edges[:-1]).tolist()
    edges = words.sentence_edges.tolist()
    firsts = np.searchsorted(words.sentence_edges, words.answer_edges).tolist()
    begins, inside = marks.begins.tolist(), marks.inside.tolist()
    found = []
    for answer in answers:
        sentences = range(firsts[answer], firsts[answer + 1])
        kept = [s for s in sentences if strengths[s] >= _LIKELY_PHRASE] or [
            max(sentences, key=strengths.__getitem__)
        ]
        own = [rows for s in kept for rows in _split(words, begins, inside, range(edges[s], edges[s + 1]))]
        # A clause without a word would join whichever bullet is nearest, and swell its count.
        own = list(filter(words.has_own_word, own))
        distinct = {tuple(words.lower[rows.start : rows.stop]): rows for rows in reversed(own)}.values()
        strongest = sorted(distinct, key=lambda rows: -max(inside[rows.start : rows.stop]))[:_MOST_PER_ANSWER]
        found += sorted(strongest, key=lambda rows: rows.start)
    return found


def _split(words: Words, begins: list[float], inside: list[float], sentence: range) -> Iterator[range]:
    """Cut after the first mark that follows a phrase, or else right after the phrase."""
    cuts, last, is_open = [sentence.start], None, False
    for row in sentence:
        if inside[row] < 0.5:
            is_open &= inside[row] >= _LIKELY_PHRASE
            continue
        if last is not None and (begins[row] > 0.5 or not is_open):
            cuts.append(next((r + 1 for r in range(last + 1, row) if not words.terms[r]), last + 1))
        last, is_open = row, True
    for start, stop in pairwise([*cuts, sentence.stop]):
        yield from (range(first, min(first + _LONGEST, stop)) for first in range(start, stop, _LONGEST))


def make_clauses(
    encoded: Encoded, marks: Marks, stretches: Sequence[range], stances: Floats, first_answer: int
) -> list[Clause]:
    words, vectors = encoded.words, encoded.word_vectors
    weights = marks.key + 0.01
    weighted = vectors * weights[:, None]
    by_answer = unit(np.add.reduceat(weighted, words.answer_edges[:-1]))
    clauses = []
    for rows, stance in zip(stretches, stances, strict=True):
        own, sentence = slice(rows.start, rows.stop), int(words.sentence[rows.start])
        answer = int(words.answer_of_sentence[sentence])
        places = np.argsort(-weights[own], kind="stable")[:KEY_WORDS]
        pooled = np.stack([vectors[own].sum(axis=0), weighted[own].sum(axis=0), by_answer[answer]])
        clauses.append(
            Clause(
                first_answer + answer,
                words.texts[answer],
                words.offsets(rows),
                words.offsets(range(*words.sentence_edges[sentence : sentence + 2])),
                words.spans[own],
                words.lower[own],
                words.terms[own],
                words.mended[own],
                marks.of_rows(rows),
                unit(pooled),
                places,
                vectors[own][places].astype(np.float16),
                stance,
            )
        )
    return clauses
