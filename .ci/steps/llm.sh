#!/usr/bin/env bash
# The system "llm" against a real llama-server with a small instruct model. The tests start and stop it.
set -euo pipefail

servers="$PWD/.venv/servers"
export PATH="$PATH:$servers/llama/bin" SMALL_GGUF="$servers/SmolLM2-135M-Instruct.gguf"
mkdir -p "$servers"

if ! command -v llama-server >/dev/null; then
    command -v micromamba >/dev/null || { echo "Install micromamba, or put llama-server on the PATH." >&2; exit 1; }
    micromamba create --yes --quiet --prefix "$servers/llama" --channel conda-forge 'llama.cpp=9222=cpu*'
fi
if [ ! -f "$SMALL_GGUF" ]; then
    .venv/bin/pip install --quiet gguf
    .venv/bin/python .ci/to_gguf.py HuggingFaceTB/SmolLM2-135M-Instruct "$SMALL_GGUF.part"
    mv "$SMALL_GGUF.part" "$SMALL_GGUF"
fi

.venv/bin/pytest -m server tests/summarizer/llm/test_llama_server.py
