"""Corpora, annotation sheets, and training the default summarizer."""
