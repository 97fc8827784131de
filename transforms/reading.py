"""Get validated, pseudonymous responses into a pipeline."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import apache_beam as beam
from apache_beam.metrics import Metrics
from apache_beam.typehints.decorators import IOTypeHints

from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import FileReport, ReadOptions, find_files, read_file, read_records
from muddypoint.reading.files import Location
from muddypoint.reading.folders import CourseFolder, course_folders
from muddypoint.reading.rows import nth_copy
from muddypoint.records import Reject, Response


class ReadOutputs(NamedTuple):
    responses: beam.PCollection[Response]
    rejects: beam.PCollection[Reject]
    reports: beam.PCollection[FileReport]


class ParseOutputs(NamedTuple):
    responses: beam.PCollection[Response]
    rejects: beam.PCollection[Reject]


class _SeveralOutputs(beam.PTransform):
    def default_type_hints(self) -> IOTypeHints:
        """Beam cannot use a tuple of collections as a hint, and would warn of it."""
        return IOTypeHints.empty()


class ReadResponses(_SeveralOutputs):
    """Read files, folders, globs or URLs. They are listed when the transform is made, and read on workers.

    A row that two files share comes out once for each, with the same `response_id`.
    """

    def __init__(
        self,
        inputs: Location | Iterable[Location],
        options: ReadOptions | None = None,
        pseudonymizer: Pseudonymizer | None = None,
    ) -> None:
        super().__init__()
        self.files = find_files(inputs)
        folders = course_folders(self.files)
        self._read = _ReadFile(options or ReadOptions(), pseudonymizer or Pseudonymizer.load(), folders)

    def expand(self, begin: beam.pvalue.PBegin) -> ReadOutputs:
        read = (
            begin
            | "List" >> beam.Create(self.files).with_output_types(str)
            | "Read" >> beam.ParDo(self._read)
        )
        return ReadOutputs(_only(read, Response), _only(read, Reject), _only(read, FileReport))


class ParseResponses(_SeveralOutputs):
    """Turn dicts, keyed like a file's columns, into responses. `source` plays the part of the file's name.

    Identical dicts are told apart within their window, so an unbounded input must be windowed first.
    """

    def __init__(
        self,
        options: ReadOptions | None = None,
        pseudonymizer: Pseudonymizer | None = None,
        source: str = "responses",
    ) -> None:
        super().__init__()
        self._parse = _ParseRecord(source, options or ReadOptions(), pseudonymizer or Pseudonymizer.load())

    def expand(self, records: beam.PCollection[Any]) -> ParseOutputs:
        parsed = records | "Parse" >> beam.ParDo(self._parse)
        responses = (
            _only(parsed, Response)
            | "KeyById" >> beam.Map(_key_by_id)
            | "GatherCopies" >> beam.GroupByKey()
            | "NumberCopies" >> beam.FlatMapTuple(_number_copies)
        )
        return ParseOutputs(responses, _only(parsed, Reject))


class _ReadFile(beam.DoFn):
    def __init__(
        self, options: ReadOptions, pseudonymizer: Pseudonymizer, folders: dict[str, CourseFolder]
    ) -> None:
        self._folders = folders
        self._options = options
        self._pseudonymizer = pseudonymizer

    def process(self, path: str) -> Iterator[Any]:
        responses, rejects, report = read_file(
            path, self._options, self._pseudonymizer, self._folders.get(path)
        )
        _count(files=1, unusable_files=int(report.error is not None))
        _count(responses=report.responses, rejects=report.rejects, blank=report.blank)
        yield from responses
        yield from rejects
        yield report


class _ParseRecord(beam.DoFn):
    def __init__(self, source: str, options: ReadOptions, pseudonymizer: Pseudonymizer) -> None:
        self._source = source
        self._options = options
        self._pseudonymizer = pseudonymizer

    def process(self, record: Any) -> Iterator[Any]:
        responses, rejects, report = read_records([record], self._source, self._options, self._pseudonymizer)
        _count(records=1, responses=report.responses, rejects=report.rejects, blank=report.blank)
        yield from responses
        # The elements of a collection have no row numbers.
        yield from (Reject(self._source, None, r.reason) for r in rejects)


def _only(records: beam.PCollection[Any], kind: type) -> beam.PCollection[Any]:
    """Not tagged outputs: Beam's Dask runner sends every element to each of those."""
    only = beam.FlatMap(lambda record: [record] if isinstance(record, kind) else [])
    return records | f"Only{kind.__name__}" >> only.with_output_types(kind)


def _key_by_id(response: Response) -> tuple[str, Response]:
    return response.response_id, response


def _number_copies(_: str, copies: Iterable[Response]) -> Iterator[Response]:
    return (nth_copy(response, copy) for copy, response in enumerate(copies, 1))


def _count(**amounts: int) -> None:
    for name, amount in amounts.items():
        Metrics.counter("muddypoint.reading", name).inc(amount)
