"""The folder of Parquet files that an evaluation writes."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar, get_args

import pyarrow as pa
import pyarrow.parquet as pq

from muddypoint.errors import MuddypointError
from muddypoint.research.evaluation.records import (
    Aggregate,
    CourseStatistics,
    PairedTest,
    Score,
    ScoredBullet,
)
from muddypoint.research.evaluation.statistics import aggregates, paired_tests
from muddypoint.store.kept import CACHE

FORMAT_VERSION = 1
MANIFEST = "evaluation.json"
FILES = {
    Score: "scores.parquet",
    Aggregate: "aggregates.parquet",
    PairedTest: "tests.parquet",
    CourseStatistics: "corpus.parquet",
    ScoredBullet: "bullets.parquet",
}
_TYPES: dict[object, pa.DataType] = {str: pa.string(), int: pa.int64(), float: pa.float64()}

Row = TypeVar("Row")


def claim_folder(out: Path) -> None:
    """Fail before the work if the folder cannot be written, or holds something other than an evaluation."""
    # A run that was stopped may have left a language model's replies.
    is_ours = out.is_dir() and ((out / MANIFEST).is_file() or all(p.name == CACHE for p in out.iterdir()))
    if out.exists() and not is_ours:
        raise MuddypointError(f"{out} exists and is not an evaluation; name a new folder with --out")
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise MuddypointError(f"cannot write to {out}: {error.strerror}") from error


def write_results(
    rows: Sequence[Score | ScoredBullet], corpus: Sequence[CourseStatistics], protocol: str, out: Path
) -> None:
    scores = sorted(row for row in rows if isinstance(row, Score))
    tables: dict[type, Iterable[Any]] = {
        Score: scores,
        Aggregate: aggregates(scores),
        PairedTest: paired_tests(scores),
        CourseStatistics: corpus,
        ScoredBullet: sorted(row for row in rows if isinstance(row, ScoredBullet)),
    }
    complete = {FILES[kind]: _table(kind, list(own)) for kind, own in tables.items()}
    manifest = {"muddypoint_evaluation": FORMAT_VERSION, "protocol": protocol}
    (out / MANIFEST).write_text(json.dumps(manifest) + "\n", "utf-8")
    for name, table in complete.items():
        pq.write_table(table, out / name)


def read_rows(out: Path, kind: type[Row]) -> list[Row]:
    return [kind(**row) for row in pq.ParquetFile(out / FILES[kind]).read().to_pylist()]


def _table(kind: type, rows: Sequence[Any]) -> pa.Table:
    """Typed by the record's fields, so that an empty table has the same columns."""
    types = {field.name: _TYPES[(get_args(field.type) or [field.type])[0]] for field in fields(kind)}
    return pa.table({name: pa.array([getattr(row, name) for row in rows], types[name]) for name in types})
