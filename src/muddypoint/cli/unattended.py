"""What the commands that run from a config share: their arguments, their tally and their exit status."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import NoReturn

import click

from muddypoint.cli.llm_flags import requests_and_tokens
from muddypoint.cli.terminal import counted, inert
from muddypoint.config import Config, load_config
from muddypoint.errors import MuddypointError
from muddypoint.store.preview import Preview
from muddypoint.store.runs import Run

PARTIAL = 3
_MOST_SHOWN = 20


def parse(words: Sequence[str]) -> tuple[Config, list[str]]:
    """The config and Beam's flags. A fault in either is a usage error, which no retry will cure."""
    from muddypoint.pipelines.flags import split_flags

    own = [name for param in click.get_current_context().command.params for name in param.opts]
    try:
        paths, flags = split_flags(words, own)
        if len(paths) != 1:
            raise MuddypointError("give one CONFIG: a TOML file that names the inputs and the store")
        return load_config(paths[0]), flags
    except MuddypointError as error:
        raise click.UsageError(str(error)) from None


def say_waiting() -> None:
    click.echo("Waiting for another run to finish with this store.", err=True)


def tally(run: Run) -> str:
    notes = {
        "unchanged": run.groups_unchanged,
        "removed": run.groups_removed,
    }
    groups = ", ".join(
        [
            f"{counted(run.groups_summarized, 'group')} summarized",
            *(f"{n:,} {how}" for how, n in notes.items() if n),
        ]
    )
    asides = [
        f"{counted(run.rejects, 'row')} rejected" * bool(run.rejects),
        f"{run.repeats:,} taken as repeats" * bool(run.repeats),
        f"{run.forgotten:,} left out as forgotten" * bool(run.forgotten),
        f"{run.undated:,} left out for having no date" * bool(run.undated),
    ]
    aside = f" ({', '.join(filter(None, asides))})" if any(asides) else ""
    where = "from Kafka" if run.sources and not run.files_read else f"in {counted(run.files_read, 'file')}"
    return f"{counted(run.responses, 'response')} {where}{aside}: {groups}."


def remarks(run: Run) -> list[str]:
    """What someone should know of a run, though nothing went wrong. It never quotes an answer."""
    lines = [inert(notice) for notice in run.notices[:_MOST_SHOWN]]
    if len(run.notices) > _MOST_SHOWN:
        lines.append(f"And {len(run.notices) - _MOST_SHOWN:,} more notices.")
    if run.withdrawn:
        lines.append(
            f"{counted(run.withdrawn, 'row')} withdrawn or reworded, following changes to the files."
        )
    if run.concerns:
        lines.append(
            f'{counted(run.concerns, "answer")} flagged as a concern: see "Read these yourself" on the page.'
        )
    if run.llm_requests:
        how = "would get about" if run.command == "dry run" else "got"
        lines.append(f"The language model {how} {requests_and_tokens(asdict(run))}")
    return lines


def show_remarks(run: Run) -> None:
    for line in remarks(run):
        click.secho(line, fg="yellow")


def show_preview(found: Preview, status: int = PARTIAL) -> NoReturn:
    """Print a dry run, and exit: with `status` if an input is unusable."""
    run = found.run
    for course, (responses, groups) in found.due.items():
        click.echo(f"{inert(course, 100)}: {counted(responses, 'response')} in {counted(groups, 'group')}")
    click.echo(f"Dry run, with nothing written. A real one would give: {tally(run)}")
    if skipped := run.files_found - found.files_opened:
        click.echo(f"Would skip {counted(skipped, 'file')}, loaded already.")
    show_remarks(run)
    show_problems(run.problems)
    click.get_current_context().exit(status if run.problems else 0)


def show_problems(problems: Sequence[str]) -> None:
    for problem in problems[:_MOST_SHOWN]:
        click.echo(inert(f"Error: {problem}"), err=True)
    if len(problems) > _MOST_SHOWN:
        click.echo(f"And {len(problems) - _MOST_SHOWN:,} more.", err=True)


def problems_of(run: Run) -> list[str]:
    failed = (f"{' / '.join(row[:3])} could not be summarized: {row.reason}" for row in run.failures)
    return [*run.problems, *failed]


def conclude(run: Run, config: Config) -> None:
    from muddypoint.store.folder import Store

    idle = not (run.files_read or run.groups_summarized or run.groups_removed or run.undated or run.forgotten)
    rebuilt = f" Rebuilt the tables of {counted(len(run.courses), 'course')}." if run.courses else ""
    click.echo(f"Nothing new in {counted(run.files_found, 'file')}.{rebuilt}" if idle else tally(run))
    if run.mailed:
        click.echo(f"Mailed {counted(run.mailed, 'course')}.")
    if config.topics:
        click.echo("Kafka topics were not read: only `watch` reads them.")
    show_remarks(run)
    click.echo(inert(f"This run's record is {Store(config.store)}/{run.name}"))
    show_problems(problems_of(run))
    if run.status != "done":
        click.get_current_context().exit(PARTIAL)
