"""`muddypoint forget`"""

from pathlib import Path

import click

from muddypoint.cli.terminal import counted, inert
from muddypoint.errors import MuddypointError
from muddypoint.settings import Settings


@click.command()
@click.argument("target", metavar="CONFIG|STORE")
@click.option("--course", "courses", metavar="NAME", multiple=True, help="A course, as the tables name it.")
@click.option(
    "--student", "students", metavar="ID", multiple=True, help="An id, address or name, or - to type it in."
)
@click.option("--file", "files", metavar="PATH", multiple=True, help="An input, even one that is deleted.")
@click.option(
    "--latest", is_flag=True, help="With --file: only its last version, not those it was saved over."
)
@click.option("--yes", is_flag=True, help="Keep a request that matches nothing yet, without asking.")
@click.option("--undo", is_flag=True, help="Lift this request, so that later runs take the answers in again.")
def forget(
    target: str,
    courses: tuple[str, ...],
    students: tuple[str, ...],
    files: tuple[str, ...],
    latest: bool,
    yes: bool,
    undo: bool,
) -> None:
    """Remove courses, students or files from a store, now and on every later run.

    Each option may be repeated. With --course, students are removed from those courses alone. The input
    files are not changed. Groups that lose an answer are summarized again, with the CONFIG's settings or
    else the defaults.
    """
    from muddypoint.cli.unattended import PARTIAL, problems_of, say_waiting, show_problems
    from muddypoint.config import load_config
    from muddypoint.store import forgetting
    from muddypoint.updating import in_process

    if (files and (courses or students)) or (latest and not files):
        raise click.UsageError("--file goes without --course and --student, and --latest only with --file")
    typed = [click.prompt("Student", err=True) if student == "-" else student for student in students]
    anyone: list = [None]
    try:
        targets = [forgetting.Target(file=file, latest_only=latest) for file in files] or [
            forgetting.Target(course, student)
            for course in list(courses) or anyone
            for student in typed or anyone
        ]
        config = load_config(target) if target.endswith(".toml") or Path(target).is_file() else None
    except MuddypointError as error:
        raise click.UsageError(str(error)) from None
    store, settings = (config.store, config.settings) if config else (target, Settings())
    if undo:
        forgetting.allow_again(store, targets, say_waiting)
        click.echo("The request is lifted. The next run takes in what the inputs still hold.")
        return
    if not yes and (unknown := forgetting.unknown_targets(store, targets)):
        _confirm("; ".join(dict.fromkeys(unknown)), may_ask=bool(students))
    run, reduced = forgetting.forget(store, targets, in_process(settings, must_finish=True), say_waiting)
    removed = f"{counted(run.forgotten, 'response')} from {counted(len(reduced), 'course')}"
    click.echo(f"Removed {removed}. Later runs leave them out. The input files are unchanged.")
    if files and not run.forgotten:
        click.echo("Answers that another file also holds stay. The `copies` column of `responses` names it.")
    show_problems(problems_of(run))
    if run.problems:
        click.get_current_context().exit(PARTIAL)


def _confirm(unknown: str, may_ask: bool) -> None:
    try:
        if may_ask and click.confirm(inert(f"{unknown}. Keep out any that come later?"), err=True):
            return
    except click.Abort:
        click.echo(err=True)
    raise MuddypointError(f"{unknown}, so nothing was changed. To keep out what comes later, add --yes.")
