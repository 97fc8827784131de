"""Answers that arrive as messages of a Kafka topic. Only `consuming` needs the `kafka` extra."""
