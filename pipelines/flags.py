"""Separate Beam's options from a command's own arguments."""

import contextlib
import difflib
import io
from collections.abc import Sequence

from apache_beam.options.pipeline_options import PipelineOptions

from muddypoint.errors import MuddypointError
from muddypoint.pipelines import dask_runner

_JOB_SERVER_RUNNERS = ("portable", "flink", "spark", "prism")
# Beam accepts abbreviations, so it would take --dry for its own --dry_run, and the store would be written.
_BEAMS_DRY_RUN = "--dry_run"


def split_flags(words: Sequence[str], own_options: Sequence[str] = ()) -> tuple[list[str], list[str]]:
    """Split a command line into (other words, Beam's flags). Beam alone would ignore a mistyped option.

    A job server has options of its own, so with one, those that Beam does not know are passed on too.
    """
    if not any(word.startswith("-") for word in words):
        return list(words), []
    if any(word.startswith("--dask") for word in words):
        dask_runner.load()
    defaults, others, flags, unknown = PipelineOptions([]).get_all_options(), [], [], []
    remaining = list(reversed(words))
    while remaining:
        word = remaining.pop()
        name, equals, _ = word.partition("=")
        if not word.startswith("-"):
            others.append(word)
            continue
        takes_value = _takes_value(name, defaults)
        unknown += [name] if takes_value is None else []
        if equals or takes_value is False:
            flags.append(word)
        elif remaining and (takes_value or not remaining[-1].startswith("--")):
            flags.append(f"{name}={remaining.pop()}")
        elif takes_value:
            raise MuddypointError(f"{name} needs a value")
        else:
            flags.append(word)
    runner = _parsed([flag for flag in flags if flag.partition("=")[0] not in unknown])["runner"] or ""
    has_job_server = any(kind in runner.lower() for kind in _JOB_SERVER_RUNNERS)
    for name in unknown:
        if not has_job_server or _resembles_one_of(name, own_options):
            raise _no_such_option(name, [*own_options, *(f"--{option}" for option in defaults)])
    return others, flags


def _resembles_one_of(name: str, own_options: Sequence[str]) -> bool:
    return _BEAMS_DRY_RUN.startswith(name) or bool(difflib.get_close_matches(name, own_options, cutoff=0.8))


def _no_such_option(name: str, options: Sequence[str]) -> MuddypointError:
    close = difflib.get_close_matches(name, [one for one in options if one != _BEAMS_DRY_RUN], n=1)
    return MuddypointError(f"no such option: {name}" + (f". Did you mean {close[0]}?" if close else ""))


def _takes_value(name: str, defaults: dict[str, object]) -> bool | None:
    """None for an option that Beam does not know, or that is only an abbreviation of one."""
    if _BEAMS_DRY_RUN.startswith(name) or not name.startswith("--"):
        return None
    if name[2:] not in defaults and any(
        option.startswith(name[2:]) and option != f"{name[2:]}s" for option in defaults
    ):
        return None
    try:
        with_unknown = _parsed([name], retain_unknown_options=True)
    except MuddypointError:
        return True
    return False if with_unknown.keys() == defaults.keys() else None


def _parsed(flags: list[str], retain_unknown_options: bool = False) -> dict[str, str]:
    """Beam's parser prints its complaint and exits."""
    try:
        with contextlib.redirect_stderr(io.StringIO()) as complaint:
            return PipelineOptions(flags).get_all_options(retain_unknown_options=retain_unknown_options)
    except (SystemExit, ValueError) as error:
        raise MuddypointError(complaint.getvalue().rpartition("error: ")[2].strip() or str(error)) from None
