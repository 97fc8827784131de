"""Comparing two systems with readers. docs/study.md describes the design and the measures."""
