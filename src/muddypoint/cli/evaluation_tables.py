"""An evaluation as text, in the shape of the paper's tables."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from muddypoint.cli.terminal import counted, inert
from muddypoint.records import GroupKey
from muddypoint.research.evaluation.measures import ROUGES
from muddypoint.research.evaluation.outside import Outside
from muddypoint.research.evaluation.records import Aggregate, CourseStatistics, PairedTest
from muddypoint.research.evaluation.results import read_rows
from muddypoint.research.paper.systems import RECIPES

_SIGNIFICANT = 0.05
_ORDER = ("noun phrases", "LSA", "LSA + K-medoids", *RECIPES, "default")


class _Layout(NamedTuple):
    """A figure that differs significantly from that of a baseline gets the baseline's mark."""

    title: str
    measures: Sequence[str]
    baselines: dict[str, str]


_SYSTEMS = {"phrasesum": "*", "sequencesum": "†"}
_LAYOUTS = {
    "extraction": _Layout("Phrase extraction, by exact match (Table 4)", "PRF", {"noun phrases": "*"}),
    "similarity": _Layout("Pairwise similarity of highlights (Table 5)", "PRF", {"LSA": "*"}),
    "correlation": _Layout("Correlation of those similarities with LSA's (section 5.1)", ("r",), {}),
    "clustering": _Layout(
        "Clusters of highlights (Table 6)", ("purity", "clusters"), {"LSA + K-medoids": "*"}
    ),
    "rouge": _Layout("ROUGE (Table 7)", [f"{kind} {part}" for kind in ROUGES for part in "PRF"], _SYSTEMS),
    "colour": _Layout("Colour matching (Table 8)", "PRF", _SYSTEMS),
    "coverage": _Layout("Students who support a bullet", ("coverage",), _SYSTEMS),
}


def tables(out: Path) -> Iterator[str]:
    yield from _corpus(read_rows(out, CourseStatistics))
    means = [row for row in read_rows(out, Aggregate) if row.course is None]
    tests = [test for test in read_rows(out, PairedTest) if test.p is not None and test.p < _SIGNIFICANT]
    for name, layout in _LAYOUTS.items():
        if own := [row for row in means if row.experiment == name]:
            yield from _experiment(layout, own, [test for test in tests if test.experiment == name])


def gaps(outside: Sequence[Outside]) -> Iterator[str]:
    """A lecture or prompt that is spelled another way would otherwise lower a score unseen."""
    for table in outside:
        if table.lacking:
            line = f"{table.name} scores 0 on {_groups(table.lacking)} that it lacks."
            if table.strays:
                line += f" It has {_groups(table.strays)} that the corpus lacks: check the spelling."
            yield inert(line)


def _groups(keys: Sequence[GroupKey]) -> str:
    return f"{counted(len(keys), 'group')} ({' / '.join(keys[0])}{', …' if len(keys) > 1 else ''})"


def _corpus(courses: Sequence[CourseStatistics]) -> Iterator[str]:
    yield "\nThe corpus, with means per lecture and prompt (Table 2)"
    header = ["", "students", "lectures", "responses", "words", "words each", "highlights", "coverage"]
    rows = [
        [
            "(all)" if c.course is None else c.course,
            "?" if c.students is None else f"{c.students:,}",
            str(c.lectures),
            *(f"{mean:.1f}" for mean in (c.responses, c.words, c.words_per_response, c.highlights)),
            f"{c.coverage:.1%}",
        ]
        for c in courses
    ]
    yield from _aligned([header, *rows])


def _experiment(layout: _Layout, rows: Sequence[Aggregate], tests: Sequence[PairedTest]) -> Iterator[str]:
    means = {(row.system, row.measure): row.mean for row in rows}
    differs = {(test.system, test.measure, test.baseline) for test in tests}
    names = {row.system for row in rows}
    systems = [*(name for name in _ORDER if name in names), *sorted(names.difference(_ORDER))]

    def cell(system: str, measure: str) -> str:
        marks = [mark for other, mark in layout.baselines.items() if (system, measure, other) in differs]
        return f"{means[system, measure]:.3f}".removeprefix("0") + "".join(marks)

    yield f"\n{layout.title}"
    yield from _aligned(
        [["", *layout.measures], *([s, *(cell(s, m) for m in layout.measures)] for s in systems)]
    )
    legend = [f"{mark} differs from {other}" for other, mark in layout.baselines.items() if other in names]
    if legend and len(systems) > 1:
        yield f"  {', '.join(legend)} (paired t-test over {rows[0].groups} groups, p < {_SIGNIFICANT})"


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    cells = [[inert(cell, 40) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
