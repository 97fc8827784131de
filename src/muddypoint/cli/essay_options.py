"""The options that the essay commands share."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from muddypoint.essays.components import Components

METHODS = ("attn", "lda", "positionrank", "manual")
method_option = click.option(
    "--method", type=click.Choice(METHODS), help="Where components come from.  [default: attn]"
)
topics_option = click.option("--topics", "listed", metavar="PATH", help="Your own topics.txt, or its folder.")


def learning_options(command: Callable[..., None]) -> Callable[..., None]:
    """What the three commands that learn from essays have in common."""
    for decorate in (
        click.option("--encoder", metavar="FOLDER", help="A copy of the encoder, in place of the download."),
        click.option(
            "--seed", type=click.IntRange(0, 2**31), default=0, show_default=True, help="Random seed."
        ),
        click.option("--prompt", metavar="FILE", help="The question.  [default: prompt.txt beside SOURCE]"),
        topics_option,
        click.argument("table", metavar="ESSAYS"),
        click.argument("source"),
    ):
        command = decorate(command)
    return command


def chosen_method(method: str | None, listed: str | None) -> str:
    if method and (method == "manual") != bool(listed):
        raise click.UsageError("--method manual and --topics go together")
    return method or ("manual" if listed else "attn")


def own_components(listed: str | None) -> "Components | None":
    from muddypoint.essays.components import read_components

    return read_components(listed) if listed else None
