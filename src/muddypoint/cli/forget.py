"""`muddypoint forget`"""

from pathlib import Path

import click

from muddypoint.cli.terminal import counted
from muddypoint.errors import MuddypointError
from muddypoint.settings import Settings


@click.command()
@click.argument("target", metavar="CONFIG|STORE")
@click.option("--course", metavar="NAME", help="The course, as the tables name it.")
@click.option(
    "--student", metavar="ID", help="The student as the exports name them, or - to read that from input."
)
@click.option("--undo", is_flag=True, help="Lift this request, so that later runs take the answers in again.")
def forget(target: str, course: str | None, student: str | None, undo: bool) -> None:
    """Remove a course or a student from a store, now and on every later run.

    With both options, the student is removed from that course alone. The input files are not changed.
    Groups that lose an answer are summarized again, with the CONFIG's settings or else the defaults.
    """
    from muddypoint.cli.unattended import say_waiting
    from muddypoint.config import load_config
    from muddypoint.store.semester import forgetting

    try:
        request = forgetting.Request(course, click.prompt("Student", err=True) if student == "-" else student)
        config = load_config(target) if target.endswith(".toml") or Path(target).is_file() else None
    except MuddypointError as error:
        raise click.UsageError(str(error)) from None
    store, settings = (config.store, config.settings) if config else (target, Settings())
    if undo:
        forgetting.allow_again(store, request, say_waiting)
        click.echo("The request is lifted. The next run takes in what the inputs still hold.")
        return
    found = forgetting.forget(store, request, settings, say_waiting)
    removed = f"{counted(sum(found.values()), 'response')} from {counted(len(found), 'course')}"
    click.echo(f"Removed {removed}. Later runs leave them out. The input files are unchanged.")
