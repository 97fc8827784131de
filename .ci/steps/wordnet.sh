#!/usr/bin/env bash
# Install WordNet, run the tests that skip without it, and run every experiment on the sample corpus.
set -euo pipefail

if [ ! -f "${MUDDYPOINT_WORDNET:-/usr/share/wordnet}/data.noun" ]; then
    if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
        echo "Install WordNet first: sudo apt-get install wordnet-base, or set MUDDYPOINT_WORDNET" >&2
        exit 1
    fi
    apt-get update -qq
    apt-get install -y -qq wordnet-base
fi

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
# This fails without WordNet, so the tests below cannot pass by skipping.
.venv/bin/muddypoint evaluate sample_data/corpus --out "$out"
.venv/bin/pytest tests/research/paper/test_real_wordnet.py
