"""The tables that the essay commands write."""

from typing import NamedTuple, get_args, get_type_hints

import pyarrow as pa

from muddypoint.essays.feedback.coverage import Coverage
from muddypoint.essays.reading import Reject
from muddypoint.store.tables import Row, Table

_TYPES = {
    bool: pa.bool_(),
    str: pa.string(),
    int: pa.int64(),
    float: pa.float64(),
    list[int]: pa.list_(pa.int64()),
    list[str]: pa.list_(pa.string()),
}


class ScoreRow(NamedTuple):
    essay_id: str
    score: float
    estimate: float
    is_copy: bool


class WholeScoreRow(NamedTuple):
    essay_id: str
    score: int
    estimate: float
    is_copy: bool


class FeatureRow(NamedTuple):
    essay_id: str
    npe: int
    con: int
    spc: list[int]
    woc: int
    topics_used: list[str]
    topics_missed: list[str]


class EvidenceRow(NamedTuple):
    """`component` is the text of the passage, or the name of the topic, that `number` counts from 1."""

    essay_id: str
    kind: str
    number: int
    component: str
    start: int
    end: int
    text: str


class AdviceRow(NamedTuple):
    essay_id: str
    rank: int
    name: str
    text: str | None


class QwkRow(NamedTuple):
    scorer: str
    method: str | None
    qwk: float
    low: float
    high: float
    p_value: float | None


class CorrelationRow(NamedTuple):
    feature: str
    method: str | None
    r: float
    low: float
    high: float
    p_value: float | None


class RunRow(NamedTuple):
    seed: int
    scorer: str
    method: str | None
    qwk: float
    settings: str


def _table(name: str, row: type[Row]) -> Table[Row]:
    hints = get_type_hints(row).items()
    return Table(name, row, pa.schema([(n, _TYPES[h if h in _TYPES else get_args(h)[0]]) for n, h in hints]))


SCORES = _table("scores", ScoreRow)
WHOLE_SCORES = _table("scores", WholeScoreRow)
FEATURES = _table("features", FeatureRow)
EVIDENCE = _table("evidence", EvidenceRow)
ADVICE = _table("advice", AdviceRow)
COVERAGE = _table("coverage", Coverage)
REJECTS = _table("rejects", Reject)
QWK = _table("qwk", QwkRow)
CORRELATIONS = _table("correlations", CorrelationRow)
RUNS = _table("runs", RunRow)
ALL: tuple[Table, ...] = (SCORES, FEATURES, EVIDENCE, ADVICE, COVERAGE, REJECTS, QWK, CORRELATIONS, RUNS)
