"""What makes a candidate a good label: who uses it, and what its words are."""

import numpy as np

from muddypoint.arrays import Floats, Ints, max_by, mean_by, sum_by, unit
from muddypoint.summarizer.phrases.candidates import Candidates
from muddypoint.summarizer.phrases.content import Content
from muddypoint.summarizer.phrases.token_features import LARGEST_CLASS

Table = dict[str, Floats]


def scaled(students: Ints | Floats, total: int) -> Floats:
    """The log of a count, as it would be in a class no larger than those in training."""
    return np.log1p(np.asarray(students, np.float32) * min(1.0, LARGEST_CLASS / max(total, 1)))


def label_features(content: Content, candidates: Candidates, marginals: Floats, terms: Table) -> Table:
    total = content.answers.students
    students = content.students_using(candidates.candidate, candidates.first, len(candidates))
    return {
        **_word_features(content, candidates, marginals, terms, students),
        **_neighbour_features(candidates, students, total),
        "students": scaled(students, total),
        "share": students / np.float32(max(total, 1)),
        "of_commonest": students / np.float32(students.max(initial=1)),
        "class_size": np.broadcast_to(scaled(np.array([total]), total), len(candidates)),
        "answer_length": np.full(len(candidates), np.log1p(len(content.words) / max(total, 1))),
    }


def _word_features(
    content: Content, candidates: Candidates, marginals: Floats, terms: Table, students: Ints
) -> Table:
    """Each fact about a term, for the candidate's first, last, lowest and highest term, and on average."""
    total, count = content.answers.students, len(content.stems)
    users = content.term_students
    highlighted = content.highlighted(marginals)
    sizes = np.bincount(content.answer)[content.answer]
    centre = unit(content.answer_vectors.sum(axis=0))
    facts = terms | {
        "users": scaled(users, total),
        "focus": scaled(sum_by(content.term, highlighted / np.sqrt(sizes), count), total),
        "central": mean_by(content.term, content.word_vectors @ centre, count),
        "gist": mean_by(content.term, content.word_gists, count),
    }
    lengths = np.array([len(key) for key in candidates.keys])
    starts = np.cumsum(lengths) - lengths
    members = np.array([term for key in candidates.keys for term in key])
    values = np.stack(list(facts.values()), axis=1)[members]
    summaries = {
        "first": values[starts],
        "last": values[starts + lengths - 1],
        "min": np.minimum.reduceat(values, starts),
        "max": np.maximum.reduceat(values, starts),
        "mean": np.add.reduceat(values, starts) / lengths[:, None],
    }
    return {
        **{f"{name}_{how}": table[:, i] for how, table in summaries.items() for i, name in enumerate(facts)},
        "words": lengths,
        "one_word": lengths == 1,
        "two_words": lengths == 2,
        "cohesion": students / np.minimum.reduceat(users[members], starts),
        "coverage": students / np.maximum.reduceat(users[members], starts),
    }


def _neighbour_features(candidates: Candidates, students: Ints, total: int) -> Table:
    """How many of a candidate's users go on to write the same longer phrase."""
    numbers = {key: number for number, key in enumerate(candidates.keys)}
    features: Table = {}
    for side, shorten in (("left", slice(1, None)), ("right", slice(None, -1))):
        shorter = np.array([numbers.get(key[shorten], -1) for key in candidates.keys])
        longer = max_by(shorter[shorter >= 0], students[shorter >= 0], len(candidates))
        features[f"extends_{side}"] = longer / students
        features[f"extenders_{side}"] = scaled(longer, total)
        features[f"of_shorter_{side}"] = np.where(shorter >= 0, students / students[shorter], 0)
    return features
