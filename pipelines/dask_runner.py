"""What Beam's Dask runner needs from its caller to spread the work."""

from typing import TypeVar

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions

from muddypoint.errors import MuddypointError

NAME = "apache_beam.runners.dask.dask_runner.DaskRunner"
_PARTITIONS = 8

Item = TypeVar("Item")


def load() -> None:
    """Beam knows a runner's options once its module is imported."""
    try:
        import distributed  # noqa: F401
        from apache_beam.runners.dask import dask_runner  # noqa: F401
    except ImportError:
        raise MuddypointError('Dask needs the extra. In a clone, run: pip install ".[dask]"') from None


def check_options(options: PipelineOptions) -> None:
    """With no cluster named, Dask would start one for each job, with a web server on every interface."""
    import dask

    chosen = options.get_all_options()
    named_elsewhere = dask.config.get("scheduler-address", None)
    if not (chosen["address"] or chosen["scheduler_file"] or named_elsewhere):
        raise MuddypointError("name the Dask cluster with --dask_client_address or --dask_scheduler_file")
    if (chosen["npartitions"] or 0) < 0:
        raise MuddypointError(f"--dask_npartitions must be positive; got {chosen['npartitions']}")


def is_used(pipeline: beam.Pipeline) -> bool:
    return type(pipeline.runner).__name__ == "DaskRunner"


def partitions_of(items: list[Item], pipeline: beam.Pipeline) -> list[list[Item]]:
    """A list for each partition, even an empty one.

    Dask keeps the number of partitions that a Create began with, through every shuffle. With fewer, one
    worker would summarize all the groups of one course.
    """
    from apache_beam.runners.dask.dask_runner import DaskOptions

    options = pipeline.options.view_as(DaskOptions)
    options.npartitions, options.partition_size = options.npartitions or _PARTITIONS, None
    return [items[number :: options.npartitions] for number in range(options.npartitions)]
