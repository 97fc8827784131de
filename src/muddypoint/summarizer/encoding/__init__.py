"""Sentence and word vectors from int8 MiniLM, computed on this machine."""
