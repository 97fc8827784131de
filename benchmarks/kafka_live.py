"""How soon `watch` shows an answer from Kafka, and how fast it takes in a burst, against `nightly`.

KAFKA_JARS=.venv/servers/kafka python benchmarks/kafka_live.py CORPUS    (.ci/steps/kafka.sh fetches the jars)
"""

import argparse
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from harness import muddypoint, verdict, write_rows
from semester_live import lectures, start

from muddypoint.report import page_path

sys.path.append(str(Path(__file__).parents[1] / "tests/reading/kafka"))
from kafka_broker import Broker

COURSES, STUDENTS, SINGLES = 200, 50, 8


def burst_rows(corpus, courses):
    """One lecture of each course, with real answers to one prompt."""
    groups = [[row for row in rows if row["prompt"] == rows[0]["prompt"]] for rows in lectures(corpus)]
    for course in range(courses):
        group = groups[course % len(groups)]
        for student in range(STUDENTS):
            text = f"{group[student % len(group)]['response']} ({course}.{student})"
            yield {
                **group[0],
                "course": f"C{course:03}",
                "lecture": 1,
                "student": f"s{student:04}",
                "response": text,
            }


def batch_seconds(rows, folder):
    """Less the start-up, which a running watch has behind it."""
    seconds = []
    for name, some in (("small", rows[:STUDENTS]), ("all", rows)):
        write_rows(folder / f"{name}.csv", some)
        (folder / "batch.toml").write_text(f'inputs = "{name}.csv"\nstore = "{name}"')
        seconds.append(muddypoint("nightly", folder / "batch.toml").seconds)
    return seconds[1] - seconds[0]


def absorb(broker, watch, rows):
    """An update's line is printed once its tables and pages are written."""
    started, left = time.perf_counter(), len(rows)
    broker.send("answers", rows)
    while left > 0:
        line = watch.stdout.readline() or sys.exit("watch ended")
        if found := re.search(r"([\d,]+) responses? from Kafka", line):
            left -= int(found[1].replace(",", ""))
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--courses", type=int, default=COURSES)
    args = parser.parse_args()
    rows, delays = list(burst_rows(args.corpus, args.courses)), []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        batch = batch_seconds(rows, folder)
        with Broker(folder) as broker:
            (folder / "live.toml").write_text(f'inputs = "{broker.create("answers")}"\nstore = "store"')
            with start("watch", folder / "live.toml") as watch:
                try:
                    watch.stdout.readline()
                    absorb(broker, watch, [{**rows[0], "course": "Warm-up"}])
                    burst = absorb(broker, watch, rows)
                    for number in range(SINGLES):
                        row = {**rows[number * STUDENTS], "student": "late", "response": "what a quincunx is"}
                        delays.append(absorb(broker, watch, [row]))
                        if b"quincunx" not in Path(page_path(folder / "store", row["course"])).read_bytes():
                            sys.exit("the answer is not on its page")
                finally:
                    watch.terminate()
    figure = f"{burst:.1f} s against {batch:.1f} s, {batch / burst:.2f} of the batch rate"
    verdict(f"a burst of {len(rows):,}", figure, "at least 0.5", batch / burst >= 0.5)
    figure = f"median {statistics.median(delays):.2f} s, worst {max(delays):.2f} s"
    verdict("one answer to its page", figure, "under 3 s", max(delays) < 3)


if __name__ == "__main__":
    main()
