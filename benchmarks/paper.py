"""The paper's five systems: their quality, the time to evaluate them, and their cost on large groups.

    python benchmarks/paper.py CORPUS --out DIR [--scorer SCORE_PY] [--bio FOLDER]
    python benchmarks/paper.py CORPUS --sizes 100 1000

With --scorer, an independent scorer's figures are printed under ours for the same bullets.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyarrow.compute as pc
import pyarrow.parquet as pq
from harness import corpus_rows, distinct_answers, muddypoint, verdict

from muddypoint import MuddypointError, summarize
from muddypoint.research.evaluation.records import Aggregate, PairedTest
from muddypoint.research.evaluation.results import read_rows
from muddypoint.research.paper.systems import RECIPES


def means(out):
    return {
        (r.experiment, r.system, r.measure): r.mean for r in read_rows(out, Aggregate) if r.course is None
    }


def five_systems(corpus, out):
    cost = muddypoint("evaluate", corpus, "--out", out, "--folds", 5, *(f"--system={s}" for s in RECIPES))
    verdict("five systems in five folds", cost, "under 600 s", cost.seconds < 600)
    colour = means(out)["colour", "cdsum", "F"]
    verdict("cdsum, colour F", f"{colour:.3f}", ".62 or more", colour >= 0.62)
    tests = {(t.experiment, t.measure, t.system, t.baseline): t for t in read_rows(out, PairedTest)}
    test = tests["colour", "F", "cdsum", "phrasesum"]
    figure = f"{test.difference:+.3f}, p = {test.p:.1g}"
    verdict("cdsum over phrasesum", figure, "a gain at p < .05", test.difference > 0 and test.p < 0.05)


def beside_scorer(corpus, out, scorer):
    ours, bullets = means(out), pq.read_table(out / "bullets.parquet")
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch) / f"{system}.parquet" for system in RECIPES]
        for system, path in zip(RECIPES, paths, strict=True):
            rouges = [f"{kind} {ours['rouge', system, f'{kind} F']:.3f}" for kind in ("R-1", "R-2", "R-SU4")]
            print(system, *rouges, f"colour {ours['colour', system, 'F']:.3f}", sep="  ", flush=True)
            pq.write_table(bullets.filter(pc.field("system") == system), path)
        subprocess.run([sys.executable, scorer, corpus, *paths], check=True)


def extraction(folder):
    with tempfile.TemporaryDirectory() as out:
        muddypoint("evaluate", folder, "--out", out, "--rich-features")
        found = means(Path(out))
    for system, target in (("CRF", 0.55), ("CRF, rich features", 0.618)):
        figure = found["extraction", system, "F"]
        verdict(f"{system}, extraction F", f"{figure:.3f}", f"{target} or more", figure >= target)


def large_groups(corpus, sizes):
    """Each group is made from the answers of the corpus's first groups, so it has several large topics."""
    texts = [row["response"] for row in corpus_rows(corpus)[:200]]
    for system in RECIPES:
        summarize(texts[:20], system=system)
        for size in sizes:
            answers, started = distinct_answers(texts, size), time.process_time()
            try:
                outcome = f"{len(summarize(answers, system=system).bullets)} bullets"
            except MuddypointError:
                outcome = "refused"
            print(
                f"{system}, {size:,} answers: {outcome} in {time.process_time() - started:.2f} CPU-s",
                flush=True,
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--out", type=Path)
    parser.add_argument("--scorer", help="the independent score.py")
    parser.add_argument("--bio", help="a folder of BIO files")
    parser.add_argument("--sizes", type=int, nargs="+")
    args = parser.parse_args()
    if args.out:
        five_systems(args.corpus, args.out)
    if args.out and args.scorer:
        beside_scorer(args.corpus, args.out, args.scorer)
    if args.bio:
        extraction(args.bio)
    if args.sizes:
        large_groups(args.corpus, args.sizes)


if __name__ == "__main__":
    main()
