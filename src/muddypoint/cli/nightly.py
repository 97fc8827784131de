"""`muddypoint nightly`"""

from typing import Any

import click

from muddypoint.cli.progress_bar import progress_bar


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="CONFIG", nargs=-1, type=click.UNPROCESSED)
@click.option(
    "--prune", metavar="FILE", multiple=True, help="This input replaces all that it was saved over."
)
@click.option(
    "--keep", metavar="FILE", multiple=True, help="This input is a new export, and takes nothing back."
)
@click.option("--dry-run", "--dry_run", is_flag=True, help="Say what would change, and write nothing.")
def nightly(words: tuple[str, ...], prune: tuple[str, ...], keep: tuple[str, ...], dry_run: bool) -> None:
    """Bring a store up to date with its inputs.

    CONFIG is a TOML file that names the inputs and the store. Only changed files are read, and only groups
    whose answers, model or settings changed are summarized. Apache Beam's own options pass through.

    The exit status is 0 when all is done, 3 when some files or groups could not be used, 2 for a wrong
    config and 1 when the run failed.
    """
    from muddypoint.cli import unattended

    config, flags = unattended.parse(words)
    from muddypoint.pipelines.nightly import nightly as update
    from muddypoint.pipelines.nightly import preview_night

    declared: dict[str, Any] = dict.fromkeys(prune, "prune") | dict.fromkeys(keep, "keep")
    if dry_run:
        unattended.show_preview(preview_night(config, declared=declared))
    with progress_bar():
        record = update(config, declared=declared, beam_flags=flags, on_wait=unattended.say_waiting)
    unattended.conclude(record, config)
