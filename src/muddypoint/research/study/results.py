"""A study's results as three Parquet files."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from muddypoint.errors import MuddypointError
from muddypoint.research.study.answers import Answer
from muddypoint.research.study.measures import Comparison, ReaderScore

_FORMAT = {"muddypoint_study_format": "1"}


def write_results(
    folder: Path, answers: Sequence[Answer], scores: Sequence[ReaderScore], comparisons: Sequence[Comparison]
) -> None:
    tables = {
        "readers": [score._asdict() for score in scores],
        "comparison": [comparison._asdict() for comparison in comparisons],
        "judgements": [
            a.trial.model_dump() | {"judgement": a.judgement, "rating": a.rating} for a in answers
        ],
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, rows in tables.items():
            table = pa.Table.from_pylist(rows)
            # A statistic that is undefined in every row is still a number.
            fields = [f.with_type(pa.float64()) if f.type == pa.null() else f for f in table.schema]
            pq.write_table(table.cast(pa.schema(fields, _FORMAT)), folder / f"{name}.parquet")
    except OSError as error:
        raise MuddypointError(f"cannot write to {folder}: {error.strerror or error}") from None
