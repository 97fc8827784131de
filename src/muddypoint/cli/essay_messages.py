"""What the essay commands print, and their reading of inputs with warnings."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from muddypoint.cli.terminal import counted, inert

if TYPE_CHECKING:
    from muddypoint.essays.feedback.coverage import Coverage
    from muddypoint.essays.feedback.marking import Marker
    from muddypoint.essays.feedback.source_index import SourceIndex
    from muddypoint.essays.reading import Essays

_SHOWN_REJECTS = 5


def show_figures(title: str, subject: str, figure: str, rows: list[Any]) -> None:
    click.echo(f"\n{title}\n{subject:16}{'components':13}{figure:>6}    95% interval      p")
    for name, method, value, low, high, p_value in rows:
        p = "" if p_value is None else f"{p_value:.3f}"
        click.echo(f"{name:16}{method or '':13}{value:6.3f}  {low:6.3f} to {high:5.3f}  {p}".rstrip())


def read_and_warn(table: str, with_scores: bool = True) -> "Essays":
    from muddypoint.essays.reading import read_essays

    read = read_essays(table, with_scores)
    if read.hides_ids:
        click.echo(
            "Ids that may identify a student are replaced by their rows. "
            "To show students' numbers, put them in a column named student_id.",
            err=True,
        )
    if read.lacks_ids:
        click.echo("No student_id or essay_id column: essays are numbered in the file's order.", err=True)
    for row, _, reason in read.rejects[:_SHOWN_REJECTS]:
        click.echo(f"Left out row {row}: {reason}.", err=True)
    if len(read.rejects) > _SHOWN_REJECTS:
        click.echo(f"Left out {len(read.rejects) - _SHOWN_REJECTS:,} more.", err=True)
    if 0 < (unscored := sum(essay.score is None for essay in read.usable)) < len(read.usable):
        click.echo(f"No score for {counted(unscored, 'essay')}: only the others are learned from.", err=True)
    return read


def read_source_and_prompt(source: str, prompt: str | None) -> "SourceIndex":
    from muddypoint.essays.feedback.source_index import SourceIndex
    from muddypoint.essays.text_files import read_prompt, read_source

    text, beside = read_source(source), Path(source).parent / "prompt.txt"
    if not prompt and beside.is_file() and beside != Path(source):
        prompt = str(beside)
        click.echo(f"Using the prompt in {inert(prompt)}: its words are not evidence.", err=True)
    return SourceIndex(text, read_prompt(prompt) if prompt else "")


def warn_of_absent_topics(marker: "Marker") -> None:
    for topic in marker.topics:
        if topic.home is None:
            click.echo(
                f"The topic '{inert(topic.name, 60)}' is not in the source. "
                "Its mentions are counted, but no student is advised to add it.",
                err=True,
            )


def show_coverage(rows: "list[Coverage]") -> None:
    click.echo("essays  topic or key passage")
    for row in rows:
        click.echo(f"{row.used:6}  " + inert(f"{row.name}: {row.text}" if row.text else row.name, 100))


def announce(step: str) -> None:
    click.echo(f"{step}…", err=True)
