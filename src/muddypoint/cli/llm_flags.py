"""The options that name a language model, for every command that takes --system, and its cost."""

from collections.abc import Callable, Mapping
from typing import Any

import click

from muddypoint.cli.terminal import counted
from muddypoint.settings import LLM_KEYS, Settings

_USUAL = Settings()
_FLAGS = {
    "url": ("URL", str, "An OpenAI-compatible server, for --system llm. Any key goes in MUDDYPOINT_LLM_KEY."),
    "model": ("NAME", str, "The model's name on that server."),
    "context": ("TOKENS", int, f"The server's context length.  [default: {_USUAL.llm_context}]"),
    "batch": ("N", int, f"Most answers in a request.  [default: {_USUAL.llm_batch}]"),
    "concurrency": ("N", int, f"Most requests at once.  [default: {_USUAL.llm_concurrency}]"),
    "timeout": ("SECONDS", float, f"How long to wait for a reply.  [default: {_USUAL.llm_timeout}]"),
}


def llm_flags(command: Callable[..., None]) -> Callable[..., None]:
    allow = click.option(
        "--llm-allow-http", is_flag=True, default=None, help="Allow plain http to another host."
    )
    command = allow(command)
    for name, (metavar, kind, text) in reversed(_FLAGS.items()):
        command = click.option(f"--llm-{name}", metavar=metavar, type=kind, help=text)(command)
    return command


def take_llm_options(options: dict[str, Any], is_wanted: bool) -> dict[str, Any]:
    """Remove these flags from a command's options, and return those given, as fields of Settings."""
    given = {name: value for name in LLM_KEYS if (value := options.pop(name, None)) is not None}
    if given and not is_wanted:
        raise click.UsageError(f"--{next(iter(given)).replace('_', '-')} needs --system llm")
    return given


def requests_and_tokens(counts: Mapping[str, Any]) -> str:
    tokens = f"{counts['llm_input_tokens']:,} tokens in and {counts['llm_output_tokens']:,} out"
    return f"{counted(counts['llm_requests'], 'request')}: {tokens}."
