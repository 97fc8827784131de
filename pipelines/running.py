"""Beam's options and runner, with a local default that opens no port and downloads nothing."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

import apache_beam as beam
from apache_beam.options.pipeline_options import DebugOptions, PipelineOptions, StandardOptions
from apache_beam.runners.runner import PipelineResult

from muddypoint.errors import MuddypointError
from muddypoint.pipelines import dask_runner

# DirectRunner would first try to download Prism. FnApiRunner is the engine it falls back on.
LOCAL_RUNNER = "apache_beam.runners.portability.fn_api_runner.FnApiRunner"
_LOCAL_NAMES = {"", "direct", "switchingdirect", "fnapi"}

Item = TypeVar("Item")


def new_pipeline(flags: Sequence[str] = ()) -> beam.Pipeline:
    """A pipeline with these of Beam's flags, on the local engine unless they name another."""
    options = PipelineOptions(list(flags))
    standard = options.view_as(StandardOptions)
    runner = (standard.runner or "").rpartition(".")[2].lower().removesuffix("runner")
    if runner in _LOCAL_NAMES:
        standard.runner = LOCAL_RUNNER
    elif runner == "dask":
        dask_runner.load()
        options = PipelineOptions([*flags, f"--runner={dask_runner.NAME}"])
        dask_runner.check_options(options)
    # Beam would run `pip freeze` for each job that it submits, and complain where there is no pip.
    options.view_as(DebugOptions).add_experiment("disable_logging_submission_environment")
    try:
        return beam.Pipeline(options=options)
    except (ValueError, ImportError, AttributeError) as error:
        raise MuddypointError(" ".join(str(error).split())) from None


def bundles_of(items: list[Item], pipeline: beam.Pipeline) -> list[list[Item]]:
    """The items in lists for a `Create`, so that the runner spreads the work that follows."""
    return (
        dask_runner.partitions_of(items, pipeline)
        if dask_runner.is_used(pipeline)
        else [[item] for item in items]
    )


def run(pipeline: beam.Pipeline, namespace: str) -> Counter[str]:
    """Run to the end, and total the counters of one namespace."""
    if dask_runner.is_used(pipeline):
        raise MuddypointError("only summarize, nightly and backfill run on Dask")
    result = finish(start(pipeline))
    totals: Counter[str] = Counter()
    for counter in result.metrics().query()["counters"]:
        if counter.key.metric.namespace == namespace:
            # On a portable runner, a count of zero can come back as None.
            totals[counter.key.metric.name] += counter.result or 0
    return totals


def is_local(pipeline: beam.Pipeline) -> bool:
    return type(pipeline.runner).__name__ in ("FnApiRunner", "BundleBasedDirectRunner")


def start(pipeline: beam.Pipeline) -> PipelineResult:
    """Submit the job. The local engine runs it here, to its end."""
    try:
        return pipeline.run()
    except Exception as error:
        if own := _own_message(error):
            raise MuddypointError(own) from None
        if is_local(pipeline):
            raise
        # No step has run yet, so the message holds no student's text. gRPC's timeout has no message.
        cause = " ".join(str(error).split()) or "the job server did not answer"
        raise MuddypointError(f"could not submit the job: {cause}") from None


def finish(result: PipelineResult) -> PipelineResult:
    """Wait for the job. Ctrl-C cancels it, since it would go on without its launcher."""
    try:
        state = result.wait_until_finish()
    except KeyboardInterrupt:
        with suppress(Exception):
            result.cancel()
        raise
    except Exception as error:
        # Any other message may quote a student.
        unknown = (
            "the job failed or was lost. Its runner's log has the cause. Run it again to finish the work."
        )
        # A worker has its own variables, folders and localhost, so say where to look.
        raise MuddypointError(f"on a worker: {own}" if (own := _own_message(error)) else unknown) from None
    finally:
        # Beam opens a Dask client for each job, and never closes it.
        if client := getattr(result, "client", None):
            client.close()
    if state not in (None, "DONE"):
        raise MuddypointError(f"the job ended in the state {state}. Run it again to finish the work.")
    return result


def _own_message(error: Exception) -> str | None:
    """A MuddypointError on another process reaches this one as the text of a traceback."""
    if isinstance(error, MuddypointError):
        return re.sub(r" \[while running '.*'\]$", "", str(error))
    found = re.findall(r"muddypoint\.errors\.\w+Error: (.*?)(?: \[while running '|$)", str(error), re.M)
    return found[-1] if found else None
