#!/usr/bin/env bash
# A Dask scheduler and two worker processes on loopback. The tests start and stop them.
set -euo pipefail

.venv/bin/pip install --quiet -e ".[dask]"
.venv/bin/pytest -m server tests/cluster/test_dask.py tests/summarizer/llm/test_llm_on_dask.py
