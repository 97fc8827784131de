"""`muddypoint backfill`"""

import time
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

import click

from muddypoint.errors import MuddypointError

if TYPE_CHECKING:
    from muddypoint.store.runs import Run

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="CONFIG", nargs=-1, type=click.UNPROCESSED)
@click.option(
    "--course", "courses", metavar="NAME", multiple=True, help="Only this course or pattern. Repeatable."
)
@click.option("--since", type=_DAY, metavar="YYYY-MM-DD", help="Only lectures on or after this day.")
@click.option("--until", type=_DAY, metavar="YYYY-MM-DD", help="Only lectures on or before this day.")
@click.option("--dry-run", "--dry_run", is_flag=True, help="List what would be loaded, and write nothing.")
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
    from muddypoint.pipelines.nightly import nightly, preview_night
    from muddypoint.store.selection import Selection

    try:
        selection = Selection(tuple(sorted(courses)), since and since.date(), until and until.date())
    except MuddypointError as error:
        raise click.UsageError(str(error)) from None
    if dry_run:
        unattended.show_preview(preview_night(config, selection))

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
