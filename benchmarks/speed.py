"""Time the main job through the CLI, Python and the PTransforms, each on a fresh store.

python benchmarks/speed.py CORPUS [--bertopic PYTHON PEER_SCRIPT] [--only PART...]
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from harness import corpus_rows, distinct_answers, muddypoint, run, verdict, write_rows

ENCODER_PASS = """
import csv, sys
from muddypoint.summarizer.encoding.encoder import load_encoder
load_encoder().encode([row["response"] for row in csv.DictReader(open(sys.argv[1], encoding="utf-8"))])
"""
TRANSFORMS = """
import sys, apache_beam as beam
from muddypoint.transforms import GroupResponses, ReadResponses, SummarizeGroups
with beam.Pipeline(runner="apache_beam.runners.portability.fn_api_runner.FnApiRunner") as pipeline:
    (pipeline | ReadResponses(sys.argv[1]))[0] | GroupResponses() | SummarizeGroups()
"""


def whole_corpus(args, scratch):
    responses = Path(args.corpus) / "responses.csv"
    ours = muddypoint("summarize", responses, "--out", scratch / "corpus")
    verdict("corpus, CLI", ours, "800 MB", ours.megabytes < 800)
    print("corpus, PTransforms:", run(sys.executable, "-c", TRANSFORMS, responses))
    floor = run(sys.executable, "-c", ENCODER_PASS, responses)
    print(f"one bare encoder pass: {floor}; the CLI takes {ours.seconds / floor.seconds:.2f}x that")
    if args.bertopic:
        peer = run(*args.bertopic, responses, scratch / "bertopic.csv", "default")
        ratio = peer.seconds / ours.seconds
        verdict("BERTopic", f"{peer}; the CLI is {ratio:.1f}x faster", "5x", ratio >= 5)


def one_lecture(args, scratch):
    from muddypoint import summarize

    groups = defaultdict(list)
    for row in corpus_rows(args.corpus):
        groups[row["course"], row["lecture"], row["prompt"]].append(row)
    lectures = [rows[:50] for rows in groups.values() if len(rows) >= 50]
    files = [write_rows(scratch / f"{i}.csv", rows) for i, rows in enumerate(lectures[:5])]
    seconds = statistics.median(muddypoint("summarize", f, "--out", f.with_suffix("")).seconds for f in files)
    verdict("50 answers, CLI", f"{seconds:.2f} s", "3 s", seconds < 3)
    seconds = statistics.median(muddypoint("--help").seconds for _ in range(5))
    verdict("--help", f"{seconds:.2f} s", "0.3 s", seconds < 0.3)
    times = []
    for rows in lectures:
        started = time.perf_counter()
        summarize(rows)
        times.append(1000 * (time.perf_counter() - started))
    median = statistics.median(times[1:])
    figure = f"median {median:.0f} ms, slowest {max(times[1:]):.0f} ms of {len(times) - 1} lectures"
    verdict("50 answers, warm summarize()", figure, "100 ms", median < 100)


def one_huge_group(args, scratch):
    texts = [row["response"] for row in corpus_rows(args.corpus)]
    costs = {}
    for size in (2_000, 20_000):
        rows = ({"student": i, "response": text} for i, text in enumerate(distinct_answers(texts, size)))
        costs[size] = muddypoint(
            "summarize", write_rows(scratch / "mooc.csv", rows), "--out", scratch / f"mooc{size}"
        )
    cost, growth = costs[20_000], costs[20_000].seconds / costs[2_000].seconds
    met = cost.megabytes < 1500 and growth <= 12
    verdict("one group of 20,000", f"{cost}, {growth:.1f}x the time of 2,000", "1.5 GB, 12x", met)


def long_answers(args, scratch):
    texts, generator = [row["response"] for row in corpus_rows(args.corpus)], random.Random(0)
    rows = ({"student": i, "response": " ".join(generator.sample(texts, 400))[:20_000]} for i in range(300))
    cost = muddypoint("summarize", write_rows(scratch / "long.csv", rows), "--out", scratch / "long")
    verdict("300 answers of 20,000 characters", cost, "1.5 GB", cost.megabytes < 1500)


def training(args, scratch):
    cost = muddypoint("train", args.corpus, "--out", scratch / "model")
    verdict("train", cost, "300 s", cost.seconds < 300)


PARTS = {
    "corpus": whole_corpus,
    "lecture": one_lecture,
    "mooc": one_huge_group,
    "long": long_answers,
    "train": training,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--bertopic", nargs=2, metavar=("PYTHON", "PEER_SCRIPT"))
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in args.only:
            PARTS[part](args, Path(folder))
