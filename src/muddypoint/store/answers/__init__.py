"""From the readings of a course to its answers, each once. docs/store.md states the rules."""
