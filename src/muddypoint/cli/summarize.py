"""`muddypoint summarize`"""

from typing import Any

import click

from muddypoint.cli.llm_flags import llm_flags, take_llm_options
from muddypoint.cli.progress_bar import progress_bar
from muddypoint.cli.reading_flags import read_options, reading_flags
from muddypoint.errors import MuddypointError
from muddypoint.settings import LLM, SYSTEM_NAMES, Settings


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="INPUT...", nargs=-1, type=click.UNPROCESSED)
@click.option("--out", metavar="STORE", required=True, help="Folder or URL of the store to create or update.")
@click.option("--system", type=click.Choice(SYSTEM_NAMES), default="default", help="How to summarize.")
@click.option(
    "--model", metavar="FOLDER", help="A model from `muddypoint train`, in place of the shipped one."
)
@click.option("--encoder", metavar="FOLDER", help="A copy of the sentence encoder, in place of the download.")
@click.option("--bullets", type=click.IntRange(1), default=5, show_default=True, help="Most bullets a group.")
@click.option("--prune", is_flag=True, help="These files replace all that they were saved over.")
@click.option("--keep", is_flag=True, help="These files are new exports, and take nothing back.")
@click.option("--dry-run", "--dry_run", is_flag=True, help="Say what would change, and write nothing.")
@llm_flags
@reading_flags
@click.pass_context
def summarize(
    ctx: click.Context,
    words: tuple[str, ...],
    out: str,
    system: str,
    model: str | None,
    encoder: str | None,
    bullets: int,
    prune: bool,
    keep: bool,
    dry_run: bool,
    **reading: Any,
) -> None:
    """Turn files of responses into bullets with student counts.

    An INPUT is a platform's export or any table of answers, a folder, a glob or a URL. `muddypoint
    inspect` shows how it will be read. Apache Beam's own options, such as --runner, pass through.
    """
    settings = Settings(system, model, encoder, bullets, **take_llm_options(reading, system == LLM))
    options = read_options(**reading)
    if prune and keep:
        raise click.UsageError("give --prune or --keep, not both")
    failure = None
    with progress_bar():
        from muddypoint.cli.outcome import show_outcome
        from muddypoint.cli.unattended import say_waiting, show_preview
        from muddypoint.pipelines.flags import split_flags
        from muddypoint.pipelines.summarize import GroupsFailedError, preview_files, summarize_files

        try:
            inputs, flags = split_flags(words, [name for param in ctx.command.params for name in param.opts])
        except MuddypointError as error:
            raise click.UsageError(str(error)) from None
        if not inputs:
            raise click.UsageError("give at least one INPUT: a file, a folder, a glob or a URL")
        if dry_run:
            show_preview(preview_files(inputs, out, settings, options, prune=prune, keep=keep), status=1)
        try:
            outcome = summarize_files(
                inputs, out, settings, options, prune=prune, keep=keep, beam_flags=flags, on_wait=say_waiting
            )
        except GroupsFailedError as error:
            outcome, failure = error.outcome, error
    show_outcome(outcome)
    if failure:
        raise failure
    if any(file.error for file in outcome.files):
        ctx.exit(1)
