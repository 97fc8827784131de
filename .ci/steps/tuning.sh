#!/usr/bin/env bash
# Tuning an encoder needs the `tuning` extra.
set -euo pipefail

.venv/bin/pip install --quiet -e ".[tuning]"
.venv/bin/pytest -m tuning
