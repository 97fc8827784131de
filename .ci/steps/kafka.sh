#!/usr/bin/env bash
# `watch` on a real Kafka broker. Needs Java 17 and Maven. The tests start and stop the broker.
set -euo pipefail

export KAFKA_JARS="${KAFKA_JARS:-$PWD/.venv/servers/kafka}"
if ! compgen -G "$KAFKA_JARS/kafka_*.jar" >/dev/null; then
    command -v mvn >/dev/null || { echo "Install Maven, or set KAFKA_JARS to Kafka's libs folder." >&2; exit 1; }
    mvn --batch-mode --quiet --file tests/reading/kafka/pom.xml dependency:copy-dependencies -DoutputDirectory="$KAFKA_JARS"
fi

.venv/bin/pytest -m server tests/reading/kafka
