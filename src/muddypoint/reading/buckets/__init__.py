"""S3 and Google Cloud Storage."""

from muddypoint.reading.buckets.filesystem import Buckets, Version
from muddypoint.reading.buckets.retrying import ChangedError

__all__ = ["Buckets", "ChangedError", "Version"]
