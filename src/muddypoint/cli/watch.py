"""`muddypoint watch`"""

import os
import signal
import threading
import time
from typing import TYPE_CHECKING

import click

from muddypoint.cli.terminal import inert

if TYPE_CHECKING:
    from muddypoint.store.runs import Run

# Under the 30 s that Kubernetes allows between SIGTERM and SIGKILL.
_GRACE_SECONDS = 20


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="CONFIG", nargs=-1, type=click.UNPROCESSED)
def watch(words: tuple[str, ...]) -> None:
    """Update a store as files or Kafka messages arrive in its inputs, until SIGTERM or Ctrl-C.

    CONFIG is as for `nightly`. Apache Beam's own options pass through.
    """
    stop = _stopped_by_signals()
    from muddypoint.cli import unattended

    config, flags = unattended.parse(words)
    from muddypoint.pipelines.watch import watch as keep_updating

    def announce(update: "Run") -> None:
        click.echo(f"{update.started.astimezone():%H:%M:%S} {unattended.tally(update)}")
        unattended.show_remarks(update)
        unattended.show_problems(unattended.problems_of(update))

    def ready() -> None:
        names = [*map(_without_secrets, config.inputs), *map(str, config.topics)]
        click.echo(inert(f"Watching {', '.join(names)}"))

    def say(notice: str) -> None:
        click.echo(inert(f"{time.strftime('%H:%M:%S')} {notice}"), err=True)

    keep_updating(
        config,
        stop,
        beam_flags=flags,
        on_wait=unattended.say_waiting,
        on_ready=ready,
        on_update=announce,
        on_notice=say,
    )
    click.echo("Stopped.")


def _without_secrets(location: str) -> str:
    from muddypoint.reading import source_name

    return source_name(location)


def _stopped_by_signals() -> threading.Event:
    """The first signal lets the update in hand finish. The store is safe to leave at any moment."""
    stop = threading.Event()
    impatience = threading.Timer(_GRACE_SECONDS, os._exit, [0])
    impatience.daemon = True

    def handle(number: int, _: object) -> None:
        if impatience.ident:
            os._exit(128 + number)
        impatience.start()
        stop.set()

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, handle)
    return stop
