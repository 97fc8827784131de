"""Score the default summarizer on courses, and on subjects, that its model was not trained on.

    python benchmarks/quality.py CORPUS --scorer SCORE_PY --out DIR

A course's subject is its name up to the last hyphen. The summaries are written to DIR and handed to the
independent scorer. Membership is each bullet's list of students against the annotator's highlights.
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from threadpoolctl import threadpool_limits

from muddypoint.learning.corpus.reading import read_corpus
from muddypoint.research.paper.training.parts import Prepared, train_parts
from muddypoint.summarizer.default import DefaultSystem
from muddypoint.summarizer.encoding.encoder import load_encoder

PARTS = ("tagger", "default")


def load_examples(folder):
    corpus = read_corpus(folder)
    return corpus, [Prepared.of(group, PARTS, None) for group in corpus]


def course_of(example):
    return example.annotated.group.key.course


def course_folds(courses, count):
    return [set(courses[start::count]) for start in range(count)]


def subject_folds(courses):
    subjects = {course: course.rpartition("-")[0] or course for course in courses}
    return [{c for c in courses if subjects[c] == subject} for subject in sorted(set(subjects.values()))]


def fit(examples):
    parts = train_parts(examples, PARTS, seed=0, min_courses=3)
    return DefaultSystem(load_encoder(), parts["tagger"], parts["default"], "fold")


def summarize(system, prepared):
    return system.represent(system.cluster(system.score(system.shortlist(prepared.example.content))))


def cross_validate(examples, folds):
    summaries = []
    for fold in folds:
        system = fit([example for example in examples if course_of(example) not in fold])
        summaries += [summarize(system, example) for example in examples if course_of(example) in fold]
    return summaries


def write_summaries(summaries, path):
    rows = [
        {**s.group.key._asdict(), "rank": b.rank, "phrase": b.phrase, "supporters": b.supporters}
        for s in summaries
        for b in s.bullets
    ]
    pq.write_table(pa.Table.from_pylist(rows), path)


def membership(summaries, corpus):
    """Each topic is paired with one bullet at most, by the most students in common."""
    annotations = {group.group.key: group.annotations for group in corpus}
    total = Counter()
    for summary in summaries:
        ours = [{mention.student for mention in bullet.mentions} for bullet in summary.bullets]
        for annotation in annotations[summary.group.key]:
            theirs = [{highlight.student for highlight in topic.highlights} for topic in annotation.topics]
            total.update(all_ours=sum(map(len, ours)), all_theirs=sum(map(len, theirs)))
            pairs = sorted(
                (-len(a & b), i, j) for i, a in enumerate(ours) for j, b in enumerate(theirs) if a & b
            )
            while pairs:
                shared, i, j = pairs[0]
                total.update(shared=-shared, ours=len(ours[i]), theirs=len(theirs[j]))
                pairs = [pair for pair in pairs if pair[1] != i and pair[2] != j]
    shared = total["shared"]
    return (
        f"  membership of paired bullets: P {shared / total['ours']:.3f} R {shared / total['theirs']:.3f}; "
        f"of all bullets: P {shared / total['all_ours']:.3f} R {shared / total['all_theirs']:.3f}"
    )


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus")
    parser.add_argument("--scorer", required=True, help="the independent score.py")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--folds", type=int, default=6)
    parser.add_argument("--also", nargs="+", default=(), metavar="COURSE", help="also score these alone")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    threadpool_limits(1)
    return args


def score(args, name, summaries):
    write_summaries(summaries, path := args.out / f"{name}.parquet")
    subprocess.run([sys.executable, args.scorer, args.corpus, path], check=True)
    if args.also:
        print("  ", *args.also, "alone:", end=" ", flush=True)
        subprocess.run([sys.executable, args.scorer, part_of_corpus(args), path], check=True)


def part_of_corpus(args):
    (folder := args.out / "part").mkdir(exist_ok=True)
    shutil.copyfile(Path(args.corpus) / "responses.csv", folder / "responses.csv")
    lines = (Path(args.corpus) / "annotations.jsonl").read_text("utf-8").splitlines(keepends=True)
    kept = [line for line in lines if json.loads(line)["course"] in args.also]
    (folder / "annotations.jsonl").write_text("".join(kept), "utf-8")
    return folder


def main():
    args = arguments(__doc__)
    corpus, examples = load_examples(args.corpus)
    courses = sorted(set(map(course_of, examples)))
    protocols = {
        "unseen-courses": course_folds(courses, args.folds),
        "unseen-subjects": subject_folds(courses),
    }
    for name, folds in protocols.items():
        summaries = cross_validate(examples, folds)
        score(args, name, summaries)
        print(membership(summaries, corpus), flush=True)


if __name__ == "__main__":
    main()
