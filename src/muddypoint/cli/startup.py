"""Start-up savings that suit a short process of our own, and would be rude in a user's program."""

import atexit
import gc
import io
import os
import sys


def tune_process() -> None:
    # No command gains from BLAS threads, so they need not even be started.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and rows make millions of long-lived objects, which the collector would scan again and again.
    gc.set_threshold(200_000, 20, 20)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
