"""Bytes to grids. A file's first bytes say more than its suffix: Blackboard's .xls is text."""

import dataclasses
import json
from pathlib import PurePosixPath

from muddypoint.errors import MuddypointError
from muddypoint.reading import workbooks
from muddypoint.reading.decoding import find_encoding
from muddypoint.reading.delimited import split_delimited
from muddypoint.reading.grid import Grid, cell_text, check_size, grid_of_records
from muddypoint.reading.options import MAX_FILE_BYTES

_TEXT_TABLES = (".csv", ".tsv")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
# A .json or .zip file in a folder is more often something else, so it is read only when named.
FOLDER_SUFFIXES = (*_TEXT_TABLES, *_WORKBOOKS, ".txt", ".jsonl", ".ndjson", ".parquet", ".csv.zip")

# Numbers stay as written, so that lecture 1.10 is not lecture 1.1.
_JSON = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)
_BROKEN = object()


def read_grid(data: bytes, suffix: str) -> Grid:
    """A file's table, or a workbook's first sheet that is not empty."""
    return read_grids(data, suffix)[0]


def read_grids(data: bytes, suffix: str, encoding: str | None = None) -> list[Grid]:
    """One grid for each sheet of a workbook or table of a zip file, and one for any other file."""
    suffix = suffix.lower()
    if not data:
        raise MuddypointError("the file is empty")
    if suffix == ".parquet":
        return [_read_parquet(data)]
    if workbooks.is_workbook(data):
        return workbooks.read_sheets(data)
    if data.startswith(workbooks.ZIP):
        return [
            dataclasses.replace(_read_text(content, ".csv", encoding), name=PurePosixPath(name).stem)
            for name, content in workbooks.unzip(data, _TEXT_TABLES)
        ]
    if suffix in _WORKBOOKS and suffix != ".xls":
        raise MuddypointError(workbooks.UNREADABLE)
    return [_read_text(data, suffix, encoding)]


def _read_text(data: bytes, suffix: str, encoding: str | None) -> Grid:
    encoding = find_encoding(data, encoding)
    if suffix in (".jsonl", ".ndjson", ".json"):
        return _read_json(data.decode(encoding, errors="replace"))
    start = data[:200].decode(encoding, errors="replace").lstrip().lower()
    if start.startswith(("<!doctype", "<html", "<?xml", "%pdf", "{\\rtf")):
        raise MuddypointError("a web page or document, not a table; download the export as CSV or xlsx")
    return split_delimited(data, encoding, may_be_lines=suffix in (".txt", ".text", ".md", ".markdown"))


def _read_json(text: str) -> Grid:
    """An object a line, or one array of objects."""
    if isinstance(whole := parse_json(text), list | dict):
        return grid_of_records(whole if isinstance(whole, list) else [whole])
    # Not splitlines, which also breaks at characters that JSON allows inside a string.
    grid = grid_of_records(map(parse_json, text.split("\n" if "\n" in text else "\r")))
    if not grid.header:
        raise MuddypointError("not JSON Lines: no line holds a whole JSON object")
    return Grid(grid.rows, grid.header, dict.fromkeys(grid.unreadable, "the line is not a JSON object"))


def parse_json(text: str) -> object:
    try:
        return _JSON.decode(text) if (text := text.strip().removesuffix(",")) else None
    except (ValueError, RecursionError):
        return _BROKEN


def _read_parquet(data: bytes) -> Grid:
    import pyarrow as pa
    import pyarrow.parquet as pq

    rows: list[tuple[str, ...]] = []
    unpacked = 0
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        check_size(file.metadata.num_rows, len(file.schema_arrow))
        for batch in file.iter_batches(batch_size=1024):
            if (unpacked := unpacked + batch.nbytes) > MAX_FILE_BYTES:
                raise MuddypointError(f"unpacks to more than {MAX_FILE_BYTES // 10**6} MB; split the file")
            columns = [
                column.cast(pa.timestamp("us", column.type.tz and "UTC"), safe=False)
                if pa.types.is_timestamp(column.type)
                else column
                for column in batch.columns
            ]
            rows += zip(*(map(cell_text, column.to_pylist()) for column in columns), strict=True)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise MuddypointError("not a readable Parquet file; it may be cut short or encrypted") from error
    return Grid(rows, tuple(file.schema_arrow.names))
