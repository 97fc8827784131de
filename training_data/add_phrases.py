"""Copy the ReflectSumm corpus, with reflectsumm_phrases.csv as its references' highlights.

python training_data/add_phrases.py CORPUS COPY [COURSE_TO_LEAVE_OUT...]
"""

import csv
import json
import shutil
import sys
from collections import defaultdict
from pathlib import Path

corpus, copy, left_out = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]
highlights = defaultdict(list)
with (Path(__file__).parent / "reflectsumm_phrases.csv").open(newline="") as file:
    for row in csv.DictReader(file):
        span = {"student": row["student"], "start": int(row["start"]), "end": int(row["end"])}
        highlights[row["student"], int(row["bullet"])].append(span)

copy.mkdir(parents=True)
shutil.copyfile(corpus / "responses.csv", copy / "responses.csv")
for name in ("annotations.jsonl", "references.jsonl"):
    records = [json.loads(line) for line in (corpus / name).read_text("utf-8").splitlines()]
    for record in records if name == "references.jsonl" else ():
        for number, bullet in enumerate(record["bullets"]):
            bullet["highlights"] = [one for s in bullet["students"] for one in highlights[s, number]]
    lines = [json.dumps(record) + "\n" for record in records if record["course"] not in left_out]
    (copy / name).write_text("".join(lines), "utf-8")
