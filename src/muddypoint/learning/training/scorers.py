"""Training the default system's networks, each on the output of the one before."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from muddypoint.arrays import Features, Flags, Floats
from muddypoint.errors import MuddypointError
from muddypoint.learning.training.examples import Example
from muddypoint.learning.training.gold import NO_COLOUR, Gold
from muddypoint.learning.training.networks import fit_network
from muddypoint.learning.training.probe import TermSample, train_probe, unseen_probes
from muddypoint.summarizer.default import Scorers
from muddypoint.summarizer.model.network import Network
from muddypoint.summarizer.phrases.candidates import Candidates
from muddypoint.summarizer.phrases.crf import Tagger
from muddypoint.summarizer.phrases.extractor import OUTPUTS, Described
from muddypoint.summarizer.phrases.shortlist import Shortlist
from muddypoint.summarizer.similarity.phrase_features import phrase_features
from muddypoint.summarizer.similarity.scoring import score_support
from muddypoint.summarizer.similarity.support_features import support_features

FEWEST_GROUPS = 2


def train_scorers(examples: Sequence[Example], tagger: Tagger, seed: int) -> Scorers:
    examples = [example for example in examples if example.candidates and example.gold]
    if len(examples) < FEWEST_GROUPS:
        raise MuddypointError(
            f"training needs at least {FEWEST_GROUPS} groups with annotated topics; got {len(examples)}"
        )
    samples = [TermSample.of(example.content, example.gold) for example in examples]
    described = [
        Described.of(example.content, example.candidates, tagger, probe)
        for example, probe in zip(examples, unseen_probes(samples), strict=True)
    ]
    labels = _train_labels(described, examples, seed)
    shortlists = [(d.shortlist(labels), example.gold) for d, example in zip(described, examples, strict=True)]
    shortlists = [(shortlist, gold) for shortlist, gold in shortlists if shortlist]
    support = _train_support(shortlists, seed)
    return Scorers(
        probe=train_probe(samples),
        labels=labels,
        support=support,
        same=_train_same(shortlists, support, seed),
    )


def _train_labels(described: Sequence[Described], examples: Sequence[Example], seed: int) -> Network:
    targets = [np.mean([_label_targets(e.candidates, gold) for gold in e.gold], axis=0) for e in examples]
    features = [group.features for group in described]
    return fit_network(features, targets, seed=seed, hidden=(64, 32), members=10, passes=10, penalty=0.6)


def _label_targets(candidates: Candidates, gold: Gold) -> Floats:
    terms, pairs, keys = gold.label_terms(), gold.label_pairs(), candidates.keys
    likeness = gold.likeness(keys) ** 2
    sizes = gold.supports.sum(axis=1)
    targets = {
        "quality": likeness.max(axis=1),
        "pairs": [sum(pair in pairs for pair in pairwise(key)) / max(len(key) - 1, 1) for key in keys],
        "precision": [len(terms.intersection(key)) / len(key) for key in keys],
        "major": (likeness * sizes / max(sizes.max(), 1)).max(axis=1),
    }
    return np.array([targets[name] for name in OUTPUTS], np.float32).T


def _train_support(shortlists: Sequence[tuple[Shortlist, Sequence[Gold]]], seed: int) -> Network:
    """A phrase that resembles an annotator's label should be supported by the answers in that colour."""
    features, targets, weights = [], [], []
    for shortlist, golds in shortlists:
        columns = support_features(shortlist)
        for gold in golds:
            likeness, colours = gold.likeness(shortlist.candidates.keys), gold.colours(shortlist.candidates)
            topic = (likeness + 0.3 * (colours[:, None] == np.arange(len(gold.labels)))).argmax(axis=1)
            closeness = likeness[np.arange(len(topic)), topic]
            stands_for = (closeness >= 0.5) | ((colours == topic) & (closeness > 0))
            supports = gold.supports[topic]
            chosen = np.broadcast_to((stands_for & supports.any(axis=1))[:, None], supports.shape)
            features.append(_where(columns, chosen))
            targets.append(supports[chosen])
            weights.append(np.broadcast_to(closeness[:, None], chosen.shape)[chosen])
    return fit_network(features, targets, weights=weights, seed=seed, hidden=(32,), passes=6, penalty=0.03)


def _train_same(
    shortlists: Sequence[tuple[Shortlist, Sequence[Gold]]], support: Network, seed: int
) -> Network:
    """Phrases of one colour are alike, and phrases of two colours are not. Good labels matter most."""
    features, targets, weights = [], [], []
    for shortlist, golds in shortlists:
        columns = phrase_features(shortlist, score_support(shortlist, support))
        quality = np.maximum(shortlist.facts["quality"], 0.02)
        for gold in golds:
            colours = gold.colours(shortlist.candidates)
            chosen = np.triu(np.outer(colours != NO_COLOUR, colours != NO_COLOUR), 1)
            features.append(_where(columns, chosen))
            targets.append((colours[:, None] == colours)[chosen])
            weights.append(10 * np.outer(quality, quality)[chosen])
    return fit_network(features, targets, weights=weights, seed=seed, hidden=(24,), passes=4)


def _where(columns: Features, chosen: Flags) -> Features:
    return {name: np.broadcast_to(column, chosen.shape)[chosen] for name, column in columns.items()}
