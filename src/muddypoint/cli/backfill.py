"""`muddypoint backfill`"""

import time
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

import click

from muddypoint.cli.terminal import counted, inert
from muddypoint.errors import MuddypointError

if TYPE_CHECKING:
    from muddypoint.store.runs import Run
    from muddypoint.store.semester.preview import Preview

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="CONFIG", nargs=-1, type=click.UNPROCESSED)
@click.option(
    "--course", "courses", metavar="NAME", multiple=True, help="Only this course or pattern. Repeatable."
)
@click.option("--since", type=_DAY, metavar="YYYY-MM-DD", help="Only lectures on or after this day.")
@click.option("--until", type=_DAY, metavar="YYYY-MM-DD", help="Only lectures on or before this day.")
@click.option("--dry-run", is_flag=True, help="List what would be loaded, and write nothing.")
def backfill(
    words: tuple[str, ...],
    courses: tuple[str, ...],
    since: datetime | None,
    until: datetime | None,
    dry_run: bool,
) -> None:
    """Load years of courses, resuming where it stopped.

    CONFIG and the exit status are as for `nightly`. Apache Beam's own options pass through.
    """
    from muddypoint.cli import unattended

    config, flags = unattended.parse(words)
    from muddypoint.pipelines.nightly import nightly
    from muddypoint.store.semester.preview import preview
    from muddypoint.store.semester.selection import Selection

    try:
        selection = Selection(tuple(sorted(courses)), since and since.date(), until and until.date())
    except MuddypointError as error:
        raise click.UsageError(str(error)) from None
    if dry_run:
        found = preview(config, selection)
        _show_preview(found)
        unattended.show_problems(found.problems)
        click.get_current_context().exit(unattended.PARTIAL if found.problems else 0)

    started = time.monotonic()

    def show_progress(record: "Run", done: float) -> None:
        left = timedelta(seconds=round((time.monotonic() - started) * (1 - done) / max(done, 1e-6)))
        click.echo(f"{done:4.0%}, about {left} left. {unattended.tally(record)}", err=True)

    record = nightly(
        config,
        selection,
        backfill=True,
        beam_flags=flags,
        on_wait=unattended.say_waiting,
        on_batch=show_progress,
    )
    unattended.conclude(record, config)


def _show_preview(found: "Preview") -> None:
    for course, responses in sorted(found.responses.items()):
        groups = counted(len(found.groups[course]), "group")
        click.echo(f"{inert(course, 100)}: {counted(responses, 'response')} in {groups}")
    amounts = f"{counted(found.responses.total(), 'response')} of {counted(len(found.responses), 'course')}"
    click.echo(f"Would load {amounts} from {counted(found.files, 'file')}.")
    if found.files_done:
        click.echo(f"Would skip {counted(found.files_done, 'file')}, loaded already.")
    if found.undated:
        click.echo(f"Would leave out {counted(found.undated, 'response')} with no date.")
    if found.outdated_courses:
        click.echo(
            f"Would redo the unfinished or outdated groups of {counted(found.outdated_courses, 'course')}."
        )
