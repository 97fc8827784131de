"""Annotated corpora: the format that `train` and `evaluate` read."""
