"""Take one part out of the default summarizer at a time, and score it on courses it was not trained on.

python benchmarks/ablation.py CORPUS --scorer SCORE_PY --out DIR --folds 3
"""

from collections import defaultdict
from dataclasses import replace
from unittest.mock import patch

import networkx as nx
import numpy as np
from quality import arguments, course_folds, course_of, fit, load_examples, score, summarize

from muddypoint.learning.training.networks import fit_network
from muddypoint.learning.training.scorers import train_scorers
from muddypoint.summarizer.communities.graph import Phrase
from muddypoint.summarizer.communities.seeded import Community
from muddypoint.summarizer.phrases.contrasts import Contrasts

LEFT_OUT_FEATURES = {
    "no-crf": ("crf_", "focus", "highlighted"),
    "no-vectors": ("probe", "central", "gist", "cosine", "closest", "mean_word", "peers", "margin"),
}


def without_features(marks):
    def fit_without(features, *args, **options):
        kept = [
            {k: v for k, v in group.items() if not any(mark in k for mark in marks)} for group in features
        ]
        return fit_network(kept, *args, **options)

    return patch("muddypoint.learning.training.scorers.fit_network", fit_without)


def louvain(graph, most):
    """Each community is labelled by its best phrase."""
    communities = []
    for nodes in nx.community.louvain_communities(graph, seed=0):
        if phrases := sorted(node for node in nodes if isinstance(node, Phrase)):
            label = max(phrases, key=lambda phrase: graph.nodes[phrase]["merit"])
            communities.append(Community(label.number, (), dict.fromkeys(sorted(nodes - set(phrases)), 1.0)))
    return communities


CHANGED_STAGES = {
    "full": patch.dict({}),
    "louvain": patch("muddypoint.summarizer.default.seeded_communities", louvain),
    "no-same-issue-edges": patch("muddypoint.summarizer.communities.seeded._likeness", lambda *_: 0.0),
    "no-coverage": patch("muddypoint.summarizer.communities.seeded._reach", lambda *_: 1.0),
    "no-contrasts": patch.object(Contrasts, "of", lambda content: Contrasts({}, {}, set())),
    "no-label-rules": patch(
        "muddypoint.summarizer.phrases.extractor.well_formed", lambda _, c, f: np.ones(len(c), bool)
    ),
    "one-issue-per-answer": patch("muddypoint.summarizer.labels.mentions._separator", lambda *_: None),
}


def main():
    args = arguments(__doc__)
    _, examples = load_examples(args.corpus)
    summaries = defaultdict(list)
    for fold in course_folds(sorted(set(map(course_of, examples))), args.folds):
        seen = [example for example in examples if course_of(example) not in fold]
        unseen = [example for example in examples if course_of(example) in fold]
        system = fit(seen)
        for name, change in CHANGED_STAGES.items():
            with change:
                summaries[name] += [summarize(system, example) for example in unseen]
        for name, marks in LEFT_OUT_FEATURES.items():
            with without_features(marks):
                variant = replace(
                    system, scorers=train_scorers([p.example for p in seen], system.tagger, seed=0)
                )
            summaries[name] += [summarize(variant, example) for example in unseen]
    for name, rows in summaries.items():
        score(args, name, rows)


if __name__ == "__main__":
    main()
