"""Training the default summarizer's networks in order, each on what those before it give."""

from collections.abc import Callable, Sequence

import numpy as np

from muddypoint.errors import MuddypointError
from muddypoint.learning.corpus.references import ConcernExample
from muddypoint.learning.training import triage
from muddypoint.learning.training.classes import Solved, with_smaller
from muddypoint.learning.training.examples import Example
from muddypoint.learning.training.grouping import train_issues
from muddypoint.learning.training.labels import train_labeller
from muddypoint.learning.training.lessons import Lesson
from muddypoint.learning.training.marking import train_marker
from muddypoint.learning.training.similarity import train_similarity
from muddypoint.summarizer.encoding.encoder import Encoder
from muddypoint.summarizer.learned import Networks
from muddypoint.summarizer.phrases.clauses import clause_rows, make_clauses
from muddypoint.summarizer.phrases.triage import Stances, describe_clauses


def untaught(lessons: Sequence[Lesson], concerns: Sequence[ConcernExample]) -> list[str]:
    """What these have no examples of."""
    taught = {
        "phrases": any(lesson.marked for lesson in lessons),
        "stances": triage.teaches_stances(lessons),
        '"nothing to raise"': triage.teaches_nothing(lessons),
        "concerns": any(example.concern for example in concerns),
    }
    return [name for name, is_taught in taught.items() if not is_taught]


def train_networks(
    examples: Sequence[Example],
    concerns: Sequence[ConcernExample],
    encoder: Encoder,
    shipped: Networks | None,
    seed: int,
    min_courses: int,
    announce: Callable[[str], object] = lambda step: None,
) -> Networks:
    """What the examples cannot teach is taken from `shipped`, which must have the same adapter."""
    if len(examples) < 2:
        raise MuddypointError("the corpus has too little to learn from: training needs at least 2 groups")
    lessons = [example.lesson for example in examples]
    announce("Training the phrase tagger")
    kept = shipped if not triage.teaches_stances(lessons) else None
    prompts = kept.stances.prompts if kept else triage.train_prompts(examples, seed)
    asked = [prompts.predict({"prompt[]": example.encoded.prompt_vector}) for example in examples]
    marker = train_marker(examples, asked, shipped.marker if shipped else None, seed, min_courses)
    marks = [marker.mark(example.encoded, own) for example, own in zip(examples, asked, strict=True)]

    announce("Training the kinds of answer")
    known = (examples, marks, asked, seed, min_courses)
    stances = kept.stances if kept else Stances(prompts=prompts, clauses=triage.train_clause_stances(*known))
    nothing = (
        shipped.nothing if shipped and not triage.teaches_nothing(lessons) else triage.train_nothing(*known)
    )
    concern = (
        shipped.concern
        if shipped and not any(one.concern for one in concerns)
        else triage.train_concern(examples, concerns, encoder, seed, min_courses)
    )

    announce("Training the similarity of pairs")
    classes = []
    for example, own, prompt in zip(examples, marks, asked, strict=True):
        lesson, encoded = example.lesson, example.encoded
        if rows := clause_rows(lesson.words, own, np.flatnonzero(~lesson.nothing).tolist()):
            chances = stances.clauses.predict(*describe_clauses(encoded, rows, prompt))
            classes.append(Solved.of(lesson, make_clauses(encoded, own, rows, chances, 0)))
    similarity = train_similarity(classes, seed)

    announce("Training communities and labels")
    classes = list(with_smaller(classes, seed + 1))
    scored = [similarity.score(solved.clauses, solved.lesson.copies) for solved in classes]
    issues = train_issues(classes, scored, seed)
    labeller = train_labeller(classes, scored, issues, seed)
    return Networks(
        stances=stances,
        marker=marker,
        nothing=nothing,
        concern=concern,
        similarity=similarity,
        issues=issues,
        labeller=labeller,
    )
