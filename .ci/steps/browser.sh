#!/usr/bin/env bash
# The pages and the app in Chromium, with axe-core, and the pages in Firefox.
# Run from the repository's root, with .venv installed.
set -euo pipefail

missing=()
for program in chromium firefox-esr npm; do
    command -v "$program" >/dev/null || missing+=("$program")
done
if ((${#missing[@]})); then
    if [[ $(id -u) != 0 ]] || ! command -v apt-get >/dev/null; then
        echo "The browser tests need these on PATH: ${missing[*]}" >&2
        exit 1
    fi
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
npm install --silent --prefix "$scratch" --ignore-scripts --no-audit --no-fund axe-core@4.14.1
.venv/bin/pip install --quiet playwright pypdf websockets

AXE_CORE="$scratch/node_modules/axe-core/axe.min.js" .venv/bin/pytest -m browser
