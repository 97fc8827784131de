"""Measure `ask`: its ranking beside term frequency and BM25, and its time on a large store.

python benchmarks/ask.py CORPUS [--store STORE] [--only ranking speed] [--tuning] [--keep FOLDER]
"""

import argparse
import random
import resource
import statistics
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
from harness import corpus_rows, distinct_answers, muddypoint, verdict

from muddypoint.errors import MuddypointError
from muddypoint.learning.corpus.reading import read_corpus
from muddypoint.query.batches import Batch
from muddypoint.query.rankings import RANKINGS
from muddypoint.query.search import Search
from muddypoint.query.terms import parse_query
from muddypoint.store.opening import open_store
from muddypoint.store.tables import RESPONSES, ResponseRow

MEASURES = ("groups MAP", "answers MAP", "within group MAP", "first sentence")
QUERIES = (
    "how is the standard error different from the sd",
    "magnetic flux",
    "UDF",
    "what was confusing about the matlab functions in the class assignment",
)


def labels_of(groups):
    """For each label, whatever its case, the students highlighted for it in each group."""
    labels = defaultdict(lambda: defaultdict(set))
    for one in groups:
        for bullet in (bullet for annotation in one.annotations for bullet in annotation.topics):
            for highlight in bullet.highlights:
                labels[bullet.phrase.casefold().strip()][tuple(one.group.key)].add(highlight.student)
    return labels


def average_precision(ranked, relevant):
    ranks = [rank for rank, one in enumerate(ranked, 1) if one in relevant]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(relevant)


def judge(batch, label, gold, ranking, topical_only=False):
    try:
        if topical_only:
            label = " ".join(word.text for word in parse_query(label).words if word.topical)
        search = Search([batch], label, ranking)
    except MuddypointError:
        return [0.0] * len(MEASURES)
    found = search.evidence
    answers = list(zip((found.names[d] for d in found.documents), found.ids.to_pylist(), strict=True))
    # The batch is shuffled, so ties fall at random, and the same way for every system.
    ranked = [answers[row] for row in np.argsort(-search.text_scores, kind="stable")]
    relevant = {(name, student) for name, students in gold.items() for student in students}
    within = [average_precision([s for n, s in ranked if n == name], gold[name]) for name in gold]
    firsts = [search.hit(found.names.index(name), 1).sentences for name in gold]
    return [
        average_precision([found.names[document] for document in search.best()], gold),
        average_precision(ranked, relevant),
        statistics.mean(within),
        statistics.mean(bool(s) and s[0].response_id in gold[n] for s, n in zip(firsts, gold, strict=True)),
    ]


def ranking(args, scratch):
    corpus = read_corpus(args.corpus)
    courses = sorted({one.group.key.course for one in corpus})[0 if args.tuning else 1 :: 2]
    groups = [one for one in corpus if one.group.key.course in courses]
    rows = [
        r.key._asdict() | {"student": r.student, "response_id": r.response_id, "text": r.text}
        for one in groups
        for r in one.group.responses
    ]
    random.Random(0).shuffle(rows)
    batch, labels = Batch.of_responses(pa.Table.from_pylist(rows)), labels_of(groups)
    print(f"{len(labels)} labels, {len(groups)} groups, {len(rows)} answers; courses {', '.join(courses)}")
    systems = {name: (system, False) for name, system in RANKINGS.items()}
    systems["bm25, topical words"] = (RANKINGS["bm25"], True)
    scores = {}
    print(f"{'':20}", *MEASURES, sep=" | ")
    for name, system in systems.items():
        scores[name] = np.array([judge(batch, label, gold, *system) for label, gold in labels.items()])
        print(f"{name:20}", *(f"{mean:.3f}" for mean in scores[name].mean(axis=0)), sep=" | ", flush=True)
    for baseline in ("tf", "bm25"):
        gains = scores["qtc"] - scores[baseline]
        means, errors = gains.mean(axis=0), gains.std(axis=0, ddof=1) / np.sqrt(len(gains))
        figure = ", ".join(f"{mean:+.3f} ± {error:.3f}" for mean, error in zip(means, errors, strict=True))
        verdict(f"qtc less {baseline}, with standard errors", figure, "none below 0", means.min() >= 0)


def write_large_store(folder, corpus, courses=800, groups=50_000, responses=1_000_000):
    """Only `responses` is filled: `ask` reads no other table."""
    rows, rng = corpus_rows(corpus), random.Random(0)
    texts = distinct_answers([row["response"] for row in rows], responses)
    prompts = sorted({row["prompt"] for row in rows})[:2]
    size = responses // groups
    with open_store(folder, "benchmark") as store:
        for number in range(courses):
            course, students = f"course {number}", [rng.randbytes(8).hex() for _ in range(2 * size)]
            answers = [
                ResponseRow(
                    *(course, str(turn // 2 + 1), prompts[turn % 2], rng.randbytes(12).hex(), student, text),
                    *(None, "made up", False, []),
                )
                for turn, group in enumerate(range(number, groups, courses))
                for student, text in zip(rng.sample(students, size), texts[group::groups], strict=True)
            ]
            store.write(RESPONSES, course, answers)


def timed(name, seconds, *words):
    def children():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = children()
    cost = min(muddypoint("ask", *words) for _ in range(3))
    verdict(name, f"{cost}, {(children() - before) / 3:.2f} CPU s", f"{seconds} s", cost.seconds < seconds)


def speed(args, scratch):
    small, large = Path(args.store or scratch / "corpus"), Path(args.keep or scratch / "large")
    if not small.exists():
        muddypoint("summarize", Path(args.corpus) / "responses.csv", "--out", small)
    if not large.exists():
        # In a process of its own, because a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_large_store, large, args.corpus).result()
    for query in QUERIES:
        timed(f"corpus, {query!r}", 1, small, query)
        timed(f"1M answers, {query!r}", 3, large, query)
    timed("1M answers, one course", 1, large, QUERIES[0], "--course", "course 7")


PARTS = {"speed": speed, "ranking": ranking}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--store", help="a store of the corpus, to save making one")
    parser.add_argument("--keep", help="where to keep the large store between runs")
    parser.add_argument("--tuning", action="store_true", help="rank the tuning courses, not the others")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in args.only:
            PARTS[part](args, Path(folder))
