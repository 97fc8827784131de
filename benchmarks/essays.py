"""Quality and speed of `muddypoint essays`.

    python benchmarks/essays.py quality FOLDER...
    python benchmarks/essays.py speed FOLDER

Each FOLDER holds source.txt and essays.csv.
"""

import csv
import resource
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from harness import distinct_answers, muddypoint, verdict
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

from muddypoint.essays.agreement import qwk, stratified
from muddypoint.essays.evaluation import TEST_SHARE
from muddypoint.essays.reading import read_essays
from muddypoint.essays.score_checks import scored
from muddypoint.essays.training import DEV_SHARE

RUNS = 3
TARGETS = {"blend refitted attn": 0.78, "rubric attn": 0.73}


def baselines(folder):
    """Two plain scorers, on the very splits that `essays evaluate` draws."""
    essays = scored(read_essays(str(folder / "essays.csv")).usable)
    rest, test = map(essays.take, stratified(essays.scores, TEST_SHARE, 0))
    kappas = defaultdict(list)
    for run in range(RUNS):
        train = rest.take(stratified(rest.scores, DEV_SHARE, run)[0])
        texts = [[document.text for document in part.documents] for part in (train, test)]
        lengths = [np.log1p([[len(text.split())] for text in part]) for part in texts]
        forest = RandomForestClassifier(min_samples_leaf=5, random_state=run).fit(lengths[0], train.scores)
        kappas["plain forest on word count"].append(qwk(test.scores, forest.predict(lengths[1])))
        words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True).fit(texts[0])
        tables = [sparse.hstack([words.transform(t), n]) for t, n in zip(texts, lengths, strict=True)]
        estimates = Ridge().fit(tables[0], train.scores).predict(tables[1])
        rounded = estimates.round().clip(train.scores.min(), train.scores.max())
        kappas["plain tf-idf ridge with word count"].append(qwk(test.scores, rounded))
    return {name: np.mean(values) for name, values in kappas.items()}


def quality(folders, scratch):
    table, p_values = defaultdict(list), defaultdict(list)
    for folder in folders:
        muddypoint(
            "essays",
            "evaluate",
            folder / "source.txt",
            folder / "essays.csv",
            "--runs",
            RUNS,
            "--out",
            scratch,
        )
        for name, kappa in baselines(folder).items():
            table[name].append(kappa)
        for name in ("qwk", "correlations"):
            for row in pq.read_table(scratch / name).to_pylist():
                subject, method, figure, _, _, p_value = row.values()
                label = f"{subject} {method or ''}".strip()
                table[label].append(figure)
                p_values[label].append("-" if p_value is None else f"{p_value:.3f}")
    for name, figures in table.items():
        print(
            f"{name:36}",
            *(f"{figure:.3f}" for figure in figures),
            f" mean {np.mean(figures):.3f}  p",
            *p_values[name],
        )
    for name, target in TARGETS.items():
        verdict(name, f"{np.mean(table[name]):.3f}", target, np.mean(table[name]) >= target)


def timed(*words):
    """The cost of a whole process, and its CPU time, which a busy machine changes less."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    cost = muddypoint("essays", *words)
    return cost, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def speed(folders, scratch):
    essays = folders[0] / "essays.csv"
    cost, cpu = timed("train", folders[0] / "source.txt", essays, "--out", scratch / "model")
    verdict("train", f"{cost}, {cpu:.0f} CPU-s", "300 s", cost.seconds < 300)
    texts = [essay.text for essay in read_essays(str(essays)).usable]
    for count in (len(texts), 10 * len(texts)):
        with (scratch / "new.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("essay_id", "text"), *enumerate(distinct_answers(texts, count))])
        cost, cpu = timed("score", scratch / "model", scratch / "new.csv", "--out", scratch / "scores")
        figure = f"{cost}, {count / cost.seconds:.0f} a second, {count / cpu:.0f} a CPU-second"
        verdict(f"score {count} essays", figure, "300 a second", count / cost.seconds >= 300)


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in ("quality", "speed"):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        {"quality": quality, "speed": speed}[sys.argv[1]](list(map(Path, sys.argv[2:])), Path(temporary))
