"""Score the default summarizer on a corpus that its model was not trained on.

    python benchmarks/quality.py CORPUS --scorers FOLDER [--courses PATTERN] [--model FOLDER]

The scorers are independent: score_issues.py for references.jsonl, and score.py for annotations.jsonl.
The examples in a concerns.jsonl are dealt into classes of 20, and scored by language.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import pyarrow.parquet as pq
from harness import corpus_rows, muddypoint, write_rows

from muddypoint import summarize


def json_lines(path):
    return list(map(json.loads, path.read_text("utf-8").splitlines())) if path.exists() else []


def score_bullets(args, scratch):
    rows = [row for row in corpus_rows(args.corpus) if re.match(args.courses, row["course"])]
    write_rows(scratch / "responses.csv", rows)
    model = ["--model", args.model] if args.model else []
    muddypoint("summarize", scratch / "responses.csv", "--out", store := scratch / "store", *model)
    for name, scorer, table in (
        ("references", "score_issues.py", ""),
        ("annotations", "score.py", "summaries"),
    ):
        if kept := [
            r for r in json_lines(args.corpus / f"{name}.jsonl") if re.match(args.courses, r["course"])
        ]:
            (scratch / f"{name}.jsonl").write_text("\n".join(map(json.dumps, kept)), "utf-8")
            subprocess.run([sys.executable, args.scorers / scorer, scratch, store / table], check=True)
    flags = pq.read_table(store / "responses")["concern"].to_pylist()
    print(f"flagged as concerns: {sum(flags)} of {len(flags)}")


def score_concerns(args):
    by_language = defaultdict(list)
    for example in json_lines(args.corpus / "concerns.jsonl"):
        by_language[example["language"]].append(example)
    for language, examples in by_language.items():
        flagged, count = {True: [], False: []}, len(examples) // 20 or 1
        for group in (examples[start::count] for start in range(count)):
            summary = summarize([example["text"] for example in group], model=args.model)
            for number, example in enumerate(group):
                flagged[bool(example["concern"])].append(str(number) in summary.concern_ids)
        found, alarms = (f"{sum(flagged[kind])} of {len(flagged[kind])}" for kind in (True, False))
        print(f"{language}: concerns found {found}, look-alikes flagged {alarms}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--scorers", type=Path, required=True)
    parser.add_argument("--courses", default="", help="a regular expression for the start of their names")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        score_bullets(arguments, Path(folder))
    score_concerns(arguments)
