"""The paper's protocol: a stratified 40/20/40 split, QWK per scorer (H1) and feature correlations (H2)."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from muddypoint.arrays import Floats
from muddypoint.essays.agreement import Scale, correlation, qwk, stratified
from muddypoint.essays.components import Components
from muddypoint.essays.feedback.source_index import SourceIndex
from muddypoint.essays.forest import Forest
from muddypoint.essays.lexicon import WordVectors
from muddypoint.essays.material import Material, Scored
from muddypoint.essays.tables import CorrelationRow, QwkRow, RunRow
from muddypoint.essays.training import Announce, Trainer

FEWEST_TO_EVALUATE = 50
TEST_SHARE = 0.4
_RESAMPLES = 2000

# A name and a method of finding components.
Key = tuple[str, str | None]


class Evaluation(NamedTuple):
    qwk: list[QwkRow]
    correlations: list[CorrelationRow]
    runs: list[RunRow]
    sizes: tuple[int, int, int]


class _Measured(NamedTuple):
    mean: float
    low: float
    high: float
    p_value: float | None


def evaluate(
    index: SourceIndex,
    essays: Scored,
    methods: Sequence[str],
    vectors: WordVectors,
    manual: Components | None = None,
    seed: int = 0,
    runs: int = 1,
    announce: Announce = lambda _: None,
) -> Evaluation:
    """`seed` fixes the test essays. Each run draws train and dev afresh from the rest, and trains afresh.

    Every figure is compared with that of the first method.
    """
    rest, test = map(essays.take, stratified(essays.scores, TEST_SHARE, seed))
    scores: dict[Key, list[Floats]] = defaultdict(list)
    features: dict[Key, list[Floats]] = defaultdict(list)
    run_rows = []
    for run in range(runs):
        announce(f"Run {run + 1} of {runs}")
        trainer = Trainer(index, rest, vectors, manual, seed + run, announce)
        scores["word count", None].append(_by_word_count(trainer.material, test, seed + run))
        for method in methods:
            scorer = trainer.scorer("rubric", method)
            scores["rubric", method].append(scorer.scores(test.documents))
            counts = scorer.features(test.documents)
            features["npe", method].append(counts.npe.astype(float))
            features["spc", method].append(counts.spc.sum(axis=1).astype(float))
        if "attn" in methods:
            scores["coattention", None].append(trainer.scorer("coattention", "attn").scores(test.documents))
            blend = trainer.scorer("blend", "attn")
            scores["blend", "attn"].append(blend.scores(test.documents))
            scores["blend refitted", "attn"].append(trainer.refitted(blend).scores(test.documents))
        for (name, used), given in scores.items():
            settings = trainer.found(used).settings.items() if used else ()
            chosen = ", ".join(f"{setting}={value}" for setting, value in settings)
            run_rows.append(RunRow(seed + run, name, used, float(qwk(test.scores, given[-1])), chosen))
    kappas = _compare(qwk, test.scores, scores, lambda key: ("rubric", methods[0]), seed)
    correlations = _compare(correlation, test.scores, features, lambda key: (key[0], methods[0]), seed)
    return Evaluation(
        [QwkRow._make(key + measured) for key, measured in kappas.items()],
        [
            CorrelationRow._make(key + correlations[key])
            for key in sorted(correlations, key=lambda key: key[0])
        ],
        run_rows,
        (len(trainer.material.train.scores), len(trainer.material.dev.scores), len(test.scores)),
    )


def _by_word_count(material: Material, test: Scored, seed: int) -> Floats:
    train, dev, tested = (
        np.array([[len(document.words)] for document in part.documents], np.float32)
        for part in (material.train, material.dev, test)
    )
    forest = Forest.fit(train, material.train.scores, seed)
    return Scale.fit(forest.estimate(dev), material.dev.scores, material.levels).scores(
        forest.estimate(tested)
    )


def _compare(
    measure: Callable[[Floats, Floats], Floats],
    truth: Floats,
    given: Mapping[Key, list[Floats]],
    reference: Callable[[Key], Key],
    seed: int,
) -> dict[Key, _Measured]:
    """A paired bootstrap over the test essays, of each mean over the runs. p is two-sided."""
    draws = np.random.default_rng(seed).integers(len(truth), size=(_RESAMPLES, len(truth)), dtype=np.int32)
    redrawn = truth[draws]
    samples = {key: np.mean([measure(redrawn, run[draws]) for run in given[key]], axis=0) for key in given}
    results = {}
    for key, runs in given.items():
        differences = samples[key] - samples[reference(key)]
        tail = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
        low, high = np.percentile(samples[key], [2.5, 97.5]).tolist()
        results[key] = _Measured(
            float(np.mean([measure(truth, run) for run in runs])),
            low,
            high,
            None if key == reference(key) else min(2 * (tail + 1) / (_RESAMPLES + 1), 1.0),
        )
    return results
