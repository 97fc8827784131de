"""The `muddypoint` command. It imports a subcommand only to run it, so that `--help` is instant."""

import importlib
import logging
import os
import sys
import traceback
import warnings
from typing import NoReturn

import click

from muddypoint.cli.terminal import inert
from muddypoint.errors import MuddypointError

# Each is the click command of that name in the module muddypoint.cli.<name>.
COMMANDS = {
    "serve": "Add answers, and read and correct the bullets, in your browser.",
    "summarize": "Turn files of responses into bullets with student counts.",
    "inspect": "Show how a file will be read.",
    "report": "Rebuild a store's pages, or write a digest.",
    "ask": "Find what students wrote about a question.",
    "nightly": "Bring a store up to date with its inputs.",
    "backfill": "Load years of courses, resuming where it stopped.",
    "watch": "Update a store as files arrive.",
    "forget": "Remove a course or a student from a store.",
    "train": "Train a model on an annotated corpus.",
    "evaluate": "Cross-validate and score summarizers on a corpus.",
    "annotate": "Write and read Word sheets for highlighting.",
    "study": "Compare two systems with readers.",
    "essays": "Find the evidence in source-based essays, and score them.",
}
DEBUG_VARIABLE = "MUDDYPOINT_DEBUG"


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(importlib.import_module(f"muddypoint.cli.{cmd_name}"), cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except MuddypointError as error:
            raise click.ClickException(inert(str(error))) from None


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="muddypoint", prog_name="muddypoint")
def cli() -> None:
    """Turn students' lecture reflections into a few bullets with student counts."""


def main() -> NoReturn:
    """Run as a process of our own: every failure is one line, and libraries do not log."""
    from muddypoint.cli import startup

    debug = bool(os.environ.get(DEBUG_VARIABLE))
    if not debug:
        # Beam logs a failed step's exception, whose message may quote a student.
        logging.disable()
        warnings.simplefilter("ignore")
    startup.tune_process()
    try:
        sys.exit(cli.main(prog_name="muddypoint", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        sys.exit(0)
    except click.ClickException as error:
        _fail(f"Error: {error.format_message()}", error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        _stop()
    except Exception as error:
        if _was_interrupted(error):
            _stop()
        if debug:
            raise
        _fail(f"Error: {_without_message(error)}. Set {DEBUG_VARIABLE}=1 for details.", 1)


def _was_interrupted(error: BaseException | None) -> bool:
    """Beam wraps whatever a step raises, even Ctrl-C."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _was_interrupted(error.__context__))


def _stop() -> NoReturn:
    click.echo("Stopped. Run the same command again to finish.", err=True)
    # Beam's threads would work on through a normal exit. The store is safe to leave at any moment.
    os._exit(130)


def _without_message(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"unexpected {type(error).__name__} at {place.filename}:{place.lineno}"


def _fail(message: str, status: int) -> NoReturn:
    click.echo(inert(message), err=True)
    sys.exit(status)
