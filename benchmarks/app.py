"""How soon pasted answers and corrections are on the page, in the corpus's largest course and in a huge one.

python benchmarks/app.py CORPUS

Requests go to the app in this process, so the times leave out the socket and the browser.
"""

import html
import json
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from io import BytesIO
from pathlib import Path

from harness import corpus_rows, distinct_answers, verdict, write_rows

from muddypoint.app.routes import create_app
from muddypoint.app.workspace import Workspace

TIMES = 5


def timed(action):
    """Median wall and CPU seconds."""
    times = []
    for turn in range(TIMES):
        wall, cpu = time.perf_counter(), time.process_time()
        action(turn)
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    return map(statistics.median, zip(*times, strict=True))


def measure(folder, rows):
    workspace = Workspace(folder / "store")
    workspace.warm_up()
    client = create_app(workspace).test_client()
    export = BytesIO(write_rows(folder / "export.csv", rows).read_bytes())
    page = client.post("/add", data={"file": (export, "export.csv")}).json["page"]
    shown = client.get(page).text

    def rename(turn):
        nonlocal shown
        lecture, prompt = json.loads(html.unescape(re.search("data-group='(.*?)'", shown)[1]))
        bullet = json.loads(re.search("data-bullet='(.*?)'", shown)[1])
        request = {"kind": "rename", "lecture": lecture, "prompt": prompt, "bullet": bullet}
        shown = client.post(page, json=request | {"label": f"Label {turn}"}).text
        assert f"Label {turn}" in shown

    def paste(turn):
        answers = distinct_answers([row["response"] for row in rows[-200:]], 50, seed=turn)
        choices = json.dumps({"course": rows[0]["course"], "lecture": f"pasted {turn}"})
        form = {"answers": "\n".join(answers), "question": rows[0]["prompt"], "choices": choices}
        assert f"pasted {turn}" in client.get(client.post("/add", data=form).json["page"]).text

    for name, action, limit in [("a correction", rename, 0.3), ("50 pasted answers", paste, 1)]:
        wall, cpu = timed(action)
        result = f"{wall:.2f} s, {cpu:.2f} s of CPU"
        verdict(f"{name}, in a course of {len(rows):,}", result, f"under {limit} s", wall < limit)


if __name__ == "__main__":
    corpus = corpus_rows(sys.argv[1])
    [(largest, _)] = Counter(row["course"] for row in corpus).most_common(1)
    whole = [row | {"course": "all", "lecture": f"{row['course']} {row['lecture']}"} for row in corpus]
    for course in ([row for row in corpus if row["course"] == largest], whole[:5000]):
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), course)
