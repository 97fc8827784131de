"""Learned similarity: which answers raise the issue that a phrase names."""
