#!/usr/bin/env bash
# Install LibreOffice Writer, and run the test of annotation sheets that skips without it.
set -euo pipefail

if ! command -v soffice >/dev/null; then
    if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
        echo "Install LibreOffice first: sudo apt-get install libreoffice-writer" >&2
        exit 1
    fi
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends libreoffice-writer >/dev/null
fi

.venv/bin/pytest tests/learning/annotation -k libreoffice
