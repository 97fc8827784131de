"""The options that override the reader's guesses, for every command that reads files."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from muddypoint.errors import MuddypointError

if TYPE_CHECKING:
    from muddypoint.reading import ReadOptions

Command = TypeVar("Command", bound=Callable)

_FLAGS = (
    click.option("--config", metavar="FILE", help="A TOML file with any of the options below, by course."),
    click.option("--course", metavar="NAME", help="The course of every row."),
    click.option("--lecture", metavar="NAME", help="The lecture of every row."),
    click.option("--timezone", metavar="ZONE", help="The class's time zone, such as America/New_York."),
    click.option("--schedule", metavar="DATES", help="When lectures began: 2026-03-03,2026-03-05,..."),
    click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read 02/03/2026."),
    click.option(
        "--prompt-column",
        "prompt_columns",
        metavar="NAME",
        multiple=True,
        help="Summarize only this. Repeats.",
    ),
    click.option(
        "--ignore-column", "ignore_columns", metavar="NAME", multiple=True, help="Leave this out. Repeats."
    ),
    *(
        click.option(f"--{role}-column", metavar="NAME", help=f"The column of each row's {role}, or `none`.")
        for role in ("student", "course", "lecture", "time")
    ),
    click.option("--header-row", type=click.IntRange(1), metavar="N", help="The row that names the columns."),
    click.option("--sheet", metavar="NAME", help="The one sheet of a workbook to read."),
    click.option("--encoding", metavar="NAME", help="The encoding of text files, such as cp1251."),
)


def reading_flags(command: Command) -> Command:
    """The command gets them as keyword arguments, to pass on to `read_options`."""
    for flag in reversed(_FLAGS):
        command = flag(command)
    return command


def read_options(config: str | None = None, **flags: Any) -> "ReadOptions":
    """A flag wins over the config, even over a course's own table. Ignored columns add up."""
    from muddypoint.config import load_read_options
    from muddypoint.reading import ReadOptions

    given = {name: value for name, value in flags.items() if value not in (None, ())}
    if "schedule" in given:
        given["schedule"] = given["schedule"].split(",")
    try:
        options = ReadOptions(**given)
    except MuddypointError as error:
        raise click.UsageError(str(error)) from None
    if config is None:
        return options
    keys = load_read_options(config).model_dump(exclude_unset=True)
    if "ignore_columns" in given:
        given["ignore_columns"] = (*keys.get("ignore_columns", ()), *given["ignore_columns"])
    courses = {
        course: {
            name: value
            for name, value in own.items()
            if name not in given or (name == "ignore_columns" and value)
        }
        for course, own in keys.get("courses", {}).items()
    }
    return ReadOptions(**keys | given | {"courses": courses})
