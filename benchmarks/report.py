"""What the pages add to a run, and how soon a large course's page opens in Chromium.

python benchmarks/report.py CORPUS [FOLDER]

Stores are kept in FOLDER, if given, so that a second run need not summarize again.
"""

import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import COLUMNS, corpus_rows, distinct_answers, muddypoint, verdict, write_rows
from playwright.sync_api import sync_playwright

from muddypoint.report import page_path

LECTURES, STUDENTS = 30, 500
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now() / 1000))))"
# A run has already imported what the summarizer needs, and pays for the report's own imports.
REFRESH = """
import sys, time
import muddypoint.store.opening, muddypoint.summarizer.default
from muddypoint.report import refresh
wall, cpu = time.perf_counter(), time.process_time()
refresh(sys.argv[1], sys.argv[2:])
print(time.perf_counter() - wall, time.process_time() - cpu)
"""


def large_course(rows):
    """Each lecture and prompt grows from one real group."""
    groups = {}
    for row in rows:
        groups.setdefault(row["prompt"], {}).setdefault((row["course"], row["lecture"]), []).append(
            row["response"]
        )
    for prompt, lectures in list(groups.items())[:2]:
        largest = sorted(lectures.values(), key=len)[-LECTURES:]
        for lecture, texts in enumerate(random.Random(0).choices(largest, k=LECTURES), 1):
            for student, text in enumerate(distinct_answers(texts, STUDENTS, seed=lecture)):
                yield dict(zip(COLUMNS, ("large", lecture, prompt, f"s{student}", text), strict=True))


def summarized(store, rows):
    if not store.exists():
        muddypoint("summarize", write_rows(store.with_suffix(".csv"), rows), "--out", store)
    return store


def writing(store, courses):
    """Median wall and CPU seconds, each time in a new process and from no pages."""
    times = []
    for _ in range(3):
        for folder in ("report", "themes"):
            shutil.rmtree(store / folder, ignore_errors=True)
        output = subprocess.check_output([sys.executable, "-c", REFRESH, store, *courses])
        times.append(map(float, output.split()))
    return map(statistics.median, zip(*times, strict=True))


def opening(path):
    """Median seconds until the page is loaded and painted, its thread's CPU, and a first search."""
    times = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for _ in range(3):
            page = browser.new_page()
            tools = page.context.new_cdp_session(page)
            tools.send("Performance.enable")
            page.goto(path.absolute().as_uri())
            painted = page.evaluate(PAINTED)
            metrics = {one["name"]: one["value"] for one in tools.send("Performance.getMetrics")["metrics"]}
            started = time.perf_counter()
            page.locator("#search").fill("the")
            page.evaluate(PAINTED)
            times.append((painted, metrics["ThreadTime"], time.perf_counter() - started))
            page.close()
    return map(statistics.median, zip(*times, strict=True))


def main(corpus, folder):
    rows = corpus_rows(corpus)
    courses = {row["course"] for row in rows}
    wall, cpu = writing(summarized(folder / "corpus", rows), courses)
    verdict(f"pages for {len(courses)} courses", f"{wall:.2f} s, {cpu:.2f} s of CPU", "under 2 s", wall < 2)

    store = summarized(folder / "large", large_course(rows))
    wall, cpu = writing(store, ["large"])
    path = Path(page_path(store, "large"))
    print(f"writing the large page: {wall:.2f} s, {cpu:.2f} s of CPU, {path.stat().st_size / 1e6:.1f} MB")
    wall, cpu, search = opening(path)
    verdict("opening it", f"{wall:.2f} s, {cpu:.2f} s of CPU on its thread", "under 1 s", wall < 1)
    print(f"its first search: {search:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(sys.argv[2] if len(sys.argv) > 2 else scratch))
