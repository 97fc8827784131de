"""How well the marks of `muddypoint essays score` agree with the source and with a reader.

    python benchmarks/essay_evidence.py SOURCE SCORED ESSAYS [LABELS]

SCORED is the folder that `score` wrote for ESSAYS. LABELS is a CSV file with a row for each use of a passage:
`essay_id`, and `sentence`, the source's sentence. A prompt.txt beside SOURCE is the prompt.
"""

import csv
import re
import sys
from collections import defaultdict
from pathlib import Path

import pyarrow.parquet as pq
from harness import verdict

from muddypoint.essays.reading import read_essays

RUN = 6


def runs(text, length=RUN):
    """Every run of consecutive words, with their places. This shares no code with the matcher."""
    words = list(re.finditer(r"\w+(?:['’]\w+)?", text.lower()))
    for start in range(len(words) - length + 1):
        run = words[start : start + length]
        yield tuple(word[0].replace("’", "'") for word in run), [word.start() for word in run]


def quotations(source, essays, evidence):
    """A quotation is marked if at least four fifths of its words are."""
    prompt, text = source.with_name("prompt.txt"), source.read_text("utf-8")
    title = " ".join(line for line in text.splitlines()[:2] if not line.endswith("."))
    asked = {run for run, _ in runs(prompt.read_text("utf-8") if prompt.exists() else "")}
    # The title followed by "the" is no quotation, even if the source has those words too.
    titled = {run for run, _ in runs(title, 4)}
    quotable = {run for run, _ in runs(text) if titled.isdisjoint([run[:4], run[1:5], run[2:]])} - asked
    spans = defaultdict(list)
    for row in evidence:
        spans[row["essay_id"]].append(range(row["start"], row["end"]))
    marked = []
    for essay in essays:
        found = []
        for run, places in runs(essay.text):
            if run in quotable:
                found.append({*places, *(found.pop() if found and places[0] in found[-1] else ())})
        for places in found:
            inside = sum(any(place in span for span in spans[essay.essay_id]) for place in places)
            marked.append(inside >= 0.8 * len(places))
    share = sum(marked) / len(marked)
    verdict("quotations marked", f"{sum(marked)} of {len(marked)}, {share:.3f}", 0.95, share >= 0.95)


def agreement(labels, evidence):
    with labels.open(encoding="utf-8", newline="") as file:
        wanted = {(row["essay_id"], " ".join(row["sentence"].split())) for row in csv.DictReader(file)}
    found = {(row["essay_id"], row["component"]) for row in evidence if row["kind"] == "passage"}
    for name, total, target in (("precision", len(found), 0.85), ("recall", len(wanted), 0.75)):
        right = len(found & wanted)
        verdict(name, f"{right} of {total}, {right / total:.3f}", target, right / total >= target)


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    rows = pq.read_table(Path(sys.argv[2], "evidence")).to_pylist()
    quotations(Path(sys.argv[1]), read_essays(sys.argv[3]).usable, rows)
    if sys.argv[4:]:
        agreement(Path(sys.argv[4]), rows)
