"""Learning a model from an annotated corpus."""
