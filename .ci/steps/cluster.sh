#!/usr/bin/env bash
# Object storage and a portable runner: SeaweedFS, fake-gcs-server and Prism. The tests start and stop them.
set -euo pipefail

servers="$PWD/.venv/servers"
export PATH="$servers/seaweedfs/bin:$servers/go:$PATH"

require() {
    command -v "$1" >/dev/null || { echo "Install $1, or put $2 on the PATH." >&2; exit 1; }
}

# Without optimization, since compiling takes longer than the tests.
go_program() {
    if ! command -v "$1" >/dev/null; then
        require go "$1"
        GOBIN="$servers/go" CGO_ENABLED=0 go install -gcflags='all=-N -l' -ldflags=-w "$2"
    fi
}

if ! command -v weed >/dev/null; then
    require micromamba "SeaweedFS's weed"
    micromamba create --yes --quiet --prefix "$servers/seaweedfs" --channel conda-forge seaweedfs=4.18
fi
go_program fake-gcs-server github.com/fsouza/fake-gcs-server@v1.56.1
go_program prism "github.com/apache/beam/sdks/v2/go/cmd/prism@v$(sed -n 's/^apache-beam==//p' constraints.txt)"

.venv/bin/pytest -m server tests/cluster --ignore tests/cluster/test_dask.py
