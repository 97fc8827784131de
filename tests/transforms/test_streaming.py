from datetime import UTC, datetime, timedelta

import apache_beam as beam
import pytest
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.testing.test_stream import TestStream as Stream
from apache_beam.transforms.window import FixedWindows

from muddypoint.records import Response
from muddypoint.transforms import SummarizeStream

HOUR, DAY = 3600, 86400
FIRINGS = []


def answer(student, seconds, lecture="1"):
    time = datetime.fromtimestamp(seconds, UTC)
    return Response("stats", lecture, "Why?", f"r{student}", student, "sample variance", time)


def note(firing):
    FIRINGS.append((firing.summary.group.key.lecture, firing.timing, firing.summary.bullets[0].supporters))


def firings(stream, **options):
    FIRINGS.clear()
    with beam.Pipeline("BundleBasedDirectRunner", PipelineOptions(["--streaming"])) as pipeline:
        pipeline | stream.advance_watermark_to_infinity() | SummarizeStream(**options) | beam.Map(note)
    return FIRINGS


@pytest.mark.parametrize("window", [None, FixedWindows(DAY)], ids=["sessions", "days"])
def test_early_on_time_and_late_firings_each_count_everyone_once(window):
    stream = (
        Stream()
        .advance_watermark_to(0)
        .add_elements([answer("ann", 2 * HOUR), answer("bo", HOUR)])
        .advance_processing_time(10)
        .advance_watermark_to(HOUR)
        .add_elements([answer("cy", 2 * HOUR), answer("ann", 2 * HOUR)])
        .advance_watermark_to(3 * DAY)
        .add_elements([answer("di", 2 * HOUR)])
        .advance_watermark_to(30 * DAY)
        .add_elements([answer("too late", 2 * HOUR)])
    )
    seen = firings(stream, window=window, lateness=timedelta(days=7))
    assert seen == [("1", "early", 2), ("1", "on time", 3), ("1", "late", 4)]


def test_midnight_does_not_split_a_lecture_and_lectures_stay_apart():
    answers = [answer("ann", DAY - HOUR), answer("bo", DAY + HOUR), answer("ann", DAY, lecture="2")]
    seen = firings(Stream().advance_watermark_to(0).add_elements(answers))
    assert sorted(seen) == [("1", "on time", 2), ("2", "on time", 1)]
