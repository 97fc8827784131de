"""`muddypoint study sheets` and `muddypoint study score`"""

import random
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from muddypoint.cli.terminal import counted, inert
from muddypoint.errors import MuddypointError

if TYPE_CHECKING:
    from muddypoint.research.study.measures import Comparison, ReaderScore

_PATH = click.Path(path_type=Path)
_QUERY_SYSTEMS = ("qtc", "meaning", "bm25", "tf")


@click.group()
def study() -> None:
    """Compare two systems with readers."""


@study.command(context_settings={"show_default": True})
@click.argument("sources", metavar="STORE STORE | SOURCE...", nargs=-1, required=True)
@click.option("--out", type=_PATH, metavar="FOLDER", required=True, help="New folder for the workbooks.")
@click.option("--key", "key_path", type=_PATH, metavar="FILE", help="The key.  [default: FOLDER.key.json]")
@click.option("--queries", type=_PATH, metavar="FILE", help="Compare query summaries, for a query a line.")
@click.option(
    "--systems",
    type=click.Choice(_QUERY_SYSTEMS),
    nargs=2,
    help="With --queries, the two to compare.  [default: qtc bm25]",
)
@click.option("--results", type=click.IntRange(1, 20), default=5, help="With --queries, results for each.")
@click.option("--groups", type=click.IntRange(2, 1000), default=12, help="With two stores, groups to sample.")
@click.option("--readers", type=click.IntRange(2, 1000), default=10, help="Workbooks to make; best even.")
@click.option("--scale", type=click.IntRange(2, 10), default=5, help="The highest rating.")
@click.option("--course", "courses", metavar="NAME", multiple=True, help="Only this course. Repeatable.")
@click.option("--lecture", "lectures", metavar="NAME", multiple=True, help="Only this lecture. Repeatable.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, help="Random seed.")
def sheets(
    sources: tuple[str, ...],
    out: Path,
    key_path: Path | None,
    queries: Path | None,
    systems: tuple[str, str] | None,
    results: int,
    groups: int,
    readers: int,
    scale: int,
    courses: tuple[str, ...],
    lectures: tuple[str, ...],
    seed: int,
) -> None:
    """Make blinded, counterbalanced workbooks.

    Give two stores of the same answers to compare their bullets. To compare query summaries, give one
    store or some text files, and --queries.
    """
    from muddypoint.query.sources import Filters, read_sources
    from muddypoint.research.study.design import design
    from muddypoint.research.study.items import bullet_blocks, query_blocks
    from muddypoint.research.study.key import key_beside
    from muddypoint.research.study.sheets import check_places, write_study
    from muddypoint.store.folder import Store

    if not queries and (systems or len(sources) != 2):
        raise click.UsageError("give two stores to compare bullets, or --queries to compare query summaries")
    systems = (systems or ("qtc", "bm25")) if queries else (sources[0], sources[1])
    if systems[0] == systems[1] or (not queries and str(Store(sources[0])) == str(Store(sources[1]))):
        raise click.UsageError("the two systems are the same")
    key_path = key_path or key_beside(out)
    check_places(out, key_path)
    filters, rng = Filters(courses, lectures), random.Random(seed)
    if queries:
        blocks = query_blocks(list(read_sources(sources, filters)), queries, systems, results, rng)
    else:
        blocks = bullet_blocks([Store(source) for source in sources], filters, groups, rng)
    key, items = design(blocks, systems, readers, scale, seed)
    write_study(key, items, out, key_path)
    click.echo(inert(f"Wrote {counted(readers, 'workbook')} of {counted(len(items), 'item')} to {out}"))
    click.echo(inert(f"Give each reader one, and keep the key from them: {key_path}"))


@study.command()
@click.argument("workbooks", type=_PATH, nargs=-1, required=True)
@click.option("--key", "key_path", type=_PATH, metavar="FILE", help="The key.  [default: FOLDER.key.json]")
@click.option("--out", type=_PATH, metavar="FOLDER", required=True, help="Folder for the Parquet files.")
def score(workbooks: tuple[Path, ...], key_path: Path | None, out: Path) -> None:
    """Score completed workbooks, and compare the systems.

    WORKBOOKS are files, or folders of them.
    """
    from muddypoint.research.study.answers import read_returns
    from muddypoint.research.study.key import key_beside, read_key
    from muddypoint.research.study.measures import compare, score_readers
    from muddypoint.research.study.results import write_results

    key = read_key(key_path or key_beside(workbooks[0].parent if workbooks[0].is_file() else workbooks[0]))
    returns = read_returns(workbooks, key)
    for problem in returns.problems:
        click.echo(inert(problem), err=True)
    if returns.problems:
        raise MuddypointError(f"{counted(len(returns.problems), 'problem')} to mend; nothing was scored")
    scores = score_readers(returns.answers, key.systems, key.scale)
    comparisons = compare(scores, key.systems)
    write_results(out, returns.answers, scores, comparisons)
    _show(scores, comparisons)
    returned = {score.reader: score.group for score in scores}
    if missing := [reader for reader in key.by_reader() if reader not in returned]:
        click.echo(inert(f"No workbook from {', '.join(missing)}."))
    sizes = Counter(returned.values())
    if sizes["A"] != sizes["B"]:
        click.echo(
            f"The groups have {sizes['A']} and {sizes['B']} readers, so an easier half favours a system."
        )
    click.echo(inert(f"Tables are in {out}"))


def _show(scores: list["ReaderScore"], comparisons: list["Comparison"]) -> None:
    _table(
        ["reader", "group", "system", *(comparison.measure for comparison in comparisons)],
        [[s.reader, s.group, s.system, s.representativeness, s.judgeability, s.quality] for s in scores],
    )
    _table(
        ["measure", comparisons[0].first, comparisons[0].second, "r", "t", "df", "p"],
        [[c.measure, c.first_mean, c.second_mean, c.r, c.t, c.df, c.p] for c in comparisons],
    )


def _table(headings: list[str], rows: list[list[object]]) -> None:
    lines = [list(map(_cell, headings)), *(list(map(_cell, row)) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        click.secho("  ".join(map(str.ljust, line, widths)).rstrip(), bold=not number)
    click.echo()


def _cell(value: object) -> str:
    return "n/a" if value is None else f"{value:.3f}" if isinstance(value, float) else inert(str(value))
