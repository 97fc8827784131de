"""S3 and Google Cloud Storage."""

from muddypoint.reading.buckets.filesystem import Buckets, ChangedError, Version

__all__ = ["Buckets", "ChangedError", "Version"]
