import apache_beam as beam
import pandas as pd
import pytest
from apache_beam.testing.util import assert_that, equal_to

from muddypoint.errors import MuddypointError
from muddypoint.pipelines.running import new_pipeline
from muddypoint.records import Reject, Response
from muddypoint.store.folder import Store
from muddypoint.store.opening import open_store
from muddypoint.transforms import ParseResponses, ReadResponses, SummarizeIntoStore, WriteRejects


def test_responses_from_several_windows_meet_in_their_group(tmp_path):
    responses = [Response("stats", "1", "Why?", f"r{n}", f"s{n}", "sample variance") for n in range(3)]
    with open_store(tmp_path, "key") as store, new_pipeline() as pipeline:
        courses = (
            pipeline
            | beam.Create(enumerate(responses))
            | beam.MapTuple(lambda second, response: beam.window.TimestampedValue(response, second))
            | beam.WindowInto(beam.window.FixedWindows(1))
            | SummarizeIntoStore(store)
        )
        assert_that(courses, equal_to(["stats"]))
    assert pd.read_parquet(tmp_path / "summaries").supporters.tolist() == [3]


@pytest.mark.parametrize("given", [Store, str])
@pytest.mark.parametrize(
    ("transform", "record"),
    [
        (SummarizeIntoStore, Response("c", "1", "Why?", "r", "s", "limits")),
        (WriteRejects, Reject("a", 1, "bad")),
    ],
)
def test_only_a_store_is_written_to(tmp_path, given, transform, record):
    def write():
        with new_pipeline() as pipeline:
            pipeline | beam.Create([record]) | transform(given(tmp_path))

    with pytest.raises(MuddypointError, match="is not a muddypoint store"):
        write()
    assert not list(tmp_path.iterdir())
    with open_store(tmp_path, "key"):
        write()
    assert sum(len(pd.read_parquet(tmp_path / table)) for table in ("responses", "rejects")) == 1


def test_reading_logs_no_warning(tmp_path, write_csv, caplog):
    pipeline = new_pipeline()
    pipeline | ReadResponses(write_csv(tmp_path / "a.csv", []))
    pipeline | beam.Create([{"response": "limits"}]) | ParseResponses()
    assert "type hint" not in caplog.text
