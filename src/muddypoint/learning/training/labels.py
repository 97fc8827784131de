"""Teaching what to call a community. It learns from the model's own communities, faults and all."""

from collections.abc import Sequence

import numpy as np

from muddypoint.learning.training.classes import Solved
from muddypoint.learning.training.networks import Table, fit_network
from muddypoint.summarizer.communities.support import find_communities
from muddypoint.summarizer.labels.choosing import Labeller
from muddypoint.summarizer.labels.features import Options, Setting
from muddypoint.summarizer.model.network import Network
from muddypoint.summarizer.similarity.scoring import Pairs

_LABELLED_COMMUNITIES = 6


def train_labeller(
    classes: Sequence[Solved], scored: Sequence[Pairs], issues: Network, seed: int
) -> Labeller:
    known: list[tuple[Options, set[str]]] = []
    for solved, pairs in zip(classes, scored, strict=True):
        lesson = solved.lesson
        setting = Setting.of(pairs.clauses, lesson.reference.prompt, lesson.words.language)
        for community in find_communities(pairs, lesson.copies, issues)[:_LABELLED_COMMUNITIES]:
            votes = np.bincount(
                [i for clause in community.clauses for i in lesson.issues[clause.answer]], minlength=1
            )
            if votes.max() > len(community.clauses) / 2:
                options = Options.of(community, setting)
                if options.terms and options.candidates:
                    known.append((options, lesson.labels[votes.argmax()]))
    table = Table()
    for options, label in known:
        table.add(options.term_features(), np.array([term in label for term in options.terms]))
    terms = fit_network(table, seed, hidden=(32,), members=2, passes=6)
    table = Table()
    for options, label in known:
        shared = options.holds @ np.array([term in label for term in options.terms], np.float32)
        overlap = 2 * shared / np.maximum(options.holds.sum(axis=1) + len(label), 1)
        features = options.label_features(terms.predict(options.term_features())[:, 0])
        table.add(features, overlap - overlap.mean())
    return Labeller(terms=terms, labels=fit_network(table, seed, hidden=(32,), members=2, passes=4))
