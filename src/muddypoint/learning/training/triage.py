"""Teaching the stances, what raises nothing, and what a person should read."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from muddypoint.arrays import Floats
from muddypoint.learning.corpus.references import ConcernExample
from muddypoint.learning.training.examples import Example
from muddypoint.learning.training.lessons import Lesson
from muddypoint.learning.training.networks import Table, Wordings, fit_classifier, fit_network
from muddypoint.summarizer.encoding.encoder import Encoder
from muddypoint.summarizer.model.network import Network
from muddypoint.summarizer.phrases.classifying import Classifier
from muddypoint.summarizer.phrases.clauses import clause_rows
from muddypoint.summarizer.phrases.encoded import start_encoding
from muddypoint.summarizer.phrases.marking import Marks
from muddypoint.summarizer.phrases.triage import (
    FINE_STANCES,
    TO_STANCE,
    Detector,
    describe_answers,
    describe_clauses,
    describe_stretches,
    passages,
)
from muddypoint.summarizer.phrases.words import Words

_ASKED_FOR = 0.15
_CONCERNS_A_BATCH = 25
# Missing a cry for help costs more than reading a harmless answer.
_CONCERN_THRESHOLD = 0.15


def teaches_stances(lessons: Sequence[Lesson]) -> bool:
    return len({stance for lesson in lessons for stance in lesson.stances or ()}) == len(FINE_STANCES)


def train_prompts(examples: Sequence[Example], seed: int) -> Network:
    table = Table()
    for example in examples:
        if stances := example.lesson.stances:
            shares = TO_STANCE[[stances[one.issue] for one in example.lesson.marked]].mean(axis=0)
            table.add({"prompt[]": example.encoded.prompt_vector[None]}, shares[None] > _ASKED_FOR)
    return fit_network(table, seed, hidden=(24,), members=1, passes=40, penalty=0.3)


def train_clause_stances(
    examples: Sequence[Example], marks: Sequence[Marks], asked: Sequence[Floats], seed: int, min_courses: int
) -> Classifier:
    table = Wordings()
    for example, own, prompt in zip(examples, marks, asked, strict=True):
        if stances := (lesson := example.lesson).stances:
            clauses = clause_rows(lesson.words, own, sorted({one.answer for one in lesson.marked}))
            found = {
                rows: stances[issue]
                for rows in clauses
                if (issue := lesson.highlighted_issue(rows)) is not None
            }
            if found:
                described = describe_clauses(example.encoded, list(found), prompt)
                table.add_described(described, np.array(list(found.values())), lesson.course)
    return fit_classifier(table, seed, min_courses, most_grams=4_000)


def teaches_nothing(lessons: Sequence[Lesson]) -> bool:
    return any(lesson.nothing.any() for lesson in lessons)


def train_nothing(
    examples: Sequence[Example], marks: Sequence[Marks], asked: Sequence[Floats], seed: int, min_courses: int
) -> Detector:
    table = Wordings()
    for example, own, prompt in zip(examples, marks, asked, strict=True):
        if (lesson := example.lesson).reference.nothing is not None:
            table.add_described(describe_answers(example.encoded, own, prompt), lesson.nothing, lesson.course)
    return Detector(classifier=fit_classifier(table, seed, min_courses), threshold=0.5)


def train_concern(
    examples: Sequence[Example],
    concerns: Sequence[ConcernExample],
    encoder: Encoder,
    seed: int,
    min_courses: int,
) -> Detector:
    """Ordinary classes are all harmless. A passage with only a part of a concern is left out."""
    table = Wordings()
    for example in examples:
        stretches = passages(example.encoded)
        described = describe_stretches(example.encoded, stretches)
        table.add_described(described, np.zeros(len(stretches), bool), example.lesson.course)
    for language, found in groupby(sorted(concerns, key=lambda one: one.language), lambda one: one.language):
        own = list(found)
        for start in range(0, len(own), _CONCERNS_A_BATCH):
            batch = own[start : start + _CONCERNS_A_BATCH]
            encoded = start_encoding(Words.of([one.text for one in batch], language), "", encoder)()
            alarming = [rows for n, one in enumerate(batch) if (rows := one.rows_in(encoded.words, n))]
            known = dict.fromkeys(alarming, True)
            for rows in passages(encoded):
                shares = [len(set(rows) & set(one)) / len(one) for one in alarming]
                if (share := max(shares, default=0)) == 0 or share > 0.6:
                    known[rows] = share > 0
            described = describe_stretches(encoded, list(known))
            table.add_described(described, np.array(list(known.values())), f"concerns {language} {start}")
    return Detector(classifier=fit_classifier(table, seed, min_courses), threshold=_CONCERN_THRESHOLD)
