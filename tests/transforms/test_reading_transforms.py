import apache_beam as beam
from apache_beam.testing.util import assert_that, equal_to

from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import ReadOptions, read_records
from muddypoint.transforms.reading import ParseResponses, ReadResponses

KEY = Pseudonymizer("test key")


def test_a_bad_file_does_not_stop_the_others(tmp_path):
    (tmp_path / "good.csv").write_text("student,response\nann,limits\nbob,one,two\n")
    (tmp_path / "bad.parquet").write_text("cut short")
    pipeline = beam.Pipeline("FnApiRunner")
    read = pipeline | ReadResponses([tmp_path], ReadOptions(course="CS1"), KEY)
    assert_that(read.responses | beam.Map(lambda r: (r.course, r.text)), equal_to([("CS1", "limits")]), "a")
    assert_that(read.rejects | beam.Map(lambda r: r.row), equal_to([3, None]), "b")
    assert_that(read.reports | beam.Map(lambda r: r.error is None), equal_to([True, False]), "c")
    counters = {c.key.metric.name: c.committed for c in pipeline.run().metrics().query()["counters"]}
    assert counters.items() >= {"files": 2, "unusable_files": 1, "responses": 1, "rejects": 2}.items()


def test_dicts_get_the_ids_that_a_file_would_give():
    records = [{"text": "Nothing"}] * 3 + [{"text": "limits", "student": 7}] * 2 + [{"text": " "}]
    expected = read_records(records, "responses", ReadOptions(), KEY).responses
    assert len({response.student for response in expected}) == 4
    with beam.Pipeline("FnApiRunner") as pipeline:
        parsed = pipeline | beam.Create([*records, {"score": 3}, "text"]) | ParseResponses(pseudonymizer=KEY)
        assert_that(parsed.responses, equal_to(expected), "responses")
        assert_that(parsed.rejects | beam.combiners.Count.Globally(), equal_to([2]), "rejects")
