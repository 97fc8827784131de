"""Tell Beam's options from a command's own words, through what `PipelineOptions` makes of each."""

import contextlib
import difflib
import io
from collections.abc import Iterable, Sequence

from apache_beam.options.pipeline_options import PipelineOptions

from muddypoint.errors import MuddypointError
from muddypoint.pipelines import dask_runner

_JOB_SERVER_RUNNERS = ("portable", "flink", "spark", "prism")
# Beam takes any beginning of an option's name for it, so --dry would be its own --dry_run.
_NEVER_PASSED = "--dry_run"


def split_flags(words: Sequence[str], own_options: Iterable[str] = ()) -> tuple[list[str], list[str]]:
    """Part a command line into (other words, Beam's flags). Beam alone would ignore a mistyped option.

    A job server has options of its own, so with one, those that Beam does not know are passed on too.
    """
    if not any(word.startswith("-") for word in words):
        return list(words), []
    if any(
        "dask" in word.lower() for word in words if word.startswith("-") or word.lower().endswith("runner")
    ):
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
    own, chosen = (
        list(own_options),
        _parsed([flag for flag in flags if flag.partition("=")[0] not in unknown]),
    )
    has_job_server = any(kind in (chosen["runner"] or "").lower() for kind in _JOB_SERVER_RUNNERS)
    for name in unknown:
        is_own_misspelt = _NEVER_PASSED.startswith(name) or difflib.get_close_matches(name, own, cutoff=0.8)
        if is_own_misspelt or not has_job_server:
            known = [*own, *(f"--{option}" for option in defaults if f"--{option}" != _NEVER_PASSED)]
            close = difflib.get_close_matches(name, known, n=1)
            raise MuddypointError(
                f"no such option: {name}" + (f". Did you mean {close[0]}?" if close else "")
            )
    return others, flags


def _takes_value(name: str, defaults: dict[str, object]) -> bool | None:
    """None for an option that Beam does not know."""
    if _NEVER_PASSED.startswith(name) or not name.startswith("--"):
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
